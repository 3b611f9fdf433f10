"""A repository's config, own problems, CODEOWNERS, files and labels, fetched when they may have changed."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from cachetools import TTLCache

from ..config import configure
from ..domain.errors import UserError
from ..domain.issue import Issue, Repository
from ..domain.job import BacklogJob, DocsJob, IssueJob, Queue
from ..domain.project import ConfigFiles, Installed, Progress, Project
from ..domain.release import Release
from ..github.errors import GitHubError
from ..github.files import fetch_tree
from ..github.releases import list_releases
from ..github.repository import RepositoryApi
from ..problems.problem_file import MAX_FILES, PROBLEM_SUFFIXES
from ..read.releases import released_as
from ..settings import Settings
from ..store import Store
from ..store.lookups import OWN
from ..text.forms import MAX_TEMPLATES, Templates, is_template

CONFIG_PATH = ".github/tracetriage.yml"
PROBLEMS_PATH = ".github/tracetriage/problems"
CODEOWNERS_PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")

LAYOUT_PATHS = 500_000  # held in memory, for all repositories together
TEMPLATE_SETS = 500
READING_AIDS_FRESH_FOR = timedelta(days=1)  # the forms and releases that help to read a reporter's version

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Layout:
    codeowners: str
    tree: frozenset[str]
    labels: frozenset[str] | None
    issue_templates: Templates


def _paths_in(layout: _Layout) -> int:
    return min(len(layout.tree) + len(layout.codeowners) // 100 + 100, LAYOUT_PATHS)


class Projects:
    def __init__(self, store: Store, queue: Queue, settings: Settings) -> None:
        self._store = store
        self._queue = queue
        self._settings = settings
        self._layouts: TTLCache[tuple[int, datetime | None], _Layout] = TTLCache(
            LAYOUT_PATHS, settings.catch_up_seconds, getsizeof=_paths_in
        )
        self._templates: TTLCache[int, Templates] = TTLCache(TEMPLATE_SETS, READING_AIDS_FRESH_FOR.total_seconds())

    async def stored(self, installed: Installed) -> Project:
        """With the last good config, and without asking GitHub."""
        bare = Project(
            installed.repository, server_url=self._settings.github_server_url, templates=self._settings.templates_dir
        )
        project = await asyncio.to_thread(configure, bare, installed.config_files or ConfigFiles())
        project = replace(project, releases=await self._releases(installed))
        if is_silenced(installed):
            return replace(project, config=project.config.model_copy(update={"mode": "silent"}))
        return project

    async def current(self, installed: Installed, api: RepositoryApi, since: datetime | None = None) -> Installed:
        """With the config as it is now. A push expires it at once; without webhooks, age does, or predating `since`."""
        checked_at, lifetime = installed.config_checked_at, timedelta(seconds=self._settings.catch_up_seconds)
        if checked_at is None or datetime.now(UTC) - checked_at > lifetime or (since and checked_at < since):
            await self._reload(installed, api)
            return await self._store.repositories.get(installed.repository.id) or installed
        return installed

    async def current_for(self, issue: Issue, installed: Installed, api: RepositoryApi) -> Installed:
        """When polling, nothing announces a commit, so a config older than the issue's last change is read again."""
        changed_by = issue.updated_at + timedelta(seconds=1) if issue.updated_at else None  # GitHub cuts the fraction
        return await self.current(installed, api, changed_by if self._settings.polling else None)

    async def with_layout(self, installed: Installed, project: Project, api: RepositoryApi) -> Project:
        """Add what only the features need. It is as fresh as the config."""
        key = installed.repository.id, installed.config_checked_at
        if not (layout := self._layouts.get(key)):
            layout = self._layouts[key] = await self._fetch_layout(installed.repository, project, api)
        return replace(
            project,
            codeowners=layout.codeowners,
            tree=layout.tree,
            labels=layout.labels,
            issue_templates=layout.issue_templates,
            releases=project.releases or await self._releases(installed),
        )

    async def _fetch_layout(self, repository: Repository, project: Project, api: RepositoryApi) -> _Layout:
        labels, tree = await api.labels(), await fetch_tree(api, repository.default_branch)
        # `require` and rules go by a template's exact words. To tell which field holds the version, older ones do.
        templates = self._templates.get(repository.id)
        if templates is None or project.config.require or project.config.rules:
            templates = self._templates[repository.id] = await fetch_issue_templates(api, tree)
        await self.list_releases(repository.id, api)
        return _Layout(await fetch_codeowners(api), tree, labels, templates)

    async def with_release(
        self, installed: Installed, project: Project, api: RepositoryApi, version: str | None = None
    ) -> Project:
        """With the newest releases, unless `version` is known. Only a webhook would have told of today's."""
        if released_as(version, project):
            return project
        await self.list_releases(installed.repository.id, api, timedelta())
        return replace(project, releases=await self._releases(installed))

    async def list_releases(
        self, repository: int, api: RepositoryApi, fresh_for: timedelta = READING_AIDS_FRESH_FOR
    ) -> None:
        listed = await self._store.releases.listed(repository, OWN)
        if listed is None or datetime.now(UTC) - listed.fetched_at > fresh_for:
            with suppress(GitHubError):  # versions can be read without them
                fetched = await list_releases(api, listed.releases if listed else [])
                # As if it were old already, so that the search for a fix still asks for the newest.
                await self._store.releases.save(repository, OWN, fetched, age=timedelta(hours=1))

    async def _releases(self, installed: Installed) -> tuple[Release, ...]:
        listed = await self._store.releases.listed(installed.repository.id, OWN)
        return tuple(listed.releases) if listed else ()

    async def _reload(self, installed: Installed, api: RepositoryApi) -> None:
        repositories, repository = self._store.repositories, installed.repository.id
        try:
            files = await fetch_config_files(api, installed.config_files)
            word = (await asyncio.to_thread(configure, Project(), files)).config.command
        except UserError as error:
            so = (
                "the last good one stays in force" if installed.config_files else "the bot is silent until it is mended"
            )
            log.warning("the config of %s is broken, so %s: %s", api.full_name, so, error)
            await repositories.save_config_error(repository, str(error))
            return
        if installed.progress != Progress() and word != (await self.stored(installed)).config.command:
            # Not on a first reading, which comes before the import: that word has held since the installation.
            await repositories.save_command_since(repository, installed.config_checked_at or datetime.now(UTC))
        await repositories.save_config(repository, None if files == ConfigFiles() else files)
        if installed.progress.imported_at and files != (installed.config_files or ConfigFiles()):
            await self._store.backlogs.outdate(repository)
            await self._queue.put(DocsJob.about(installed), BacklogJob.about(installed))
        if is_silenced(installed):
            skipped = await self._store.triages.unfinished(repository)
            await self._queue.put(*(IssueJob.about(installed, number=number) for number in skipped))


def is_silenced(installed: Installed) -> bool:
    """A broken file with no good one before it may be asking for silence."""
    return bool(installed.config_error) and installed.config_files is None


async def fetch_config_files(api: RepositoryApi, earlier: ConfigFiles | None = None) -> ConfigFiles:
    """Problem files that are as in `earlier` are not fetched again."""
    config = await api.file(CONFIG_PATH)
    defaults = await RepositoryApi(api.client, f"{api.full_name.partition('/')[0]}/.github").file(CONFIG_PATH)
    hashes = await api.folder(PROBLEMS_PATH)
    names = sorted(name for name in hashes if name.lower().endswith(PROBLEM_SUFFIXES))
    if len(names) > MAX_FILES:
        raise UserError(f"{PROBLEMS_PATH} has {len(names)} files, and the limit is {MAX_FILES}")
    known = dict(zip(earlier.problem_hashes, dict(earlier.problems).values(), strict=False)) if earlier else {}
    problems = [(name, known.get(hashes[name]) or await api.file(f"{PROBLEMS_PATH}/{name}") or "") for name in names]
    return ConfigFiles(
        config=config, defaults=defaults, problems=tuple(problems), problem_hashes=tuple(hashes[name] for name in names)
    )


async def fetch_codeowners(api: RepositoryApi) -> str:
    for path in CODEOWNERS_PATHS:
        if (text := await api.file(path)) is not None:
            return text
    return ""


async def fetch_issue_templates(api: RepositoryApi, tree: frozenset[str]) -> Templates:
    paths = sorted(path for path in tree if is_template(path))[:MAX_TEMPLATES]
    return tuple([(path, await api.file(path) or "") for path in paths])
