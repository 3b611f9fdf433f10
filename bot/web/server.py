"""The aiohttp application with its health checks and metrics, and the service running behind it."""

import logging
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy.exc import SQLAlchemyError

from ..domain.errors import UserError
from ..github.app import GitHubApp
from ..jobs.catch_up import CatchUp
from ..jobs.service import Service, open_service, working
from ..settings import Settings
from . import api, pages, review, setup, webhooks
from .pages import SERVICE
from .setup import SETUP, Setup, is_open, prepare_setup, redirect, setup_link

POLL_SECONDS = 30

log = logging.getLogger(__name__)

health_routes = web.RouteTableDef()


@dataclass(frozen=True)
class Running:
    service: Service
    url: str
    setup_link: str | None  # while there is no App


@asynccontextmanager
async def serving(settings: Settings) -> AsyncIterator[Running]:
    """What `tracetriage serve` runs. With no credentials at all, it waits for them to come from /setup."""
    credentials = None
    if settings.has_app:
        credentials = settings.app_credentials()
        settings.require_events()
    else:
        settings = prepare_setup(settings)
    if settings.polling and "catch_up_seconds" not in settings.model_fields_set:
        settings = settings.model_copy(update={"catch_up_seconds": POLL_SECONDS})
    async with open_service(settings) as service:
        if credentials:
            service.access.sign_in(GitHubApp(service.access.connection, *credentials))
        app = create_app()
        app[SETUP].resume(settings)
        async with listening(service, app) as url, working(service, *_background_tasks(service)):
            yield Running(service, url, None if credentials else setup_link(app, url))


def _background_tasks(service: Service) -> Iterator[Coroutine[None, None, None]]:
    catch_up = CatchUp(service.store, service.queue, service.access, service.settings, service.follow_up)
    yield catch_up.keep_catching_up()
    yield catch_up.sync_after(service.missed_an_event)
    yield catch_up.keep_finding_deletions()
    if service.settings.polling:
        log.info("polling GitHub every %.0f s", service.settings.catch_up_seconds)
    else:
        yield catch_up.keep_redelivering()


def create_health_app() -> web.Application:
    app = web.Application()
    app.add_routes(health_routes)
    return app


def create_app() -> web.Application:
    app = create_health_app()
    app[SETUP], app[api.LIMITS] = Setup(), api.Limits()
    app.middlewares.append(api.unrouted)
    app.router.add_get("/", front)
    app.add_routes([*pages.routes, *webhooks.routes, *api.routes, *review.routes, *setup.routes])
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


async def front(request: web.Request) -> web.Response:
    return redirect("/setup" if is_open(request) else "/review")


@health_routes.get("/healthz")
async def alive(request: web.Request) -> web.Response:
    return web.json_response({"status": "ok"})


@health_routes.get("/readyz")
async def ready(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    if not service.access.signed_in.is_set():
        return web.json_response({"status": "no App is set up"}, status=503)
    try:
        length, _ = await service.queue.backlog()
    except SQLAlchemyError:
        return web.json_response({"status": "the database is down"}, status=503)
    return web.json_response({"status": "ok", "jobs": length})


@health_routes.get("/metrics")
async def metrics(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    figures = service.metrics
    with suppress(SQLAlchemyError):  # the other figures matter most when the database is down
        length, age = await service.queue.backlog()
        figures.queue_length.set(length)
        figures.queue_age.set(age)
        figures.parked.set(len(await service.store.parked.all()))
    for installation, client in service.access.clients.items():
        if client.quota:
            figures.quota.labels(installation).set(client.quota.remaining)
    return web.Response(body=generate_latest(figures.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})
