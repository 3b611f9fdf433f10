"""GitHub's manifest flow: send the browser off with app.yml, and trade the code it brings back for the secrets."""

import json
import logging
import re

from aiohttp import web
from pydantic import SecretStr
from yarl import URL

from ...github.app import GitHubApp
from ...github.errors import GitHubError, NotFound
from ...github.registration import WEBHOOK_PATH, Credentials, read_manifest, redeem_code, registration_url
from ...jobs.service import Service
from ...settings import with_saved_app
from ...settings.env_file import write_env_file
from ..pages import SERVICE, own_url, page
from .session import COOKIE, SETUP, admit, is_open, is_operator, redirect, refusal, same_secret

# GitHub wants a public address even for a webhook that is off. Nothing is ever sent to this reserved one.
NO_WEBHOOK = {"url": f"https://example.com{WEBHOOK_PATH}", "active": False}
_ORGANISATION = re.compile(r"(?:https?://[^/]+/(?:orgs/)?|@)?([A-Za-z0-9][\w-]{0,38})/?", re.ASCII)

routes = web.RouteTableDef()
log = logging.getLogger(__name__)


@routes.get("/setup")
async def start(request: web.Request) -> web.Response:
    if not is_open(request):
        return await refusal(request)
    if same_secret(request.query.get("token"), request.app[SETUP].link_token):
        response = redirect("/setup")  # which takes the token out of the address bar
        admit(request, response)
        return response
    return _form(request) if is_operator(request) else await refusal(request)


@routes.post("/setup")
async def register(request: web.Request) -> web.Response:
    """The form's target depends on the organisation. A 307 makes the browser post the same form there."""
    setup, form = request.app[SETUP], await request.post()
    if not (is_open(request) and is_operator(request) and same_secret(form.get("state"), setup.state)):
        return await refusal(request)
    typed = str(form.get("organisation", "")).strip()
    found = _ORGANISATION.fullmatch(typed)
    if typed and not found:
        return _form(request, typed)
    server = request.app[SERVICE].settings.github_server_url
    return redirect(registration_url(server, found[1] if found else "", setup.state), status=307)


@routes.get("/setup/created", allow_head=False)
async def created(request: web.Request) -> web.Response:
    service, setup = request.app[SERVICE], request.app[SETUP]
    async with setup.finishing:
        if not (is_open(request) and is_operator(request) and same_secret(request.query.get("state"), setup.state)):
            return await refusal(request)
        code = request.query.get("code") or "CODE"
        try:
            setup.unsaved = setup.unsaved or await redeem_code(service.access.connection, code)
            _go_live(service, setup.unsaved)
        except (GitHubError, OSError) as error:
            said = str(error).replace(code, "CODE")  # it can still fetch the secrets, and people share error pages
            values = {"error": said, "spent": isinstance(error, NotFound), "unsaved": setup.unsaved is not None}
            return page(request, "setup/failed.html.j2", values, status=500 if setup.unsaved else 502)
        setup.unsaved, setup.browsers = None, {request.cookies[COOKIE]}
    return redirect("/setup/status")


def _go_live(service: Service, credentials: Credentials) -> None:
    settings = service.settings
    values = credentials.model_dump(include={"webhook_secret"}) | {
        "app_id": credentials.id,
        "private_key": credentials.pem,
        "github_client_id": credentials.client_id,
        "github_client_secret": credentials.client_secret,
        "github_api_url": settings.github_api_url,  # the App exists on this server alone
        "github_server_url": settings.github_server_url,
        "public_url": settings.public_url,
        "polling": "true" if settings.polling else None,
    }
    write_env_file(settings.saved_app, {name: _plain(value) for name, value in values.items() if value})
    service.settings = with_saved_app(settings)
    service.access.sign_in(GitHubApp(service.access.connection, *service.settings.app_credentials()))
    log.info("the App is registered, and its secrets are in %s", settings.saved_app)


def _plain(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def _form(request: web.Request, wrong_organisation: str = "") -> web.Response:
    settings, setup, base = request.app[SERVICE].settings, request.app[SETUP], own_url(request)
    manifest = read_manifest()
    manifest |= {
        "name": f"{manifest['name']}-{setup.suffix}",
        "url": manifest.get("url", base),
        "hook_attributes": NO_WEBHOOK if settings.polling else {"url": base + WEBHOOK_PATH},
        "redirect_url": f"{base}/setup/created",
        "setup_url": f"{base}/setup/installed",
        "callback_urls": [f"{base}/review/callback"],
    }
    values = {
        "manifest": manifest,
        "manifest_json": json.dumps(manifest),
        "state": setup.state,
        "settings": settings,
        "wrong_organisation": wrong_organisation,
    }
    github = str(URL(settings.github_server_url).origin())
    return page(request, "setup/start.html.j2", values, status=400 if wrong_organisation else 200, form_action=[github])
