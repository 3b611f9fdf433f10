"""The issues on which the reporter was asked for more. The threads hold the record; this is for finding them."""

from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select, update

from ..domain.wait import Wait
from .database import Queries
from .tables import is_issue, waits

_COLUMNS = waits.c.asked_at, waits.c.answered_at, waits.c.due_at


class Waits(Queries):
    async def get(self, repository: int, number: int) -> Wait | None:
        row = await self._database.row(select(*_COLUMNS).where(is_issue(repository, number, waits)))
        return Wait(*row) if row else None

    async def of(self, repository: int) -> dict[int, Wait]:
        """By number, for open issues."""
        rows = await self._database.rows(select(waits.c.number, *_COLUMNS).where(waits.c.repository_id == repository))
        return {number: Wait(*values) for number, *values in rows}

    async def save(self, repository: int, number: int, wait: Wait | None) -> None:
        if wait:
            await self._database.save(waits, repository_id=repository, number=number, **asdict(wait))
        else:
            await self._database.change(delete(waits).where(is_issue(repository, number, waits)))

    async def due(self) -> list[tuple[int, int]]:
        """Repositories and numbers."""
        query = select(waits.c.repository_id, waits.c.number).where(waits.c.due_at <= datetime.now(UTC))
        return [
            (repository, number) for repository, number in await self._database.rows(query.order_by(waits.c.due_at))
        ]

    async def put_off(self, repository: int, number: int, by: timedelta) -> None:
        due_at = datetime.now(UTC) + by
        await self._database.change(update(waits).where(is_issue(repository, number, waits)).values(due_at=due_at))
