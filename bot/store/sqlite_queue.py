"""The job queue of a single process: a table of pending work. A row goes only once its job is done."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import delete, func, select, text, update
from sqlalchemy.exc import SQLAlchemyError

from ..domain.job import Handler, Job, Waiting, load_job
from ..settings import Settings
from .database import Database, GroupCommit
from .tables import jobs

POLL_SECONDS = 2  # for jobs that a command-line tool adds

# Each lane with its earliest job. It hops along the index, where GROUP BY would walk the whole backlog for every job.
_LANES = text("""
    WITH RECURSIVE lanes(lane) AS (
        SELECT min(lane) FROM jobs
        UNION ALL
        SELECT (SELECT min(lane) FROM jobs WHERE jobs.lane > lanes.lane) FROM lanes WHERE lane IS NOT NULL
    )
    SELECT lane, (SELECT min(due_at) FROM jobs WHERE jobs.lane = lanes.lane) AS due_at FROM lanes WHERE lane IS NOT NULL
""").columns(jobs.c.lane, jobs.c.due_at)

log = logging.getLogger(__name__)


class SqliteQueue:
    """Each installation has lanes for events, polls and bulk work. A lane runs one job at a time,
    oldest first, and lanes take turns."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._concurrency = settings.worker_concurrency
        self._commits = GroupCommit(self._save)
        self._running: dict[str, Job] = {}  # by lane
        self._last_turn: dict[str, float] = {}
        self._wake = asyncio.Event()
        self._stopping = False

    async def put(self, *new: Job, delay: float = 0) -> None:
        due_at = datetime.now(UTC) + timedelta(seconds=delay)
        await self._commits.add([_row(job, due_at) for job in new])

    async def _save(self, rows: list[dict[str, Any]]) -> None:
        await self._database.change(jobs.insert(), rows)
        if any(row["lane"] not in self._running for row in rows):  # a busy lane is looked at when its job ends
            self._wake.set()

    async def work(self, handler: Handler, until_idle: bool = False) -> None:
        async with asyncio.TaskGroup() as tasks:
            while not self._stopping:
                self._wake.clear()
                pause: float = POLL_SECONDS
                try:
                    pause = await self._start_due_jobs(handler, tasks, until_idle)
                except SQLAlchemyError:
                    log.exception("can't read the queue")
                if until_idle and not self._running and not self._wake.is_set():
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):  # on Python 3.11, `wait_for` may swallow a cancellation
                        await self._wake.wait()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()

    async def waiting(self) -> list[Waiting]:
        rows = await self._database.rows(select(jobs).order_by(jobs.c.id))
        return [Waiting(job=row.job, due_at=row.due_at) for row in rows]

    async def backlog(self) -> tuple[int, float]:
        now = datetime.now(UTC)
        query = select(func.count(), func.min(jobs.c.due_at)).where(jobs.c.due_at <= now)
        ((count, oldest),) = await self._database.rows(query)
        return count, (now - (oldest or now)).total_seconds()

    async def _start_due_jobs(self, handler: Handler, tasks: asyncio.TaskGroup, until_idle: bool) -> float:
        """Return the seconds until it is worth looking again."""
        pause: float = POLL_SECONDS
        if len(self._running) >= self._concurrency:
            return pause
        lanes = await self._database.rows(_LANES)
        for lane, due_at in sorted(lanes, key=lambda row: self._last_turn.get(row.lane, 0)):
            if (wait := (due_at - datetime.now(UTC)).total_seconds()) > 0:
                pause = min(pause, wait)
            elif self._has_room(lane) and (job := await self._next_in(lane)):
                is_first = lane not in self._last_turn
                self._last_turn[lane] = time.monotonic()
                self._running[lane] = job
                tasks.create_task(self._run(lane, job, handler, is_first, until_idle))
        return pause

    def _has_room(self, lane: str) -> bool:
        """Bulk work takes half of the places at most."""
        bulk = sum(job.is_bulk for job in self._running.values())
        if lane.endswith("bulk") and bulk >= max(self._concurrency // 2, 1):
            return False
        return lane not in self._running and len(self._running) < self._concurrency

    async def _next_in(self, lane: str) -> Job | None:
        held = [job.lock for job in self._running.values()]
        due = select(jobs.c.job).where(
            jobs.c.lane == lane, jobs.c.due_at <= datetime.now(UTC), jobs.c.lock.not_in(held)
        )
        row = await self._database.row(due.order_by(jobs.c.due_at, jobs.c.id).limit(1))
        return load_job(row.job) if row else None

    async def _run(self, lane: str, job: Job, handler: Handler, is_first: bool, until_idle: bool) -> None:
        """A job that ends the process is its lane's first after each start, so only that one is counted beforehand."""
        try:
            if is_first:
                counted = job.interrupted().model_dump(mode="json")
                await self._database.change(update(jobs).where(jobs.c.key == job.key).values(job=counted))
            newest = await self._database.value(select(func.max(jobs.c.id)).where(jobs.c.key == job.key))
            await handler(job)
            await self._database.change(delete(jobs).where(jobs.c.key == job.key, jobs.c.id <= newest))
        except Exception:
            if until_idle:  # somebody waits, and a damaged file or a full disk would keep them waiting for ever
                raise
            log.exception("job %s stays in the queue", job.key)
            await asyncio.sleep(POLL_SECONDS)
        finally:
            del self._running[lane]  # an earlier release may have put the job in another lane than `job.lane`
            self._wake.set()


def _row(job: Job, due_at: datetime) -> dict[str, Any]:
    return {"lane": job.lane, "key": job.key, "lock": job.lock, "job": job.model_dump(mode="json"), "due_at": due_at}
