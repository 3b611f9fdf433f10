"""Runs the service's jobs once through with a ready token, for the Action and for a person's local copy."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial

from ..domain.errors import UserError
from ..domain.job import (
    DeleteJob,
    DiscussionsJob,
    DocsJob,
    Handler,
    Job,
    PullJob,
    PullsJob,
    RepositoryJob,
    SyncJob,
    ThreadsJob,
    VectorsJob,
)
from ..domain.project import Installed
from ..github.errors import GitHubError
from ..github.retry import Retry
from ..mirror.deletions import deleted_issues, with_fewer_pulls
from ..settings import Settings
from ..store import Store
from .service import Service

INSTALLATION = 0  # a token belongs to none
COPYING = SyncJob | ThreadsJob | PullsJob | PullJob | DocsJob | DiscussionsJob
LONGEST_WAIT = 120  # seconds; a runner is paid for while it waits
_SOURCES = {"pulls": "pull requests", "pull": "pull requests", "docs": "docs", "discussions": "discussions"}

log = logging.getLogger(__name__)


class JobFailed(UserError):
    """For good, and not for an outage."""


def retrying(settings: Settings) -> Retry:
    """Outside a job nothing else retries."""
    return Retry(log.warning, settings.max_attempts, settings.retry_seconds, LONGEST_WAIT)


async def drain(service: Service, handler: Handler, counts: Callable[[Job], bool]) -> list[Job]:
    """Run the queue, retries included. Return the jobs that count and would take too long to wait for."""
    for parked in await service.store.parked.all():  # they failed the run that left them in the cache
        await service.store.parked.release(parked)
    while True:
        await service.queue.work(handler, until_idle=True)
        for parked in await service.store.parked.all():
            raise GitHubError(parked.error) if parked.outage else JobFailed(f"{parked.error}: the log has the trace")
        left = [waiting for waiting in await service.queue.waiting() if counts(waiting.job)]
        due = min((waiting.due_at.timestamp() for waiting in left), default=None)
        if due is None or (wait := due - time.time()) > LONGEST_WAIT:
            return [waiting.job for waiting in left]
        await asyncio.sleep(wait)


async def describe(store: Store, job: RepositoryJob) -> str:
    """For somebody who waits for a copy."""
    match job:
        case SyncJob():
            issues, pulls = await store.issues.count(job.repository), await store.pulls.count(job.repository)
            return f"Fetching issues and their marks: {issues:,} issues and {pulls:,} pull requests so far"
        case ThreadsJob():
            return f"Fetching replies: {await store.threads.count_stale(job.repository):,} issues to go"
        case VectorsJob(made=made):
            return f"Making sentence vectors: {made:,} so far"
        case PullsJob(read=read) | DiscussionsJob(read=read) | DocsJob(read=read) if read:
            return f"Indexing {_SOURCES[job.kind]}: {read:,} entries so far"
    return f"Fetching {_SOURCES[job.kind]}"


async def erase_deleted(service: Service, installed: Installed) -> None:
    """Deleted issues and pull requests, which no sync brings."""
    retry, api = retrying(service.settings), service.access.api(installed)
    for number in await retry(partial(deleted_issues, service.store.issues, api, installed.repository.id)):
        await service.copier.delete(DeleteJob.about(installed, number=number))
    if await retry(partial(with_fewer_pulls, service.store.pulls, api.client, [installed])):
        await service.queue.put(PullsJob.about(installed, recount=True))
