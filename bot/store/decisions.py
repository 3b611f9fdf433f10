"""Maintainers' clicks in the review queue, kept so that a job can carry them out and they can be undone."""

from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import ColumnElement, delete, select, update

from .database import Database
from .issues import is_issue
from .tables import decisions
from .verdicts import Verdict

DecisionKind = Literal["duplicate", "not-duplicate", "skip"]


@dataclass(frozen=True)
class Decision:
    id: int
    number: int  # for a duplicate, the issue to close
    other: int
    kind: DecisionKind
    author: str
    decided_at: datetime
    undone: bool  # the row goes once its effects have been taken back
    closing: bool  # GitHub was asked to close the issue, and may have done so whatever it answered
    settled: bool  # no job has anything left to do for it
    error: str | None  # why GitHub refused

    @property
    def verdict(self) -> Verdict:
        assert self.kind != "skip"
        return Verdict(f"review {self.id:020}", self.kind, self.author, self.decided_at, self.other)


class Decisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, repository: int, number: int, other: int, kind: DecisionKind, author: str) -> None:
        row = {"repository_id": repository, "number": number, "other": other, "kind": kind, "author": author}
        await self._database.change(
            decisions.insert().values(**row, decided_at=datetime.now(UTC), settled=kind == "skip")
        )

    async def unsettled(self, repository: int, number: int | None = None) -> list[Decision]:
        where = decisions.c.repository_id == repository if number is None else is_issue(repository, number, decisions)
        return await self._list(where, ~decisions.c.settled)

    async def by(self, repository: int, author: str, since: datetime) -> list[Decision]:
        """Those that stand: the recent ones, and every skip."""
        own = decisions.c
        wanted = (own.decided_at > since) | (own.kind == "skip")
        return await self._list(own.repository_id == repository, own.author == author, ~own.undone, wanted)

    async def undo(self, decision: Decision) -> None:
        await self._set(decision, undone=True, settled=False)

    async def start_closing(self, decision: Decision) -> None:
        await self._set(decision, closing=True)

    async def settle(self, decision: Decision, error: str | None = None) -> None:
        """An undo that came meanwhile keeps it unsettled."""
        await self._set(decision, settled=~decisions.c.undone, error=error)

    async def fail_undo(self, decision: Decision, error: str) -> None:
        await self._set(decision, undone=False, settled=True, error=error)

    async def remove(self, decision: Decision) -> None:
        await self._database.change(delete(decisions).filter_by(id=decision.id))

    async def forget_skips(self, repository: int, author: str) -> None:
        await self._database.change(delete(decisions).filter_by(repository_id=repository, author=author, kind="skip"))

    async def _set(self, decision: Decision, **values: object) -> None:
        await self._database.change(update(decisions).filter_by(id=decision.id).values(values))

    async def _list(self, *conditions: ColumnElement[bool]) -> list[Decision]:
        columns = [decisions.c[field.name] for field in fields(Decision)]
        rows = await self._database.rows(select(*columns).where(*conditions).order_by(decisions.c.id))
        return [Decision(*row) for row in rows]
