"""What the bot last read from each issue and found in it, for the pages. The fields are those of `analyze --json`."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from .database import Database
from .tables import analyses, is_issue, issues

Analysis = dict[str, Any]


class Analyses:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, repository: int, number: int) -> Analysis | None:
        row = await self._database.row(select(analyses.c.analysis).where(is_issue(repository, number, analyses)))
        return row.analysis if row else None

    async def save(self, repository: int, number: int, analysis: Analysis, read_at: int | None = None) -> None:
        """It is dropped if the issue has changed since the revision `read_at`, as it might quote removed text."""
        revision = select(issues.c.revision).where(is_issue(repository, number)).with_for_update()
        values = {"analysis": analysis, "saved_at": datetime.now(UTC)}
        async with self._database.transaction() as connection:
            if read_at is None or await connection.scalar(revision) == read_at:
                key = {"repository_id": repository, "number": number}
                await connection.execute(self._database.upsert(analyses, **key, **values))
