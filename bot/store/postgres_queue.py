"""The job queue of several processes: Procrastinate, with a lock for each issue and lanes that take turns."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from procrastinate import App, JobContext, PsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.schema import SchemaManager
from psycopg import AsyncConnection, OperationalError
from psycopg.conninfo import make_conninfo
from psycopg_pool import AsyncConnectionPool
from sqlalchemy import Connection, column, delete, func, inspect, literal_column, select, table, text
from sqlalchemy.exc import SQLAlchemyError

from ..domain.job import Handler, Job, Waiting, load_job
from ..settings import Settings
from .database import CONNECT_SECONDS, Database, GroupCommit

BULK_YIELDS = 20  # turns that bulk work lets new issues go first
POLL_SECONDS = 0.5  # nothing announces that a lock came free or a delay ran out

queued = table("procrastinate_jobs", *map(column, ("id", "args", "scheduled_at")))
_BY_LOCK = "tracetriage_jobs_by_lock"
_STANDING = text("""
    WITH waiting AS NOT MATERIALIZED (SELECT * FROM procrastinate_jobs WHERE status = 'todo')
    SELECT
        (SELECT max(priority) FROM waiting WHERE queue_name LIKE '%events') AS turn,
        ARRAY(
            SELECT (SELECT min(priority) FROM waiting WHERE queue_name = lane)
            FROM unnest(CAST(:lanes AS text[])) AS lane
        ) AS last_in_each_lane,
        ARRAY(SELECT queueing_lock FROM waiting WHERE queueing_lock = ANY(:keys)) AS keys_waiting
""")

log = logging.getLogger(__name__)


def create_pool(database: Database) -> AsyncConnectionPool:
    async def check(connection: AsyncConnection) -> None:
        """After a restart all are dead, and finding that out one by one takes longer than a webhook can wait."""
        try:
            await pool.check_connection(connection)
        except OperationalError:
            await pool.drain()
            raise

    _, options = database.engine.dialect.create_connect_args(database.url)
    options.pop("context", None)  # SQLAlchemy's adapters
    pool: AsyncConnectionPool = AsyncConnectionPool(
        make_conninfo(**{"connect_timeout": CONNECT_SECONDS, **options}),
        min_size=1,
        max_size=8,
        open=False,
        check=check,
        timeout=CONNECT_SECONDS,
        reconnect_timeout=1,  # then the next request tries afresh; by default the pauses would grow to minutes
    )
    return pool


def create_queue_tables(connection: Connection) -> None:
    if not inspect(connection).has_table(queued.name):
        connection.exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))
    if not inspect(connection).has_index(queued.name, _BY_LOCK):  # without it, each fetch reads the whole backlog
        connection.exec_driver_sql(f"CREATE INDEX {_BY_LOCK} ON {queued.name} (lock)")


async def place_in_lanes(database: Database, jobs: list[Job]) -> list[tuple[Job, int]]:
    """Give a priority to each job whose like isn't waiting already.

    Priority falls by one along a lane, and a quiet lane joins at the turn that is being served.
    """
    lanes = list({job.lane for job in jobs})
    keys = [job.key for job in jobs]
    ((turn, lasts, waiting),) = await database.rows(_STANDING.bindparams(lanes=lanes, keys=keys))
    last_in, seen, placed = dict(zip(lanes, lasts, strict=True)), set(waiting), []
    for job in jobs:
        if job.key not in seen:
            seen.add(job.key)
            joining, last = (turn or 0) - (BULK_YIELDS if job.is_bulk else 0), last_in[job.lane]
            last_in[job.lane] = joining if last is None else min(joining, last - 1)
            placed.append((job, last_in[job.lane]))
    return placed


class PostgresQueue:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._commits = GroupCommit(self._save)
        self._handler: Handler | None = None
        self._stopping = asyncio.Event()
        self._worker_id: int | None = None
        self._in_hand: set[int | None] = set()
        self._pool = create_pool(database)
        self._app = App(connector=PsycopgConnector())
        self._now = self._app.task(name="now", pass_context=True)(self._run)
        self._later = self._app.task(name="later", pass_context=True)(self._release)

    async def __aenter__(self) -> Self:
        await self._pool.open()
        await self._app.open_async(self._pool)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._pool.close()

    async def put(self, *new: Job, delay: float = 0) -> None:
        if not delay:
            await self._commits.add(new)
        elif new:  # while it waits it holds no lock, or the next jobs would wait with it
            due_at = datetime.now(UTC) + timedelta(seconds=delay)
            await self._later.configure(schedule_at=due_at).batch_defer_async(*(_arguments(job, due_at) for job in new))

    async def _save(self, batch: list[Job]) -> None:
        now = datetime.now(UTC)
        while placed := await place_in_lanes(self._database, batch):
            placed.sort(key=lambda pair: pair[0].key)  # one order, or two processes deadlock
            deferred = [
                self._now.configure(
                    lock=job.lock, queueing_lock=job.key, queue=job.lane, priority=priority
                ).make_new_job(**_arguments(job, now))
                for job, priority in placed
            ]
            with suppress(AlreadyEnqueued):  # another process has just put one of them
                await self._app.job_manager.batch_defer_jobs_async(deferred)
                return

    async def _run(self, context: JobContext, job: dict[str, Any], due_at: str) -> None:
        assert self._handler
        self._worker_id = context.job.worker_id
        self._in_hand.add(context.job.id)
        try:
            await self._handler(load_job(job))
        finally:
            self._in_hand.discard(context.job.id)

    async def _release(self, context: JobContext, job: dict[str, Any], due_at: str) -> None:
        self._worker_id = context.job.worker_id
        await self.put(load_job(job))

    async def work(self, handler: Handler, until_idle: bool = False) -> None:
        self._handler = handler
        working = asyncio.create_task(self._keep_working(until_idle))
        others = [asyncio.create_task(self._keep_recovering()), asyncio.create_task(self._stopping.wait())]
        heartbeat = asyncio.create_task(self._keep_beating())
        working.add_done_callback(lambda _: heartbeat.cancel())
        try:
            await asyncio.wait([working, *others], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._stopping.set()
            for task in (working, *others):
                task.cancel()  # Procrastinate's worker takes this as a request to finish the jobs in hand
            await asyncio.wait([working, heartbeat, *others])

    def stop(self) -> None:
        self._stopping.set()

    async def _keep_working(self, until_idle: bool) -> None:
        """The worker ends when it loses the database."""
        while not self._stopping.is_set():
            try:
                await self._app.run_worker_async(
                    concurrency=self._settings.worker_concurrency,
                    wait=not until_idle,
                    fetch_job_polling_interval=POLL_SECONDS,
                    delete_jobs="successful",
                    install_signal_handlers=False,
                    update_heartbeat_interval=self._settings.stalled_seconds / 6,
                    stalled_worker_timeout=self._settings.stalled_seconds,
                )
                if until_idle:
                    return
            except Exception:
                log.exception("the worker stopped")
            await self._wait_for_database()

    async def _keep_beating(self) -> None:
        """Procrastinate's own heartbeat ends as its worker begins to stop, and others would take the jobs in hand."""
        while True:
            await asyncio.sleep(self._settings.stalled_seconds / 6)
            if self._in_hand and self._worker_id is not None:
                with suppress(ConnectorException):
                    await self._app.job_manager.update_heartbeat(self._worker_id)

    async def _wait_for_database(self) -> None:
        while not self._stopping.is_set():
            await asyncio.sleep(POLL_SECONDS)
            with suppress(SQLAlchemyError):
                await self._database.rows(select(1))
                log.info("the database answers, and the worker starts again")
                return

    async def _keep_recovering(self) -> None:
        """A job must look abandoned twice running: just after a database restart, every worker looks dead."""
        suspects: set[int | None] = set()
        while True:
            await asyncio.sleep(self._settings.stalled_seconds / 2)
            try:
                abandoned = await self._abandoned()
                for job_id in suspects & abandoned.keys():
                    await self.put(abandoned[job_id].interrupted())
                    await self._database.change(delete(queued).where(queued.c.id == job_id))
                suspects = set(abandoned)
            except (ConnectorException, SQLAlchemyError):
                log.warning("can't look for abandoned jobs", exc_info=True)
                suspects = set()

    async def _abandoned(self) -> dict[int | None, Job]:
        """Jobs whose worker died, whose handler raised, or whose end this worker could not record."""
        manager = self._app.job_manager
        running = await manager.list_jobs_async(status="doing")
        found = [
            *await manager.get_stalled_jobs(seconds_since_heartbeat=self._settings.stalled_seconds),
            *await manager.list_jobs_async(status="failed"),
            *(job for job in running if job.worker_id == self._worker_id),
        ]
        return {job.id: load_job(job.task_kwargs["job"]) for job in found if job.id not in self._in_hand}

    async def waiting(self) -> list[Waiting]:
        rows = await self._database.rows(select(queued.c.args).order_by(queued.c.id))
        return [Waiting.model_validate(row.args) for row in rows]

    async def backlog(self) -> tuple[int, float]:
        due = func.coalesce(queued.c.scheduled_at, func.now()) <= func.now()
        query = select(func.count(), func.min(queued.c.args.op("->>")(literal_column("'due_at'")))).where(due)
        ((count, oldest),) = await self._database.rows(query)
        return count, (datetime.now(UTC) - datetime.fromisoformat(oldest)).total_seconds() if oldest else 0


def _arguments(job: Job, due_at: datetime) -> dict[str, Any]:
    return {"job": job.model_dump(mode="json"), "due_at": due_at.isoformat()}
