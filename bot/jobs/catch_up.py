"""Finds what webhooks did not bring. GitHub never retries a delivery by itself."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from math import ceil

from ..domain.job import DeleteJob, InstallationJob, IssueJob, PullsJob, Queue
from ..domain.project import Installed
from ..github.access import Access
from ..github.app import Delivery, GitHubApp, Installation
from ..github.client import PER_PAGE
from ..github.errors import GitHubError, Refused
from ..mirror.deletions import deleted_issues, with_fewer_issues, with_fewer_pulls, with_fewer_replies
from ..settings import Settings
from ..store import Store
from .follow_up import FollowUp

REDELIVERABLE = timedelta(days=3)
MAX_DELIVERIES = 5000  # looked at in one round; syncs cover a longer outage
REDELIVERY_ROUNDS = 3
OUTAGE_ATTEMPTS = 500  # about three days of rounds
POLLS_PER_SYNC = 20
DELETION_ROUND_SECONDS = 600
COUNTED_PER_ROUND = 5000  # issues of one installation whose replies are counted; the next round goes on from there

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CatchUp:
    store: Store
    queue: Queue
    access: Access
    settings: Settings
    follow_up: FollowUp
    _suspended: set[int] = field(default_factory=set)  # installations
    _counted_to: dict[int, str | None] = field(default_factory=dict)  # each repository's cursor

    async def keep_catching_up(self) -> None:
        app, interval, polling = await self._app(), self.settings.catch_up_seconds, self.settings.polling
        polled_at: datetime | None = None
        for round_number in count():
            started, poll = datetime.now(UTC), bool(polling) and round_number % POLLS_PER_SYNC > 0
            if await _try_step(self._sync_installations(app, polled_at, poll)) and polling:
                polled_at = started
            await _try_step(self._retry_after_outage())
            await _try_step(self.follow_up.queue_due())
            await _try_step(self.store.searches.prune())
            await asyncio.sleep(interval)

    async def keep_redelivering(self) -> None:
        app, interval, since = await self._app(), self.settings.catch_up_seconds, datetime.now(UTC) - REDELIVERABLE
        while True:
            started = datetime.now(UTC)
            if await _try_step(_redeliver_failures(app, since, self.settings.write_interval_seconds)):
                since = started - timedelta(seconds=interval * (REDELIVERY_ROUNDS - 1) + 1)
            await asyncio.sleep(interval)

    async def sync_after(self, missed_an_event: asyncio.Event) -> None:
        """What happened while events were not sent, or could not be stored, does not wait for the next round."""
        app = await self._app()
        while await missed_an_event.wait():
            await asyncio.sleep(self.settings.retry_seconds * 5)
            missed_an_event.clear()
            if await _try_step(self._sync_installations(app, None)):
                await _try_step(self._find_all_deletions())
            else:
                missed_an_event.set()

    async def keep_finding_deletions(self) -> None:
        """With webhooks too: none is sent during a suspension, and one that failed is kept for only three days."""
        await self._app()
        while True:
            await _try_step(self._find_all_deletions())
            await asyncio.sleep(min(self.settings.catch_up_seconds * 20, DELETION_ROUND_SECONDS))

    async def _app(self) -> GitHubApp:
        await self.access.signed_in.wait()
        assert self.access.app
        return self.access.app

    async def _sync_installations(self, app: GitHubApp, polled_at: datetime | None, poll: bool = False) -> None:
        """One that only the store knows turns out to be uninstalled when its job asks for a token.

        No event dates an installation when polling, so a new repository counts as installed since the poll before.
        """
        found = {item.installation: Installation(id=item.installation) for item in await self.store.repositories.all()}
        try:
            found |= {item.id: item for item in await app.installations()}
        finally:
            self._suspended.clear()
            self._suspended.update(item.id for item in found.values() if item.suspended_at)
            for item in found.values():
                if not item.suspended_at and (not item.account or self.settings.serves(item.account.login)):
                    since = polled_at and max(polled_at, item.created_at or polled_at)
                    job = InstallationJob(installation=item.id, happened_at=since, poll=poll)
                    await self.queue.put(job.but(permissions=item.permissions))

    async def _retry_after_outage(self) -> None:
        for parked in await self.store.parked.all():
            if parked.outage and parked.job.attempts < OUTAGE_ATTEMPTS:
                await self.queue.put(parked.job)
                await self.store.parked.release(parked)

    async def _find_all_deletions(self) -> None:
        by_installation = defaultdict(list)
        for installed in await self.store.repositories.all():
            if installed.repository.takes_issues and self.settings.serves(installed.repository.owner):
                by_installation[installed.installation].append(installed)
        for installation, repositories in by_installation.items():
            if installation not in self._suspended:
                await _try_step(self._find_deletions_among(installation, repositories))

    async def _find_deletions_among(self, installation: int, repositories: list[Installed]) -> None:
        for installed in await with_fewer_issues(self.store.issues, self.access.client(installation), repositories):
            await _try_step(self._find_deletions(installed))
        shrunk = await with_fewer_pulls(self.store.pulls, self.access.client(installation), repositories)
        await self.queue.put(*(PullsJob.about(installed, recount=True) for installed in shrunk))
        sizes = [await self.store.issues.count(each.repository.id) for each in repositories]
        share = COUNTED_PER_ROUND / max(sum(sizes), COUNTED_PER_ROUND)
        for installed, size in zip(repositories, sizes, strict=True):
            await _try_step(self._find_deleted_replies(installed, pages=ceil(size * share / PER_PAGE)))

    async def _find_deletions(self, installed: Installed) -> None:
        numbers = await deleted_issues(self.store.issues, self.access.api(installed), installed.repository.id)
        await self.queue.put(*(DeleteJob.about(installed, number=number) for number in numbers))

    async def _find_deleted_replies(self, installed: Installed, pages: int) -> None:
        repository, api = installed.repository.id, self.access.api(installed)
        numbers, self._counted_to[repository] = await with_fewer_replies(
            self.store.issues, api, repository, pages, self._counted_to.get(repository)
        )
        await self.queue.put(*(IssueJob.about(installed, number=number) for number in numbers))


async def _try_step(step: Awaitable[None]) -> bool:
    """Return whether it succeeded."""
    try:
        await step
    except Exception as error:
        log.warning("catching up failed, and is tried again: %s", error, exc_info=not isinstance(error, GitHubError))
        return False
    return True


async def _redeliver_failures(app: GitHubApp, since: datetime, pause: float) -> None:
    attempts: list[Delivery] = []
    async for delivery in app.deliveries(since):
        attempts.append(delivery)
        if len(attempts) == MAX_DELIVERIES:
            break
    arrived = {delivery.guid for delivery in attempts if 200 <= delivery.status_code < 300}
    for delivery in reversed(attempts):
        if not delivery.redelivery and delivery.guid not in arrived:
            try:
                await app.redeliver(delivery)
            except Refused as error:
                log.warning("a failed delivery is not sent again: %s", error)
            await asyncio.sleep(pause)
