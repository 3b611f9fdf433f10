"""The local copy of each issue's replies and label events, and who among their authors is staff."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace

from sqlalchemy import Table, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.issue import Comment, LabelEvent, Thread
from .database import Queries
from .issues import Issues
from .repositories import next_revision
from .tables import is_issue, issues, label_events, replies, roles
from .triages import Triages, forget_quotes

_REPLY = ("id", "body", "author", "author_is_bot", "author_association", "created_at", "updated_at")
_EVENT = [field.name for field in fields(LabelEvent)]


class Threads(Queries):
    async def get(self, repository: int, numbers: Collection[int]) -> dict[int, Thread]:
        """Without the bot's own comments."""
        found = await Issues(self._database).get(repository, numbers)
        comments, events = await self._replies(repository, numbers), defaultdict(list)
        query = select(label_events).filter_by(repository_id=repository).where(label_events.c.number.in_(numbers))
        for row in await self._database.rows(query.order_by(label_events.c.position)):
            events[row.number].append(LabelEvent(*(getattr(row, name) for name in _EVENT)))
        staff = await self.staff(repository)
        records = await Triages(self._database).records(repository, numbers)
        named = {number: record.named for number, record in records.items()}
        threads = (
            Thread(found[n], tuple(comments[n]), label_events=tuple(events[n]), named_by_bot=named.get(n, ()))
            for n in found
        )
        return {each.issue.number: replace(each, staff=staff & each.participants()) for each in threads}

    async def staff(self, repository: int) -> frozenset[str]:
        """Lower-case logins."""
        query = select(roles.c.login).filter_by(repository_id=repository, is_staff=True)
        return frozenset(await self._database.column(query))

    async def save_roles(self, repository: int, is_staff: Mapping[str, bool]) -> None:
        """As GitHub stated them, which outranks what a thread only suggests."""
        query = select(roles.c.login, roles.c.is_staff).filter_by(repository_id=repository)
        known = {row.login: row.is_staff for row in await self._database.rows(query.where(roles.c.login.in_(is_staff)))}
        for login, stated in is_staff.items():
            if known.get(login, False) != stated:
                await self._database.save(roles, repository_id=repository, login=login, is_staff=stated)

    async def stale(self, repository: int, limit: int) -> list[int]:
        """The issues whose thread may have changed since it was copied: open ones first, then the most recent."""
        query = select(issues.c.number).filter_by(repository_id=repository, thread_stale=True, deleted=False)
        ordered = query.order_by(issues.c.state.desc(), issues.c.updated_at.desc(), issues.c.number.desc())
        return await self._database.column(ordered.limit(limit))

    async def count_stale(self, repository: int) -> int:
        query = select(func.count()).select_from(issues)
        return int(
            await self._database.value(query.filter_by(repository_id=repository, thread_stale=True, deleted=False))
        )

    async def is_stale(self, repository: int, number: int) -> bool:
        return bool(await self._database.value(select(issues.c.thread_stale).where(is_issue(repository, number))))

    async def mark_stale(self, repository: int, number: int) -> None:
        await self._database.change(update(issues).where(is_issue(repository, number)).values(thread_stale=True))

    async def save_replies(self, repository: int, thread: Thread) -> bool:
        """For a job that has just fetched them. Return whether any text left the copy."""
        number = thread.issue.number
        before = (await self._replies(repository, [number]))[number]
        if [_row(each) for each in before] == [_row(each) for each in thread.comments]:
            return False
        staff = await self.staff(repository) | thread.apparent_staff()
        async with self._database.transaction() as connection:
            revision = await next_revision(connection, repository)
            await self._add_apparent_staff(connection, repository, [thread])
            return await _replace_replies(connection, repository, replace(thread, staff=staff), before, revision)

    async def save(self, repository: int, threads: Sequence[Thread], read_at: int) -> bool:
        """Whole threads. One whose issue has changed since the revision `read_at` may be outdated, and stays stale.

        Return whether any text left the copy.
        """
        numbers = [thread.issue.number for thread in threads]
        before, text_left = await self._replies(repository, numbers), False
        staff = (await self.staff(repository)).union(*(thread.apparent_staff() for thread in threads))
        here = (issues.c.repository_id == repository, issues.c.number.in_(numbers), issues.c.revision <= read_at)
        async with self._database.transaction() as connection:
            revision = await next_revision(connection, repository)
            copied = update(issues).where(*here).values(thread_stale=False, revision=revision)
            current = set(await connection.scalars(copied.returning(issues.c.number)))
            await self._add_apparent_staff(connection, repository, threads)
            for thread in (replace(each, staff=staff) for each in threads if each.issue.number in current):
                number = thread.issue.number
                text_left |= await _replace_replies(connection, repository, thread, before[number], revision)
                events = [
                    {"position": position} | {name: getattr(event, name) for name in _EVENT}
                    for position, event in enumerate(thread.label_events)
                ]
                await _replace_rows(connection, label_events, repository, number, events)
        return text_left

    async def _replies(self, repository: int, numbers: Collection[int]) -> defaultdict[int, list[Comment]]:
        query = select(replies).filter_by(repository_id=repository).where(replies.c.number.in_(numbers))
        found = defaultdict(list)
        for row in await self._database.rows(query.order_by(replies.c.id)):
            found[row.number].append(Comment(**{name: getattr(row, name) for name in _REPLY}))
        return found

    async def _add_apparent_staff(
        self, connection: AsyncConnection, repository: int, threads: Sequence[Thread]
    ) -> None:
        logins = sorted({login for thread in threads for login in thread.apparent_staff()})
        if rows := [{"repository_id": repository, "login": login, "is_staff": True} for login in logins]:
            await connection.execute(self._database.insert(roles).on_conflict_do_nothing(), rows)


async def _replace_replies(
    connection: AsyncConnection, repository: int, thread: Thread, before: list[Comment], revision: int
) -> bool:
    number, rows = thread.issue.number, [_row(comment) for comment in thread.comments]
    if rows == [_row(comment) for comment in before]:
        return False
    await _replace_rows(connection, replies, repository, number, rows)
    old, new = (
        [each.body for each in one.author_and_staff_replies()]
        for one in (replace(thread, comments=tuple(before)), thread)
    )
    unread = update(issues).where(is_issue(repository, number)).values(revision=revision, digest_version=0)
    await connection.execute(unread)
    if not set(old) <= set(new):
        await forget_quotes(connection, repository, [number])
    return not {comment.body for comment in before} <= {comment.body for comment in thread.comments}


async def _replace_rows(
    connection: AsyncConnection, table: Table, repository: int, number: int, rows: list[dict[str, object]]
) -> None:
    await connection.execute(delete(table).where(is_issue(repository, number, table)))
    if rows:
        await connection.execute(table.insert().values(repository_id=repository, number=number), rows)


def _row(comment: Comment) -> dict[str, object]:
    return {name: getattr(comment, name) for name in _REPLY}
