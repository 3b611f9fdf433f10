"""The language model in the service. A call runs beside the jobs, so a slow server holds up no worker."""

import asyncio
import logging
from collections.abc import MutableMapping
from dataclasses import replace

from cachetools import TTLCache

from ..domain.issue import Repository
from ..domain.job import IssueJob, Queue
from ..domain.lookup import Compare
from ..domain.opinion import PRIVATE, Opinions
from ..llm.reader import FAILED, PAUSED, Reader, Request, request_for
from ..settings import Settings
from ..store import Store

STILL_READING = "The language model had not answered yet."

log = logging.getLogger(__name__)


class SecondOpinions:
    def __init__(self, settings: Settings, store: Store, queue: Queue) -> None:
        self.reader = Reader(settings, store)
        self.may_call = True
        self._settings, self._store, self._queue = settings, store, queue
        self._calls: dict[object, asyncio.Task[Opinions]] = {}
        self._late: dict[object, IssueJob] = {}  # to run once that call has ended
        self._failed: MutableMapping[object, Opinions] = TTLCache(1000, 600)  # late calls, until their job notes it

    async def request(self, repository: int, lookup: Compare) -> Request:
        numbers, issue = [each.document.number for each in lookup.candidates], lookup.report.document.number
        threads = await self._store.threads.get(repository, numbers)
        others = await self._store.beside_issues(repository, numbers)
        return await asyncio.to_thread(request_for, lookup, threads, (repository, issue), others)

    async def recall(self, repository: int, lookup: Compare) -> Opinions:
        return await self.reader.recall(await self.request(repository, lookup))

    async def ask(self, job: IssueJob, lookup: Compare) -> Opinions:
        """It waits briefly. If the call ends later, the job is run again."""
        request = await self.request(job.repository, lookup)
        key = request.issue, request.report_hash
        if failure := self._failed.pop(key, None):
            return failure
        if not (self.may_call and await self.reader.needs_call(request)):
            return await self.reader.recall(request)
        if key not in self._calls:
            self._calls[key] = asyncio.create_task(self._call(key, request))
        call = self._calls[key]
        await asyncio.wait([call], timeout=self._settings.llm_wait_seconds)
        if key not in self._calls:
            return await call
        self._late[key] = job.but(force=True)
        # The retry is for a process that ends before the call does.
        retry_in = self._settings.llm_timeout_seconds + self._settings.retry_seconds
        return replace(await self.reader.recall(request), note=STILL_READING, retry_in=retry_in)

    async def status(self, repository: Repository) -> str:
        """A sentence for the scoreboard."""
        if fault := await self._store.opinions.exam(self.reader.model):
            return FAILED.format(fault)
        if repository.private and not self._settings.llm_private:
            return PRIVATE
        if (await self._store.opinions.record(repository.id, self.reader.model)).is_paused:
            return PAUSED
        if fault is None:
            return "The language model has not finished its exam yet, so it is not used."
        calls = f"{await self._store.opinions.calls_today():,} of {self._settings.llm_daily_calls:,}"
        return f"The language model has passed its exam. Calls today, in all repositories: {calls}."

    async def aclose(self) -> None:
        calls = list(self._calls.values())
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        await self.reader.aclose()

    async def _call(self, key: object, request: Request) -> Opinions:
        try:
            opinions = await self.reader.ask(request)
        except Exception:  # such as an issue that was deleted meanwhile
            log.exception("the language model could not be asked")
            opinions = Opinions(note="The language model could not be asked. The log has the cause.")
        finally:
            del self._calls[key]
        if opinions.note:
            log.warning("%s", opinions.note)
        if job := self._late.pop(key, None):
            if opinions.note:
                self._failed[key] = opinions
            await self._queue.put(job)
        return opinions
