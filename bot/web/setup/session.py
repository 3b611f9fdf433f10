"""Who may see set-up: whoever opened the link that this process printed. None of it outlasts the process."""

import asyncio
import hmac
from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex, token_urlsafe

from aiohttp import web
from cachetools import TTLCache

from ...github.errors import GitHubError
from ...github.registration import Credentials, Registration, registration_of
from ..pages import SERVICE, own_url, page

COOKIE = "tracetriage-setup"


@dataclass(repr=False)
class Setup:
    link_token: str = field(default_factory=token_urlsafe)
    state: str = field(default_factory=token_urlsafe)  # travels to GitHub and back
    suffix: str = field(default_factory=lambda: token_hex(3))  # an App's name must be unique on all of GitHub
    browsers: set[str] = field(default_factory=set)  # the cookies of those who may see the pages
    finishing: asyncio.Lock = field(default_factory=asyncio.Lock)
    unsaved: Credentials | None = None
    registration: Registration | None = None
    codeowners: TTLCache[int, str] = field(default_factory=lambda: TTLCache(100, ttl=60))


SETUP = web.AppKey("setup", Setup)


def same_secret(given: object, secret: str) -> bool:
    return hmac.compare_digest(str(given).encode(errors="replace"), secret.encode())


def is_operator(request: web.Request) -> bool:
    return any(same_secret(request.cookies.get(COOKIE), cookie) for cookie in request.app[SETUP].browsers)


def is_open(request: web.Request) -> bool:
    return not request.app[SERVICE].access.signed_in.is_set()


def admit(request: web.Request, response: web.Response) -> None:
    """Lax, since the cookie must come along when GitHub sends the browser back."""
    cookie, secure = token_urlsafe(), own_url(request).startswith("https:")
    request.app[SETUP].browsers.add(cookie)
    response.set_cookie(COOKIE, cookie, path="/setup", httponly=True, samesite="Lax", secure=secure)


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


async def refusal(request: web.Request) -> web.Response:
    values = {"open": is_open(request), "install_url": await first_install_url(request)}
    return page(request, "setup/refused.html.j2", values, status=403)
