"""Copy the duplicate marks that staff made on GitHub. An author's own mark, or a bot's, teaches nothing."""

import logging
from datetime import datetime, timedelta

from ..github.errors import Refused
from ..github.marks import Mark, mark_of, mark_page, marked_in
from ..github.repository import RepositoryApi
from ..issue import Comment, Issue
from ..store.repositories import Installed
from .service import Service

COMMENTS = "comments since "  # starts a cursor that walks comments, where there is no GraphQL

log = logging.getLogger(__name__)


async def import_marks(service: Service, installed: Installed, api: RepositoryApi) -> str | None:
    """Copy one page of marks, and return the cursor of the next."""
    cursor = installed.progress.marks_cursor
    if cursor and cursor.startswith(COMMENTS):
        return await _import_comments(service, installed, api, datetime.fromisoformat(cursor.removeprefix(COMMENTS)))
    try:
        page = await mark_page(api, cursor)
    except Refused as error:
        log.warning("GraphQL gives no marks, so they are read from maintainers' comments: %s", error)
        return await _import_comments(service, installed, api, None)
    issues = await service.store.issues.get(installed.repository.id, [mark.number for mark in page.marks])
    marks = [mark for mark in page.marks if mark.number in issues]
    await service.store.issues.save_marks(
        installed.repository.id,
        {mark.number: mark.original for mark in marks if await _by_staff(service, api, mark, issues[mark.number])},
    )
    return page.cursor


async def current_mark(service: Service, api: RepositoryApi, issue: Issue, comments: list[Comment]) -> int | None:
    """`issue` carries the mark that was stored before. GraphQL is asked only if there may be one."""
    said = [await _marked_by_comment(service, api, comment) for comment in comments]
    commented = next(filter(None, reversed(said)), None)
    if not (commented or issue.duplicate_of or issue.state_reason == "duplicate"):
        return None
    try:
        mark = await mark_of(api, issue.number)
    except Refused:
        return None if issue.state_reason == "reopened" else commented or issue.duplicate_of
    return mark.original if mark and await _by_staff(service, api, mark, issue) else None


async def _import_comments(
    service: Service, installed: Installed, api: RepositoryApi, since: datetime | None
) -> str | None:
    page = await api.comment_page(since)
    marks = {number: of for number, comment in page if (of := await _marked_by_comment(service, api, comment))}
    await service.store.issues.save_marks(installed.repository.id, marks)
    latest = max((comment.updated_at for _, comment in page if comment.updated_at), default=None)
    if latest is None:
        return None
    # Each page starts from a time, as deep pages are refused. One that gets no further moves on by a second.
    return f"{COMMENTS}{latest + timedelta(seconds=latest == since):%Y-%m-%dT%H:%M:%SZ}"


async def _marked_by_comment(service: Service, api: RepositoryApi, comment: Comment) -> int | None:
    original = marked_in(comment.body)
    if original and comment.author and not comment.author_is_bot and await service.was_staff(api, comment.author):
        return original
    return None


async def _by_staff(service: Service, api: RepositoryApi, mark: Mark, issue: Issue) -> bool:
    """Only staff can mark someone else's issue, and they may have left since. This bot marks only when told to."""
    if mark.by and mark.by.endswith("[bot]"):
        return mark.by == service.access.login
    return mark.by is None or mark.by != issue.author or await service.was_staff(api, mark.by)
