"""The duplicate marks that staff made on GitHub. An author's own mark, or another bot's, teaches nothing."""

import logging
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..domain.issue import Comment, Issue, Thread
from ..domain.verdict import MARK, Verdict
from ..github.access import IsStaff
from ..github.connection import PER_PAGE
from ..github.errors import Refused, Unavailable
from ..github.marks import Mark, mark_of, mark_page, marked_in
from ..github.repository import RepositoryApi

COMMENTS = "comments since "  # starts a cursor that walks comments, where there is no GraphQL

IssueSource = Callable[[Collection[int]], Awaitable[Mapping[int, Issue]]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Page:
    marks: list[Verdict]
    cursor: str | None  # None on the last page
    from_comments: bool = False


@dataclass(frozen=True)
class MarkReader:
    api: RepositoryApi
    is_staff: IsStaff
    own_login: str | None = None  # this bot marks only when staff tell it to

    async def page(self, cursor: str | None, issues_of: IssueSource, retry_outage: bool = False) -> Page:
        """Without `retry_outage`, it gives up on a GraphQL that does not answer."""
        if cursor and cursor.startswith(COMMENTS):
            return await self._comment_page(datetime.fromisoformat(cursor.removeprefix(COMMENTS)), issues_of)
        try:
            page = await mark_page(self.api, cursor)
        except (Refused, Unavailable) as error:
            if retry_outage and isinstance(error, Unavailable):
                raise
            log.info("GraphQL gives no marks, so they are read from maintainers' comments: %s", error)
            return await self._comment_page(None, issues_of)
        issues = await issues_of([mark.number for mark in page.marks])
        marks = [await self._by_staff(mark, issues[mark.number]) for mark in page.marks if mark.number in issues]
        return Page(list(filter(None, marks)), page.cursor)

    async def current(self, thread: Thread, stored: Verdict | None) -> Verdict | None:
        """One issue's mark. GraphQL is asked only if there may be one."""
        issue = thread.issue
        said = [await self._said_in(comment, issue) for comment in thread.comments]
        commented = next(filter(None, reversed(said)), None)
        if not (commented or stored or issue.state_reason == "duplicate"):
            return None
        try:
            mark = await mark_of(self.api, issue.number)
        except Refused:
            return None if issue.state_reason == "reopened" else commented or stored
        return await self._by_staff(mark, issue) if mark else None

    async def _comment_page(self, since: datetime | None, issues_of: IssueSource) -> Page:
        page = await self.api.comment_page(since)
        issues = await issues_of({number for number, _ in page})
        said = [await self._said_in(comment, issues[number]) for number, comment in page if number in issues]
        marks = list({mark.number: mark for mark in said if mark}.values())
        latest = max((comment.updated_at for _, comment in page if comment.updated_at), default=None)
        if latest is None or len(page) < PER_PAGE:
            return Page(marks, None, from_comments=True)
        # Each page starts from a time, as deep pages are refused. One that gets no further moves on by a second.
        following = latest + timedelta(seconds=latest == since)
        return Page(marks, f"{COMMENTS}{following:%Y-%m-%dT%H:%M:%SZ}", from_comments=True)

    async def _said_in(self, comment: Comment, issue: Issue) -> Verdict | None:
        original = marked_in(comment.body)
        if not original or not comment.author or comment.author_is_bot or issue.state_reason == "reopened":
            return None
        is_staff = await self.is_staff(comment.author)
        if is_staff is None:  # then the close is the sign that staff agreed
            is_staff = issue.state == "closed" and comment.author != issue.author
        return _verdict(Mark(issue.number, original, comment.author), issue) if is_staff else None

    async def _by_staff(self, mark: Mark, issue: Issue) -> Verdict | None:
        """Only staff can mark someone else's issue, and they may have left since."""
        if mark.by and mark.by.endswith("[bot]"):
            counts = mark.by == self.own_login
        else:
            counts = mark.by is None or mark.by != issue.author or bool(await self.is_staff(mark.by))
        return _verdict(mark, issue) if counts else None


def _verdict(mark: Mark, issue: Issue) -> Verdict:
    when = issue.closed_at or issue.updated_at or datetime.now(UTC)
    return Verdict(mark.number, MARK, "duplicate", mark.by, when, mark.original)
