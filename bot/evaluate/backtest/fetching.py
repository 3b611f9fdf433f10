"""Fetches a repository's issues, marks, threads, pull requests, releases, docs, discussions and settings."""

import os
import re
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from rich.progress import Progress

from ...domain.discussion import Discussion
from ...domain.errors import UserError
from ...domain.issue import Issue, Thread
from ...domain.project import Project
from ...domain.pull import PullRequest
from ...files.docs import PageVersion
from ...github.access import TokenRoles
from ...github.client import PER_PAGE, Connection
from ...github.discussions import discussion_page
from ...github.errors import GitHubError, NotFound, Refused, TooHeavy, Unauthorized
from ...github.pulls import detailed_page
from ...github.releases import list_releases
from ...github.repository import RepositoryApi
from ...github.resuming import ResumingConnection, SavedAnswers
from ...github.retry import RetryingClient
from ...github.threads import BATCH, fetch_threads
from ...mirror.copier import MarkReader, without_own_comments
from ...mirror.docs import fetch_pages, list_docs
from ...mirror.fixes import fetch_release
from ...mirror.remote import with_repository
from ...search.issues.index import position
from ...settings.addresses import addresses_from_environment
from ...settings.folders import repository_folder
from .past import Past

_NO_GRAPHQL = 'GraphQL was not available, so the only marks are "Duplicate of #N" comments.'
_NO_ROLES = " The token could not see roles, so any such comment on somebody else's closed issue counts."


def saved_answers(name: str) -> SavedAnswers:
    return SavedAnswers(repository_folder("backtests", addresses_from_environment().api_url, name))


async def fetch_past(name: str, local: Project, keep_config: bool, progress: Progress, saved: SavedAnswers) -> Past:
    """`local` gets the repository's facts, and its config unless `keep_config`."""
    saved.erase_old()
    async with _reading(name, progress) as api:  # afresh: the config may be mended, or the token's access ended
        project = await with_repository(local, api, keep_config)
    if saved.folder.exists():
        progress.console.print(f"Going on where an earlier fetch stopped. To start afresh, delete {saved.folder}")
    async with _reading(api.full_name, progress, saved) as api:
        issues, pulls = await _issues(api, progress)
        if not issues:  # the next run must see the first one
            saved.erase()
            return Past(api.full_name, [], project)
        caveat = await _add_marks(api, issues, progress)
        threads = await _threads(api, sorted(issues.values(), key=position), progress)
        await _add_details(api, pulls, progress)
        docs = await _docs(api, project, progress)
        discussions = (
            await _discussions(api, progress) if project.repository and project.repository.has_discussions else []
        )
        with suppress(Refused):
            project = replace(project, releases=tuple(await list_releases(api, [])))
    private = project.repository is None or project.repository.private
    threads = [replace(each, issue=replace(each.issue, private=private)) for each in threads]
    in_order = [replace(pulls[number], private=private) for number in sorted(pulls)]
    pages = [PageVersion(path=path, text=text, private=private) for path, text in docs.items()]
    answered = [replace(each, private=private) for each in discussions if not each.is_outdated]
    return Past(api.full_name, threads, project, caveat=caveat, pulls=in_order, docs=pages, discussions=answered)


async def fetch_releases(past: Past, shown: Collection[int], progress: Progress, saved: SavedAnswers) -> Past:
    """Find the first release of the pull requests that the report shows. A failure costs only the rest of those."""
    pulls = {pull.number: pull for pull in past.pulls}
    async with _reading(past.name, progress, saved) as api:
        try:
            for pull in progress.track([pulls[number] for number in shown], description="Finding releases"):
                release = pull.release or await fetch_release(api, pull, past.project)
                pulls[pull.number] = replace(pull, release=release)
        except GitHubError as error:
            progress.console.print(f"Some pull requests are shown without their release: {error}")
    return replace(past, pulls=list(pulls.values()))


@asynccontextmanager
async def _reading(name: str, progress: Progress, saved: SavedAnswers | None = None) -> AsyncIterator[RepositoryApi]:
    token = os.environ.get("GITHUB_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError(
            f"set GITHUB_TOKEN to a token that can read the issues of {name}, such as `gh auth token` prints"
        )
    api_url = addresses_from_environment().api_url
    try:
        async with ResumingConnection(api_url, saved) if saved else Connection(api_url) as connection:
            yield RepositoryApi(RetryingClient(connection, token, progress.console.print), name)
    except Unauthorized as error:
        raise UserError("GitHub does not accept GITHUB_TOKEN: it is mistyped, expired or revoked") from error
    except NotFound as error:
        saved_answers(name).erase()
        raise UserError(f"{name}: there is no such repository, or GITHUB_TOKEN may not read its issues") from error
    except GitHubError as error:
        hint = ". The same command goes on from here." if saved and saved.folder.exists() else ""
        raise UserError(f"{name}: {error}{hint}") from error


async def _issues(api: RepositoryApi, progress: Progress) -> tuple[dict[int, Issue], dict[int, PullRequest]]:
    task, pages = progress.add_task("Fetching issues", total=None), [await api.issue_page()]
    while pages[-1].following:
        progress.advance(task, len(pages[-1].issues))
        pages.append(await api.issue_page(pages[-1].latest, pages[-1].following))
    issues = {issue.number: issue for page in pages for issue in page.issues}
    progress.update(task, total=len(issues), completed=len(issues))
    return issues, {pull.number: pull for page in pages for pull in page.pulls}


async def _add_details(api: RepositoryApi, pulls: dict[int, PullRequest], progress: Progress) -> None:
    task, cursor = progress.add_task("Fetching pull requests", total=len(pulls)), "" if pulls else None
    try:
        while cursor is not None:
            page = await detailed_page(api, cursor)
            pulls |= {pull.number: pull for pull in page.pulls}
            progress.advance(task, len(page.pulls))
            cursor = page.cursor
    except (Refused, TooHeavy) as error:
        progress.console.print(f"Pull requests are matched without their files, and shown with no release: {error}")


async def _docs(api: RepositoryApi, project: Project, progress: Progress) -> dict[str, str]:
    """Each page's text, as it is today."""
    listing, texts = await list_docs(api, project.config.docs), dict[str, str]()
    for sentence in listing.skipped:
        progress.console.print(sentence)
    task = progress.add_task("Fetching docs", total=len(listing.pages))
    while due := [path for path in listing.pages if path not in texts]:
        texts |= await fetch_pages(api, due, listing)
        progress.update(task, completed=len(texts))
    return texts


async def _discussions(api: RepositoryApi, progress: Progress) -> list[Discussion]:
    task, found = progress.add_task("Fetching discussions", total=None), dict[int, Discussion]()
    cursor: str | None = ""
    try:
        while cursor is not None:
            page = await discussion_page(api, cursor)
            found |= {each.number: each for each in page.discussions}
            progress.update(task, total=page.total, completed=len(found))
            cursor = page.cursor
    except (Refused, TooHeavy) as error:
        progress.console.print(f"Discussions are left out. The token needs the permission to read them: {error}")
    return list(found.values())


async def _add_marks(api: RepositoryApi, issues: dict[int, Issue], progress: Progress) -> str | None:
    """Return a caveat, if they may be incomplete."""

    async def issues_of(_: Collection[int]) -> dict[int, Issue]:
        return issues

    task, roles, cursor = progress.add_task("Fetching marks", total=len(issues)), TokenRoles(api), None
    while True:
        page = await MarkReader(api, roles.is_staff).page(cursor, issues_of)
        for mark in page.marks:
            if mark.other in issues and mark.other != mark.number:
                issues[mark.number] = replace(issues[mark.number], duplicate_of=mark.other)
        if not (cursor := page.cursor):
            progress.update(task, completed=len(issues))
            return _NO_GRAPHQL + _NO_ROLES * roles.hidden if page.from_comments else None
        progress.advance(task, PER_PAGE)


async def _threads(api: RepositoryApi, issues: Sequence[Issue], progress: Progress) -> list[Thread]:
    task = progress.add_task("Fetching replies", total=len(issues))
    threads: list[Thread] = []
    for start in range(0, len(issues), BATCH):
        threads += map(without_own_comments, await fetch_threads(api, issues[start : start + BATCH]))
        progress.update(task, completed=len(threads))
    return [replace(thread, staff=thread.apparent_staff()) for thread in threads]
