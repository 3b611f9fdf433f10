"""What GitHub answered to lookups: releases, how issues were closed, and upstream searches."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from pydantic import BaseModel, TypeAdapter
from sqlalchemy import delete, select

from ..domain.release import Closing, Release, Statement
from .database import Queries
from .tables import releases, resolutions, searches

OWN = ""  # as a source: the repository itself, and not a dependency
_RELEASES = TypeAdapter(list[Release])
KEPT_FOR = timedelta(days=7)


@dataclass(frozen=True)
class Listed:
    releases: list[Release]
    fetched_at: datetime


class Resolution(BaseModel):
    """How an issue was closed, or a pull request merged. It holds no text from the thread."""

    closed_at: datetime | None  # it is void once the issue was closed anew
    closing: Closing
    fetched_at: datetime
    holds: dict[str, bool] = {}  # whether a tag holds the change, for those that were asked
    statement: Statement | None = None  # for a dependency, whose thread is not copied


class Releases(Queries):
    async def listed(self, repository: int, source: str) -> Listed | None:
        row = await self._database.row(select(releases).filter_by(repository_id=repository, source=source))
        return Listed(_RELEASES.validate_python(row.listed), row.fetched_at) if row else None

    async def save(self, repository: int, source: str, listed: list[Release], age: timedelta = timedelta()) -> None:
        values = {"listed": _RELEASES.dump_python(listed, mode="json"), "fetched_at": datetime.now(UTC) - age}
        await self._database.save(releases, repository_id=repository, source=source, **values)

    async def resolutions(self, repository: int, source: str, numbers: Collection[int]) -> dict[int, Resolution]:
        query = (
            select(resolutions)
            .filter_by(repository_id=repository, source=source)
            .where(resolutions.c.number.in_(numbers))
        )
        return {row.number: Resolution.model_validate(row.resolution) for row in await self._database.rows(query)}

    async def save_resolution(self, repository: int, source: str, number: int, resolution: Resolution) -> None:
        key = {"repository_id": repository, "source": source, "number": number}
        await self._database.save(resolutions, **key, resolution=resolution.model_dump(mode="json"))


@dataclass(frozen=True)
class Searched:
    items: list[dict[str, Any]]
    fetched_at: datetime


class Searches(Queries):
    """All results are from public repositories. A query quotes an issue, so only its hash is kept."""

    async def get(self, query: str) -> Searched | None:
        row = await self._database.row(select(searches).where(searches.c.query_hash == _hash(query)))
        return Searched(row._mapping["items"], row.fetched_at) if row else None

    async def save(self, repository: str, query: str, items: list[dict[str, Any]]) -> None:
        values = {"query_hash": _hash(query), "repository": repository.lower(), "items": items}
        await self._database.save(searches, **values, fetched_at=datetime.now(UTC))

    async def forget(self, repository: str) -> None:
        await self._database.change(delete(searches).where(searches.c.repository == repository.lower()))

    async def prune(self) -> None:
        await self._database.change(delete(searches).where(searches.c.fetched_at < datetime.now(UTC) - KEPT_FOR))


def _hash(query: str) -> str:
    return sha256(query.encode()).hexdigest()
