"""The vectors job: makes the sentence vectors that issues lack, and then the record that calibrates matching."""

import asyncio
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from ..domain.document import Document
from ..domain.job import BacklogJob, LearnJob, LinksJob, Queue, VectorsJob
from ..embeddings import Loader
from ..search.docs.index import section_vectors
from ..search.issues.history import History
from ..search.issues.index import BestMatch
from ..search.issues.matching import RECORDED_FROM
from ..search.vectors import Encode, is_readable, passages
from ..store import Store
from ..store.docs import Page
from ..store.documents import Documents
from ..store.vectors import UNREADABLE
from .indexes import Indexes

D = TypeVar("D", bound=Document)
BATCH = 50
PAGES = 10  # of docs, in one batch
JUDGED = 1000  # of the newest issues
JUDGED_AT_ONCE = 5  # a new issue waits for the index meanwhile

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Vectorizer:
    store: Store
    queue: Queue
    indexes: Indexes
    model: Loader

    async def run(self, job: VectorsJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or installed.progress.imported_at is None:
            return
        await self.model.fetched()
        if made := await self.make_some(job.repository):
            if made == BATCH and not job.made:
                log.info("making sentence vectors; issues that have none yet are matched by their words")
            await self.queue.put(VectorsJob.about(installed, made=job.made + made))
        elif await self._judge_some(job.repository):
            await self.queue.put(VectorsJob.about(installed, made=job.made))
        elif job.made >= BATCH:  # the backlog was matched without them
            log.info("made the sentence vectors of %d issues", job.made)
            verdict_count, _ = await self.store.backlogs.count_verdicts(job.repository)
            await self.store.backlogs.start_over(job.repository, verdict_count)
            await self.store.links.start_over(job.repository)
            await self.queue.put(*(kind.about(installed) for kind in (LearnJob, BacklogJob, LinksJob)))

    async def make_some(self, repository: int, number: int | None = None) -> int:
        """For one batch, or the one issue. Return how many no longer lack their vectors."""
        encode = await self.model.present()
        if encode is None or not (numbers := await self.store.vectors.lacking(repository, BATCH, number)):
            return 0
        issues = (await self.store.issues.get(repository, numbers)).values()
        # The model releases the interpreter while it runs, so a thread will do.
        made = await asyncio.to_thread(_encoded, encode, issues)
        await self.store.vectors.save(repository, made)
        return len(made)

    async def make_some_for(self, documents: Documents[Any], repository: int, number: int | None = None) -> int:
        """As `make_some`, for pull requests or discussions."""
        encode = await self.model.present()
        if encode is None or not (numbers := await documents.lacking_vectors(repository, BATCH, number)):
            return 0
        made = await asyncio.to_thread(_encoded, encode, (await documents.get(repository, numbers)).values())
        await documents.save_vectors(repository, made)
        return len(made)

    async def make_some_for_docs(self, repository: int) -> int:
        """Return for how many pages."""
        encode = await self.model.present()
        if encode is None or not (pages := await self.store.docs.lacking_vectors(repository, PAGES)):
            return 0
        await self.store.docs.save_vectors(repository, [await asyncio.to_thread(_whole, it, encode) for it in pages])
        return len(pages)

    async def _judge_some(self, repository: int) -> bool:
        is_importing = len(await self.store.threads.stale(repository, BATCH)) == BATCH  # replies change the odds
        if is_importing or await self.store.issues.count(repository) < RECORDED_FROM:
            return False
        numbers = (await self.store.vectors.unjudged(repository, JUDGED))[:BATCH]
        best: dict[int, BestMatch | None] = {}
        for start in range(0, len(numbers), JUDGED_AT_ONCE):
            async with self.indexes.current(repository) as history:
                best |= await asyncio.to_thread(_best_matches, history, numbers[start : start + JUDGED_AT_ONCE])
        if best:
            await self.store.vectors.save_best(repository, best)
        return bool(best)


def _encoded(encode: Encode, documents: Iterable[D]) -> list[tuple[D, bytes]]:
    """One on which the runtime failed is left out, and so is tried again after the next sync."""
    made = ((each, encode(each)) for each in documents)
    return [(each, vectors or UNREADABLE) for each, vectors in made if vectors or not is_readable(*passages(each))]


def _whole(page: Page, encode: Encode) -> Page:
    """With the vectors that its sections lack."""
    lacking = [section for section, vectors in zip(page.sections, page.vectors, strict=True) if not vectors]
    made = iter(section_vectors(lacking, encode))
    return page._replace(vectors=tuple(each or next(made) for each in page.vectors))


def _best_matches(history: History, numbers: list[int]) -> dict[int, BestMatch | None]:
    best: dict[int, BestMatch | None] = dict.fromkeys(numbers)
    for number in numbers:
        if (issue := history.get(number)) and (digest := history.digest(number)):
            best[number] = history.match(issue, digest, exclude=digest.cited).best
    return best
