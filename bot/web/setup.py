"""The pages under /setup: they register the GitHub App once, and then show how the first import goes.

Registering is GitHub's manifest flow: send the browser off with app.yml, and trade the code it brings back for the
secrets. Only whoever opened the link that the service printed may see the pages.
"""

import asyncio
import ipaddress
import json
import logging
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from secrets import token_hex, token_urlsafe
from tempfile import TemporaryFile

from aiohttp import web
from cachetools import TTLCache
from dotenv import dotenv_values
from pydantic import SecretStr
from yarl import URL

from ..doctor.repositories import Audience, audience
from ..domain.config import Labels
from ..domain.errors import UserError
from ..domain.job import InstallationJob
from ..domain.project import Installed
from ..github.app import (
    WEBHOOK_PATH,
    Credentials,
    GitHubApp,
    Registration,
    read_manifest,
    redeem_code,
    registration_of,
    registration_url,
)
from ..github.errors import GitHubError, NotFound
from ..jobs.service import Service
from ..learning.records import LabelRecord
from ..mirror.projects import fetch_codeowners
from ..settings import Settings, with_saved_app, write_env_file
from .pages import SERVICE, own_url, page, same_secret

COOKIE = "tracetriage-setup"
MAX_SHOWN = 30  # repositories
REFRESH_SECONDS, IDLE_REFRESH_SECONDS = 3, 15
PROGRESS_FILE = "setup.env"
PROGRESS_SECONDS = 7 * 86_400  # for which a browser stays admitted after the last step
# GitHub wants a public address even for a webhook that is off. Nothing is ever sent to this reserved one.
NO_WEBHOOK = {"url": f"https://example.com{WEBHOOK_PATH}", "active": False}
_ORGANISATION = re.compile(r"(?:https?://[^/]+/(?:orgs/)?|@)?([A-Za-z0-9][\w-]{0,38})/?", re.ASCII)

routes = web.RouteTableDef()
log = logging.getLogger(__name__)


@dataclass(repr=False)
class Setup:
    link_token: str = field(default_factory=token_urlsafe)
    state: str = field(default_factory=token_urlsafe)  # travels to GitHub and back
    suffix: str = field(default_factory=lambda: token_hex(3))  # an App's name must be unique on all of GitHub
    browsers: set[str] = field(default_factory=set)  # the hashed cookies of those who may see the pages
    finishing: asyncio.Lock = field(default_factory=asyncio.Lock)
    unsaved: Credentials | None = None
    registration: Registration | None = None
    codeowners: TTLCache[int, str] = field(default_factory=lambda: TTLCache(100, ttl=60))
    saved_at: float = 0

    def admit(self, settings: Settings, cookie: str, alone: bool = False) -> None:
        """It is saved, as the service may restart while the browser is at GitHub, which would orphan the new App."""
        self.browsers, self.saved_at = {_hashed(cookie), *(() if alone else self.browsers)}, time.time()
        values = {"state": self.state, "browsers": " ".join(self.browsers), "saved_at": str(self.saved_at)}
        write_env_file(settings.data_dir / PROGRESS_FILE, values)

    def resume(self, settings: Settings) -> None:
        match dotenv_values(settings.data_dir / PROGRESS_FILE):
            case {"STATE": str(state), "BROWSERS": str(browsers), "SAVED_AT": str(saved_at)}:
                self.state, self.browsers, self.saved_at = state, set(browsers.split()), float(saved_at)


SETUP = web.AppKey("setup", Setup)


def _is_operator(request: web.Request) -> bool:
    setup = request.app[SETUP]
    return (
        _hashed(request.cookies.get(COOKIE, "")) in setup.browsers and time.time() < setup.saved_at + PROGRESS_SECONDS
    )


def _hashed(cookie: str) -> str:
    return sha256(cookie.encode(errors="replace")).hexdigest()


def is_open(request: web.Request) -> bool:
    """Set-up is open until there is an App."""
    return not request.app[SERVICE].access.signed_in.is_set()


def redirect(location: str, status: int = 303) -> web.Response:
    return web.Response(status=status, headers={"Location": location, "Cache-Control": "no-store"})


async def install_url(request: web.Request) -> str | None:
    """The App's page on GitHub, which is no secret. None before set-up, or while GitHub can't be asked."""
    app, setup = request.app[SERVICE].access.app, request.app[SETUP]
    with suppress(GitHubError):
        setup.registration = setup.registration or (await registration_of(app) if app else None)
    return setup.registration.install_url if setup.registration else None


async def first_install_url(request: web.Request) -> str | None:
    """While the App is installed nowhere, as after a restart in the middle of set-up."""
    return None if await request.app[SERVICE].store.repositories.all() else await install_url(request)


async def _refusal(request: web.Request) -> web.Response:
    values = {"open": is_open(request), "install_url": await first_install_url(request)}
    return page(request, "setup/refused.html.j2", values, status=403)


def prepare_setup(settings: Settings) -> Settings:
    """Make sure that the secrets can be saved, as GitHub gives them once. Poll, unless webhooks can arrive."""
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=settings.data_dir).close()
    except OSError as error:
        raise UserError(f"DATA_DIR: can't write to {settings.data_dir}: {error.strerror}") from error
    if settings.polling is None:
        return settings.model_copy(update={"polling": not _is_public(settings.public_url)})
    if not settings.polling and not settings.public_url:
        raise UserError("with POLLING=false, set PUBLIC_URL to the address at which GitHub reaches this service")
    return settings


def setup_link(app: web.Application, listening_at: str) -> str:
    local = listening_at.replace("//0.0.0.0:", "//localhost:").replace("//[::]:", "//localhost:")
    return f"{app[SERVICE].settings.public_url or local}/setup?token={app[SETUP].link_token}"


def _is_public(url: str | None) -> bool:
    host = URL(url or "").host or "localhost"
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return host.rpartition(".")[2] not in ("localhost", "local")


@routes.get("/setup")
async def start(request: web.Request) -> web.Response:
    if not is_open(request):
        return await _refusal(request)
    if same_secret(request.query.get("token"), request.app[SETUP].link_token):
        response = redirect("/setup")  # which takes the token out of the address bar
        cookie, secure = token_urlsafe(), own_url(request).startswith("https:")
        request.app[SETUP].admit(request.app[SERVICE].settings, cookie)
        # Lax, since the cookie must come along when GitHub sends the browser back.
        response.set_cookie(COOKIE, cookie, path="/setup", httponly=True, samesite="Lax", secure=secure)
        return response
    return _form(request) if _is_operator(request) else await _refusal(request)


@routes.post("/setup")
async def register(request: web.Request) -> web.Response:
    """The form's target depends on the organisation. A 307 makes the browser post the same form there."""
    setup, form = request.app[SETUP], await request.post()
    if not (is_open(request) and _is_operator(request) and same_secret(form.get("state"), setup.state)):
        return await _refusal(request)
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
        if not (is_open(request) and _is_operator(request) and same_secret(request.query.get("state"), setup.state)):
            return await _refusal(request)
        code = request.query.get("code") or "CODE"
        try:
            setup.unsaved = setup.unsaved or await redeem_code(service.access.connection, code)
            _save_and_sign_in(service, setup.unsaved)
        except (GitHubError, OSError) as error:
            said = str(error).replace(code, "CODE")  # it can still fetch the secrets, and people share error pages
            values = {"error": said, "spent": isinstance(error, NotFound), "unsaved": setup.unsaved is not None}
            return page(request, "setup/failed.html.j2", values, status=500 if setup.unsaved else 502)
        setup.unsaved = None
        setup.admit(service.settings, request.cookies[COOKIE], alone=True)
    return redirect("/setup/status")


def _save_and_sign_in(service: Service, credentials: Credentials) -> None:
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


@dataclass(frozen=True)
class Row:
    installed: Installed
    issues: int
    mode: str
    audience: Audience | None  # None until the config has been read
    records: list[LabelRecord]
    label_rules: Labels


@routes.get("/setup/installed")
async def installed(request: web.Request) -> web.Response:
    """GitHub sends everyone here who installs the App. Its `installation_id` could be forged, and is not used."""
    if is_open(request) or not _is_operator(request):
        return redirect("/review")
    return redirect("/setup/status")


@routes.get("/setup/status")
async def status(request: web.Request) -> web.Response:
    service, setup = request.app[SERVICE], request.app[SETUP]
    if is_open(request) or not _is_operator(request):
        return await _refusal(request)
    repositories = await service.store.repositories.all()
    try:
        assert service.access.app
        setup.registration = setup.registration or await registration_of(service.access.app)
        expected = await _look_for_installations(service, repositories)
        rows = [await _row(service, setup, item) for item in repositories[:MAX_SHOWN]]
    except GitHubError as error:
        failure = {"error": error, "spent": False, "unsaved": False, "refresh": REFRESH_SECONDS}
        return page(request, "setup/failed.html.j2", failure, status=502)
    busy = expected or any(not item.progress.imported_at for item in repositories)
    values = {
        "app": setup.registration,
        "settings": service.settings,
        "rows": rows,
        "more": len(repositories) - len(rows),
        "expected": expected,
        "refresh": None if "still" in request.query else REFRESH_SECONDS if busy or not rows else IDLE_REFRESH_SECONDS,
        "busy": busy,
    }
    return page(request, "setup/status.html.j2", values)


async def _look_for_installations(service: Service, repositories: list[Installed]) -> bool:
    """Whether there is one whose repositories are not known yet. The page need not wait for a webhook or a poll."""
    assert service.access.app
    known = {item.installation for item in repositories}
    new = [item for item in await service.access.app.installations() if item.id not in known and not item.suspended_at]
    await service.queue.put(*(InstallationJob(installation=i.id, happened_at=i.created_at) for i in new))
    return bool(new)


async def _row(service: Service, setup: Setup, installed: Installed) -> Row:
    repository, project = installed.repository, await service.projects.stored(installed)
    config = project.config
    pinged = None
    if installed.config_checked_at:
        if (codeowners := setup.codeowners.get(repository.id)) is None:
            codeowners = setup.codeowners[repository.id] = await fetch_codeowners(service.access.api(installed))
        pinged = audience(config, codeowners, repository)
    issues = await service.store.issues.count(repository.id)
    records = await service.learned.records(repository.id, project)
    return Row(installed, issues, config.mode, pinged, records, config.labels)
