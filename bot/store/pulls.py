"""The local copy of each repository's pull requests, with the digests and vectors that matching needs."""

import sys
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import ColumnElement, and_, bindparam, case, func, or_, select, tuple_, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.pull import PullRequest
from ..search.vectors import SENTENCE_MODEL
from .database import AnyRow, Queries
from .repositories import next_revision
from .tables import is_issue, pulls, repositories
from .triages import forget_quotes

_STORED = [field.name for field in fields(PullRequest) if field.name in pulls.c]
_WITHOUT_BODY = [name for name in _STORED if name != "body"]
_UNREAD = {"digest_version": 0, "model": None, "vectors": None}


Position = tuple[datetime, int]  # when it was opened, and its number; in a migrated repository their orders differ


class Listing(BaseModel):
    """How far the walk through all of a repository's pull requests has come. It goes from the newest down."""

    is_detailed: bool = False  # by GraphQL; else it is the list of issues, which has only their text and state
    cursor: str | None = ""  # empty before the first page, and None after the last
    below: Position | None = None  # of the oldest so far
    finished_at: datetime | None = None  # of the last walk of this kind


class PullChange(NamedTuple):
    pull: PullRequest  # without its body
    digest_version: int
    digest: bytes | None  # None once it is gone
    vectors: bytes | None


class Pulls(Queries):
    async def get(self, repository: int, numbers: Collection[int]) -> dict[int, PullRequest]:
        query = select(*pulls.c[*_STORED]).where(_living(repository), pulls.c.number.in_(numbers))
        return {row.number: _pull(row) for row in await self._database.rows(query)} if numbers else {}

    async def count(self, repository: int) -> int:
        return int(await self._database.value(select(func.count()).where(_living(repository))))

    async def numbers(self, repository: int, above: Position | None = None, below: Position | None = None) -> list[int]:
        position, query = tuple_(pulls.c.created_at, pulls.c.number), select(pulls.c.number).where(_living(repository))
        query = query.where(position > above) if above else query
        return await self._database.column(query.where(position < below) if below else query)

    async def revision(self, repository: int) -> int:
        """It grows with every change to one of the repository's pull requests."""
        return await self._database.value(select(repositories.c.pull_revision).filter_by(id=repository)) or 0

    async def save(self, repository: int, fetched: Sequence[PullRequest]) -> bool:
        """An older copy never replaces a newer one. Return whether a title or body was edited."""
        known, edited = await self.get(repository, [pull.number for pull in fetched]), []
        new = {it.number: it for it in fetched if not (old := known.get(it.number)) or _updated(old, it) != old}
        if not new:  # as in most polls
            return False
        async with self._database.transaction() as connection:
            revision = await _next_revision(connection, repository)
            stored = await _stored(connection, repository, new)
            added = [_row(repository, pull, revision) for number, pull in new.items() if number not in stored]
            await self._replace(connection, added)
            for number, old in stored.items():
                if (pull := _updated(old, new[number])) == old:
                    continue
                values = _values(pull) | {"revision": revision} | ({} if _read(pull) == _read(old) else _UNREAD)
                await connection.execute(update(pulls).where(is_issue(repository, number, pulls)).values(values))
                edited += [number] if (pull.title, pull.body) != (old.title, old.body) else []
            if edited:
                await forget_quotes(connection, repository, edited)
        return bool(edited)

    async def delete(self, repository: int, number: int) -> None:
        async with self._database.transaction() as connection:
            emptied = _row(repository, PullRequest("", number=number), await _next_revision(connection, repository))
            await self._replace(connection, [emptied | {"deleted": True}])
            await forget_quotes(connection, repository, [number])

    async def undigested(self, repository: int, version: int, limit: int, number: int | None = None) -> list[int]:
        outdated = or_(pulls.c.digest_version < version, pulls.c.digest_version > version)  # != would not use the index
        return await self._first(repository, outdated, limit, number)

    async def lacking_vectors(self, repository: int, limit: int, number: int | None = None) -> list[int]:
        return await self._first(repository, pulls.c.model.is_distinct_from(SENTENCE_MODEL), limit, number)

    async def save_digests(self, repository: int, version: int, made: Sequence[tuple[PullRequest, bytes]]) -> None:
        await self._save_made(repository, {pull: {"digest": data, "digest_version": version} for pull, data in made})

    async def save_vectors(self, repository: int, made: Sequence[tuple[PullRequest, bytes]]) -> None:
        await self._save_made(repository, {pull: {"vectors": data, "model": SENTENCE_MODEL} for pull, data in made})

    async def save_release(self, repository: int, pull: PullRequest, tag: str | None) -> None:
        await self._save_made(repository, {pull: {"release": tag}})

    async def changes(self, repository: int, after: int) -> AsyncIterator[list[PullChange]]:
        """Every pull request that changed after a revision, in batches, except those that were never read."""
        vectors = case((pulls.c.model == SENTENCE_MODEL, pulls.c.vectors))
        query = select(*pulls.c[*_WITHOUT_BODY, "digest_version", "digest"], vectors)
        query = query.where(pulls.c.repository_id == repository, pulls.c.revision > after)
        query = query.where(pulls.c.deleted | pulls.c.digest.is_not(None))
        async for rows in self._database.batches(query):
            yield [PullChange(_pull(row), *row[len(_WITHOUT_BODY) :]) for row in rows]

    async def listing(self, repository: int) -> Listing | None:
        """None if no walk has begun."""
        stored = await self._database.value(select(repositories.c.pull_listing).filter_by(id=repository))
        return Listing.model_validate(stored) if stored else None

    async def save_listing(self, repository: int, listing: Listing) -> None:
        change = update(repositories).filter_by(id=repository).values(pull_listing=listing.model_dump(mode="json"))
        await self._database.change(change)

    async def _first(self, repository: int, where: ColumnElement[bool], limit: int, number: int | None) -> list[int]:
        query = select(pulls.c.number).where(_living(repository), where).order_by(pulls.c.number.desc()).limit(limit)
        return await self._database.column(query if number is None else query.where(pulls.c.number == number))

    async def _replace(self, connection: AsyncConnection, rows: list[dict[str, Any]]) -> None:
        if rows:
            insert = self._database.insert(pulls)
            changed = {name: insert.excluded[name] for name in rows[0].keys() - {"repository_id", "number"}}
            await connection.execute(insert.on_conflict_do_update(index_elements=pulls.primary_key, set_=changed), rows)

    async def _save_made(self, repository: int, made: Mapping[PullRequest, Mapping[str, object]]) -> None:
        """What was made from a pull request is dropped if that was edited meanwhile."""
        async with self._database.transaction() as connection:
            revision = await _next_revision(connection, repository)
            stored = await _stored(connection, repository, [pull.number for pull in made])
            rows = [
                {"of": pull.number, "revision": revision, **values}
                for pull, values in made.items()
                if pull.number in stored and _read(stored[pull.number]) == _read(pull)
            ]
            if rows:
                await connection.execute(
                    update(pulls).filter_by(repository_id=repository, number=bindparam("of")), rows
                )


def _updated(old: PullRequest, new: PullRequest) -> PullRequest:
    if old.updated_at and new.updated_at and new.updated_at < old.updated_at:
        return old
    if new.base is None and old.base:  # from the list of issues, which lacks the rest
        closes = old.closes if (old.title, old.body) == (new.title, new.body) else new.closes
        new = replace(new, base=old.base, merge_commit=old.merge_commit, closes=closes)
    return replace(new, files=new.files or old.files, release=new.release or old.release)


def _read(pull: PullRequest) -> object:
    """What its digest and vectors are made from."""
    return pull.title, pull.body, pull.files


async def _next_revision(connection: AsyncConnection, repository: int) -> int:
    return await next_revision(connection, repository, "pull_revision")


async def _stored(connection: AsyncConnection, repository: int, numbers: Collection[int]) -> dict[int, PullRequest]:
    query = select(*pulls.c[*_STORED]).where(_living(repository), pulls.c.number.in_(numbers))
    return {row.number: _pull(row) for row in await connection.execute(query)}


def _living(repository: int) -> ColumnElement[bool]:
    return and_(pulls.c.repository_id == repository, ~pulls.c.deleted)


def _values(pull: PullRequest) -> dict[str, Any]:
    return {name: getattr(pull, name) for name in _STORED}


def _row(repository: int, pull: PullRequest, revision: int) -> dict[str, Any]:
    return (
        _values(pull) | _UNREAD | {"repository_id": repository, "revision": revision, "deleted": False, "digest": None}
    )


def _pull(row: AnyRow) -> PullRequest:
    """An index holds each path and label many times, so they are interned."""
    stored = row._mapping
    values: dict[str, Any] = {name: stored[name] for name in _STORED if name in stored}
    values |= {name: tuple(map(sys.intern, stored[name])) for name in ("labels", "files")}
    values["closes"] = tuple(stored["closes"])
    return PullRequest(**values)
