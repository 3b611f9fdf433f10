"""A repository's config, own problems, CODEOWNERS, files and labels, fetched when they may have changed."""

import asyncio
import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from ..config import Config, parse_config
from ..errors import UserError
from ..github.repository import RepositoryApi
from ..match.problems.catalog import Catalog, load_catalog, shipped_catalog
from ..match.problems.problem_file import MAX_FILES, PROBLEM_SUFFIXES
from ..project import Project
from ..settings import Settings
from ..store import Store
from ..store.repositories import ConfigFiles, Installed
from .cache import Cache

CONFIG_PATH = ".github/tracetriage.yml"
PROBLEMS_PATH = ".github/tracetriage/problems"
CODEOWNERS_PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Configured:
    project: Project
    error: str | None  # what is wrong with the files on GitHub, if `project` rests on older ones


@dataclass(frozen=True)
class _Layout:
    codeowners: str
    tree: frozenset[str]
    labels: frozenset[str] | None


class Projects:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._layouts: Cache[tuple[int, datetime | None], _Layout] = Cache(settings.catch_up_seconds, size=50)

    async def stored(self, installed: Installed) -> Configured:
        """The last good config, without asking GitHub."""
        config, catalog = await asyncio.to_thread(interpret, installed.config_files or ConfigFiles())
        if installed.config_error and installed.config_files is None:  # the broken file may be asking for silence
            config = config.model_copy(update={"mode": "silent"})
        project = Project(
            repository=installed.repository,
            config=config,
            catalog=catalog,
            server_url=self._settings.github_server_url,
            templates=self._settings.templates_dir,
        )
        return Configured(project, installed.config_error)

    async def configured(self, installed: Installed, api: RepositoryApi) -> Configured:
        """The config as it is now. A push expires it at once; without webhooks, age does."""
        checked_at, lifetime = installed.config_checked_at, timedelta(seconds=self._settings.catch_up_seconds)
        if checked_at is None or datetime.now(UTC) - checked_at > lifetime:
            installed = await self._reload(installed, api)
        return await self.stored(installed)

    async def with_layout(self, project: Project, api: RepositoryApi) -> Project:
        """Add what only planning a comment needs. It is as fresh as the config."""
        assert project.repository
        installed = await self._store.repositories.get(project.repository.id)
        key = project.repository.id, installed.config_checked_at if installed else None
        layout = await self._layouts.get(key, lambda: _fetch_layout(api, project))
        return replace(project, codeowners=layout.codeowners, tree=layout.tree, labels=layout.labels)

    async def _reload(self, installed: Installed, api: RepositoryApi) -> Installed:
        repositories, repository = self._store.repositories, installed.repository.id
        try:
            files = await fetch_config_files(api)
            await asyncio.to_thread(interpret, files)
        except UserError as error:
            log.warning("the config of %s is broken, so the last good one stays in force: %s", api.full_name, error)
            await repositories.save_config_error(repository, str(error))
        else:
            await repositories.save_config(repository, None if files == ConfigFiles() else files)
        return await repositories.get(repository) or installed


@lru_cache(maxsize=64)
def interpret(files: ConfigFiles) -> tuple[Config, Catalog]:
    catalog = load_catalog(dict(files.problems)) if files.problems else shipped_catalog()
    return parse_config(files.config, files.defaults), catalog


async def fetch_config_files(api: RepositoryApi) -> ConfigFiles:
    config = await api.file(CONFIG_PATH)
    defaults = await RepositoryApi(api.client, f"{api.full_name.partition('/')[0]}/.github").file(CONFIG_PATH)
    names = [name for name in await api.folder(PROBLEMS_PATH) if name.lower().endswith(PROBLEM_SUFFIXES)]
    if len(names) > MAX_FILES:
        raise UserError(f"{PROBLEMS_PATH} has {len(names)} files, and the limit is {MAX_FILES}")
    problems = [(name, await api.file(f"{PROBLEMS_PATH}/{name}") or "") for name in sorted(names)]
    return ConfigFiles(config=config, defaults=defaults, problems=tuple(problems))


async def fetch_codeowners(api: RepositoryApi) -> str:
    for path in CODEOWNERS_PATHS:
        if (text := await api.file(path)) is not None:
            return text
    return ""


async def _fetch_layout(api: RepositoryApi, project: Project) -> _Layout:
    assert project.repository
    labels = await api.labels() if project.config.labels != Config().labels else None
    return _Layout(await fetch_codeowners(api), await api.tree(project.repository.default_branch), labels)
