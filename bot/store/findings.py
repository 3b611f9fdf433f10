"""What the bot found in each issue: its analysis, and the duplicates that it suggested."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Executable, delete, exists, select

from ..domain.reason import Reason, stored_reasons
from ..search.issues.matching import Duplicate
from .backlog import Unmatched
from .database import Queries
from .tables import analyses, is_issue, issues, matched, same_issue, suggestions, verdicts

Analysis = dict[str, Any]

_ANSWERS = ("duplicate", "not-duplicate")


class Analyses(Queries):
    """The latest of each issue, for the pages. The fields are those of `analyze --json`.

    `label_reasons` outlasts the rest, as a label stays when its reason has gone.
    """

    async def get(self, repository: int, number: int) -> Analysis | None:
        row = await self._database.row(select(analyses.c.analysis).where(is_issue(repository, number, analyses)))
        return row.analysis if row and row.analysis.keys() != {"label_reasons"} else None

    async def label_reasons(self, repository: int, number: int) -> dict[str, str]:
        row = await self._database.row(select(analyses.c.analysis).where(is_issue(repository, number, analyses)))
        return row.analysis.get("label_reasons", {}) if row else {}

    async def save(self, repository: int, number: int, analysis: Analysis) -> None:
        reasons = await self.label_reasons(repository, number) | analysis.get("label_reasons", {})
        await self._database.change(self._upsert(repository, number, analysis | {"label_reasons": reasons}))

    async def add(self, repository: int, number: int, fields: Analysis, read_at: int) -> None:
        """They are dropped if the issue has changed since the revision `read_at`, as they might quote removed text."""
        stored = select(analyses.c.analysis).where(is_issue(repository, number, analyses)).scalar_subquery()
        unchanged = select(stored).select_from(issues).where(is_issue(repository, number), issues.c.revision == read_at)
        async with self._database.transaction() as connection:
            if row := (await connection.execute(unchanged.with_for_update())).first():
                await connection.execute(self._upsert(repository, number, (row[0] or {}) | fields))

    def _upsert(self, repository: int, number: int, analysis: Analysis) -> Executable:
        values = {"analysis": analysis, "saved_at": datetime.now(UTC)}
        return self._database.upsert(analyses, repository_id=repository, number=number, **values)


@dataclass(frozen=True, slots=True)
class Suggestion:
    number: int  # the issue that may be a duplicate
    other: int  # the earlier one that it may repeat
    tier: str
    confidence: float
    is_open: bool  # whether the issue `number` is still open
    basis: str = "local"


@dataclass(frozen=True, slots=True)
class Regression:
    number: int  # the open report
    other: int  # the issue that was fixed
    fixed_in: str
    version: str  # the reporter's


class Suggestions(Queries):
    """They are the bot's own guesses, so nothing is learned from them."""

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
                outlook = found.outlook if found.is_regression else None
                values = {
                    "other": found.issue.number,
                    "tier": found.tier,
                    "basis": found.basis,
                    "confidence": found.confidence,
                    "reasons": [asdict(reason) for reason in found.reasons],
                    "fixed_in": outlook and outlook.fixed_in,
                    "version": outlook and outlook.version,
                }
                await connection.execute(self._database.upsert(suggestions, **key, **values))

    async def all(self, repository: int) -> list[Suggestion]:
        """The most confident first. A possible regression is no duplicate of anything, and so has none."""
        own, other = suggestions.c, suggestions.alias()
        has_come_back = exists().where(
            other.c.repository_id == repository, other.c.number == own.number, other.c.fixed_in.is_not(None)
        )
        query = (
            select(own.number, own.other, own.tier, own.confidence, issues.c.state == "open", own.basis)
            .join(issues)
            .where(own.repository_id == repository, ~has_come_back)
            .order_by(own.tier != "likely", own.tier != "covered_by", own.confidence.desc(), own.number, own.other)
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
        return {row.other: stored_reasons(row.reasons) for row in rows}

    async def matched(self, repository: int) -> set[int]:
        query = select(matched.c.number).filter_by(repository_id=repository)
        return set(await self._database.column(query))
