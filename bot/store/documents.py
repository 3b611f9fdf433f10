"""What the local copies of issues, pull requests, discussions and docs have in common."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Executable, Table, and_, bindparam, case, func, or_, select, tuple_, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.document import Document
from ..search.vectors import SENTENCE_MODEL
from .database import AnyRow, Queries
from .repositories import Repositories, next_revision
from .tables import is_issue, repositories
from .triages import forget_quotes

D = TypeVar("D", bound=Document)
Position = tuple[datetime, int]  # its time in the order of a walk, and its number

_UNREAD = {"digest_version": 0, "model": None, "vectors": None}


class Listing(BaseModel):
    """How far the walk through all of a repository's pull requests, or discussions, has come. The newest come first."""

    is_detailed: bool = False  # of pull requests: by GraphQL, and not the list of issues, which has only their text
    cursor: str | None = ""  # empty before the first page, and None after the last
    below: Position | None = None  # of the oldest so far
    finished_at: datetime | None = None  # of the last walk of this kind

    def after(self, cursor: str | None, lowest: Position | None) -> Self:
        """Without a cursor, the walk is finished."""
        done = {"cursor": None, "below": None, "finished_at": datetime.now(UTC)}
        return self.model_copy(update=done if cursor is None else {"cursor": cursor, "below": lowest})


class Change(NamedTuple, Generic[D]):
    document: D  # without its long texts
    digest_version: int
    digest: bytes | None  # None once it is gone
    vectors: bytes | None


class Revised(Queries):
    """A table that indexes catch up from. An emptied row stays for what is gone, so that each of them learns of it."""

    table: Table
    prefix: str  # of its columns in `repositories`

    @property
    def counter(self) -> str:
        return f"{self.prefix}_revision"

    async def revision(self, repository: int) -> int:
        """It grows with every change to one of the repository's rows."""
        return (await Repositories(self._database).revisions(repository))[self.counter]

    async def count(self, repository: int) -> int:
        return int(await self._database.value(select(func.count()).where(self._living(repository))))

    async def _next_revision(self, connection: AsyncConnection, repository: int) -> int:
        return await next_revision(connection, repository, self.counter)

    async def _replace(self, connection: AsyncConnection, rows: list[dict[str, Any]]) -> None:
        if rows:
            insert, key = self._database.insert(self.table), self.table.primary_key
            changed = {name: insert.excluded[name] for name in rows[0] if name not in key.columns}
            await connection.execute(insert.on_conflict_do_update(index_elements=key, set_=changed), rows)

    def _living(self, repository: int) -> ColumnElement[bool]:
        return and_(self.table.c.repository_id == repository, ~self.table.c.deleted)


class Documents(Revised, Generic[D]):
    """Those of a kind that shares its numbers with issues, with the digests and vectors that matching needs."""

    kind: type[D]
    long_texts: tuple[str, ...]  # the fields that an index does without
    read_from: tuple[str, ...]  # the fields that a digest and vectors are made from
    walked_by: str  # the time that a walk goes by

    async def get(self, repository: int, numbers: Collection[int]) -> dict[int, D]:
        rows = await self._database.rows(self._select(repository, numbers)) if numbers else ()
        return {row.number: self._document(row) for row in rows}

    async def numbers(self, repository: int, above: Position | None = None, below: Position | None = None) -> list[int]:
        own = self.table.c
        position, query = tuple_(own[self.walked_by], own.number), select(own.number).where(self._living(repository))
        query = query.where(position > above) if above else query
        return await self._database.column(query.where(position < below) if below else query)

    async def unlisted(
        self, repository: int, listing: Listing, page: Sequence[D], is_last: bool
    ) -> tuple[list[int], Position | None]:
        """The stored ones that a walk's page should hold and does not. Also return how far down the walk has come."""
        lowest = min(((at, it.number) for it in page if (at := getattr(it, self.walked_by))), default=listing.below)
        expected = await self.numbers(repository, None if is_last else lowest, listing.below) if page or is_last else ()
        return sorted(set(expected) - {each.number for each in page}), lowest

    async def save(self, repository: int, fetched: Sequence[D]) -> bool:
        """An older copy never replaces a newer one. Return whether any text was edited."""
        known, edited = await self.get(repository, [each.number for each in fetched]), []
        new = {it.number: it for it in fetched if not (old := known.get(it.number)) or self._updated(old, it) != old}
        if not new:  # as in most polls
            return False
        async with self._database.transaction() as connection:
            revision = await self._next_revision(connection, repository)
            stored = await self._stored(connection, repository, new)
            await self._replace(connection, [self._row(repository, new[n], revision) for n in new if n not in stored])
            for number, old in stored.items():
                if (document := self._updated(old, new[number])) == old:
                    continue
                unread = _UNREAD if _differ(document, old, self.read_from) else {}
                change = update(self.table).where(is_issue(repository, number, self.table))
                await connection.execute(change.values(**self._values(document), **unread, revision=revision))
                edited += [number] if self._takes_back(old, document) else []
            if edited:
                await forget_quotes(connection, repository, edited)
        return bool(edited)

    async def delete(self, repository: int, *numbers: int) -> None:
        async with self._database.transaction() as connection:
            revision = await self._next_revision(connection, repository)
            emptied = (self._row(repository, self.kind("", number=number), revision) for number in numbers)
            await self._replace(connection, [row | {"deleted": True} for row in emptied])
            await forget_quotes(connection, repository, numbers)

    async def undigested(self, repository: int, version: int, limit: int, number: int | None = None) -> list[int]:
        digested = self.table.c.digest_version
        outdated = or_(digested < version, digested > version)  # != would not use the index
        return await self._first(repository, outdated, limit, number)

    async def lacking_vectors(self, repository: int, limit: int, number: int | None = None) -> list[int]:
        return await self._first(repository, self.table.c.model.is_distinct_from(SENTENCE_MODEL), limit, number)

    async def save_digests(self, repository: int, version: int, made: Sequence[tuple[D, bytes]]) -> None:
        await self._save_made(repository, {it: {"digest": data, "digest_version": version} for it, data in made})

    async def save_vectors(self, repository: int, made: Sequence[tuple[D, bytes]]) -> None:
        await self._save_made(repository, {it: {"vectors": data, "model": SENTENCE_MODEL} for it, data in made})

    async def changes(self, repository: int, after: int) -> AsyncIterator[list[Change[D]]]:
        """Every one that changed after a revision, in batches, except those that were never read."""
        own, short = self.table.c, [name for name in self._fields if name not in self.long_texts]
        query = select(*own[*short, "digest_version", "digest"], case((own.model == SENTENCE_MODEL, own.vectors)))
        query = query.where(own.repository_id == repository, own.revision > after)
        async for rows in self._database.batches(query.where(own.deleted | own.digest.is_not(None))):
            yield [Change(self._document(row), *row[len(short) :]) for row in rows]

    async def listing(self, repository: int) -> Listing | None:
        """None if no walk has begun."""
        stored = await self._database.value(select(repositories.c[f"{self.prefix}_listing"]).filter_by(id=repository))
        return Listing.model_validate(stored) if stored else None

    async def save_listing(self, repository: int, listing: Listing) -> None:
        values = {f"{self.prefix}_listing": listing.model_dump(mode="json")}
        await self._database.change(update(repositories).filter_by(id=repository).values(values))

    def _updated(self, old: D, new: D) -> D:
        return old if old.updated_at and new.updated_at and new.updated_at < old.updated_at else new

    def _takes_back(self, old: D, new: D) -> bool:
        """Whether the comments that name it must be checked."""
        return _differ(old, new, ("title", *self.long_texts))

    def _loaded(self, values: dict[str, Any]) -> D:
        return self.kind(**values)

    def _document(self, row: AnyRow) -> D:
        stored = row._mapping
        return self._loaded({name: stored[name] for name in self._fields if name in stored})

    @cached_property
    def _fields(self) -> list[str]:
        return [field.name for field in fields(self.kind) if field.name in self.table.c]

    def _values(self, document: D) -> dict[str, Any]:
        return {name: getattr(document, name) for name in self._fields}

    def _row(self, repository: int, document: D, revision: int) -> dict[str, Any]:
        place = {"repository_id": repository, "revision": revision, "deleted": False, "digest": None}
        return self._values(document) | _UNREAD | place

    def _select(self, repository: int, numbers: Collection[int]) -> Executable:
        return select(*self.table.c[*self._fields]).where(self._living(repository), self.table.c.number.in_(numbers))

    async def _stored(self, connection: AsyncConnection, repository: int, numbers: Collection[int]) -> dict[int, D]:
        return {row.number: self._document(row) for row in await connection.execute(self._select(repository, numbers))}

    async def _first(self, repository: int, where: ColumnElement[bool], limit: int, number: int | None) -> list[int]:
        own = self.table.c
        query = select(own.number).where(self._living(repository), where).order_by(own.number.desc()).limit(limit)
        return await self._database.column(query if number is None else query.where(own.number == number))

    async def _save_made(self, repository: int, made: Mapping[D, Mapping[str, object]]) -> None:
        """What was made from a document is dropped if that was edited meanwhile."""
        async with self._database.transaction() as connection:
            revision = await self._next_revision(connection, repository)
            stored = await self._stored(connection, repository, [each.number for each in made])
            rows = [
                {"of": each.number, "revision": revision, **values}
                for each, values in made.items()
                if each.number in stored and not _differ(stored[each.number], each, self.read_from)
            ]
            if rows:
                change = update(self.table).filter_by(repository_id=repository, number=bindparam("of"))
                await connection.execute(change, rows)


def _differ(one: Document, other: Document, names: Sequence[str]) -> bool:
    return any(getattr(one, name) != getattr(other, name) for name in names)
