"""The duplicates that the bot suggested. They are its own guesses, so nothing is learned from them."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update

from ..match.findings import Duplicate
from .database import Database
from .tables import suggestions, triages


class Suggestions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, repository: int, number: int, duplicates: Sequence[Duplicate]) -> None:
        for duplicate in duplicates:
            if duplicate.tier != "confirmed":
                pair = {"repository_id": repository, "number": number, "other": duplicate.issue.number}
                await self._database.change(
                    self._database.upsert(suggestions, **pair, tier=duplicate.tier, confidence=duplicate.confidence)
                )

    async def erase(self, repository: int, other: int) -> list[int]:
        """Drop what quotes a deleted issue, and return the issues whose triage did."""
        naming = select(suggestions.c.number).filter_by(repository_id=repository, other=other)
        async with self._database.transaction() as connection:
            numbers = list(await connection.scalars(naming))
            await connection.execute(
                update(triages)
                .where(triages.c.repository_id == repository, triages.c.number.in_(naming))
                .values(analysis=None, approved_comment=None)
            )
            await connection.execute(delete(suggestions).filter_by(repository_id=repository, other=other))
        return numbers
