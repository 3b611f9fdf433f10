"""The learn job, which fits a repository's labels and people again, and the fitted models in memory."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from cachetools import LRUCache

from ..domain.job import BacklogJob, LearnJob, Queue
from ..domain.project import Project
from ..github.access import Access
from ..learning.labels import all_records
from ..learning.model import LEARNED_VERSION, RECENT, Learned
from ..learning.records import LabelRecord
from ..store import Store
from ..store.learned import Basis
from .fitting import VALIDATION, learn_to_store, samples_in, with_sent_replies
from .side_process import SideProcess

BATCH = 100
FEW = 200  # issues; not worth starting a process for
ENOUGH = 1000  # threads to begin with, while an import is still copying the rest
SMALL_CHANGE = 0.02  # of the issues; less than this waits for the interval
INTERVAL = timedelta(hours=1)
KEPT = 8  # repositories, of up to 30 MB each

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Learning:
    store: Store
    queue: Queue
    side_process: SideProcess
    access: Access

    async def run(self, job: LearnJob) -> None:
        repository, store = job.repository, self.store
        installed = await store.repositories.get(repository)
        if installed is None or installed.progress.imported_at is None:
            return
        revision = await store.issues.revision(repository)
        threads, vectors = await store.learned.count_ready(repository)
        last = await store.learned.basis(repository)
        now = Basis(LEARNED_VERSION, revision, threads, vectors, datetime.now(UTC))
        if not _is_due(last, now) or threads < min(ENOUGH, await store.issues.count(repository) / 2):
            return
        compute = asyncio.to_thread if threads <= FEW else self.side_process.run
        samples, clicked = [], await store.learned.clicked(repository)
        recent = await store.learned.newest_ready(repository, RECENT)
        for numbers in (recent[start : start + BATCH] for start in range(0, len(recent), BATCH)):
            found, made = await store.threads.get(repository, numbers), await store.learned.vectors(repository, numbers)
            found = with_sent_replies(found, await store.verdicts.of(repository, numbers))
            samples += await compute(partial(samples_in, found, made, clicked, self.access.token_login))
        await store.learned.save(repository, now, *await compute(partial(learn_to_store, samples)))
        log.debug("learned labels and people from %d issues", len(samples))
        if threads > FEW / 10 and (last is None or threads + vectors > 1.5 * (last.threads + last.vectors)):
            await store.backlogs.outdate(repository)
            await self.queue.put(BacklogJob.about(installed))  # its guesses were made with much less


def _is_due(last: Basis | None, now: Basis) -> bool:
    if last is None or last.version != now.version:
        return True
    changes = max(now.revision - last.revision, abs(now.threads - last.threads), now.vectors - last.vectors)
    is_old = now.learned_at - last.learned_at >= INTERVAL
    return changes > (0 if is_old else SMALL_CHANGE * min(now.threads, RECENT))


class LoadedModels:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: LRUCache[int, tuple[Basis, Learned]] = LRUCache(KEPT)

    async def current(self, repository: int) -> Learned | None:
        """None until the repository has learned for the first time."""
        basis, kept = await self._store.learned.basis(repository), self._loaded.get(repository)
        if kept and kept[0] == basis:
            learned = kept[1]
        elif basis and (stored := await self._store.learned.model(repository, LEARNED_VERSION)):
            learned = await asyncio.to_thread(Learned.from_bytes, stored[0], VALIDATION.validate_python(stored[1]))
        else:
            return None
        self._loaded[repository] = basis, learned
        return learned

    async def records(self, repository: int, project: Project) -> list[LabelRecord]:
        stored = await self._store.learned.validation(repository, LEARNED_VERSION)
        rules = project.config.labels
        return all_records(VALIDATION.validate_python(stored), project.labels, rules) if stored else []
