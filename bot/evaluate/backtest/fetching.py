"""Fetches a repository's issues, marks, threads and settings."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from rich.progress import Progress

from ...domain.errors import UserError
from ...domain.issue import Issue, Thread
from ...domain.project import Project
from ...github.access import TokenRoles
from ...github.client import PER_PAGE, Connection
from ...github.errors import GitHubError, NotFound, Unauthorized
from ...github.repository import RepositoryApi
from ...github.retry import RetryingClient
from ...github.threads import BATCH, fetch_threads
from ...mirror.copier import MarkReader, without_own_comments
from ...mirror.remote import with_repository
from ...search.issues.index import position
from ...settings.addresses import addresses_from_environment
from .past import Past

_NO_GRAPHQL = 'GraphQL was not available, so the only marks are "Duplicate of #N" comments.'
_NO_ROLES = " The token could not see roles, so any such comment on somebody else's closed issue counts."


async def fetch_past(name: str, local: Project, keep_config: bool, progress: Progress) -> Past:
    """`local` gets the repository's facts, and its config unless `keep_config`."""
    token = os.environ.get("GITHUB_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError(
            f"set GITHUB_TOKEN to a token that can read the issues of {name}, such as `gh auth token` prints"
        )
    try:
        async with Connection(addresses_from_environment().api_url) as connection:
            api = RepositoryApi(RetryingClient(connection, token, progress.console.print), name)
            project = await with_repository(local, api, keep_config)
            issues = await _issues(api, progress)
            caveat = await _add_marks(api, issues, progress)
            threads = await _threads(api, sorted(issues.values(), key=position), progress)
            threads = [
                replace(each, issue=replace(each.issue, private=project.locate(each.issue).private)) for each in threads
            ]
            return Past(api.full_name, threads, project, caveat=caveat)
    except Unauthorized as error:
        raise UserError("GitHub does not accept GITHUB_TOKEN: it is mistyped, expired or revoked") from error
    except NotFound as error:
        raise UserError(f"{name}: there is no such repository, or GITHUB_TOKEN may not read its issues") from error
    except GitHubError as error:
        raise UserError(f"{name}: {error}") from error


async def _issues(api: RepositoryApi, progress: Progress) -> dict[int, Issue]:
    task, page = progress.add_task("Fetching issues", total=None), await api.issue_page()
    issues = {issue.number: issue for issue in page.issues}
    while page.following:
        progress.update(task, completed=len(issues))
        page = await api.issue_page(page.latest, page.following)
        issues |= {issue.number: issue for issue in page.issues}
    progress.update(task, total=len(issues), completed=len(issues))
    return issues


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
