"""The log of what the executor did on GitHub. It holds no comment's text."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, exists, func, select

from .database import Queries
from .tables import effects, is_issue, same_issue

# "sent" means that no answer has come, so GitHub may or may not have done it.
Outcome = Literal["sent", "done", "unneeded", "refused"]


@dataclass(frozen=True, slots=True)
class Logged:
    number: int
    kind: str
    detail: str  # such as the labels, or the original's number
    cause: str  # the source of the verdict that called for it, if one did
    outcome: Outcome
    logged_at: datetime
    error: str | None = None


def is_last_own() -> ColumnElement[bool]:
    """Whether an entry is the issue's last of its kind, among the writes that nobody asked the bot for."""
    later = effects.alias()
    is_followed = exists().where(
        same_issue(effects, later), later.c.kind == effects.c.kind, later.c.id > effects.c.id, later.c.cause == ""
    )
    return (effects.c.cause == "") & ~is_followed


class EffectLog(Queries):
    async def add(self, repository: int, entry: Logged) -> None:
        await self._database.change(effects.insert().values(repository_id=repository, **asdict(entry)))

    async def own(self, repository: int, number: int) -> list[Logged]:
        return await self.of(repository, number, is_last_own())

    async def totals(self, repository: int) -> list[tuple[str, Outcome, int]]:
        """For each kind and outcome, the number of issues."""
        own = effects.c
        query = select(own.kind, own.outcome, func.count(own.number.distinct())).filter_by(repository_id=repository)
        rows = await self._database.rows(
            query.where(own.outcome.in_(["done", "refused"])).group_by(own.kind, own.outcome)
        )
        return [(kind, outcome, count) for kind, outcome, count in rows]

    async def of(self, repository: int, number: int, *conditions: ColumnElement[bool]) -> list[Logged]:
        """Oldest first."""
        query = select(*(effects.c[field.name] for field in fields(Logged))).where(
            is_issue(repository, number, effects), *conditions
        )
        return [Logged(*row) for row in await self._database.rows(query.order_by(effects.c.id))]

    async def last_closed_for(self, repository: int, original: int) -> set[int]:
        """The issues whose latest close by the bot named this original."""
        own = effects.c
        closes = (own.repository_id == repository, own.kind == "close", own.outcome.in_(["sent", "done"]))
        latest = select(func.max(own.id)).where(*closes).group_by(own.number).correlate(None)
        query = select(own.number).where(own.id.in_(latest), own.detail == f"#{original}")
        return set(await self._database.column(query))
