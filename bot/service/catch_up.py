"""Find what webhooks did not bring. GitHub never retries a delivery by itself."""

import asyncio
import logging
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta

from ..github.app import Delivery, GitHubApp, Installation
from ..github.errors import GitHubError
from ..job import Job
from .service import Service

REDELIVERABLE = timedelta(days=3)
MAX_DELIVERIES = 5000  # looked at in one round; sweeps cover a longer outage
REDELIVERY_ROUNDS = 3
OUTAGE_ATTEMPTS = 500  # about three days of rounds

log = logging.getLogger(__name__)


async def keep_catching_up(service: Service, redeliver: bool) -> None:
    await service.signed_in.wait()
    app, interval = service.access.app, service.settings.catch_up_seconds
    assert app
    since = datetime.now(UTC) - REDELIVERABLE
    swept_at: datetime | None = None
    while True:
        started = datetime.now(UTC)
        if redeliver and await _survive(_redeliver_failures(app, since)):
            since = started - timedelta(seconds=interval * (REDELIVERY_ROUNDS - 1) + 1)
        if await _survive(_sweep_installations(service, app, None if redeliver else swept_at)):
            swept_at = started
        await _survive(_retry_after_outage(service))
        await _survive(service.store.searches.prune())
        await asyncio.sleep(interval)


async def sweep_after_missed_events(service: Service) -> None:
    """An issue whose event could not be stored does not wait for the next round."""
    await service.signed_in.wait()
    assert service.access.app
    while await service.missed_an_event.wait():
        await asyncio.sleep(service.settings.retry_seconds * 5)
        service.missed_an_event.clear()
        if not await _survive(_sweep_installations(service, service.access.app, None)):
            service.missed_an_event.set()


async def _survive(step: Awaitable[None]) -> bool:
    try:
        await step
    except Exception as error:
        log.warning("catching up failed, and is tried again: %s", error, exc_info=not isinstance(error, GitHubError))
        return False
    return True


async def _redeliver_failures(app: GitHubApp, since: datetime) -> None:
    attempts: list[Delivery] = []
    async for delivery in app.deliveries(since):
        attempts.append(delivery)
        if len(attempts) == MAX_DELIVERIES:
            break
    arrived = {delivery.guid for delivery in attempts if 200 <= delivery.status_code < 300}
    for delivery in reversed(attempts):
        if not delivery.redelivery and delivery.guid not in arrived:
            await app.redeliver(delivery)


async def _sweep_installations(service: Service, app: GitHubApp, polled_at: datetime | None) -> None:
    """One that only the store knows turns out to be uninstalled when its job asks for a token.

    No event dates an installation when polling, so a new repository counts as installed since the poll before.
    """
    found = {item.installation: Installation(id=item.installation) for item in await service.store.repositories.all()}
    try:
        found |= {item.id: item for item in await app.installations()}
    finally:
        for item in found.values():
            if not item.suspended_at:
                since = polled_at and max(polled_at, item.created_at or polled_at)
                await service.queue.put(Job(kind="installation", installation=item.id, happened_at=since))


async def _retry_after_outage(service: Service) -> None:
    for parked in await service.store.parked.all():
        if parked.outage and parked.job.attempts < OUTAGE_ATTEMPTS:
            await service.queue.put(parked.job)
            await service.store.parked.release(parked)
