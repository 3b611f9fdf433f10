"""What the bot did on each issue, and why."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import select

from .database import AnyRow, Database
from .issues import is_issue
from .tables import obeyed_commands, triages

Outcome = Literal["commented", "updated", "unchanged", "silent", "held"]


@dataclass(frozen=True)
class Triage:
    is_new: bool = False  # opened after the installation
    approved_comment: str | None = None  # the text that a maintainer let through in review mode
    basis: str | None = None  # a hash of what the last triage rested on
    outcome: Outcome | None = None
    why: str | None = None
    analysis: dict[str, Any] | None = None  # as `analyze --json` prints it
    comment_id: int | None = None
    pinged: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    triaged_at: datetime | None = None


class Triages:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, repository: int, number: int) -> Triage:
        row = await self._database.row(select(triages).where(is_issue(repository, number, triages)))
        return _triage(row) if row else Triage()

    async def save(self, repository: int, number: int, triage: Triage) -> None:
        await self._database.change(
            self._database.upsert(triages, repository_id=repository, number=number, **asdict(triage))
        )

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
