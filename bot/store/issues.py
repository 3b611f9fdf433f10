"""The local copy of each repository's issues, with the digests that matching needs."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, case, delete, func, or_, select, update

from ..issue import Issue
from .database import AnyRow, Database
from .repositories import next_revision
from .tables import issues

BATCH = 2000
_WITHOUT_BODY = [field.name for field in fields(Issue) if field.name != "body"]
_FETCHED = [field.name for field in fields(Issue) if field.name not in ("number", "duplicate_of")]


@dataclass(frozen=True)
class Change:
    issue: Issue  # without its body
    revision: int
    deleted: bool
    digest_version: int
    digest: bytes | None


class Issues:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, repository: int, numbers: Collection[int]) -> dict[int, Issue]:
        query = select(issues).where(_living(repository), issues.c.number.in_(numbers))
        return {row.number: _issue(row, row.body) for row in await self._database.rows(query)}

    async def count(self, repository: int) -> int:
        (row,) = await self._database.rows(select(func.count()).where(_living(repository)))
        return int(row[0])

    async def save(self, repository: int, fetched: Sequence[Issue]) -> None:
        """Store issues as REST gave them. An older copy never replaces a newer or deleted one, and marks are kept."""
        if not fetched:
            return
        insert = self._database.insert(issues)
        new = insert.excluded
        same_text = and_(issues.c.title == new.title, issues.c.body == new.body)
        upsert = insert.on_conflict_do_update(
            index_elements=["repository_id", "number"],
            set_={
                **{name: new[name] for name in [*_FETCHED, "revision"]},
                "digest_version": case((same_text, issues.c.digest_version), else_=0),
            },
            where=and_(~issues.c.deleted, or_(issues.c.updated_at.is_(None), issues.c.updated_at <= new.updated_at)),
        )
        async with self._database.transaction() as connection:
            revision = await next_revision(connection, repository)
            await connection.execute(upsert, [_row(repository, issue, revision) for issue in fetched])

    async def delete(self, repository: int, number: int) -> None:
        """Deleting the row takes its triage and verdicts along."""
        async with self._database.transaction() as connection:
            emptied = _row(repository, Issue("", number=number), await next_revision(connection, repository))
            await connection.execute(delete(issues).where(is_issue(repository, number)))
            await connection.execute(issues.insert().values({**emptied, "deleted": True}))

    async def save_marks(self, repository: int, marks: Mapping[int, int | None]) -> None:
        values = [{"of": number, "duplicate_of": original} for number, original in marks.items()]
        await self._update(repository, values)

    async def undigested(self, repository: int, version: int, limit: int, number: int | None = None) -> list[Issue]:
        stale = or_(issues.c.digest_version < version, issues.c.digest_version > version)  # unlike !=, uses the index
        query = select(issues).where(_living(repository), stale).limit(limit)
        if number is not None:
            query = query.where(issues.c.number == number)
        return [_issue(row, row.body) for row in await self._database.rows(query)]

    async def save_digests(self, repository: int, version: int, digests: Sequence[tuple[Issue, bytes]]) -> None:
        """A digest is dropped if its text was edited while it was being read."""
        values = [
            {"of": issue.number, "read_title": issue.title, "read_body": issue.body, "digest": digest}
            | {"digest_version": version}
            for issue, digest in digests
        ]
        unchanged = and_(issues.c.title == bindparam("read_title"), issues.c.body == bindparam("read_body"))
        await self._update(repository, values, unchanged)

    async def changes(self, repository: int, after: int) -> AsyncIterator[list[Change]]:
        """Every issue that changed after a revision, in batches."""
        columns = [issues.c[name] for name in [*_WITHOUT_BODY, "revision", "deleted", "digest_version", "digest"]]
        query = select(*columns).where(issues.c.repository_id == repository, issues.c.revision > after)
        async with self._database.engine.connect() as connection, connection.stream(query) as result:
            async for rows in result.partitions(BATCH):
                yield [
                    Change(_issue(row, ""), row.revision, row.deleted, row.digest_version, row.digest) for row in rows
                ]

    async def _update(self, repository: int, values: list[dict[str, Any]], *conditions: ColumnElement[bool]) -> None:
        if values:
            change = update(issues).where(_living(repository), issues.c.number == bindparam("of"), *conditions)
            async with self._database.transaction() as connection:
                await connection.execute(change.values(revision=await next_revision(connection, repository)), values)


def is_issue(repository: int, number: int, table: Any = issues) -> ColumnElement[bool]:
    return and_(table.c.repository_id == repository, table.c.number == number)


def _living(repository: int) -> ColumnElement[bool]:
    return and_(issues.c.repository_id == repository, ~issues.c.deleted)


def _row(repository: int, issue: Issue, revision: int) -> dict[str, Any]:
    values = {field.name: getattr(issue, field.name) for field in fields(Issue)}  # asdict copies deeply, and is slow
    return values | {"repository_id": repository, "revision": revision, "deleted": False, "digest_version": 0}


def _issue(row: AnyRow, body: str) -> Issue:
    stored = row._mapping
    values: dict[str, Any] = {name: stored[name] for name in _WITHOUT_BODY}
    values |= {"body": body, "labels": tuple(stored["labels"]), "assignees": tuple(stored["assignees"])}
    return Issue(**values)
