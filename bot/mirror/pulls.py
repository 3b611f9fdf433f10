"""The pulls job: imports a repository's pull requests, finds those that are gone, and reads them for the index.

It follows each sync, which has already copied the text of those that changed: GitHub lists them among the issues.
"""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..domain.job import BacklogJob, LinksJob, PullsJob, Queue
from ..domain.project import Installed
from ..github.access import Access
from ..github.client import leave_quota
from ..github.errors import Refused, Unavailable
from ..github.pulls import PullPage, detailed_page, plain_page
from ..store import Store
from ..store.documents import Listing
from .copier import Copier
from .indexer import Indexer
from .projects import Projects

RESERVED = 0.5  # of each quota
OUTAGE_ATTEMPTS = 2  # then their text is read without the rest
LISTED_AGAIN_AFTER = timedelta(days=1)  # without GraphQL's count, only the whole list shows that one is gone

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PullSync:
    store: Store
    queue: Queue
    access: Access
    projects: Projects
    copier: Copier
    indexer: Indexer

    async def run(self, job: PullsJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or installed.progress.imported_at is None or not installed.repository.has_issues:
            return
        # A digest takes in the files, so reading waits for the walk.
        if await self._walk_on(installed, job):
            await self.queue.put(PullsJob.about(installed, read=job.read))
        elif read := await self.indexer.read_some(self.store.pulls, installed):
            await self.queue.put(PullsJob.about(installed, read=job.read + read))
        elif await self.indexer.is_many(job.read, self.store.pulls, installed):
            await self.projects.list_releases(job.repository, self.access.api(installed))
            await self.store.backlogs.outdate(job.repository)  # it was matched without them
            await self.queue.put(BacklogJob.about(installed), LinksJob.about(installed))
        else:
            await self.queue.put(LinksJob.about(installed))

    async def _walk_on(self, installed: Installed, job: PullsJob) -> bool:
        """Copy the next page, if a walk is due. Return whether there was one."""
        api, last = self.access.api(installed), await self.store.pulls.listing(installed.repository.id) or Listing()
        if await self.access.may_read_pulls(installed):
            listing = last if last.is_detailed else Listing(is_detailed=True)
            if listing.cursor is None and not job.recount:
                return False
            leave_quota(api.client.graphql_quota, RESERVED)
            try:
                page = await detailed_page(api, listing.cursor)
            except Refused as error:
                log.debug("GraphQL gives no pull requests, so they lack their files and merge commits: %s", error)
            except Unavailable as error:
                if job.attempts < OUTAGE_ATTEMPTS:
                    raise
                log.warning("the pull requests' files and merge commits wait for the next sync: %s", error)
                return False
            else:
                await self._copy(installed, listing, page)
                return True
        listing = Listing() if last.is_detailed else last
        if (
            listing.cursor is None
            and listing.finished_at
            and datetime.now(UTC) - listing.finished_at < LISTED_AGAIN_AFTER
        ):
            return False
        leave_quota(api.client.quota, RESERVED)
        await self._copy(installed, listing, await plain_page(api, listing.cursor))
        return True

    async def _copy(self, installed: Installed, listing: Listing, page: PullPage) -> None:
        """A stored one that the page should hold and does not is asked for by its number, and erased if it is gone."""
        repository, client = installed.repository.id, self.access.client(installed.installation)
        synced_until = installed.progress.synced_until or installed.installed_at
        unsynced = [pull for pull in page.pulls if pull.updated_at and pull.updated_at >= synced_until]
        await self.copier.queue_changed_pulls(installed, unsynced)
        text_left = await self.copier.pulls(installed, page.pulls)
        unlisted, lowest = await self.store.pulls.unlisted(repository, listing, page.pulls, page.cursor is None)
        for number in unlisted:
            leave_quota(client.quota, RESERVED)
            text_left |= await self.copier.fetch_pull(installed, number)
        if text_left:
            await self.store.database.scrub()
        # A second walk only looks for what is gone, so it ends once the counts agree.
        agrees = (
            listing.finished_at and page.total is not None and await self.store.pulls.count(repository) <= page.total
        )
        await self.store.pulls.save_listing(repository, listing.after(None if agrees else page.cursor, lowest))
