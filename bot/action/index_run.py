"""The scheduled run: bring the cached history up to date.

It writes only to take deleted text out of comments, and to follow questions to reporters through.
"""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from ..domain.errors import UserError
from ..domain.job import (
    IssueJob,
    Job,
    LearnJob,
    PullJob,
    RedactJob,
    SyncJob,
    VectorsJob,
)
from ..domain.project import Installed
from ..github.client import RESERVED
from ..github.errors import RateLimited
from ..jobs.draining import COPYING, describe, drain, erase_deleted, retrying
from ..jobs.service import Service
from ..mirror.deletions import with_fewer_replies
from .opinions import take_exam
from .redacting import delete_history, redact, require_deletion
from .steps import learn_from, register, workflow_changes
from .workflow import Workflow

RUN_SECONDS = 20 * 60  # then the cache is saved, and the next run goes on
COUNTED_PAGES = 500  # of issues whose replies are counted: half of what the token may ask in an hour


async def update_index(service: Service, workflow: Workflow, progress: Callable[[str], None]) -> str:
    if not workflow.repository:
        raise UserError("GITHUB_REPOSITORY: not set")
    retry = retrying(service.settings)
    installed = await retry(partial(register, service, workflow, workflow.repository, datetime.now(UTC)))
    if workflow.ref not in ("", f"refs/heads/{installed.repository.default_branch}"):
        return "Nothing to do: only the default branch's cache reaches the runs for issues."
    if not installed.repository.has_issues:
        return "Nothing to do: the repository's issues are switched off."
    api = service.access.api(installed)
    await retry(partial(require_deletion, api))
    try:
        await take_exam(service)
        return await _update(service, workflow, installed, progress)
    finally:
        await retry(partial(delete_history, api))
        workflow.allow_saving()


async def _update(service: Service, workflow: Workflow, installed: Installed, progress: Callable[[str], None]) -> str:
    retry, deadline = retrying(service.settings), time.monotonic() + RUN_SECONDS
    threads: set[int] = set()  # those that the service would bring up to date

    async def handle(job: Job) -> None:
        if isinstance(job, IssueJob | RedactJob):
            threads.add(job.number)
        elif isinstance(job, LearnJob):
            await service.run_job(job)
        elif isinstance(job, COPYING | VectorsJob) and time.monotonic() < deadline:
            progress(await describe(service.store, job))
            await service.run_job(job)
        elif isinstance(job, PullJob):  # no later sync would see it as changed, so it stays in the cached queue
            await service.queue.put(job, delay=RUN_SECONDS / 2)

    await service.queue.put(SyncJob.about(installed))
    try:
        await _erase_deleted(service, installed)
        await drain(service, handle, lambda job: isinstance(job, COPYING))
        before, installed = installed, await service.store.repositories.get(installed.repository.id) or installed
        if installed.progress.listed and not before.progress.listed:
            threads |= await retry(partial(_earlier_threads, service, workflow, installed))
        stored = await service.store.issues.get(installed.repository.id, threads)
        threads = {number for number, issue in stored.items() if issue.comment_count or issue.state_reason}
        while threads and time.monotonic() < deadline and _has_quota(service, installed):
            progress(f"Reading commands and marks: {len(threads):,} issues to go")
            number = max(threads)
            await retry(partial(_revisit, service, installed, number))
            threads.remove(number)
        for _, number in await service.store.waits.due():
            if time.monotonic() < deadline and _has_quota(service, installed):
                await retry(partial(_chase, service, installed, number))
    except RateLimited:
        return "The token's rate limit is used up. The next run goes on from here."
    finally:
        await service.queue.put(*(IssueJob.about(installed, number=number) for number in threads))
    count = await service.store.issues.count(installed.repository.id)
    if installed.config_error:
        raise UserError(f"the history is cached, but the config is broken: {installed.config_error}")
    done = installed.progress.imported_at and not threads
    skipped = "".join(f" {each}." for each in (await service.store.docs.listing(installed.repository.id)).skipped)
    return f"Issues in the cache: {count}.{skipped}" + ("" if done else " The next run goes on from here.")


async def _erase_deleted(service: Service, installed: Installed) -> None:
    """Deleted issues, replies and pull requests, which no sync brings."""
    retry, api = retrying(service.settings), service.access.api(installed)
    issues, repository = service.store.issues, installed.repository.id
    await erase_deleted(service, installed)
    if installed.progress.synced_until:  # else the cache is new
        shrunk, _ = await retry(partial(with_fewer_replies, issues, api, repository, COUNTED_PAGES))
        for number in shrunk:
            await retry(partial(_revisit, service, installed, number))


async def _revisit(service: Service, installed: Installed, number: int) -> None:
    if fetched := await learn_from(service, installed, number):
        await redact(service, fetched)
        await service.follow_up.update(fetched)


async def _chase(service: Service, installed: Installed, number: int) -> None:
    """Then it looks again: an answer may have come meanwhile, and its own run have found the issue still open."""
    for due in (True, False):
        if fetched := await learn_from(service, installed, number):
            await service.follow_up.update(fetched, due)
            if fetched.executor.issue.state == "open":
                return


async def _earlier_threads(service: Service, workflow: Workflow, installed: Installed) -> set[int]:
    """If a cache was lost, commands may go back as far as the workflow's first commit."""
    first = min(await workflow_changes(service.access.api(installed), workflow), default=installed.installed_at)
    return {
        change.issue.number
        async for changes in service.store.issues.changes(installed.repository.id, after=0)
        for change in changes
        if change.issue.comment_count and change.issue.updated_at and change.issue.updated_at >= first
    }


def _has_quota(service: Service, installed: Installed) -> bool:
    quota = service.access.api(installed).client.quota
    return quota is None or quota.remaining > quota.limit * RESERVED
