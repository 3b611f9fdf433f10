"""The open issues, each with who spoke last and what the bot made of it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from cachetools import LRUCache
from sqlalchemy import ColumnElement, Select, Table, exists, func, select

from .database import Database, Queries
from .tables import analyses, issues, label_events, replies, repositories, roles, same_issue, triages

KEPT = 200  # repositories
_ANALYSIS = analyses.c.analysis


class OpenIssue(NamedTuple):
    number: int
    title: str
    labels: Sequence[str]
    created_at: datetime | None
    by_staff: bool
    staff_reply: int | None  # the id of their last one
    staff_replied_at: datetime | None
    labelled_at: datetime | None  # by staff
    reporter_reply: int | None
    reporter_replied_at: datetime | None
    problem: str | None
    crash: str | None
    version: str | None
    last_reply: int | None = None  # the id of the last one by a person
    last_replier: str | None = None
    is_closed: bool = False  # and listed because its reporter has written since


class LaterReply(NamedTuple):
    number: int
    id: int
    body: str
    created_at: datetime | None
    by_reporter: bool
    by_staff: bool


class _List(NamedTuple):
    revision: int
    basis: tuple[object, ...]  # changes with all that is listed and has no revision: roles and analyses
    issues: dict[int, OpenIssue]


class Inbox(Queries):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._lists: LRUCache[int, _List] = LRUCache(KEPT)

    async def open_issues(self, repository: int) -> Mapping[int, OpenIssue]:
        """Without the locked ones. Each key loads the inbox again, so only the issues that changed are read anew."""
        revision, *basis = await self._database.row(_basis(repository)) or [0]
        kept = self._lists.get(repository)
        if kept is None or kept.basis != tuple(basis):
            kept = _List(-1, tuple(basis), {})
        if kept.revision == revision:
            return kept.issues
        is_changed = issues.c.revision > kept.revision
        changed = select(issues.c.number).filter_by(repository_id=repository).where(is_changed)
        listed = dict(kept.issues)
        for row in await self._database.rows(changed) if listed else ():
            listed.pop(row.number, None)
        listed |= {each.number: each for each in await self._read(repository, _is_listed(repository), is_changed)}
        self._lists[repository] = _List(revision, kept.basis, listed)
        return listed

    async def listed(self, repository: int, numbers: Collection[int]) -> dict[int, OpenIssue]:
        """The same of any issues, as a search finds closed ones too."""
        return {each.number: each for each in await self._read(repository, issues.c.number.in_(numbers))}

    async def _read(self, repository: int, *conditions: ColumnElement[bool]) -> list[OpenIssue]:
        staff = select(roles.c.login).filter_by(repository_id=repository, is_staff=True)

        def last(table: Table, column: str, *conditions: ColumnElement[bool]) -> ColumnElement[Any]:
            return select(func.max(table.c[column])).where(same_issue(issues, table), *conditions).scalar_subquery()

        def by_staff(person: ColumnElement[str]) -> ColumnElement[bool]:
            return func.lower(person).in_(staff) & person.is_distinct_from(issues.c.author)

        by_reporter = replies.c.author == issues.c.author
        by_person = same_issue(issues, replies), ~replies.c.author_is_bot
        query = _select(
            repository,
            *(issues.c.number, issues.c.title, issues.c.labels, issues.c.created_at),
            func.lower(func.coalesce(issues.c.author, "")).in_(staff),
            last(replies, "id", by_staff(replies.c.author), ~replies.c.author_is_bot),
            last(replies, "created_at", by_staff(replies.c.author), ~replies.c.author_is_bot),
            last(label_events, "created_at", by_staff(label_events.c.actor), ~label_events.c.actor_is_bot),
            last(replies, "id", by_reporter),
            last(replies, "created_at", by_reporter),
            _ANALYSIS[("problems", 0, "id")].as_string(),
            _ANALYSIS["crash"].as_string(),
            _ANALYSIS["version"].as_string(),
            last(replies, "id", ~replies.c.author_is_bot),
            select(replies.c.author).where(*by_person).order_by(replies.c.id.desc()).limit(1).scalar_subquery(),
            issues.c.state == "closed",
        )
        return [OpenIssue(*row) for row in await self._database.rows(query.where(*conditions))]

    async def replies_to_bot(self, repository: int, number: int | None = None) -> list[LaterReply]:
        """People's replies that follow a triage comment which names an issue, where the reporter wrote one of them."""
        own, later = replies.c, replies.alias()
        has_answered = exists().where(
            same_issue(issues, later), later.c.author == issues.c.author, later.c.id > triages.c.comment_id
        )
        staff = select(roles.c.login).filter_by(repository_id=repository, is_staff=True)
        by_staff = func.lower(func.coalesce(own.author, "")).in_(staff)
        naming = select(triages.c.number).filter_by(repository_id=repository).where(triages.c.named.is_not(None))
        columns = own.number, own.id, own.body, own.created_at, own.author == issues.c.author, by_staff
        query = (
            select(*columns)
            .select_from(triages.join(issues).join(replies, same_issue(issues, replies)))
            .where(triages.c.repository_id == repository, issues.c.state == "open")
            .where(own.number.in_(naming.correlate(None)))  # as a plain condition, SQLite would read every reply
            .where(has_answered, own.id > triages.c.comment_id, ~own.author_is_bot)
            .order_by(own.number, own.id)
        )
        rows = await self._database.rows(query.where(triages.c.number == number) if number else query)
        return [LaterReply(*row) for row in rows]

    async def matches(self, repository: int) -> dict[int, list[dict[str, Any]]]:
        """The known problems that each open issue shows, with their evidence."""
        numbers = [
            each.number for each in (await self.open_issues(repository)).values() if each.problem and not each.is_closed
        ]
        query = _select(repository, issues.c.number, _ANALYSIS["problems"]).where(issues.c.number.in_(numbers))
        rows = await self._database.rows(query)
        return {number: problems for number, problems in rows if problems}


def _basis(repository: int) -> Select[*tuple[Any, ...]]:
    totals = (
        select(func.count()).select_from(roles).filter_by(repository_id=repository, is_staff=True),
        select(func.max(analyses.c.saved_at)).filter_by(repository_id=repository),
        select(func.count()).select_from(analyses).filter_by(repository_id=repository),
    )
    own = repositories.c
    return select(own.revision, own.installed_at, *(each.scalar_subquery() for each in totals)).where(
        own.id == repository
    )


def _is_listed(repository: int) -> ColumnElement[bool]:
    """The open issues, and those whose reporter has written since somebody else closed them, unless that is history."""
    installed_at, later = (
        select(repositories.c.installed_at).filter_by(id=repository).scalar_subquery(),
        replies.alias(),
    )
    has_written = exists().where(
        same_issue(issues, later),
        later.c.author == issues.c.author,
        later.c.created_at > issues.c.closed_at,
        later.c.created_at > installed_at,
    )
    is_disputed = (
        (issues.c.updated_at > installed_at) & issues.c.closed_by.is_distinct_from(issues.c.author) & has_written
    )
    return ((issues.c.state == "open") | is_disputed) & ~issues.c.locked


def _select(repository: int, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    here = issues.c.repository_id == repository, ~issues.c.deleted
    return select(*columns).select_from(issues.outerjoin(analyses, same_issue(issues, analyses))).where(*here)
