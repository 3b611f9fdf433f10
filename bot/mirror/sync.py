"""The jobs that copy a repository: sync for issues that changed, threads for their replies and label events.

The first sync is the import. Without webhooks, the poll job finds new issues, so it spares no quota and waits for no
other step.
"""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

from ..domain.issue import Issue
from ..domain.job import (
    BacklogJob,
    DiscussionsJob,
    DocsJob,
    IssueJob,
    LearnJob,
    PollJob,
    PullsJob,
    Queue,
    SyncJob,
    ThreadsJob,
    VectorsJob,
)
from ..domain.project import Installed, Progress
from ..domain.pull import PullRequest
from ..github.access import Access
from ..github.client import Client, leave_quota
from ..github.past import latest_issues
from ..github.repository import IssuePage, RepositoryApi
from ..github.threads import BATCH, fetch_threads
from ..settings import Settings
from ..store import Store
from ..store.documents import Listing
from .copier import Copier
from .digests import Digests
from .projects import Projects
from .siblings import rematch_with

OVERLAP = timedelta(minutes=1)
RESERVED_FROM_THREADS = 0.5  # more than a sync leaves, so that syncs go on while threads wait

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sync:
    store: Store
    queue: Queue
    access: Access
    settings: Settings
    projects: Projects
    digests: Digests
    copier: Copier

    async def run(self, job: SyncJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or not installed.repository.has_issues:
            return
        if await self._step(installed, job):
            following = VectorsJob, DocsJob, DiscussionsJob, LearnJob, BacklogJob  # the first fetches the model
            await self.queue.put(*(kind.about(installed) for kind in following))
            has_stale_threads = await self.store.threads.stale(job.repository, limit=1)  # they get the quota first
            await self.queue.put(ThreadsJob.about(installed) if has_stale_threads else PullsJob.about(installed))
        else:
            await self.queue.put(SyncJob.about(installed))

    async def poll(self, job: PollJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or not installed.repository.takes_issues:
            return
        api, before = self.access.api(installed), await self.store.issues.revision(job.repository)
        if not installed.progress.listed:  # the import goes oldest first
            await self._copy(installed, await latest_issues(api, installed.installed_at, pages=1))
        elif (progress := await self._copy_issues(installed, api)) != installed.progress:
            await self.store.repositories.save_progress(job.repository, progress)
            if progress.next_page:
                await self.queue.put(PollJob.about(installed))
        if installed.progress.imported_at and before != await self.store.issues.revision(job.repository):
            await self.queue.put(SyncJob.about(installed))

    async def threads(self, job: ThreadsJob) -> None:
        """Copies replies and label events, of open and recent issues first."""
        installed = await self.store.repositories.get(job.repository)
        if installed is None or not installed.repository.has_issues:
            return
        if job.changed:
            await self.store.threads.mark_stale(job.repository, job.changed)
        if not installed.progress.imported_at:  # the end of the import queues it again
            return
        copied = await self._copy_threads(installed)
        read = await self.digests.read_some(installed)
        if copied or read:
            await self.queue.put(ThreadsJob.about(installed))
        else:
            await self.queue.put(LearnJob.about(installed), BacklogJob.about(installed), PullsJob.about(installed))

    async def _step(self, installed: Installed, job: SyncJob) -> bool:
        """Return whether the sync is finished."""
        api, progress = self.access.api(installed), installed.progress
        if installed.config_checked_at is None:  # the repository's own problems go into the digests
            await self.projects.current(installed, api)
            return False
        if installed.config_error:  # without webhooks, nothing else would notice that it was mended
            await self.projects.current(installed, api)
        if await self.digests.read_some(installed):
            return False
        if progress.imported_at and (installed.repository.archived or self.settings.polling):
            return True
        leave_quota(api.client.quota)
        if progress.listed and not progress.imported_at:
            retry_outage = job.attempts < self.settings.max_attempts // 2
            progress = await self._copy_marks(installed, api, retry_outage)
            finished = progress.imported_at is not None
        else:
            progress = await self._copy_issues(installed, api)
            finished = progress.imported_at is not None and progress.next_page is None
        await self.store.repositories.save_progress(installed.repository.id, progress)
        return finished and not await self.digests.read_some(installed)

    async def _copy_issues(self, installed: Installed, api: RepositoryApi) -> Progress:
        progress, repository = installed.progress, installed.repository.id
        since = progress.synced_until and progress.synced_until - OVERLAP
        page = await api.issue_page(since, progress.next_page, conditional=progress.listed)
        await self._copy(installed, page)
        if not progress.listed:
            if progress == Progress():  # this list has the pull requests too, so they need no other like it
                await self.store.pulls.save_listing(repository, Listing(cursor=None, finished_at=datetime.now(UTC)))
            log.info("importing: %d issues so far", await self.store.issues.count(repository))
        return replace(
            progress,
            synced_until=max(filter(None, [page.latest, progress.synced_until]), default=None),
            next_page=page.following,
            listed=progress.listed or page.following is None,
        )

    async def _copy(self, installed: Installed, page: IssuePage) -> None:
        await self._copy_changed(installed, page.issues)
        # During an import, the pulls job does for all but those that are new and still open.
        due = (it for it in page.pulls if installed.progress.listed or _is_new_and_open(it, installed))
        await self.copier.queue_changed_pulls(installed, list(due))
        await self.copier.pulls(installed, page.pulls)

    async def _copy_changed(self, installed: Installed, issues: list[Issue]) -> None:
        stored = await self.store.issues.get(installed.repository.id, [issue.number for issue in issues])
        if not (changed := [issue for issue in issues if issue != stored.get(issue.number)]):
            return
        # Queued first: once an issue is stored, no later sync sees it as changed.
        await self.queue.put(
            *(
                IssueJob.about(installed, number=issue.number, opened=_opened_unseen(issue, stored, installed))
                for issue in changed
                if installed.progress.listed or (issue.updated_at and issue.updated_at > installed.installed_at)
            )
        )
        await self.copier.issues(installed, changed)

    async def _copy_marks(self, installed: Installed, api: RepositoryApi, retry_outage: bool) -> Progress:
        repository, progress = installed.repository.id, installed.progress
        page = await self.copier.mark_reader(api).page(
            progress.marks_cursor, partial(self.store.issues.get, repository), retry_outage
        )
        await self.store.verdicts.save_marks(repository, [mark.number for mark in page.marks], page.marks)
        if page.cursor:
            return replace(progress, marks_cursor=page.cursor)
        early = await self.store.triages.numbers(repository)  # these were matched against a part of the history
        await self.queue.put(*(IssueJob.about(installed, number=number, force=True) for number in early))
        await rematch_with(self.store, self.queue, installed.repository)
        log.info("imported %d issues", await self.store.issues.count(repository))
        return replace(progress, marks_cursor=None, imported_at=datetime.now(UTC))

    async def _copy_threads(self, installed: Installed) -> bool:
        repository, api = installed.repository.id, self.access.api(installed)
        read_at = await self.store.issues.revision(repository)
        issues = await self.store.issues.get(repository, await self.store.threads.stale(repository, BATCH))
        if issues:
            leave_quota(api.client.graphql_quota, RESERVED_FROM_THREADS)
            threads = await fetch_threads(api, list(issues.values()), partial(_leave_rest_quota, api.client))
            await self.copier.threads(installed, threads, read_at)
        return bool(issues)


def _opened_unseen(issue: Issue, stored: dict[int, Issue], installed: Installed) -> bool:
    """Times alone can't place an issue from the second of the installation; that the import lacked it can."""
    unseen = installed.progress.listed and issue.number not in stored
    return unseen and issue.created_at is not None and issue.created_at >= installed.installed_at


def _is_new_and_open(pull: PullRequest, installed: Installed) -> bool:
    return pull.state == "open" and pull.created_at is not None and pull.created_at >= installed.installed_at


def _leave_rest_quota(client: Client) -> None:
    leave_quota(client.quota, RESERVED_FROM_THREADS)
