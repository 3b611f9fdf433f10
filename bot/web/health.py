"""Liveness, readiness and metrics."""

from contextlib import suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy.exc import SQLAlchemyError

from .pages import SERVICE

routes = web.RouteTableDef()


@routes.get("/healthz")
async def alive(request: web.Request) -> web.Response:
    return web.json_response({"status": "ok"})


@routes.get("/readyz")
async def ready(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    if not service.access.signed_in.is_set():
        return web.json_response({"status": "no App is set up"}, status=503)
    try:
        length, _ = await service.queue.backlog()
    except SQLAlchemyError:
        return web.json_response({"status": "the database is down"}, status=503)
    return web.json_response({"status": "ok", "jobs": length})


@routes.get("/metrics")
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
