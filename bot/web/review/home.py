"""Signing in with GitHub, and the repositories that the visitor looks after."""

import asyncio
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import quote, unquote

from aiohttp import web

from ...github.errors import Forbidden, GitHubError, Unavailable
from ...github.signin import SignIn
from ...jobs.service import Service
from ...review.fixed import count_fixed
from ...review.inbox import WAITING, load_inbox
from ...review.queue import held_comments, load_queue
from ...store.sessions import LIFETIME
from ..pages import SERVICE, own_url, page, same_secret
from ..setup import install_url
from .guards import (
    COOKIE,
    Paging,
    Refusal,
    Visitor,
    current_repositories,
    public_page,
    redirect,
    staff_access,
    visitor_page,
)

ATTEMPT_COOKIE = "tracetriage_attempt"
ATTEMPT_LIFETIME = timedelta(minutes=10)
OWN_PAGE = re.compile(r"/review(?:/[\w./?&=-]{1,300})?", re.ASCII)
PER_PAGE = 20  # each repository costs a request to GitHub

routes = web.RouteTableDef()


@routes.get("/review/login")
@public_page
async def start(request: web.Request) -> web.Response:
    back = quote(request.query.get("back", "")[:400], safe="", errors="replace")
    if "public" not in request.query:  # the cookie must be set on the host that GitHub returns to
        return redirect(f"{own_url(request)}/review/login?public&back={back}")
    state, verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(48)
    response = redirect(_sign_in(request).authorize_url(state, verifier))
    _set_cookie(request, response, ATTEMPT_COOKIE, f"{state}:{verifier}:{back}", ATTEMPT_LIFETIME)
    return response


@routes.get("/review/callback")
@public_page
async def finish(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    state, _, rest = request.cookies.get(ATTEMPT_COOKIE, "").partition(":")
    verifier, _, back = rest.partition(":")
    if not state or not same_secret(request.query.get("state", ""), state):
        raise Refusal(400, "Not signed in", "This sign-in has expired, or began in another browser.", True)
    if "code" not in request.query:
        raise Refusal(403, "Not signed in", "The sign-in was cancelled on GitHub.", True)
    try:
        person = await _sign_in(request).person(service.access.connection, request.query["code"], verifier)
    except Unavailable:
        raise
    except GitHubError as error:
        raise Refusal(403, "Not signed in", f"GitHub refused: {error}.", True) from error
    token = secrets.token_urlsafe(32)
    await service.store.sessions.end(request.cookies.get(COOKIE, ""))
    await service.store.sessions.start(token, person.login, person.repositories, person.token)
    back = unquote(back)
    response = redirect(
        back if OWN_PAGE.fullmatch(back) and "/callback?" not in back and ".." not in back else "/review"
    )
    _set_cookie(request, response, COOKIE, token, LIFETIME)
    response.del_cookie(ATTEMPT_COOKIE, path="/review")
    return response


@routes.post("/review/logout")
@visitor_page
async def leave(request: web.Request, visitor: Visitor) -> web.Response:
    await request.app[SERVICE].store.sessions.end(visitor.token)
    response = redirect("/review")
    response.del_cookie(COOKIE, path="/review")
    return response


def _sign_in(request: web.Request) -> SignIn:
    """GitHub accepts only a callback that the App lists, so a forged Host header gains nothing."""
    settings = request.app[SERVICE].settings
    assert settings.github_client_id and settings.github_client_secret
    secret, callback = settings.github_client_secret.get_secret_value(), f"{own_url(request)}/review/callback"
    return SignIn(settings.github_server_url, settings.github_client_id, secret, callback)


def _set_cookie(request: web.Request, response: web.Response, name: str, value: str, lifetime: timedelta) -> None:
    secure, seconds = own_url(request).startswith("https:"), int(lifetime.total_seconds())
    response.set_cookie(name, value, max_age=seconds, path="/review", secure=secure, httponly=True, samesite="Lax")


@dataclass(frozen=True)
class Listed:
    full_name: str
    waiting: int
    held: int
    inbox: int
    fixed: int


@routes.get("/review/")
async def without_slash(request: web.Request) -> web.Response:
    return redirect("/review")


@routes.get("/review")
@visitor_page
async def home(request: web.Request, visitor: Visitor) -> web.Response:
    paging = Paging(request, PER_PAGE)
    shown, more = paging.cut(list(await current_repositories(request.app[SERVICE], visitor))[paging.offset :])
    listed = await asyncio.gather(*(_listed(request.app[SERVICE], visitor, repository) for repository in shown))
    values = {"visitor": visitor, "repositories": list(filter(None, listed)), "paging": paging, "more": more}
    values["install_url"] = None if values["repositories"] else await install_url(request)
    return page(request, "review/home.html.j2", values)


async def _listed(service: Service, visitor: Visitor, repository: int) -> Listed | None:
    with suppress(Forbidden):  # one suspended installation must not hide the others
        if found := await staff_access(service, visitor, repository):
            queue = await load_queue(service.store, repository)
            held = await held_comments(service.store, repository, queue)
            inbox = sum(entry.turn in WAITING for entry in await load_inbox(service.store, found[0].repository, queue))
            fixed = await count_fixed(service.store, repository, queue)
            return Listed(found[0].repository.full_name, len(queue.waiting), len(held), inbox, fixed)
    return None
