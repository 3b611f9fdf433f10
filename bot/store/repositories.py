"""The repositories that the bot is installed on, with their config and the state of their import."""

from collections.abc import Collection
from dataclasses import asdict, fields
from datetime import UTC, datetime
from itertools import repeat
from typing import Any

from sqlalchemy import Text, cast, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.issue import Repository
from ..domain.project import ConfigFiles, Installed, Progress
from .database import AnyRow, Queries
from .tables import removed_repositories, repositories

_COUNTERS = ("revision", "pull_revision", "discussion_revision", "docs_revision")


class Repositories(Queries):
    async def get(self, repository: int) -> Installed | None:
        row = await self._database.row(select(repositories).where(repositories.c.id == repository))
        return _installed(row) if row else None

    async def all(self, installation: int | None = None) -> list[Installed]:
        query = select(repositories).order_by(repositories.c.full_name)
        if installation is not None:
            query = query.where(repositories.c.installation_id == installation)
        return [_installed(row) for row in await self._database.rows(query)]

    async def revisions(self, repository: int) -> dict[str, int]:
        """Of each kind of its documents, by the counter's name."""
        row = await self._database.row(select(*repositories.c[*_COUNTERS]).filter_by(id=repository))
        return dict(zip(_COUNTERS, row or repeat(0), strict=False))

    async def named(self, names: Collection[str]) -> list[Installed]:
        if not names:
            return []
        query = select(repositories).where(func.lower(repositories.c.full_name).in_([name.lower() for name in names]))
        return [_installed(row) for row in await self._database.rows(query.order_by(repositories.c.full_name))]

    async def mentioning(self, text: str) -> list[Installed]:
        """Those that have it anywhere in their config files."""
        query = select(repositories).where(cast(repositories.c.config_files, Text).icontains(text, autoescape=True))
        return [_installed(row) for row in await self._database.rows(query)]

    async def add(self, repository: Repository, installation: int, installed_at: datetime) -> None:
        """Events come in any order, so the earliest sign of the installation is the one that counts."""
        installed_at = installed_at.replace(microsecond=0)  # GitHub's times are in whole seconds
        values = {**asdict(repository), "installation_id": installation}
        outdated = (repositories.c.installed_at > installed_at) | (repositories.c.installation_id != installation)
        async with self._database.transaction() as connection:
            await connection.execute(
                update(repositories)
                .where(repositories.c.id == repository.id, outdated)
                .values(installed_at=installed_at)
            )
            await connection.execute(
                self._database.insert(repositories)
                .values(**values, installed_at=installed_at)
                .on_conflict_do_update(index_elements=["id"], set_=values)
            )
            await connection.execute(delete(removed_repositories).where(removed_repositories.c.id == repository.id))

    async def remove(self, repository: int, installation: int) -> None:
        """Delete all that is stored about it."""
        async with self._database.transaction() as connection:
            await connection.execute(delete(repositories).filter_by(id=repository, installation_id=installation))
            await connection.execute(
                self._database.insert(removed_repositories)
                .values(id=repository, installation_id=installation)
                .on_conflict_do_nothing()
            )

    async def was_removed(self, repository: int, installation: int) -> bool:
        query = select(removed_repositories).filter_by(id=repository, installation_id=installation)
        return await self._database.row(query) is not None

    async def save_config(self, repository: int, files: ConfigFiles | None) -> None:
        stored = files.model_dump() if files else None
        await self._set(repository, config_files=stored, config_error=None, config_checked_at=datetime.now(UTC))

    async def save_config_error(self, repository: int, error: str) -> None:
        await self._set(repository, config_error=error, config_checked_at=datetime.now(UTC))

    async def save_command_since(self, repository: int, moment: datetime) -> None:
        await self._set(repository, command_since=moment)

    async def expire_config(self, *ids: int) -> None:
        await self._database.change(
            update(repositories).where(repositories.c.id.in_(ids)).values(config_checked_at=None)
        )

    async def save_progress(self, repository: int, progress: Progress) -> None:
        await self._set(repository, **asdict(progress))

    async def _set(self, repository: int, **values: Any) -> None:
        await self._database.change(update(repositories).where(repositories.c.id == repository).values(values))


async def next_revision(connection: AsyncConnection, repository: int, counter: str = "revision") -> int:
    """The row stays locked until the commit, so revisions become visible in order."""
    bump = update(repositories).where(repositories.c.id == repository).values({counter: repositories.c[counter] + 1})
    revision: int = (await connection.execute(bump.returning(repositories.c[counter]))).scalar_one()
    return revision


def _installed(row: AnyRow) -> Installed:
    return Installed(
        repository=Repository(**{field.name: getattr(row, field.name) for field in fields(Repository)}),
        installation=row.installation_id,
        installed_at=row.installed_at,
        config_files=ConfigFiles.model_validate(row.config_files) if row.config_files else None,
        config_error=row.config_error,
        config_checked_at=row.config_checked_at,
        command_since=row.command_since,
        progress=Progress(**{field.name: getattr(row, field.name) for field in fields(Progress)}),
    )
