"""The duplicates that the bot suggested. They are its own guesses, so nothing is learned from them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, delete, exists, select

from ..domain.reason import Reason
from ..search.issues.matching import Duplicate
from .backlog import Unmatched
from .database import Database
from .tables import is_issue, issues, matched, same_issue, suggestions, verdicts

_ANSWERS = ("duplicate", "not-duplicate")


@dataclass(frozen=True, slots=True)
class Suggestion:
    number: int  # the issue that may be a duplicate
    other: int  # the earlier one that it may repeat
    tier: str
    confidence: float
    is_open: bool  # whether the issue `number` is still open


@dataclass(frozen=True, slots=True)
class Regression:
    number: int  # the open report
    other: int  # the issue that was fixed
    fixed_in: str
    version: str  # the reporter's


class Suggestions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, repository: int, number: int, duplicates: Sequence[Duplicate]) -> None:
        """What a triage found."""
        if not any(duplicate.tier == "confirmed" for duplicate in duplicates):
            current = select(issues.c.revision).where(is_issue(repository, number)).scalar_subquery()
            await self._save(repository, number, duplicates, current, replace=True)

    async def save_from_backlog(self, repository: int, issue: Unmatched, duplicates: Sequence[Duplicate]) -> None:
        """What a triage found stays, as its comment may name it."""
        guesses = [duplicate for duplicate in duplicates if duplicate.tier != "confirmed"]
        await self._save(repository, issue.number, guesses, issue.revision, replace=not issue.triaged)

    async def _save(
        self, repository: int, number: int, duplicates: Sequence[Duplicate], revision: object, replace: bool
    ) -> None:
        key = {"repository_id": repository, "number": number}
        # Once staff have spoken, the old ones stay: for the scoreboard, and in case of an undo.
        answered: ColumnElement[bool] = exists().where(
            is_issue(repository, number, verdicts), verdicts.c.kind.in_(_ANSWERS)
        )
        # The same holds where they kept this issue and closed the suggested one.
        closed = select(verdicts.c.number, verdicts.c.other).filter_by(repository_id=repository, kind="duplicate")
        is_kept = closed.where(verdicts.c.other == number).exists()
        answered |= is_kept & suggestions.c.other.in_(closed.with_only_columns(verdicts.c.number))
        async with self._database.transaction() as connection:
            await connection.execute(self._database.upsert(matched, **key, revision=revision))
            if replace:
                await connection.execute(delete(suggestions).filter_by(**key).where(~answered))
            for found in duplicates:
                reasons = [asdict(reason) for reason in found.reasons]
                values: dict[str, object] = {
                    "other": found.issue.number,
                    "tier": found.tier,
                    "confidence": found.confidence,
                }
                outlook = found.outlook if found.is_regression else None
                values |= {"fixed_in": outlook and outlook.fixed_in, "version": outlook and outlook.version}
                await connection.execute(self._database.upsert(suggestions, **key, **values, reasons=reasons))

    async def all(self, repository: int) -> list[Suggestion]:
        """The most confident first. A possible regression is no duplicate of anything, and so has none."""
        own, other = suggestions.c, suggestions.alias()
        has_come_back = exists().where(
            other.c.repository_id == repository, other.c.number == own.number, other.c.fixed_in.is_not(None)
        )
        query = (
            select(own.number, own.other, own.tier, own.confidence, issues.c.state == "open")
            .join(issues)
            .where(own.repository_id == repository, ~has_come_back)
            .order_by(own.tier != "likely", own.confidence.desc(), own.number, own.other)
        )
        return [Suggestion(*row) for row in await self._database.rows(query)]

    async def regressions(self, repository: int) -> list[Regression]:
        """The open issues that staff have not answered, newest first."""
        own = suggestions.c
        answered = exists().where(same_issue(suggestions, verdicts), verdicts.c.kind.in_(_ANSWERS))
        query = (
            select(own.number, own.other, own.fixed_in, own.version)
            .join(issues)
            .where(own.repository_id == repository, own.fixed_in.is_not(None), issues.c.state == "open", ~answered)
        )
        return [Regression(*row) for row in await self._database.rows(query.order_by(own.number.desc()))]

    async def reasons(self, repository: int, number: int) -> dict[int, tuple[Reason, ...]]:
        """By the suggested issue."""
        rows = await self._database.rows(select(suggestions).where(is_issue(repository, number, suggestions)))
        return {row.other: tuple(Reason(each["words"], tuple(each["quotes"])) for each in row.reasons) for row in rows}

    async def matched(self, repository: int) -> set[int]:
        query = select(matched.c.number).filter_by(repository_id=repository)
        return {row.number for row in await self._database.rows(query)}
