"""The job on one pull request: "bring it up to date". Each step may be repeated."""

from dataclasses import dataclass

from ..domain.job import LinksJob, PullJob, Queue
from ..github.access import Access
from ..github.client import leave_quota
from ..mirror.copier import Copier
from ..mirror.indexer import Indexer
from ..store import Store


@dataclass(frozen=True)
class PullJobs:
    store: Store
    queue: Queue
    access: Access
    copier: Copier
    indexer: Indexer

    async def update(self, job: PullJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or not installed.repository.has_issues:  # the import will bring it
            return
        client = self.access.client(installed.installation)
        leave_quota(client.graphql_quota if await self.access.may_read_pulls(installed) else client.quota)
        text_left = await self.copier.fetch_pull(installed, job.number)
        await self.indexer.read_one(self.store.pulls, installed, job.number)
        if text_left:
            await self.store.database.scrub()
        await self.queue.put(LinksJob.about(installed))
