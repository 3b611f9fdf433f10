"""The aiohttp application, and the service running behind it."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from ..errors import UserError
from ..github.app import GitHubApp
from ..service.catch_up import keep_catching_up
from ..service.running import working
from ..service.service import Service, open_service
from ..settings import Settings
from . import health, webhooks
from .keys import SERVICE
from .review import add_review

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Running:
    service: Service
    url: str


@asynccontextmanager
async def serving(settings: Settings) -> AsyncIterator[Running]:
    """What `tracetriage serve` runs."""
    if not settings.app_id or not settings.webhook_secret:
        raise UserError("set APP_ID, PRIVATE_KEY or PRIVATE_KEY_PATH, and WEBHOOK_SECRET, in the environment or .env")
    key = settings.app_key()
    async with open_service(settings) as service:
        service.sign_in(GitHubApp(service.connection, settings.app_id, key))
        async with (
            listening(service, create_app()) as url,
            working(service, keep_catching_up(service, redeliver=True)),
        ):
            yield Running(service, url)


def create_health_app() -> web.Application:
    app = web.Application()
    app.add_routes(health.routes)
    return app


def create_app() -> web.Application:
    app = create_health_app()
    app.add_routes(webhooks.routes)
    add_review(app)
    return app


@asynccontextmanager
async def listening(service: Service, app: web.Application) -> AsyncIterator[str]:
    host, port = service.settings.host, service.settings.port
    app[SERVICE] = service
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise UserError(f"can't listen on {host}:{port} ({error.strerror}): set HOST or PORT") from error
        url = f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"
        log.info("listening on %s", url)
        yield url
    finally:
        await runner.cleanup()
