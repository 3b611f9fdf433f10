"""The language model's answers and exams, the calls made to it, and what staff made of its matches. No text is kept."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import exists, func, or_, select, update

from .database import Queries
from .tables import exams, issues, llm_calls, matched, opinions, same_issue, suggestions, verdicts

PAUSE_WINDOW = timedelta(days=30)
PAUSE_AFTER = 3  # rejections
PAUSE_SHARE = 1 / 3  # of the matches that staff answered


class Subject(NamedTuple):
    key: str
    model: str
    issue: tuple[int, int] | None  # if it is in the store; the answer is deleted with it


@dataclass(frozen=True)
class RecentRecord:
    """Staff's answers to the model's matches in one repository, within PAUSE_WINDOW."""

    confirmed: int
    rejected: int

    @property
    def is_paused(self) -> bool:
        return self.rejected >= PAUSE_AFTER and self.rejected >= PAUSE_SHARE * (self.confirmed + self.rejected)


class StoredOpinions(Queries):
    async def get(self, subject: Subject) -> dict[str, Any] | None:
        answer: dict[str, Any] | None = await self._database.value(select(opinions.c.answer).filter_by(key=subject.key))
        return answer

    async def save(self, subject: Subject, answer: dict[str, Any]) -> None:
        """After `claim`. If the issue was deleted since, nothing is saved."""
        await self._update(subject, answer=answer)

    async def claim(self, subject: Subject, seconds: float) -> bool:
        """Return whether this process may ask now: only one at a time does."""
        now, (repository, number) = time.time(), subject.issue or (None, None)
        claim = (
            self._database.insert(opinions)
            .values(key=subject.key, model=subject.model, repository_id=repository, number=number)
            .values(calls=0, busy_until=now + seconds)
            .on_conflict_do_update(
                index_elements=["key"], set_={"busy_until": now + seconds}, where=opinions.c.busy_until < now
            )
        )
        async with self._database.transaction() as connection:
            return (await connection.execute(claim.returning(opinions.c.key))).first() is not None

    async def release(self, subject: Subject) -> None:
        await self._update(subject, busy_until=0)

    async def spend(self, subject: Subject, cap: int) -> bool:
        """Count a call, unless today's have reached the cap."""
        counted = (
            self._database.insert(llm_calls)
            .values(day=_today(), calls=1)
            .on_conflict_do_update(
                index_elements=["day"], set_={"calls": llm_calls.c.calls + 1}, where=llm_calls.c.calls < cap
            )
        )
        async with self._database.transaction() as connection:
            if not cap or not (await connection.execute(counted.returning(llm_calls.c.day))).first():
                return False
            await connection.execute(update(opinions).filter_by(key=subject.key).values(calls=opinions.c.calls + 1))
        return True

    async def calls_for(self, subject: Subject) -> int:
        return await self._database.value(select(opinions.c.calls).filter_by(key=subject.key)) or 0

    async def unread(self, repository: int, model: str) -> list[int]:
        """The open issues of the backlog that this model has not answered for, newest first."""
        is_read = exists().where(
            same_issue(issues, opinions), opinions.c.model == model, opinions.c.answer.is_not(None)
        )
        query = select(issues.c.number).filter_by(repository_id=repository, state="open").join(matched).where(~is_read)
        return await self._database.column(query.order_by(issues.c.number.desc()))

    async def calls_today(self) -> int:
        return await self._database.value(select(llm_calls.c.calls).filter_by(day=_today())) or 0

    async def set_calls_today(self, calls: int) -> None:
        await self._database.save(llm_calls, day=_today(), calls=calls)

    async def exam(self, model: str) -> str | None:
        """Why the model failed: empty if it passed, and None if it has not taken the exam."""
        fault: str | None = await self._database.value(select(exams.c.fault).filter_by(model=model))
        return fault

    async def save_exam(self, model: str, fault: str) -> None:
        await self._database.save(exams, model=model, fault=fault)

    async def record(self, repository: int, model: str) -> RecentRecord:
        pair, said = suggestions.c, verdicts.c
        query = (
            select(said.kind, func.count(said.number.distinct()))
            .join(suggestions, same_issue(verdicts, suggestions))
            .where(said.repository_id == repository, said.decided_at > datetime.now(UTC) - PAUSE_WINDOW)
            .where(said.state.in_(["standing", "pending"]), or_(said.other == pair.other, said.other.is_(None)))
            .where(pair.basis != "local", pair.tier != "related")
            .where(exists().where(same_issue(verdicts, opinions), opinions.c.model == model))
            .group_by(said.kind)
        )
        counts = {row[0]: row[1] for row in await self._database.rows(query)}
        return RecentRecord(counts.get("duplicate", 0), counts.get("not-duplicate", 0))

    async def _update(self, subject: Subject, **values: object) -> None:
        await self._database.change(update(opinions).filter_by(key=subject.key).values(values))


def _today() -> str:
    return datetime.now(UTC).date().isoformat()
