"""Rate limits that all processes keep to together: each installation's pace, and caps within a sliding window."""

import asyncio
import time
from collections.abc import Mapping

from sqlalchemy import ColumnElement, case, delete, select

from .database import Queries
from .tables import caps, installations, repositories


class Installations(Queries):
    async def pause(self, installation: int, seconds: float) -> None:
        until = time.time() + seconds
        await self._database.change(
            self._database.insert(installations)
            .values(id=installation, paused_until=until)
            .on_conflict_do_update(
                index_elements=["id"], set_={"paused_until": _later(installations.c.paused_until, until)}
            )
        )

    async def pause_left(self, installation: int) -> float:
        row = await self._database.row(select(installations.c.paused_until).where(installations.c.id == installation))
        return max(row.paused_until - time.time(), 0) if row else 0

    async def wait_to_write(self, installation: int, interval: float) -> None:
        if interval:
            await asyncio.sleep(await self.book_write(installation, interval))

    async def book_write(self, installation: int, interval: float) -> float:
        """Take the next free moment for a write, and return the seconds until then."""
        now = time.time()
        booking = (
            self._database.insert(installations)
            .values(id=installation, next_write_at=now + interval)
            .on_conflict_do_update(
                index_elements=["id"], set_={"next_write_at": _later(installations.c.next_write_at, now) + interval}
            )
            .returning(installations.c.next_write_at)
        )
        async with self._database.transaction() as connection:
            next_write_at: float = (await connection.execute(booking)).scalar_one()
        return max(next_write_at - interval - time.time(), 0)


def _later(column: ColumnElement[float], moment: float) -> ColumnElement[float]:
    return case((column > moment, column), else_=moment)


class Caps(Queries):
    async def spend(self, repository: int, item: str, limits: Mapping[str, int], window: float) -> float:
        """Count an item against every named cap and return 0, or against none and return the seconds to wait.

        An item counts once, so a retried write costs nothing more.
        """
        now = time.time()
        here = caps.c.repository_id == repository
        async with self._database.transaction() as connection:
            await connection.execute(
                select(repositories.c.id).where(repositories.c.id == repository).with_for_update(key_share=True)
            )
            await connection.execute(delete(caps).where(here, caps.c.expires_at <= now))
            for cap, limit in limits.items():
                others = select(caps.c.expires_at).where(here, caps.c.cap == cap, caps.c.item != item)
                full_until = await connection.scalar(
                    others.order_by(caps.c.expires_at.desc()).offset(limit - 1).limit(1)
                )
                if full_until:
                    return float(full_until - now)
            rows = [
                {"repository_id": repository, "cap": cap, "item": item, "expires_at": now + window} for cap in limits
            ]
            await connection.execute(self._database.insert(caps).values(rows).on_conflict_do_nothing())
        return 0
