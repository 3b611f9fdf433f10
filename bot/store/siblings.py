"""What was found for an issue in sibling repositories, and which of their issues the bot's comments quote.

Neither table holds a title or a name. Whoever shows one reads it from the sibling's own rows, if they may.
"""

from collections.abc import Collection
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import and_, delete, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.document import SiblingKey
from ..domain.reason import Reason, stored_reasons
from ..features.findings import InSiblings
from .database import Queries
from .tables import is_issue, repositories, sibling_matches, sibling_quotes, triages

BELONGS = "belongs"  # the tier of a row that names no issue, and says that the report seems to belong there


class StoredMatch(NamedTuple):
    key: SiblingKey
    tier: str
    basis: str
    confidence: float
    reasons: tuple[Reason, ...]


def stored_matches(found: InSiblings) -> list[StoredMatch]:
    matches = [StoredMatch(it.key, it.tier, it.basis, it.confidence, it.reasons) for it in found.shown]
    if found.belongs_in:
        repository, words = found.belongs_in
        reason = Reason("far more of its issues mention", words)
        matches.append(StoredMatch(SiblingKey(repository.id, 0), BELONGS, "local", 0, (reason,)))
    return matches


class SiblingMatches(Queries):
    async def save(self, repository: int, number: int, found: InSiblings) -> None:
        key = {"repository_id": repository, "number": number}
        matches = stored_matches(found)
        if not (matches or await self.of(repository, number)):  # as in most repositories
            return
        present = select(repositories.c.id).where(repositories.c.id.in_([each.key.repository for each in matches]))
        async with self._database.transaction() as connection:
            await connection.execute(delete(sibling_matches).filter_by(**key))
            installed = set(await connection.scalars(present)) if matches else set()  # one may have been erased since
            for place, ((sibling, other), tier, basis, confidence, reasons) in enumerate(matches):
                values = {"place": place, "sibling_id": sibling, "other": other, "tier": tier, "basis": basis}
                values |= {"confidence": confidence, "reasons": list(map(asdict, reasons))}
                if sibling in installed:
                    await connection.execute(self._database.upsert(sibling_matches, **key, **values))

    async def of(self, repository: int, number: int) -> list[StoredMatch]:
        """Best first."""
        query = select(sibling_matches).where(is_issue(repository, number, sibling_matches))
        return [
            StoredMatch(
                SiblingKey(row.sibling_id, row.other),
                row.tier,
                row.basis,
                row.confidence,
                stored_reasons(row.reasons),
            )
            for row in await self._database.rows(query.order_by(sibling_matches.c.place))
        ]


class SiblingQuotes(Queries):
    """A row outlasts the quote, which costs at most one needless check."""

    async def add(self, repository: int, number: int, quoted: Collection[SiblingKey]) -> None:
        rows = [{"repository_id": repository, "number": number, "sibling_id": it[0], "other": it[1]} for it in quoted]
        if rows:
            await self._database.change(self._database.insert(sibling_quotes).on_conflict_do_nothing(), rows)

    async def flag(self, sibling: int) -> None:
        """All quotes of a repository that may no longer be quoted."""
        await self._database.change(update(sibling_quotes).filter_by(sibling_id=sibling).values(is_due=True))

    async def due(self) -> list[tuple[int, int]]:
        """The issues, with their repositories, whose comments quote something that has changed."""
        query = select(sibling_quotes.c.repository_id, sibling_quotes.c.number).filter_by(is_due=True).distinct()
        return [(row.repository_id, row.number) for row in await self._database.rows(query)]

    async def forget_comment(self, repository: int, number: int) -> None:
        """The stored copy, which the pages show."""
        await self._database.change(update(triages).where(is_issue(repository, number, triages)).values(comment=None))

    async def unflag(self, repository: int, number: int) -> None:
        """Once its redact job is queued. The last trace of an erased sibling goes then."""
        own, is_erased = (
            is_issue(repository, number, sibling_quotes),
            sibling_quotes.c.sibling_id.not_in(select(repositories.c.id)),
        )
        await self._database.change(delete(sibling_quotes).where(own, is_erased))
        await self._database.change(update(sibling_quotes).where(own).values(is_due=False))


async def forget_sibling_quotes(connection: AsyncConnection, repository: int, numbers: Collection[int]) -> None:
    """Text has left these issues: erase the reasons that may quote it, and flag other repositories' comments."""
    pair, quotes = sibling_matches.c, sibling_quotes.c
    ours = and_(pair.repository_id == repository, pair.number.in_(numbers))
    theirs = and_(pair.sibling_id == repository, pair.other.in_(numbers))
    await connection.execute(update(sibling_matches).where(or_(ours, theirs)).values(reasons=[]))
    quoting = update(sibling_quotes).where(quotes.sibling_id == repository, quotes.other.in_(numbers))
    await connection.execute(quoting.values(is_due=True))
