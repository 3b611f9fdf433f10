"""Who may see and change what. Every page about a repository is a `staff_page`."""

import asyncio
import hmac
import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler

from ...commands.clicks import Answers, Outdated, Recent, load_recent
from ...domain.errors import UserError
from ...domain.issue import Issue
from ...domain.job import IssueJob, Job
from ...domain.project import Installed, Project
from ...github.errors import GitHubError, Uninstalled
from ...github.repository import Role
from ...github.signin import is_revoked, staffed_repositories
from ...jobs.service import Service
from ...problems.catalog import catalog_of
from ...problems.problem import Problem
from ...review.fixed import count_fixed
from ...review.queue import ReviewQueue, held_comments, load_queue
from ...search.digest import USABLE_VERSIONS, Digest
from ...store import Store
from ...store.sessions import Session
from ..pages import HEADERS, SERVICE, page, same_secret
from ..setup import first_install_url

COOKIE = "tracetriage_session"
REPOSITORY = r"/review/{owner:[\w.-]+}/{name:[\w.-]+}"
NUMBER = r"{number:[0-9]{1,18}}"
OWN_PATH = re.compile(r"(?:/[\w-]+){0,4}", re.ASCII)
# An address names a notice and does not hold its text, so a link can't put words on the page.
NOTICES = {
    "unticked": "No issue was ticked, so nothing was changed.",
    "gone": "That answer no longer stands, so there was nothing to undo.",
    "answered": "That had been answered already, so nothing was changed.",
    "unknown": "That is no issue of this repository, so nothing was changed.",
    "apart": "Staff have said that it is no duplicate of that issue, so nothing was changed. Undo that answer, "
    "or overrule it with the bot's duplicate command on GitHub.",
    "circular": "The original is that issue itself, or a duplicate of it, so nothing was changed.",
}
LAST_PAGE = 100_000

T = TypeVar("T")


class Refusal(Exception):
    """Shown as a page of its own."""

    def __init__(self, status: int, title: str, advice: str, offer_sign_in: bool = False) -> None:
        self.status, self.title, self.advice, self.offer_sign_in = status, title, advice, offer_sign_in


@dataclass(frozen=True)
class Visitor:
    session: Session
    token: str
    form: Mapping[str, str]  # of a POST, and known to come from our own page

    @property
    def form_token(self) -> str:
        """Another site can make a browser send the cookie, but can't read it to work this out."""
        return hmac.new(self.token.encode(errors="replace"), b"form", "sha256").hexdigest()


@dataclass(frozen=True)
class StaffAction:
    """One request of a maintainer, in a repository where GitHub has just confirmed their role."""

    request: web.Request
    service: Service
    visitor: Visitor
    installed: Installed
    role: Role

    @property
    def store(self) -> Store:
        return self.service.store

    @property
    def repository(self) -> int:
        return self.installed.repository.id

    async def project(self) -> Project:
        return await self.service.projects.stored(self.installed)

    async def problems(self) -> Mapping[str, Problem]:
        return catalog_of((await self.project()).problem_files).problems

    async def digests(self, numbers: Collection[int]) -> dict[int, Digest]:
        stored = await self.store.issues.digests(self.repository, USABLE_VERSIONS, numbers)
        return await asyncio.to_thread(lambda: {number: Digest.from_bytes(each) for number, each in stored.items()})

    @property
    def login(self) -> str:
        return self.visitor.session.login

    @property
    def base(self) -> str:
        return f"/review/{self.installed.repository.full_name}"

    @property
    def answers(self) -> Answers:
        token = self.service.access.seal(self.visitor.session.github_token)
        return Answers(self.store, self.service.queue, self.installed, self.login, token)

    async def issue(self, number: int) -> Issue | None:
        return (await self.store.issues.get(self.repository, [number])).get(number)

    async def jobs(self, number: int) -> list[Job]:
        """Those that wait in the queue for this issue."""
        return [each.job for each in await self.service.queue.waiting() if self.is_about(each.job, number)]

    def is_about(self, job: Job, number: int) -> bool:
        return isinstance(job, IssueJob) and (job.repository, job.number) == (self.repository, number)

    def require_write(self, what: str) -> None:
        """The App may do more than a triager may, and must not do it for them."""
        if self.role != "write":
            raise Refusal(403, "That needs write access", f"GitHub does not let the triage role {what}.")

    def number(self, name: str) -> int:
        """From the path, form or query; 0 if it is missing or no number."""
        return whole_number({**self.request.query, **self.visitor.form, **self.request.match_info}.get(name, ""))

    def redirect(self, path: str = "", /, **query: str | int) -> web.Response:
        target = self.request.rel_url.with_path(self.base + path).with_query({k: v for k, v in query.items() if v})
        return redirect(str(target))

    def back(self, **changes: str | int) -> web.Response:
        """To the page that the form was on, with its filter."""
        path, _, query = self.visitor.form.get("back", "").partition("?")
        kept = dict(parse_qsl(query)) | {"notice": "", "seen": "", "given": ""}
        return self.redirect(path if OWN_PATH.fullmatch(path) else "", **kept | changes)


@dataclass(frozen=True)
class StaffRequest(StaffAction):
    """With what every page shows. An action that only redirects is quicker without."""

    queue: ReviewQueue
    recent: Recent

    async def held(self) -> list[int]:
        return await held_comments(self.store, self.repository, self.queue)

    async def page(self, template: str, status: int = 200, **values: object) -> web.Response:
        repository = self.installed.repository
        frame = {
            "visitor": self.visitor,
            "installed": self.installed,
            "base": self.base,
            "here": self.request.rel_url.raw_path_qs[len(self.base) :],
            "recent": self.recent,
            "canonical": self.queue.canonical,
            "notice": NOTICES.get(self.request.query.get("notice", "")),
            "may_write": self.role == "write",
            "github": f"{self.service.settings.github_server_url}/{repository.full_name}",
            "waiting_count": len(self.queue.waiting),
            "fixed_count": await count_fixed(self.store, self.repository, self.queue),
            "held_count": len(await self.held()),
            "exposed_count": len(await self.store.triages.exposed(self.repository))
            + len(await self.store.pull_comments.exposed(self.repository)),
        }
        return page(self.request, f"review/{template}", frame | values, status=status)


def whole_number(text: str) -> int:
    text = text.strip().removeprefix("#")
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 18 else 0


def redirect(location: str) -> web.Response:
    return web.Response(status=303, headers={**HEADERS, "Location": location})


def public_page(handler: Handler) -> Handler:
    """Needs no sign-in. Turns refusals and GitHub's failures into pages."""

    @wraps(handler)
    async def handle(request: web.Request) -> web.StreamResponse:
        try:
            _check_settings(request.app[SERVICE])
            return await handler(request)
        except Refusal as raised:
            refusal = raised
        except UserError as error:
            refusal = Refusal(500, "This page can't be shown", str(error))
        except GitHubError as error:
            said = f"It answered with status {error.status}. " if error.status else ""
            refusal = Refusal(503, "GitHub can't be asked just now", f"{said}Nothing was changed. Try again shortly.")
        back = request.path_qs if request.method == "GET" else "/review"
        is_front = request.path == "/review"
        values = {"refusal": refusal, "back": back, "install_url": is_front and await first_install_url(request)}
        return page(request, "review/refusal.html.j2", values, status=refusal.status)

    return handle


def visitor_page(handler: Callable[[web.Request, Visitor], Awaitable[web.Response]]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        visitor = await _visitor(request)
        if request.path != "/review/logout":  # which must work while GitHub is down
            await _check_grant(request, visitor)
        return await handler(request, visitor)

    return public_page(handle)


def staff_action(handler: Callable[[StaffAction], Awaitable[web.Response]]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        visitor = await _visitor(request)
        checking = asyncio.create_task(_check_grant(request, visitor))
        try:  # GitHub is asked both questions at once, and a revoked grant outranks any other refusal
            staff = await _as_staff(request, visitor)
        finally:
            await checking
        try:
            return await handler(staff)
        except Outdated as outdated:
            return staff.back(notice=outdated.notice)

    return public_page(handle)


def staff_page(handler: Callable[[StaffRequest], Awaitable[web.Response]]) -> Handler:
    async def handle(staff: StaffAction) -> web.Response:
        queue = await load_queue(staff.store, staff.repository)
        recent = await load_recent(staff.store, staff.repository, staff.login)
        return await handler(StaffRequest(**vars(staff), queue=queue, recent=recent))

    return staff_action(handle)


async def current_repositories(service: Service, visitor: Visitor) -> dict[int, str]:
    """The App may have been installed on more since the visitor signed in, and their roles may have changed."""
    staffed = await staffed_repositories(service.access.connection, visitor.session.github_token)
    return await service.store.sessions.set_repositories(visitor.token, staffed)


async def staff_access(service: Service, visitor: Visitor, repository: int) -> tuple[Installed, Role] | None:
    """GitHub is asked every time, so a role that was taken away counts at once."""
    installed = await service.store.repositories.get(repository)
    try:
        role = await service.access.api(installed).role(visitor.session.login) if installed else None
    except Uninstalled:
        return None
    return (installed, role) if installed and role else None


async def _visitor(request: web.Request) -> Visitor:
    token = request.cookies.get(COOKIE, "")
    if not (session := await request.app[SERVICE].store.sessions.get(token)):
        raise _not_signed_in(request)
    visitor = Visitor(session, token, await _form(request))
    if request.method == "POST" and not same_secret(visitor.form.get("token", ""), visitor.form_token):
        raise Refusal(403, "That form is not valid", "It is out of date, or from another site. Reload the page.")
    return visitor


async def _check_grant(request: web.Request, visitor: Visitor) -> None:
    service = request.app[SERVICE]
    if await is_revoked(service.access.connection, visitor.session.github_token):
        await service.store.sessions.end(visitor.token)
        raise _not_signed_in(request)


def _not_signed_in(request: web.Request) -> Refusal:
    advice = "Confirm suggested duplicates, approve comments and see why the bot did what it did."
    return Refusal(200 if request.path == "/review" else 401, "Review your issues", advice, offer_sign_in=True)


async def _as_staff(request: web.Request, visitor: Visitor) -> StaffAction:
    service, name = request.app[SERVICE], "{owner}/{name}".format_map(request.match_info).lower()
    repositories = visitor.session.repositories
    if name not in map(str.lower, repositories.values()):
        repositories = await current_repositories(service, visitor)
    for repository, full_name in repositories.items():
        if full_name.lower() == name and (found := await staff_access(service, visitor, repository)):
            return StaffAction(request, service, visitor, *found)
    advice = "The App is not installed there, or you lack the triage role."
    raise Refusal(404, "No such repository", advice, offer_sign_in=True)


def _check_settings(service: Service) -> None:
    if not service.access.signed_in.is_set():
        advice = "To create the GitHub App, open the set-up link that “tracetriage serve” printed when it started."
        raise Refusal(503, "Finish the set-up first", advice)
    needed = ("github_client_id", "github_client_secret")
    if missing := [name.upper() for name in needed if not getattr(service.settings, name)]:
        advice = (
            f"Set {', '.join(missing)} in the environment or .env, and restart. The App's settings on GitHub have its "
            "client id and secret; add PUBLIC_URL/review/callback there as a callback URL."
        )
        raise Refusal(503, "Signing in is not set up", advice)


async def _form(request: web.Request) -> dict[str, str]:
    try:
        return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
    except web.HTTPRequestEntityTooLarge:
        raise Refusal(413, "That is too long", "GitHub takes 65,536 characters in an issue at most.") from None
    except (ValueError, LookupError):
        raise Refusal(400, "That form can't be read", "Reload the page.") from None


class Paging:
    def __init__(self, request: web.Request, size: int) -> None:
        self._url = request.rel_url
        self.size = size
        self.number = min(whole_number(request.query.get("page", "")) or 1, LAST_PAGE)
        self.offset = (self.number - 1) * size

    def cut(self, rest: Sequence[T]) -> tuple[Sequence[T], bool]:
        """This page of the items from `offset` on, and whether there are more."""
        return rest[: self.size], len(rest) > self.size

    def url(self, step: int) -> str:
        return str(self._url.update_query(page=self.number + step))
