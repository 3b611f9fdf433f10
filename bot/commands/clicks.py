"""Answers from the review pages: recording them, and listing a person's latest. Jobs carry them out."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from ..domain.job import Queue, ReviewJob
from ..domain.project import Installed
from ..domain.verdict import REVIEW, Kind, State, Verdict
from ..review.queue import load_queue
from ..store import Store

GRACE_SECONDS = 5.0  # a slip that is undone within this time reaches nobody
_PRIVATE = ("skip", "finish")  # GitHub never hears of these

UNDO_WINDOW = timedelta(hours=12)


class Outdated(Exception):
    """Somebody else has answered meanwhile, or the answer makes no sense."""

    def __init__(self, notice: Literal["answered", "unknown", "circular", "unticked"]) -> None:
        self.notice = notice


@dataclass(frozen=True)
class Answers:
    """One person's, in one repository. An answer about several issues has one source, and is undone as one."""

    store: Store
    queue: Queue
    installed: Installed
    author: str

    async def give(
        self,
        kind: Kind,
        numbers: Collection[int],
        other: int | None = None,
        problem: str | None = None,
        detail: str | None = None,
    ) -> None:
        source, now = f"{REVIEW}{time.time_ns() // 1000:020}", datetime.now(UTC)
        state: State = "standing" if kind in _PRIVATE else "pending"
        verdicts = [
            Verdict(number, source, kind, self.author, now, other, problem, state, detail=detail) for number in numbers
        ]
        await self.store.verdicts.save(self.installed.repository.id, *verdicts)
        if state == "pending":
            await self.queue.put(*(ReviewJob.about(self.installed, number=n) for n in numbers), delay=GRACE_SECONDS)

    async def close(self, numbers: Collection[int], original: int) -> None:
        """As duplicates. Of two answers that contradict each other, the second is refused, in whichever process."""
        repository = self.installed.repository.id
        async with self.store.database.lock(f"answers {repository}"):
            queue = await load_queue(self.store, repository)
            issues = await self.store.issues.get(repository, [*numbers, original])
            if {*numbers, original} - issues.keys():
                raise Outdated("unknown")
            kept = queue.canonical(original)
            for number in numbers:
                if number in (original, kept):
                    raise Outdated("circular")
                if number in queue.duplicates or not (issues[number].state == "open" or number in queue.reopening):
                    raise Outdated("answered")
            await self.give("duplicate", numbers, kept)

    async def undo(self, verdicts: Sequence[Verdict]) -> None:
        repository = self.installed.repository.id
        for verdict in verdicts:
            if verdict.kind in _PRIVATE or verdict.state == "refused":
                await self.store.verdicts.remove(repository, verdict)
            else:
                await self.store.verdicts.undo(repository, verdict)
                await self.queue.put(ReviewJob.about(self.installed, number=verdict.number))


@dataclass(frozen=True)
class Recent:
    verdicts: Sequence[Verdict]  # oldest first
    skips: Sequence[Verdict]  # of any age

    @property
    def last(self) -> list[Verdict]:
        """The answer that an undo takes back. It may be about several issues."""
        ids = [each.review_id for each in self.verdicts if each.state != "undoing"]
        return self.answer(ids[-1]) if ids else []

    def answer(self, review_id: int | None) -> list[Verdict]:
        return [each for each in self.verdicts if each.review_id == review_id and each.state != "undoing"]

    @property
    def refusals(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.error]

    @property
    def undoing(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.state == "undoing"]

    @property
    def is_settled(self) -> bool:
        return not any(each.state in ("pending", "undoing") for each in self.verdicts)


async def load_recent(store: Store, repository: int, author: str) -> Recent:
    since = datetime.now(UTC) - UNDO_WINDOW
    verdicts = await store.verdicts.reviewed_by(repository, author, since)
    return Recent(
        [each for each in verdicts if each.decided_at > since], [each for each in verdicts if each.kind == "skip"]
    )
