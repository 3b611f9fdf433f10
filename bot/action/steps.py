"""What both kinds of run do: retry, place the installation in time, learn from a thread, and empty the queue."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from ..commands import parse_commands
from ..errors import UserError
from ..github.errors import GitHubError, NotFound, RateLimited, Refused, Unavailable
from ..github.past import file_changes
from ..github.repository import RepositoryApi
from ..issue import Comment, Issue
from ..job import Handler, Job
from ..service.marks import current_mark
from ..service.membership import job_about
from ..service.obeying import obey_commands
from ..service.service import Service
from ..service.visit import Visit
from ..store.repositories import Installed
from .workflow import INSTALLATION, Workflow

T = TypeVar("T")
LONGEST_WAIT = 120  # seconds; a runner is paid for while it waits

log = logging.getLogger(__name__)


async def patiently(service: Service, step: Callable[[], Awaitable[T]]) -> T:
    """Outside a job nothing else retries."""
    for attempt in range(service.settings.max_attempts - 1):
        try:
            return await step()
        except (Unavailable, RateLimited) as error:
            wait = error.wait if isinstance(error, RateLimited) else service.settings.retry_seconds * 2**attempt
            if wait > LONGEST_WAIT:
                raise
            log.warning("trying again in %.0f s: %s", wait, error)
            await asyncio.sleep(wait)
    return await step()


async def workflow_changes(api: RepositoryApi, workflow: Workflow) -> list[datetime]:
    try:
        return await file_changes(api, workflow.file) if workflow.file else []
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
    await service.projects.configured(installed, api)
    return await repositories.get(repository.id) or installed


async def learn_from(service: Service, installed: Installed, issue: Issue) -> None:
    """Copy a thread's duplicate mark and rebuild the verdicts of its commands. Nothing is written to GitHub."""
    api, project = service.api(installed), (await service.projects.stored(installed)).project
    try:
        comments = await api.comments(issue.number) if issue.comment_count else []
    except NotFound:
        return
    mark = await current_mark(service, api, issue, comments)
    await service.store.issues.save_marks(installed.repository.id, {issue.number: mark})
    commands = [comment for comment in comments if parse_commands(comment.body, project.config.command)]
    answered = [comment for comment in commands if await was_answered(service, installed, comment)]
    not_yet_installed = replace(installed, installed_at=datetime.max.replace(tzinfo=UTC))  # so they are only recalled
    job = job_about(installed, "issue", number=issue.number)
    await obey_commands(Visit(service, job, not_yet_installed, api, project, None, issue, answered))
    if issue.state == "open":
        await service.store.verdicts.withdraw_duplicate(installed.repository.id, issue.number)


async def was_answered(service: Service, installed: Installed, comment: Comment) -> bool:
    """A command that was not is left to its own issue's run."""
    if comment.created_at and comment.created_at < installed.installed_at:
        return True
    return bool(comment.reaction_count) and service.access.login in await service.api(installed).reactors(comment.id)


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
