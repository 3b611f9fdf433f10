"""What the backlog job keeps: how far it has matched open issues, groups of reports, and thumbs on comments."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import and_, delete, exists, func, or_, select, update

from ..domain.issue import Comment
from ..domain.verdict import MARK
from .database import Queries
from .repositories import next_revision
from .tables import backlogs, issues, matched, reactions, report_groups, repositories, same_issue, triages, verdicts

GroupKind = Literal["crash", "problem"]


@dataclass(frozen=True)
class BacklogState:
    revision: int  # the repository's, now
    has_begun: bool
    has_finished: bool  # at least once
    is_current: bool
    verdict_count: int


@dataclass(frozen=True)
class Unmatched:
    number: int
    revision: int
    triaged: bool


class Backlogs(Queries):
    async def get(self, repository: int) -> BacklogState:
        query = select(repositories.c.revision, backlogs.c.revision, backlogs.c.verdict_count).outerjoin(backlogs)
        row = await self._database.row(query.where(repositories.c.id == repository))
        now, finished_at, verdict_count = row or (0, None, 0)
        return BacklogState(
            now, verdict_count is not None, finished_at is not None, now == finished_at, verdict_count or 0
        )

    async def finish(self, repository: int, revision: int) -> None:
        await self._database.save(backlogs, repository_id=repository, revision=revision)

    async def count_verdicts(self, repository: int) -> tuple[int, int]:
        """How many verdicts about duplicates there are, and how many open issues they may bear on."""
        said = select(func.count()).where(verdicts.c.repository_id == repository, verdicts.c.state == "standing")
        verdict_count = await self._database.value(said.where(verdicts.c.kind.in_(["duplicate", "not-duplicate"])))
        still_open = select(func.count()).where(issues.c.repository_id == repository, issues.c.state == "open")
        return verdict_count, await self._database.value(still_open)

    async def start_over(self, repository: int, verdict_count: int) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(update(matched).filter_by(repository_id=repository).values(revision=0))
            await connection.execute(
                self._database.upsert(backlogs, repository_id=repository, verdict_count=verdict_count)
            )

    async def outdate(self, repository: int) -> None:
        """For a new config or model, which may find other things in the same issues."""
        async with self._database.transaction() as connection:
            await next_revision(connection, repository)
            await connection.execute(update(matched).filter_by(repository_id=repository).values(revision=0))

    async def rematch(self, repository: int, number: int) -> None:
        async with self._database.transaction() as connection:
            await next_revision(connection, repository)
            await connection.execute(
                update(matched).filter_by(repository_id=repository, number=number).values(revision=0)
            )

    async def unmatched(self, repository: int, digest_version: int, limit: int) -> list[Unmatched]:
        """Open, unmarked issues that have changed since they were matched, newest first.

        Those that were never matched come before the rest, so that a new model or config does not send the first pass
        back to its start. A new issue is left to its own triage until that has run.
        """
        query = (
            select(issues.c.number, issues.c.revision, triages.c.number.is_not(None))
            .outerjoin(matched, same_issue(issues, matched))
            .outerjoin(triages, same_issue(issues, triages))
            .where(issues.c.repository_id == repository, issues.c.digest_version == digest_version)
            .where(issues.c.state == "open", ~exists().where(same_issue(issues, verdicts), verdicts.c.source == MARK))
            .where(
                or_(
                    matched.c.revision < issues.c.revision,
                    and_(matched.c.number.is_(None), triages.c.number.is_(None)),
                )
            )
            .order_by(matched.c.number.is_not(None), issues.c.number.desc())
        )
        return [Unmatched(*row) for row in await self._database.rows(query.limit(limit))]


class Group(BaseModel):
    kind: GroupKind
    key: str  # the signature, or the problem's id
    members: list[int]  # oldest first
    days: list[date]  # on which they were reported
    open: int
    problem: str | None  # that most of them were recognised as
    package: str | None
    versions: list[tuple[str, int]]  # of the package, with the number of reports
    shared: tuple[str, ...]
    first_seen: str | None
    fixed_in: str | None = None
    fixed_issue: int | None = None  # the member that the fix closed
    despite_fix: tuple[str, ...] = ()  # those of the versions that have the fix

    def rank(self) -> tuple[bool, int, int, str]:
        """Those with an open report first, then the largest, then the most recent."""
        return not self.open, -len(self.members), -self.members[-1], self.kind


class ReportGroups(Queries):
    async def all(self, repository: int) -> list[Group]:
        rows = await self._database.rows(select(report_groups.c.summary).filter_by(repository_id=repository))
        groups = [Group.model_validate(row.summary) for row in rows]
        return sorted(groups, key=Group.rank)

    async def replace(self, repository: int, groups: Sequence[Group]) -> None:
        rows = [
            {"number": group.members[0], "kind": group.kind, "summary": group.model_dump(mode="json")}
            for group in groups
        ]
        async with self._database.transaction() as connection:
            await connection.execute(delete(report_groups).filter_by(repository_id=repository))
            if rows:
                await connection.execute(report_groups.insert().values(repository_id=repository), rows)


class Reactions(Queries):
    async def due(self, repository: int, written_before: datetime, limit: int) -> dict[int, int]:
        """Comment ids by issue."""
        never_counted = and_(reactions.c.number.is_(None), triages.c.triaged_at < written_before)
        query = (
            select(triages.c.number, triages.c.comment_id)
            .outerjoin(reactions, same_issue(triages, reactions))
            .where(triages.c.repository_id == repository, triages.c.comment_id.is_not(None))
            .where(or_(never_counted, reactions.c.due_at < datetime.now(UTC)))
        )
        return {row.number: row.comment_id for row in await self._database.rows(query.limit(limit))}

    async def save(self, repository: int, number: int, comment: Comment | None, due_at: datetime | None) -> None:
        """A comment that is gone keeps its last count."""
        thumbs = {"thumbs_up": comment.thumbs_up, "thumbs_down": comment.thumbs_down} if comment else {}
        await self._database.save(reactions, repository_id=repository, number=number, due_at=due_at, **thumbs)

    async def totals(self, repository: int) -> tuple[int, int]:
        sums = [func.coalesce(func.sum(column), 0) for column in (reactions.c.thumbs_up, reactions.c.thumbs_down)]
        (row,) = await self._database.rows(select(*sums).where(reactions.c.repository_id == repository))
        return int(row[0]), int(row[1])

    async def disliked(self, repository: int, limit: int) -> list[int]:
        query = select(reactions.c.number).filter_by(repository_id=repository).where(reactions.c.thumbs_down > 0)
        return await self._database.column(query.order_by(reactions.c.number.desc()).limit(limit))
