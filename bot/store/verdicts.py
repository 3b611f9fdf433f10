"""What staff decided, in the order that they did."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from functools import reduce
from typing import Literal

from sqlalchemy import Executable, delete, select, update

from ..match.findings import Verdicts
from .database import Database
from .issues import is_issue
from .repositories import next_revision
from .tables import issues, verdicts


@dataclass(frozen=True)
class Verdict:
    source: str  # where it was said, such as a command in a comment; saving it twice changes nothing
    kind: Literal["duplicate", "not-duplicate", "known", "mute", "unmute"]
    author: str
    decided_at: datetime
    other: int | None = None
    problem: str | None = None


class VerdictLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, repository: int, number: int, verdict: Verdict) -> None:
        row = {"repository_id": repository, "number": number, **asdict(verdict)}
        await self._change(repository, number, self._database.insert(verdicts).values(row).on_conflict_do_nothing())

    async def withdraw_duplicate(self, repository: int, number: int) -> None:
        condition = is_issue(repository, number, verdicts) & (verdicts.c.kind == "duplicate")
        await self._change(repository, number, delete(verdicts).where(condition))

    async def withdraw(self, repository: int, number: int, source: str) -> None:
        condition = is_issue(repository, number, verdicts) & (verdicts.c.source == source)
        await self._change(repository, number, delete(verdicts).where(condition))

    async def standing(self, repository: int, numbers: Collection[int] | None = None) -> defaultdict[int, Verdicts]:
        logs = await self.logs(repository, numbers)
        return defaultdict(Verdicts, {number: reduce(after, log, Verdicts()) for number, log in logs.items()})

    async def logs(self, repository: int, numbers: Collection[int] | None = None) -> defaultdict[int, list[Verdict]]:
        """Of some issues, or of all."""
        query = select(verdicts).filter_by(repository_id=repository).order_by(verdicts.c.decided_at, verdicts.c.source)
        logs = defaultdict(list)
        for row in await self._database.rows(query if numbers is None else query.where(verdicts.c.number.in_(numbers))):
            logs[row.number].append(Verdict(**{field.name: getattr(row, field.name) for field in fields(Verdict)}))
        return logs

    async def _change(self, repository: int, number: int, statement: Executable) -> None:
        """The issue gets a new revision too, which is how the indexes hear of a verdict."""
        async with self._database.transaction() as connection:
            revision = await next_revision(connection, repository)
            await connection.execute(statement)
            await connection.execute(update(issues).where(is_issue(repository, number)).values(revision=revision))


def after(before: Verdicts, verdict: Verdict) -> Verdicts:
    other, rejected = verdict.other, before.not_duplicate_of
    match verdict.kind:
        case "duplicate":
            return replace(before, duplicate_of=other, not_duplicate_of=rejected - {other}, never_duplicate=False)
        case "not-duplicate" if other is not None:
            still = None if before.duplicate_of == other else before.duplicate_of
            return replace(before, duplicate_of=still, not_duplicate_of=rejected | {other})
        case "not-duplicate":
            return replace(before, duplicate_of=None, never_duplicate=True)
        case "known":
            return replace(before, known=verdict.problem)
        case _:
            return replace(before, muted=verdict.kind == "mute")
