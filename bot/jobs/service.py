"""Puts the parts of the service together, and runs its jobs until it is told to stop."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import aclosing, asynccontextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from ..commands.clicks import Clicks
from ..commands.slash import SlashCommands
from ..domain.errors import UserError
from ..domain.job import Job, Queue
from ..embeddings import Loader
from ..executor.fetched import Cases, Fetcher
from ..github.access import Access
from ..github.client import Connection
from ..mirror.copier import Copier
from ..mirror.digests import Digests
from ..mirror.discussions import DiscussionSync
from ..mirror.docs import DocsSync
from ..mirror.fixes import Fixes
from ..mirror.indexer import Indexer
from ..mirror.indexes import Indexes
from ..mirror.learning import Learning, LoadedModels
from ..mirror.lookups import Analyzer, Upstream
from ..mirror.membership import Membership
from ..mirror.opinions import SecondOpinions
from ..mirror.projects import Projects
from ..mirror.pulls import PullSync
from ..mirror.searching import Searcher
from ..mirror.siblings import SiblingSearch
from ..mirror.side_process import SideProcess
from ..mirror.sync import Sync
from ..mirror.vectors import Vectorizer
from ..problems.catalog import shipped_catalog
from ..read import read_report
from ..settings import Settings
from ..store import Store
from ..store.opening import open_store
from .backlog import Backlog
from .follow_up import FollowUp
from .issue import IssueJobs, ReviewJobs
from .links import Linker
from .model_backlog import ModelBacklog
from .pull import PullJobs
from .pull_comments import PullCommenter
from .redacting import Redactor
from .runner import Metrics, Runner
from .triaging import Triager

TIDY_SECONDS = 60

log = logging.getLogger(__name__)


class Service:
    """Only entry points use it whole. Every other part is given what it needs."""

    def __init__(self, settings: Settings, store: Store, queue: Queue, access: Access, upstream: Upstream) -> None:
        self.settings, self.store, self.queue, self.access = settings, store, queue, access
        self.metrics = Metrics()
        self.missed_an_event = asyncio.Event()
        self.side_process = SideProcess()
        self.runner = Runner(store, queue, settings, self.metrics)

        self.indexes = Indexes(store, int(settings.index_megabytes * 2**20))
        self.projects = projects = Projects(store, queue, settings)
        self.copier = copier = Copier(store, queue, access)
        self.digests = digests = Digests(store, projects, self.side_process)
        self.fixes = fixes = Fixes(store, copier, settings)
        self.learned = LoadedModels(store)
        model = Loader(settings)
        self.vectorizer = vectorizer = Vectorizer(store, queue, self.indexes, model)
        indexer = Indexer(store, queue, digests, vectorizer, self.indexes)
        self.discussions = DiscussionSync(store, queue, access, copier, indexer)
        self.docs = DocsSync(store, queue, access, projects, indexer, self.side_process)
        self.searcher = Searcher(self.indexes, model)
        self.opinions = SecondOpinions(settings, store, queue) if settings.has_llm else None
        siblings = SiblingSearch(store, queue, access, self.indexes, settings)
        self.analyzer = analyzer = Analyzer(self.indexes, upstream, fixes, self.learned, model, self.opinions, siblings)
        membership = Membership(store, queue, access, projects, self.indexes, settings)
        sync = Sync(store, queue, access, settings, projects, digests, copier)

        self.fetcher = Fetcher(store, access, projects, copier)
        self.cases = cases = Cases(store, access, projects)
        self.commands = SlashCommands(store, queue, access, settings, cases)
        self.follow_up = FollowUp(store, queue, cases)
        triager = Triager(store, queue, settings, cases, analyzer, self.metrics)
        redactor = Redactor(store, settings, cases, analyzer)
        commenter = PullCommenter(store, queue, access, settings, projects)
        self.issues = IssueJobs(
            store,
            queue,
            membership,
            self.fetcher,
            self.commands,
            triager,
            redactor,
            digests,
            self.follow_up,
            vectorizer,
        )

        self._handlers: dict[str, Callable[[Any], Awaitable[None]]] = {
            "issue": self.issues.update,
            "redact": self.issues.redact,
            "review": ReviewJobs(store, Clicks(store, queue, cases, access), self.fetcher, self.issues).run,
            "delete": copier.delete,
            "sync": sync.run,
            "poll": sync.poll,
            "threads": sync.threads,
            "pulls": PullSync(store, queue, access, projects, copier, indexer).run,
            "pull": PullJobs(store, queue, access, copier, indexer).update,
            "discussions": self.discussions.run,
            "discussion": self.discussions.update,
            "docs": self.docs.run,
            "vectors": vectorizer.run,
            "backlog": Backlog(store, queue, access, settings, projects, analyzer, copier).run,
            "links": Linker(store, queue, self.indexes, commenter).run,
            "pull comment": commenter.run,
            "learn": Learning(store, queue, self.side_process, access).run,
            "config": membership.reload_config,
            "releases": fixes.list_anew,
            "add": membership.add,
            "remove": membership.remove,
            "installation": membership.update_installation,
            "uninstall": membership.uninstall,
        }

    async def run_job(self, job: Job) -> None:
        await self.runner.run(self._handlers[job.kind], job)


@asynccontextmanager
async def open_service(settings: Settings, is_only: bool = True) -> AsyncIterator[Service]:
    """Unless it `is_only`, other processes may have its SQLite file open, and the caller makes them take turns."""
    if sys.platform == "win32":  # stopping cleanly needs POSIX signals
        raise UserError("the service does not run on Windows itself: run it in WSL (`wsl --install`) or in a container")
    async with (
        open_store(settings, working=is_only) as (store, queue),
        Connection(settings.github_api_url, settings.github_api_version, settings.github_timeout_seconds) as connection,
        Connection(settings.upstream_api_url or settings.github_api_url, settings.github_api_version) as elsewhere,
    ):
        access = Access(
            connection, partial(store.installations.wait_to_write, interval=settings.write_interval_seconds)
        )
        service = Service(settings, store, queue, access, Upstream(store.searches, elsewhere, settings))
        async with aclosing(service.side_process), aclosing(service.opinions) if service.opinions else nullcontext():
            yield service


@asynccontextmanager
async def working(service: Service, *chores: Coroutine[None, None, None]) -> AsyncIterator[None]:
    """Jobs and chores run during the block. On leaving it, the jobs in hand are finished."""
    async with asyncio.TaskGroup() as tasks:
        worker = tasks.create_task(_work(service))
        others = [
            tasks.create_task(chore) for chore in (_warm_up(service), _read_backlog(service), _tidy(service), *chores)
        ]
        try:
            yield
        finally:
            service.queue.stop()
            for task in others if service.access.signed_in.is_set() else [worker, *others]:
                task.cancel()


async def told_to_stop() -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await stop.wait()
    log.info("stopping, once the jobs in hand are done")


async def _work(service: Service) -> None:
    await service.access.signed_in.wait()
    await service.queue.work(service.run_job)


async def _warm_up(service: Service) -> None:
    """Models and a large index take seconds to load, which the first issue or search should not wait for."""
    await asyncio.to_thread(lambda: shipped_catalog().recognise(read_report("Hang", "Segmentation fault")))
    try:
        await service.indexes.load_largest()
    except Exception:  # whoever needs it tries again
        log.exception("the largest index can't be loaded")


async def _read_backlog(service: Service) -> None:
    if service.opinions:
        parts = service.store, service.queue, service.settings, service.projects, service.analyzer
        await ModelBacklog(*parts, service.opinions).run()


async def _tidy(service: Service) -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        service.indexes.drop_idle()
        await service.side_process.end_if_idle()
        with suppress(SQLAlchemyError):
            await service.store.database.scrub()  # of what a sync found to be edited out
