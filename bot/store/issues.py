"""The local copy of each repository's issues, with the digests that matching needs."""

from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Text, and_, bindparam, case, cast, delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.issue import Issue
from .database import AnyRow
from .documents import Revised
from .repositories import next_revision
from .tables import is_issue, issues, suggestions
from .triages import forget_quotes
from .vectors import forget_vectors

_STORED = [field.name for field in fields(Issue) if field.name in issues.c]  # `duplicate_of` is among the verdicts
_WITHOUT_BODY = [name for name in _STORED if name != "body"]


@dataclass(frozen=True)
class Change:
    issue: Issue  # without its body
    revision: int
    deleted: bool
    digest_version: int
    digest: bytes | None


class Issues(Revised):
    table, counter = issues, "revision"

    async def get(self, repository: int, numbers: Collection[int]) -> dict[int, Issue]:
        query = select(issues).where(_living(repository), issues.c.number.in_(numbers))
        return {row.number: _issue(row, row.body) for row in await self._database.rows(query)}

    async def living(self, repository: int, numbers: Collection[int]) -> set[int]:
        """Those of the numbers that are stored and not deleted."""
        query = select(issues.c.number).where(_living(repository), issues.c.number.in_(numbers))
        return set(await self._database.column(query))

    async def largest(self, at_least: int) -> int | None:
        """The repository that has had the most issues, unless those are too few."""
        query = select(issues.c.repository_id).group_by(issues.c.repository_id).having(func.count() >= at_least)
        return (await self._database.value(query.order_by(func.count().desc()).limit(1))) or None

    async def comment_counts(self, repository: int, numbers: Collection[int]) -> dict[int, int]:
        query = select(issues.c.number, issues.c.comment_count).where(_living(repository), issues.c.number.in_(numbers))
        return {row.number: row.comment_count for row in await self._database.rows(query)}

    async def save(self, repository: int, fetched: Sequence[Issue]) -> bool:
        """An older copy never replaces a newer or deleted one. Return whether a title or body was edited."""
        if not fetched:
            return False
        insert = self._database.insert(issues)
        new = insert.excluded
        same_text = and_(issues.c.title == new.title, issues.c.body == new.body)
        thread_changes = (
            issues.c.updated_at.is_distinct_from(new.updated_at),
            issues.c.comment_count != new.comment_count,
            cast(issues.c.labels, Text) != cast(new.labels, Text),
        )
        upsert = insert.on_conflict_do_update(
            index_elements=["repository_id", "number"],
            set_={
                **{name: new[name] for name in [*_STORED, "revision"] if name != "number"},
                "thread_stale": or_(issues.c.thread_stale, *thread_changes),
                "digest_version": case((same_text, issues.c.digest_version), else_=0),
            },
            where=and_(~issues.c.deleted, or_(issues.c.updated_at.is_(None), issues.c.updated_at <= new.updated_at)),
        )
        async with self._database.transaction() as connection:
            revision = await next_revision(connection, repository)
            edited = await _edited(connection, repository, fetched)
            await connection.execute(upsert, [_row(repository, issue, revision) for issue in fetched])
            if edited:
                await forget_vectors(connection, repository, edited, revision)
                await forget_quotes(connection, repository, edited)
        return bool(edited)

    async def delete(self, repository: int, number: int) -> None:
        """Deleting the row takes its thread, triage and verdicts along."""
        async with self._database.transaction() as connection:
            emptied = _row(repository, Issue("", number=number), await next_revision(connection, repository))
            await connection.execute(delete(issues).where(is_issue(repository, number)))
            await connection.execute(issues.insert().values({**emptied, "deleted": True}))
            await forget_quotes(connection, repository, [number])
            await connection.execute(delete(suggestions).filter_by(repository_id=repository, other=number))

    async def forget_deletion(self, repository: int, number: int) -> None:
        await self._database.change(delete(issues).where(is_issue(repository, number), issues.c.deleted))

    async def undigested(self, repository: int, version: int, limit: int, number: int | None = None) -> list[int]:
        """After an upgrade, an issue keeps its older digest until its replies have been copied."""
        digested = issues.c.digest_version
        outdated = and_(or_(digested < version, digested > version), or_(digested == 0, ~issues.c.thread_stale))
        query = select(issues.c.number).where(_living(repository), outdated).limit(limit)  # != would not use the index
        if number is not None:
            query = query.where(issues.c.number == number)
        return await self._database.column(query)

    async def save_digests(
        self, repository: int, version: int, digests: Sequence[tuple[Issue, bytes]], read_at: int | None = None
    ) -> None:
        """A digest is dropped if its text was edited while it was being read, or its issue changed after `read_at`."""
        values = [
            {"of": issue.number, "read_title": issue.title, "read_body": issue.body, "digest": digest}
            | {"digest_version": version}
            for issue, digest in digests
        ]
        unchanged = [issues.c.title == bindparam("read_title"), issues.c.body == bindparam("read_body")]
        change = update(issues).where(_living(repository), issues.c.number == bindparam("of"), *unchanged)
        if read_at is not None:
            change = change.where(issues.c.revision <= read_at)
        if values:
            async with self._database.transaction() as connection:
                await connection.execute(change.values(revision=await next_revision(connection, repository)), values)

    async def digests(self, repository: int, versions: Collection[int], numbers: Collection[int]) -> dict[int, bytes]:
        query = select(issues.c.number, issues.c.digest).where(
            _living(repository), issues.c.digest_version.in_(versions), issues.c.number.in_(numbers)
        )
        return {row.number: row.digest for row in await self._database.rows(query)}

    async def changes(self, repository: int, after: int) -> AsyncIterator[list[Change]]:
        """Every issue that changed after a revision, in batches."""
        columns = [issues.c[name] for name in [*_WITHOUT_BODY, "revision", "deleted", "digest_version", "digest"]]
        query = select(*columns).where(issues.c.repository_id == repository, issues.c.revision > after)
        async for rows in self._database.batches(query):
            yield [Change(_issue(row, ""), row.revision, row.deleted, row.digest_version, row.digest) for row in rows]


async def _edited(connection: AsyncConnection, repository: int, fetched: Sequence[Issue]) -> list[int]:
    new = {issue.number: issue for issue in fetched}
    query = select(issues.c.number, issues.c.title, issues.c.body).where(_living(repository), issues.c.number.in_(new))
    return [
        number for number, *text in await connection.execute(query) if text != [new[number].title, new[number].body]
    ]


def _living(repository: int) -> ColumnElement[bool]:
    return and_(issues.c.repository_id == repository, ~issues.c.deleted)


def _row(repository: int, issue: Issue, revision: int) -> dict[str, Any]:
    values = {name: getattr(issue, name) for name in _STORED}  # asdict copies deeply, and is slow
    return values | {"repository_id": repository, "revision": revision, "deleted": False, "digest_version": 0}


def _issue(row: AnyRow, body: str) -> Issue:
    stored = row._mapping
    values: dict[str, Any] = {name: stored[name] for name in _WITHOUT_BODY}
    values |= {"body": body, "labels": tuple(stored["labels"]), "assignees": tuple(stored["assignees"])}
    return Issue(**values)
