"""The duplicate marks that staff made, read with a token that may not be allowed to see who staff are."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from rich.progress import Progress

from ..github.client import PER_PAGE
from ..github.errors import Forbidden
from ..github.marks import Mark, mark_page, marked_in
from ..github.repository import RepositoryApi
from ..issue import Issue


class Roles:
    def __init__(self, api: RepositoryApi) -> None:
        self.hidden = False  # GitHub shows roles only to those who may push
        self._api = api
        self._known: dict[str, bool] = {}

    async def is_staff(self, login: str) -> bool | None:
        """None if the token can't tell."""
        if login not in self._known and not self.hidden:
            try:
                self._known[login] = await self._api.is_staff(login)
            except Forbidden:
                self.hidden = True
        return self._known.get(login)


async def timeline_marks(api: RepositoryApi, total: int, progress: Progress) -> list[Mark]:
    task, marks, cursor = progress.add_task("Fetching marks", total=total), [], None
    while True:
        page = await mark_page(api, cursor)
        marks += page.marks
        if not (cursor := page.cursor):
            progress.update(task, completed=total)
            return marks
        progress.advance(task, PER_PAGE)


async def made_by_staff(marks: Sequence[Mark], issues: Mapping[int, Issue], roles: Roles) -> dict[int, int]:
    """Only staff can mark someone else's issue. A bot's mark is a guess, and so is an outside author's."""
    return {
        mark.number: mark.original
        for mark in marks
        if mark.number in issues and not (mark.by or "").endswith("[bot]")
        if mark.by is None or mark.by != issues[mark.number].author or await roles.is_staff(mark.by)
    }


async def comment_marks(
    api: RepositoryApi, issues: Mapping[int, Issue], roles: Roles, progress: Progress
) -> dict[int, int]:
    """Staff's "Duplicate of #N" comments, for a server with no GraphQL."""
    total = sum(issue.comment_count for issue in issues.values())
    task, marks = progress.add_task("Fetching comments", total=total), {}
    since: datetime | None = None
    while page := await api.comment_page(since):
        for number, comment in page:
            issue, original = issues.get(number), marked_in(comment.body)
            if issue and original and comment.author and not comment.author_is_bot:
                is_staff = await roles.is_staff(comment.author)
                if is_staff is None:
                    is_staff = issue.state == "closed" and comment.author != issue.author
                if is_staff and issue.state_reason != "reopened":
                    marks[number] = original
        progress.advance(task, sum(number in issues for number, _ in page))
        latest = max((comment.updated_at for _, comment in page if comment.updated_at), default=None)
        if latest is None or len(page) < PER_PAGE:
            break
        since = latest + timedelta(seconds=latest == since)  # a full page from one second must not come round again
    progress.update(task, completed=total)
    return marks
