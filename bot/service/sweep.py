"""Bring the copy of a repository's history up to date. The first sweep is the import.

Each run takes one step, records it and queues the next. So a sweep resumes where it stopped, and takes turns with
other work.
"""

import logging
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from ..github.errors import GitHubError, Redirected
from ..github.repository import IssuePage, RepositoryApi
from ..issue import Issue
from ..job import Job, Later
from ..store.repositories import Installed, Progress
from .digests import digest_some
from .marks import import_marks
from .membership import job_about
from .service import Service

OVERLAP = timedelta(minutes=1)
RESERVED_QUOTA = 0.2  # the share of an hour's requests that is left for new issues
STALE_CURSOR = 422

log = logging.getLogger(__name__)


async def sweep(service: Service, job: Job) -> None:
    installed = await service.store.repositories.get(job.repository)
    if installed:
        await service.queue.put(job_about(installed, "survey" if await _step(service, installed) else "sweep"))


async def _step(service: Service, installed: Installed) -> bool:
    """Return whether the sweep is finished."""
    api, progress = service.api(installed), installed.progress
    if installed.config_checked_at is None:  # the repository's own problems go into the digests
        await service.projects.configured(installed, api)
        return False
    if await digest_some(service, installed):
        return False
    leave_quota(api)
    if progress.listed and not progress.imported_at:
        progress = await _copy_marks(service, installed, api)
        finished = progress.imported_at is not None
    else:
        progress = await _copy_issues(service, installed, api)
        finished = progress.imported_at is not None and progress.next_page is None
    await service.store.repositories.save_progress(installed.repository.id, progress)
    return finished and not await digest_some(service, installed)


def leave_quota(api: RepositoryApi) -> None:
    quota = api.client.quota
    if quota and quota.remaining < quota.limit * RESERVED_QUOTA and quota.resets_at > time.time():
        raise Later("the rest of this hour's requests are for new issues", quota.resets_at - time.time())


async def _copy_issues(service: Service, installed: Installed, api: RepositoryApi) -> Progress:
    progress, repository = installed.progress, installed.repository.id
    page = await _next_page(api, progress)
    stored = await service.store.issues.get(repository, [issue.number for issue in page.issues])
    changed = [issue for issue in page.issues if _differs(issue, stored.get(issue.number))]
    # Queued first: once an issue is stored, no later sweep sees it as changed.
    await service.queue.put(
        *(
            job_about(installed, "issue", number=issue.number, opened=_opened_unseen(issue, stored, installed))
            for issue in changed
            if progress.listed or (issue.updated_at and issue.updated_at > installed.installed_at)
        )
    )
    await service.store.issues.save(repository, changed)
    if not progress.listed:
        log.info("importing: %d issues so far", await service.store.issues.count(repository))
    return replace(
        progress,
        swept_until=max(filter(None, [page.latest, progress.swept_until]), default=None),
        next_page=page.following,
        listed=progress.listed or page.following is None,
    )


async def _next_page(api: RepositoryApi, progress: Progress) -> IssuePage:
    if progress.next_page:
        try:
            return await api.issue_page(following=progress.next_page)
        except GitHubError as error:
            if error.status != STALE_CURSOR and not isinstance(error, Redirected):
                raise
    return await api.issue_page(since=progress.swept_until and progress.swept_until - OVERLAP)


def _differs(fetched: Issue, stored: Issue | None) -> bool:
    return stored is None or fetched != replace(stored, duplicate_of=None)


def _opened_unseen(issue: Issue, stored: dict[int, Issue], installed: Installed) -> bool:
    """Times alone can't place an issue from the second of the installation; that the import lacked it can."""
    unseen = installed.progress.listed and issue.number not in stored
    return unseen and issue.created_at is not None and issue.created_at >= installed.installed_at


async def _copy_marks(service: Service, installed: Installed, api: RepositoryApi) -> Progress:
    if cursor := await import_marks(service, installed, api):
        return replace(installed.progress, marks_cursor=cursor)
    repository = installed.repository.id
    early = await service.store.triages.numbers(repository)  # these were matched against a part of the history
    await service.queue.put(*(job_about(installed, "issue", number=number, again=True) for number in early))
    log.info("imported %d issues", await service.store.issues.count(repository))
    return replace(installed.progress, marks_cursor=None, imported_at=datetime.now(UTC))
