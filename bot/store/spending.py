"""Caps on how often something may happen within a sliding window."""

import time
from collections.abc import Mapping

from sqlalchemy import delete, select

from .database import Database
from .tables import repositories, spending


class Spending:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def spend(self, repository: int, item: str, caps: Mapping[str, int], window: float) -> float:
        """Count an item against every named cap and return 0, or against none and return the seconds to wait.

        An item counts once, so a retried write costs nothing more.
        """
        now = time.time()
        here = spending.c.repository_id == repository
        async with self._database.transaction() as connection:
            await connection.execute(
                select(repositories.c.id).where(repositories.c.id == repository).with_for_update(key_share=True)
            )
            await connection.execute(delete(spending).where(here, spending.c.expires_at <= now))
            for cap, limit in caps.items():
                others = select(spending.c.expires_at).where(here, spending.c.cap == cap, spending.c.item != item)
                full_until = await connection.scalar(
                    others.order_by(spending.c.expires_at.desc()).offset(limit - 1).limit(1)
                )
                if full_until:
                    return float(full_until - now)
            rows = [{"repository_id": repository, "cap": cap, "item": item, "expires_at": now + window} for cap in caps]
            await connection.execute(self._database.insert(spending).values(rows).on_conflict_do_nothing())
        return 0
