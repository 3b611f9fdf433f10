"""What the bot did on each issue, and why."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import select, update

from .database import AnyRow, Database
from .issues import is_issue
from .tables import issues, obeyed_commands, triages

Outcome = Literal["commented", "updated", "unchanged", "silent", "held"]
_REVIEW = ("approved_comment", "discarded_comment", "reviewed_by")


@dataclass(frozen=True)
class Triage:
    is_new: bool = False  # opened after the installation
    approved_comment: str | None = None  # the text that a maintainer let through in review mode
    discarded_comment: str | None = None  # or turned down
    reviewed_by: str | None = None
    basis: str | None = None  # a hash of what the last triage rested on
    outcome: Outcome | None = None
    why: str | None = None
    analysis: dict[str, Any] | None = None  # as `analyze --json` prints it
    comment_id: int | None = None
    pinged: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    triaged_at: datetime | None = None

    @property
    def planned_comment(self) -> str | None:
        return self.analysis["comment"] if self.analysis else None


@dataclass(frozen=True)
class Entry:
    """One line of the log."""

    number: int
    title: str
    outcome: Outcome
    why: str
    triaged_at: datetime


class Triages:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, repository: int, number: int) -> Triage:
        row = await self._database.row(select(triages).where(is_issue(repository, number, triages)))
        return _triage(row) if row else Triage()

    async def save(self, repository: int, number: int, triage: Triage) -> None:
        """All but the review, which a maintainer may have given while the job ran."""
        values = {name: value for name, value in asdict(triage).items() if name not in _REVIEW}
        await self._database.change(self._database.upsert(triages, repository_id=repository, number=number, **values))

    async def review(
        self, repository: int, number: int, by: str | None, approved: str | None, discarded: str | None
    ) -> None:
        values = {"approved_comment": approved, "discarded_comment": discarded, "reviewed_by": by}
        await self._database.change(update(triages).where(is_issue(repository, number, triages)).values(values))

    async def held(self, repository: int) -> list[int]:
        """The open issues whose planned comment nobody has answered, oldest first."""
        comment = triages.c.analysis["comment"].as_string()
        query = (
            select(triages.c.number)
            .join(issues)
            .where(triages.c.repository_id == repository, triages.c.outcome == "held", comment.is_not(None))
            .where(issues.c.state == "open", ~issues.c.locked)
            .where(comment.is_distinct_from(triages.c.approved_comment))
            .where(comment.is_distinct_from(triages.c.discarded_comment))
            .order_by(triages.c.number)
        )
        return [row.number for row in await self._database.rows(query)]

    async def log(self, repository: int, outcomes: Collection[str], offset: int, limit: int) -> list[Entry]:
        """The latest first."""
        query = (
            select(triages.c.number, issues.c.title, triages.c.outcome, triages.c.why, triages.c.triaged_at)
            .join(issues)
            .where(triages.c.repository_id == repository, triages.c.outcome.in_(outcomes))
            .order_by(triages.c.triaged_at.desc(), triages.c.number.desc())
        )
        return [Entry(*row) for row in await self._database.rows(query.offset(offset).limit(limit))]

    async def numbers(self, repository: int) -> list[int]:
        query = select(triages.c.number).where(triages.c.repository_id == repository).order_by(triages.c.number)
        return [row.number for row in await self._database.rows(query)]

    async def obeyed(self, repository: int, number: int) -> set[str]:
        query = select(obeyed_commands.c.command).where(is_issue(repository, number, obeyed_commands))
        return {row.command for row in await self._database.rows(query)}

    async def save_obeyed(self, repository: int, number: int, commands: list[str]) -> None:
        rows = [{"repository_id": repository, "number": number, "command": command} for command in commands]
        await self._database.change(self._database.insert(obeyed_commands).values(rows).on_conflict_do_nothing())


def _triage(row: AnyRow) -> Triage:
    values: dict[str, Any] = {field.name: getattr(row, field.name) for field in fields(Triage)}
    values |= {"pinged": tuple(row.pinged), "labels": tuple(row.labels)}
    return Triage(**values)
