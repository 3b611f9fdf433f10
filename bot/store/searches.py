"""Results of upstream searches, all from public repositories. A query quotes an issue, so only its hash is kept."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from sqlalchemy import delete, select

from .database import Database
from .tables import searches

KEPT_FOR = timedelta(days=7)


@dataclass(frozen=True)
class Searched:
    items: list[dict[str, Any]]
    fetched_at: datetime


class Searches:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, query: str) -> Searched | None:
        row = await self._database.row(select(searches).where(searches.c.query_hash == _hash(query)))
        return Searched(row._mapping["items"], row.fetched_at) if row else None

    async def save(self, repository: str, query: str, items: list[dict[str, Any]]) -> None:
        values = {"query_hash": _hash(query), "repository": repository.lower(), "items": items}
        await self._database.change(self._database.upsert(searches, **values, fetched_at=datetime.now(UTC)))

    async def forget(self, repository: str) -> None:
        await self._database.change(delete(searches).where(searches.c.repository == repository.lower()))

    async def prune(self) -> None:
        await self._database.change(delete(searches).where(searches.c.fetched_at < datetime.now(UTC) - KEPT_FOR))


def _hash(query: str) -> str:
    return sha256(query.encode()).hexdigest()
