"""How far the survey of each repository has come, and the open issues that it has yet to match."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import and_, func, or_, select, update

from .database import Database
from .tables import issues, matched, repositories, same_issue, surveys, triages, verdicts


@dataclass(frozen=True)
class Surveyed:
    revision: int  # the repository's, now
    has_begun: bool
    has_finished: bool  # at least once
    is_current: bool
    lessons: int


@dataclass(frozen=True)
class Unmatched:
    number: int
    revision: int
    triaged: bool


class Surveys:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, repository: int) -> Surveyed:
        query = select(repositories.c.revision, surveys.c.revision, surveys.c.lessons).outerjoin(surveys)
        row = await self._database.row(query.where(repositories.c.id == repository))
        now, surveyed, lessons = row or (0, None, 0)
        return Surveyed(now, lessons is not None, surveyed is not None, now == surveyed, lessons or 0)

    async def finish(self, repository: int, revision: int) -> None:
        await self._database.change(self._database.upsert(surveys, repository_id=repository, revision=revision))

    async def count_lessons(self, repository: int) -> tuple[int, int]:
        """How many marks and verdicts there are, and how many open issues they may bear on."""
        counts = select(func.count(issues.c.duplicate_of), func.count().filter(issues.c.state == "open"))
        ((marks, backlog),) = await self._database.rows(counts.where(issues.c.repository_id == repository))
        said = select(func.count()).where(verdicts.c.repository_id == repository, verdicts.c.kind.like("%duplicate"))
        ((decided,),) = await self._database.rows(said)
        return marks + decided, backlog

    async def start_over(self, repository: int, lessons: int) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(update(matched).filter_by(repository_id=repository).values(revision=0))
            await connection.execute(self._database.upsert(surveys, repository_id=repository, lessons=lessons))

    async def unmatched(self, repository: int, digest_version: int, limit: int) -> list[Unmatched]:
        """Open, unmarked issues that have changed since they were matched, newest first.

        A new issue is left to its own triage until that has run.
        """
        query = (
            select(issues.c.number, issues.c.revision, triages.c.number.is_not(None))
            .outerjoin(matched, same_issue(issues, matched))
            .outerjoin(triages, same_issue(issues, triages))
            .where(issues.c.repository_id == repository, issues.c.digest_version == digest_version)
            .where(issues.c.state == "open", issues.c.duplicate_of.is_(None))
            .where(
                or_(
                    matched.c.revision < issues.c.revision,
                    and_(matched.c.number.is_(None), triages.c.number.is_(None)),
                )
            )
            .order_by(issues.c.number.desc())
        )
        return [Unmatched(*row) for row in await self._database.rows(query.limit(limit))]

    async def digests(self, repository: int, versions: Collection[int], numbers: Collection[int]) -> dict[int, bytes]:
        query = select(issues.c.number, issues.c.digest).where(
            issues.c.repository_id == repository, issues.c.digest_version.in_(versions), issues.c.number.in_(numbers)
        )
        return {row.number: row.digest for row in await self._database.rows(query)}
