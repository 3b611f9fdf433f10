"""Fetch a repository's issues, marks and settings."""

import os
import re
from dataclasses import replace
from datetime import datetime

from rich.progress import Progress

from ..errors import UserError
from ..github.connection import API_URL, Connection
from ..github.errors import GitHubError, NotFound, Unauthorized
from ..github.marks import Mark
from ..github.past import number_page
from ..github.repository import RepositoryApi
from ..issue import Issue
from ..issue_url import with_repository
from ..match.duplicates.corpus import position
from ..project import Project
from ..service.sweep import STALE_CURSOR
from .marks import Roles, comment_marks, made_by_staff, timeline_marks
from .past import Past
from .patience import PatientClient

_NO_GRAPHQL = 'GraphQL was not available, so the only marks are "Duplicate of #N" comments.'
_NO_ROLES = " The token could not see roles, so any such comment on somebody else's closed issue counts."


async def fetch_past(name: str, local: Project, keep_config: bool, progress: Progress) -> Past:
    """`local` gets the repository's facts, and its config unless `keep_config`."""
    api_url, token = os.environ.get("GITHUB_API_URL") or API_URL, os.environ.get("GITHUB_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError(
            f"set GITHUB_TOKEN to a token that can read the issues of {name}, such as `gh auth token` prints"
        )
    if not re.match(r"https?://[^\s/]", api_url):
        raise UserError("GITHUB_API_URL should start with https://")
    try:
        async with Connection(api_url) as connection:
            api = RepositoryApi(PatientClient(connection, token, progress.console.print), name)
            return await _fetch(api, await with_repository(local, api, keep_config), progress)
    except Unauthorized as error:
        raise UserError("GitHub does not accept GITHUB_TOKEN: it is mistyped, expired or revoked") from error
    except NotFound as error:
        raise UserError(f"{name}: there is no such repository, or GITHUB_TOKEN may not read its issues") from error
    except GitHubError as error:
        raise UserError(f"{name}: {error}") from error


async def _fetch(api: RepositoryApi, project: Project, progress: Progress) -> Past:
    total: int | None
    marks: list[Mark] | None
    try:
        total = (await number_page(api, None)).total
        marks = await timeline_marks(api, total, progress)
    except GitHubError as error:
        progress.console.print(f"GraphQL gives no marks, so they are read from comments ({error}).")
        total = marks = None
    issues, roles = await _issues(api, total, progress), Roles(api)
    if marks is None:
        originals = await comment_marks(api, issues, roles, progress)
        caveat = _NO_GRAPHQL + (_NO_ROLES if roles.hidden else "")
    else:
        originals, caveat = await made_by_staff(marks, issues, roles), None
    for number, original in originals.items():
        if original in issues and original != number:
            issues[number] = replace(issues[number], duplicate_of=original)
    return Past(api.full_name, sorted(issues.values(), key=position), project, caveat=caveat)


async def _issues(api: RepositoryApi, total: int | None, progress: Progress) -> dict[int, Issue]:
    task = progress.add_task("Fetching issues", total=total)
    issues: dict[int, Issue] = {}
    restarted_at: datetime | None = None
    page = await api.issue_page()
    while True:
        issues |= {issue.number: issue for issue in page.issues}
        progress.update(task, completed=len(issues))
        if not page.following:
            progress.update(task, total=len(issues))
            return issues
        try:
            page = await api.issue_page(following=page.following)
        except GitHubError as error:  # a link may go stale during a long wait
            if error.status != STALE_CURSOR or page.latest == restarted_at:
                raise
            restarted_at = page.latest
            page = await api.issue_page(since=restarted_at)
