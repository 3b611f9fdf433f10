"""The scheduled run: bring the cached history up to date. It writes nothing to GitHub."""

import time
from datetime import UTC, datetime
from functools import partial

from ..errors import UserError
from ..github.errors import RateLimited
from ..job import Job
from ..service.issue_job import delete_issue
from ..service.membership import job_about
from ..service.runner import run_job
from ..service.service import Service
from ..service.sweep import RESERVED_QUOTA
from ..service.vanished import vanished_issues
from ..store.repositories import Installed
from .steps import drain, learn_from, patiently, register, workflow_changes
from .workflow import Workflow

RUN_SECONDS = 20 * 60  # then the cache is saved, and the next run goes on


async def update_index(service: Service, workflow: Workflow) -> str:
    if not workflow.repository:
        raise UserError("GITHUB_REPOSITORY: not set")
    deadline = time.monotonic() + RUN_SECONDS
    installed = await patiently(service, partial(register, service, workflow, workflow.repository, datetime.now(UTC)))
    threads: set[int] = set()  # those that the service would visit

    async def handle(job: Job) -> None:
        if job.kind == "issue":
            threads.add(job.number)
        elif job.kind == "sweep" and time.monotonic() < deadline:
            await run_job(service, job)

    await service.queue.put(job_about(installed, "sweep"))
    try:
        await drain(service, handle, lambda job: job.kind == "sweep")
        before, installed = installed, await service.store.repositories.get(installed.repository.id) or installed
        if installed.progress.listed and not before.progress.listed:
            threads |= await patiently(service, partial(_earlier_threads, service, workflow, installed))
        for number in await patiently(service, partial(vanished_issues, service, installed)):
            await delete_issue(service, job_about(installed, "delete", number=number))
        while threads and time.monotonic() < deadline and _has_quota(service, installed):
            number = max(threads)
            for issue in (await service.store.issues.get(installed.repository.id, [number])).values():
                await patiently(service, partial(learn_from, service, installed, issue))
            threads.remove(number)
    except RateLimited:
        return "The token's rate limit is used up. The next run goes on from here."
    finally:
        await service.queue.put(*(job_about(installed, "issue", number=number) for number in threads))
    count = await service.store.issues.count(installed.repository.id)
    if installed.config_error:
        raise UserError(f"the history is cached, but the config is broken: {installed.config_error}")
    done = installed.progress.imported_at and not threads
    return f"Issues in the cache: {count}." + ("" if done else " The next run goes on from here.")


async def _earlier_threads(service: Service, workflow: Workflow, installed: Installed) -> set[int]:
    """If a cache was lost, commands may go back as far as the workflow's first commit."""
    first = min(await workflow_changes(service.api(installed), workflow), default=installed.installed_at)
    return {
        change.issue.number
        async for changes in service.store.issues.changes(installed.repository.id, after=0)
        for change in changes
        if change.issue.comment_count and change.issue.updated_at and change.issue.updated_at >= first
    }


def _has_quota(service: Service, installed: Installed) -> bool:
    quota = service.api(installed).client.quota
    return quota is None or quota.remaining > quota.limit * RESERVED_QUOTA
