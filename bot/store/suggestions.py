"""The duplicates that the bot suggested. They are its own guesses, so nothing is learned from them."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import delete, exists, select, union, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..match.findings import Duplicate, Reason
from .database import Database
from .issues import is_issue
from .surveys import Unmatched
from .tables import decisions, issues, matched, suggestions, triages, verdicts


@dataclass(frozen=True, slots=True)
class Suggestion:
    number: int
    other: int
    tier: str
    confidence: float
    is_open: bool  # `number` is


class Suggestions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, repository: int, number: int, duplicates: Sequence[Duplicate]) -> None:
        """What a triage found."""
        if not any(duplicate.tier == "confirmed" for duplicate in duplicates):
            current = select(issues.c.revision).where(is_issue(repository, number)).scalar_subquery()
            await self._save(repository, number, duplicates, current, replace=True)

    async def save_surveyed(self, repository: int, issue: Unmatched, duplicates: Sequence[Duplicate]) -> None:
        """A triage sees the replies too, so a survey only adds to what that found."""
        guesses = [duplicate for duplicate in duplicates if duplicate.tier != "confirmed"]
        await self._save(repository, issue.number, guesses, issue.revision, replace=not issue.triaged)

    async def _save(
        self, repository: int, number: int, duplicates: Sequence[Duplicate], revision: object, replace: bool
    ) -> None:
        key = {"repository_id": repository, "number": number}
        # Once staff have spoken, the old ones stay: for the scoreboard, and in case of an undo.
        answered = exists().where(is_issue(repository, number, verdicts), verdicts.c.kind.like("%duplicate"))
        async with self._database.transaction() as connection:
            await connection.execute(self._database.upsert(matched, **key, revision=revision))
            if replace:
                await connection.execute(delete(suggestions).filter_by(**key).where(~answered))
            for found in duplicates:
                reasons = [asdict(reason) for reason in found.reasons]
                values = {"other": found.issue.number, "tier": found.tier, "confidence": found.confidence}
                await connection.execute(self._database.upsert(suggestions, **key, **values, reasons=reasons))

    async def all(self, repository: int) -> list[Suggestion]:
        """The most confident first."""
        own = suggestions.c
        query = (
            select(own.number, own.other, own.tier, own.confidence, issues.c.state == "open")
            .join(issues)
            .where(own.repository_id == repository)
            .order_by(own.tier != "likely", own.confidence.desc(), own.number, own.other)
        )
        return [Suggestion(*row) for row in await self._database.rows(query)]

    async def reasons(self, repository: int, number: int) -> dict[int, tuple[Reason, ...]]:
        """By the suggested issue."""
        rows = await self._database.rows(select(suggestions).where(is_issue(repository, number, suggestions)))
        return {row.other: tuple(Reason(each["words"], tuple(each["quotes"])) for each in row.reasons) for row in rows}

    async def matched(self, repository: int) -> set[int]:
        query = select(matched.c.number).filter_by(repository_id=repository)
        return {row.number for row in await self._database.rows(query)}

    async def marks(self, repository: int) -> dict[int, int]:
        """What was marked on GitHub as a duplicate of what."""
        query = select(issues.c.number, issues.c.duplicate_of).filter_by(repository_id=repository)
        return {
            row.number: row.duplicate_of for row in await self._database.rows(query.where(issues.c.duplicate_of > 0))
        }

    async def originals(self, repository: int) -> set[int]:
        """The issues that a mark, verdict or decision points at, without those that are missing or deleted."""
        named = union(
            select(issues.c.duplicate_of).filter_by(repository_id=repository).where(issues.c.duplicate_of > 0),
            select(verdicts.c.other).filter_by(repository_id=repository),
            select(decisions.c.other).filter_by(repository_id=repository),
        )
        living = issues.alias()
        query = select(living.c.number).filter_by(repository_id=repository, deleted=False)
        return {row.number for row in await self._database.rows(query.where(living.c.number.in_(named)))}

    async def erase(self, repository: int, other: int) -> list[int]:
        """Drop what quotes a deleted issue, and return the issues whose triage did."""
        async with self._database.transaction() as connection:
            numbers = await _quoting(connection, repository, other)
            await connection.execute(
                update(triages)
                .where(triages.c.repository_id == repository, triages.c.number.in_(numbers))
                .values(analysis=None, approved_comment=None, discarded_comment=None)
            )
            await connection.execute(delete(suggestions).filter_by(repository_id=repository, other=other))
        return numbers


async def _quoting(connection: AsyncConnection, repository: int, other: int) -> list[int]:
    """A reviewed comment may be older than the analysis beside it."""
    own = triages.c
    query = select(own.number, own.analysis["duplicates"], own.approved_comment, own.discarded_comment)
    return [
        number
        for number, duplicates, *reviewed in await connection.execute(query.where(own.repository_id == repository))
        if any(duplicate["number"] == other for duplicate in duplicates or ())
        or any(re.search(rf"[#/]{other}\b", comment) for comment in filter(None, reviewed))
    ]
