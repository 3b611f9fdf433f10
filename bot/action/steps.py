"""What both kinds of run do: retry, place the installation in time, learn from a thread, and empty the queue."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from ..domain.errors import UserError
from ..domain.job import Handler, Job
from ..domain.project import Installed
from ..executor.fetched import Fetched
from ..github.errors import GitHubError, NotFound, Refused
from ..github.past import file_changes
from ..github.repository import RepositoryApi
from ..github.retry import Retry
from ..jobs.service import Service
from ..settings import Settings
from .workflow import INSTALLATION, Workflow

LONGEST_WAIT = 120  # seconds; a runner is paid for while it waits

log = logging.getLogger(__name__)


def retrying(settings: Settings) -> Retry:
    """Outside a job nothing else retries."""
    return Retry(log.warning, settings.max_attempts, settings.retry_seconds, LONGEST_WAIT)


async def workflow_changes(api: RepositoryApi, workflow: Workflow) -> list[datetime]:
    """The bot answers from when the workflow for issues exists, whenever the one for the history was added."""
    try:
        return await file_changes(api, workflow.issues_file) if workflow.file else []
    except Refused as error:
        log.warning("the workflow's history can't be read, so issues from before this run count as old: %s", error)
        return []


async def register(service: Service, workflow: Workflow, full_name: str, happened_at: datetime) -> Installed:
    """The cache remembers when the bot was installed. Without one, it has surely run since the workflow last changed.

    The workflow's first commit won't do: the file may have served something else for years.
    """
    api, repositories = RepositoryApi(service.access.client(INSTALLATION), full_name), service.store.repositories
    repository = await api.repository()
    if not await repositories.get(repository.id):
        happened_at = min(max(await workflow_changes(api, workflow), default=happened_at), happened_at)
    await repositories.add(repository, INSTALLATION, happened_at)
    await repositories.expire_config(repository.id)
    installed = await repositories.get(repository.id)
    assert installed
    return await service.projects.current(installed, api)


async def learn_from(service: Service, installed: Installed, number: int) -> Fetched | None:
    """Copy a thread with its mark, and rebuild the verdicts of its commands. New ones are left to its own run."""
    with suppress(NotFound):
        if fetched := await service.fetcher.fetch(installed, number):
            await service.commands.new_invocations(fetched)
            return fetched
    return None


async def drain(service: Service, handler: Handler, counts: Callable[[Job], bool]) -> list[Job]:
    """Run the queue, retries included. Return the jobs that count and would take too long to wait for."""
    for parked in await service.store.parked.all():  # they failed the run that left them in the cache
        await service.store.parked.release(parked)
    while True:
        await service.queue.work(handler, until_idle=True)
        for parked in await service.store.parked.all():
            raise GitHubError(parked.error) if parked.outage else UserError(f"{parked.error}: the log has the trace")
        left = [waiting for waiting in await service.queue.waiting() if counts(waiting.job)]
        due = min((waiting.due_at.timestamp() for waiting in left), default=None)
        if due is None or (wait := due - time.time()) > LONGEST_WAIT:
            return [waiting.job for waiting in left]
        await asyncio.sleep(wait)
