"""Find what webhooks did not bring. GitHub never retries a delivery by itself."""

import asyncio
import logging
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta

from ..github.app import Delivery, GitHubApp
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
    while True:
        started = datetime.now(UTC)
        if redeliver and await _survive(_redeliver_failures(app, since)):
            since = started - timedelta(seconds=interval * (REDELIVERY_ROUNDS - 1) + 1)
        await _survive(_sweep_installations(service, app))
        await _survive(_retry_after_outage(service))
        await _survive(service.store.searches.prune())
        await asyncio.sleep(interval)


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


async def _sweep_installations(service: Service, app: GitHubApp) -> None:
    """One that only the store knows turns out to be uninstalled when its job asks for a token."""
    active = {installed.installation: True for installed in await service.store.repositories.all()}
    try:
        active |= {item.id: item.suspended_at is None for item in await app.installations()}
    finally:
        await service.queue.put(*(Job(kind="installation", installation=item) for item in active if active[item]))


async def _retry_after_outage(service: Service) -> None:
    for parked in await service.store.parked.all():
        if parked.outage and parked.job.attempts < OUTAGE_ATTEMPTS:
            await service.queue.put(parked.job)
            await service.store.parked.release(parked)
