"""Take a webhook: check its signature, store its jobs, and only then acknowledge it."""

import hmac
import json
import logging
from urllib.parse import parse_qs

from aiohttp import web
from pydantic import ValidationError

from ..domain.errors import first_fault
from ..domain.job import Job
from ..github.app import WEBHOOK_PATH
from ..jobs.events import jobs_for, with_installations
from ..jobs.service import Service
from .pages import SERVICE, same_secret

MAX_PAYLOAD = 25 * 2**20  # GitHub sends nothing larger

routes = web.RouteTableDef()
log = logging.getLogger(__name__)


@routes.post(WEBHOOK_PATH)
async def receive(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    delivery = request.headers.get("X-GitHub-Delivery", "").encode("ascii", "replace").decode()[:64]
    try:
        await _store(service, await _jobs(request, service, delivery))
    except web.HTTPException as refusal:
        service.metrics.deliveries.labels(refusal.status).inc()
        log.warning("delivery refused: %s", refusal.text, extra={"delivery": delivery})
        raise
    service.metrics.deliveries.labels(202).inc()
    return web.Response(status=202)


async def _jobs(request: web.Request, service: Service, delivery: str) -> list[Job]:
    secret = service.settings.webhook_secret
    signature = request.headers.get("X-Hub-Signature-256")
    if not secret or not signature:
        raise web.HTTPUnauthorized(text="the delivery is not signed" if secret else "WEBHOOK_SECRET is not set")
    body = await request.clone(client_max_size=MAX_PAYLOAD).read()
    expected = "sha256=" + hmac.new(secret.get_secret_value().encode(), body, "sha256").hexdigest()
    if not same_secret(signature, expected):
        raise web.HTTPUnauthorized(text="the signature does not match WEBHOOK_SECRET")
    event = request.headers.get("X-GitHub-Event")
    if not event:
        raise web.HTTPBadRequest(text="the X-GitHub-Event header is missing")
    try:
        jobs = jobs_for(event, payload := _payload(body), delivery)
    except ValidationError as error:
        raise web.HTTPBadRequest(text=first_fault(error)) from None
    jobs = await with_installations(jobs, service.store.repositories)
    if not all(job.installation for job in jobs):
        raise web.HTTPBadRequest(text="installation: missing; the webhook must be the App's, not a repository's")
    if (event, payload.get("action")) == ("installation", "unsuspend"):  # meanwhile, none was sent
        service.missed_an_event.set()
    return jobs


def _payload(body: bytes) -> dict[str, object]:
    """A hook sends JSON, or a form with the JSON in one field."""
    try:
        payload = json.loads(parse_qs(body.decode())["payload"][0] if body.startswith(b"payload=") else body)
    except (ValueError, KeyError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise web.HTTPBadRequest(text="the body is not a JSON object")
    return payload


async def _store(service: Service, jobs: list[Job]) -> None:
    try:
        await service.queue.put(*jobs)
    except Exception as error:
        service.missed_an_event.set()
        raise web.HTTPServiceUnavailable(text=f"the event could not be stored ({type(error).__name__})") from error
