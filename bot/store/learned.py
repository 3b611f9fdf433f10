"""What was learned about each repository's labels and people. It can be learned again from the rest of the store."""

from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, func, select, update

from ..domain.effect import Label
from ..search.vectors import Vectors
from .database import Queries
from .tables import effects, issues, learned, vectors
from .vectors import IS_CURRENT

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Basis:
    """What it was learned from."""

    version: int
    revision: int  # the repository's
    threads: int  # that had been copied
    vectors: int
    learned_at: datetime


class LearnedModels(Queries):
    async def basis(self, repository: int) -> Basis | None:
        query = select(*(learned.c[field.name] for field in fields(Basis))).filter_by(repository_id=repository)
        row = await self._database.row(query)
        return Basis(*row) if row else None

    async def validation(self, repository: int, version: int) -> Any:
        query = select(learned.c.validation).filter_by(repository_id=repository, version=version)
        return await self._database.value(query)

    async def model(self, repository: int, version: int) -> tuple[bytes, Any] | None:
        """With its validation."""
        query = select(learned.c.arrays, learned.c.validation).filter_by(repository_id=repository, version=version)
        row = await self._database.row(query)
        return (row.arrays, row.validation) if row else None

    async def save(self, repository: int, basis: Basis, arrays: bytes, validation: object) -> None:
        values = asdict(basis) | {"arrays": arrays, "validation": validation}
        await self._database.save(learned, repository_id=repository, **values)

    async def outdate(self, repository: int) -> None:
        """It stays in use until the next learn job, which will not wait."""
        await self._database.change(update(learned).filter_by(repository_id=repository).values(learned_at=LONG_AGO))

    async def count_ready(self, repository: int) -> tuple[int, int]:
        """How many issues have their thread copied, and how many have vectors."""
        threads = await self._database.value(select(func.count()).where(_ready(repository)))
        made = await self._database.value(select(func.count()).where(_with_vectors(repository)))
        return threads, made

    async def newest_ready(self, repository: int, limit: int) -> list[int]:
        """Oldest first. Without its label events, an issue's labels could be the bot's own."""
        query = select(issues.c.number).where(_ready(repository)).order_by(issues.c.number.desc())
        return sorted(await self._database.column(query.limit(limit)))

    async def vectors(self, repository: int, numbers: list[int]) -> dict[int, Vectors]:
        query = select(vectors.c.number, vectors.c.vectors).where(
            _with_vectors(repository), vectors.c.number.in_(numbers)
        )
        return {row.number: Vectors(row.vectors) for row in await self._database.rows(query) if row.vectors}

    async def clicked(self, repository: int) -> dict[int, set[str]]:
        """By issue, the labels that the bot wrote because staff told it to."""
        query = select(effects.c.number, effects.c.detail).filter_by(repository_id=repository, kind=Label.kind)
        query = query.where(effects.c.cause != "", effects.c.outcome != "refused")
        found: dict[int, set[str]] = {}
        for number, names in await self._database.rows(query):
            found.setdefault(number, set()).update([names, *names.split(", ")])
        return found


def _with_vectors(repository: int) -> ColumnElement[bool]:
    return and_(vectors.c.repository_id == repository, IS_CURRENT)


def _ready(repository: int) -> ColumnElement[bool]:
    return and_(issues.c.repository_id == repository, ~issues.c.deleted, ~issues.c.thread_stale)
