"""Each issue's sentence vectors, and its best match. Both can be made again from its text."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import case, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.issue import Issue
from ..search.issues.index import BestMatch
from ..search.vectors import SENTENCE_MODEL
from .database import Queries
from .repositories import next_revision
from .tables import issues, same_issue, vectors

UNREADABLE = b""  # in place of the vectors of an issue that the model can't read, so that it is not tried again
# Another model's vectors count as none, and so are made again.
IS_CURRENT = vectors.c.vectors.is_not(None) & vectors.c.model.is_not_distinct_from(SENTENCE_MODEL)
_UNJUDGED = {"best_match": None, "odds": None, "judged": False}


class Stored(NamedTuple):
    number: int
    revision: int
    vectors: bytes | None
    best: BestMatch | None


class StoredVectors(Queries):
    async def lacking(self, repository: int, limit: int, number: int | None = None) -> list[int]:
        """Issues that have no vectors of today's model: the open ones first, and the newest first."""
        query = (
            select(issues.c.number)
            .outerjoin(vectors, same_issue(vectors, issues))
            .where(issues.c.repository_id == repository, ~issues.c.deleted, ~IS_CURRENT)
            .where(*([] if number is None else [issues.c.number == number]))
            .order_by(issues.c.state.desc(), issues.c.number.desc())
        )
        return await self._database.column(query.limit(limit))

    async def unjudged(self, repository: int, newest: int) -> list[int]:
        """Those of the newest issues whose best match was never worked out, newest first."""
        query = (
            select(issues.c.number, vectors.c.judged)
            .outerjoin(vectors, same_issue(vectors, issues))
            .where(issues.c.repository_id == repository, ~issues.c.deleted)
            .order_by(issues.c.number.desc())
        )
        return [row.number for row in await self._database.rows(query.limit(newest)) if not row.judged]

    async def save(self, repository: int, made: Sequence[tuple[Issue, bytes]]) -> None:
        """Vectors are dropped if their text was edited while they were being made."""
        texts = {issue.number: (issue.title, issue.body) for issue, _ in made}
        values = {issue.number: {"vectors": data, "model": SENTENCE_MODEL, **_UNJUDGED} for issue, data in made}
        await self._save(repository, values, texts)

    async def save_best(self, repository: int, matches: Mapping[int, BestMatch | None]) -> None:
        values = {
            number: {"best_match": best and best.number, "odds": best and best.odds, "judged": True}
            for number, best in matches.items()
        }
        await self._save(repository, values, {})

    async def changes(self, repository: int, after: int) -> AsyncIterator[list[Stored]]:
        query = select(
            vectors.c.number,
            vectors.c.revision,
            case((IS_CURRENT, vectors.c.vectors)),
            vectors.c.best_match,
            vectors.c.odds,
        )
        query = query.where(vectors.c.repository_id == repository, vectors.c.revision > after)
        async for rows in self._database.batches(query):
            yield [
                Stored(number, revision, data, None if match is None else BestMatch(match, odds))
                for number, revision, data, match, odds in rows
            ]

    async def _save(
        self, repository: int, values: Mapping[int, Mapping[str, object]], texts: Mapping[int, tuple[str, str]]
    ) -> None:
        living = select(issues.c.number, issues.c.title, issues.c.body).where(
            issues.c.repository_id == repository, ~issues.c.deleted, issues.c.number.in_(values)
        )
        insert = self._database.insert(vectors)
        async with self._database.transaction() as connection:
            revision = await next_revision(connection, repository)
            rows = [
                {"repository_id": repository, "number": number, "revision": revision, **values[number]}
                for number, title, body in await connection.execute(living)
                if texts.get(number, (title, body)) == (title, body)
            ]
            if rows:
                changed = {name: insert.excluded[name] for name in rows[0].keys() - {"repository_id", "number"}}
                upsert = insert.on_conflict_do_update(index_elements=["repository_id", "number"], set_=changed)
                await connection.execute(upsert, rows)


async def forget_vectors(connection: AsyncConnection, repository: int, edited: Collection[int], revision: int) -> None:
    change = update(vectors).where(vectors.c.repository_id == repository, vectors.c.number.in_(edited))
    await connection.execute(change.values(revision=revision, vectors=None, **_UNJUDGED))
