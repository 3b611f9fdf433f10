"""The jobs that copy answered discussions: one at a time on a webhook, and all that changed after each sync."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..domain.job import DiscussionJob, DiscussionsJob, Queue
from ..domain.project import Installed
from ..github.access import Access
from ..github.client import leave_quota
from ..github.discussions import DiscussionPage, discussion_page
from ..github.errors import Refused
from ..store import Store
from ..store.documents import Listing
from .copier import Copier
from .indexer import Indexer

RESERVED = 0.5  # of GraphQL's quota
WALKED_AGAIN_AFTER = timedelta(hours=1)  # an edit to an answer may not count as a change to its discussion

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DiscussionSync:
    store: Store
    queue: Queue
    access: Access
    copier: Copier
    indexer: Indexer

    async def run(self, job: DiscussionsJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or installed.progress.imported_at is None or not installed.repository.takes_issues:
            return
        if not job.read and await self.walk_on(installed):
            await self.queue.put(DiscussionsJob.about(installed))
        elif read := await self.indexer.read_some(self.store.discussions, installed):
            await self.queue.put(DiscussionsJob.about(installed, read=job.read + read))
        else:
            await self.indexer.redo_backlog_after(job.read, self.store.discussions, installed)

    async def update(self, job: DiscussionJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or not installed.repository.has_issues:
            return
        leave_quota(self.access.client(installed.installation).graphql_quota)
        if await self.copier.fetch_discussion(installed, job.number):
            await self.store.database.scrub()
        await self.indexer.read_one(self.store.discussions, installed, job.number)

    async def walk_on(self, installed: Installed) -> bool:
        """Copy the next page of those that changed last. Return whether to go on."""
        repository, discussions = installed.repository.id, self.store.discussions
        listing = await discussions.listing(repository) or Listing()
        if not (page := await self._page(installed, listing.cursor)):
            if not listing.cursor:  # else it may only have gone stale
                await self._erase(installed)
            if listing != Listing():
                await discussions.save_listing(repository, Listing())
            return bool(listing.cursor)
        before, text_left = (
            await discussions.revision(repository),
            await self.copier.discussions(installed, page.discussions),
        )
        unlisted, lowest = await discussions.unlisted(repository, listing, page.discussions, page.cursor is None)
        for number in unlisted:
            text_left |= await self.copier.fetch_discussion(installed, number)
        if text_left:
            await self.store.database.scrub()
        is_recent = listing.finished_at and datetime.now(UTC) - listing.finished_at < WALKED_AGAIN_AFTER
        agrees = before == await discussions.revision(repository) and await discussions.count(repository) <= page.total
        listing = (
            Listing(finished_at=listing.finished_at) if is_recent and agrees else listing.after(page.cursor, lowest)
        )
        await discussions.save_listing(repository, listing)
        return bool(listing.cursor)

    async def _page(self, installed: Installed, cursor: str | None) -> DiscussionPage | None:
        if not await self.access.may_read_discussions(installed):
            return None
        api = self.access.api(installed)
        leave_quota(api.client.graphql_quota, RESERVED)
        try:
            return await discussion_page(api, cursor)
        except Refused as error:
            if error.status:  # a refusal of the whole request says nothing of discussions
                raise
            log.info("discussions can't be read. That takes the permission `discussions: read`: %s", error)
            return None

    async def _erase(self, installed: Installed) -> None:
        """They were switched off, or may no longer be read."""
        if numbers := await self.store.discussions.numbers(installed.repository.id):
            await self.store.discussions.delete(installed.repository.id, *numbers)
            await self.copier.queue_redactions(installed)
            await self.store.database.scrub()
