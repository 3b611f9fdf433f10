"""The log of what the executor did on GitHub. It holds no comment's text."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Literal

from sqlalchemy import func, select

from .database import Queries
from .tables import effects, is_issue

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


class EffectLog(Queries):
    async def add(self, repository: int, entry: Logged) -> None:
        await self._database.change(effects.insert().values(repository_id=repository, **asdict(entry)))

    async def of(self, repository: int, number: int) -> list[Logged]:
        """Oldest first."""
        query = select(*(effects.c[field.name] for field in fields(Logged))).where(
            is_issue(repository, number, effects)
        )
        return [Logged(*row) for row in await self._database.rows(query.order_by(effects.c.id))]

    async def last_closed_for(self, repository: int, original: int) -> set[int]:
        """The issues whose latest close by the bot named this original."""
        own = effects.c
        closes = (own.repository_id == repository, own.kind == "close", own.outcome.in_(["sent", "done"]))
        latest = select(func.max(own.id)).where(*closes).group_by(own.number).correlate(None)
        query = select(own.number).where(own.id.in_(latest), own.detail == f"#{original}")
        return set(await self._database.column(query))
