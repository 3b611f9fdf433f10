"""Requests to GitHub: a pool of connections to one server, and a client for each identity that uses it."""

import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Hashable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from math import inf
from ssl import SSLContext
from typing import Any, Protocol, Self

import httpx
from cachetools import TTLCache
from githubkit import GitHubCore, UnauthAuthStrategy
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RequestError, RequestFailed

from ..domain.issue import Comment
from ..domain.job import Later
from ..settings.addresses import API_URL, API_VERSION
from .errors import Refused, TooHeavy, Unauthorized, Unavailable, error_for, graphql_error

PER_PAGE = 100
KEPT_SECONDS = 3600  # for which an earlier answer is kept
KEPT_BYTES = 32 * 2**20  # of responses, and as many of long threads
NOT_MODIFIED = 304
GRAPHQL_TIMEOUTS = (502, 504)
RESERVED = 0.2  # of the quota, for new issues


@dataclass(frozen=True)
class LongThread:
    comments: tuple[Comment, ...]
    fetched_at: datetime  # by GitHub's clock


def _is_full_last_page(response: httpx.Response) -> bool:
    """An ETag covers the body alone, so such a page keeps its own when a further page appears."""
    is_last_page = "per_page" in response.request.url.params and "next" not in response.links
    return is_last_page and len(response.json()) == PER_PAGE


def _response_bytes(response: httpx.Response) -> int:
    return min(len(response.content) + 8000, KEPT_BYTES)  # the cache refuses more than it can hold


def _thread_bytes(thread: LongThread) -> int:
    return min(sum(len(comment.body) + 500 for comment in thread.comments), KEPT_BYTES)


@cache
def certificates() -> SSLContext:
    """Loading them is slow, and each connection would do it again."""
    return httpx.create_ssl_context()


class _PooledGitHub(GitHubCore[UnauthAuthStrategy]):
    """githubkit keeps its HTTP client in a context variable, so other tasks would reconnect for each call."""

    pool: httpx.AsyncClient | None = None

    @asynccontextmanager
    async def get_async_client(self) -> AsyncGenerator[httpx.AsyncClient, None]:
        if self.pool:
            yield self.pool
        else:
            async with super().get_async_client() as self.pool:
                yield self.pool


class Connection:
    """Use it as `async with Connection(...)`."""

    def __init__(self, api_url: str = API_URL, api_version: str = API_VERSION, timeout: float = 20) -> None:
        self.api_url = api_url.rstrip("/")
        self._api_version = api_version
        # Earlier answers, so that only what changed is fetched. GitHub confirms each use. Threads go by the issue's id.
        self._responses: TTLCache[Hashable, httpx.Response] = TTLCache(
            KEPT_BYTES, KEPT_SECONDS, getsizeof=_response_bytes
        )
        self.long_threads: TTLCache[int, LongThread] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=_thread_bytes)
        self._stack = AsyncExitStack()
        # A retried POST comments twice, and a followed 301 turns it into a GET that seems to succeed.
        self.github = _PooledGitHub(
            UnauthAuthStrategy(),
            base_url=self.api_url,
            user_agent="tracetriage",
            timeout=timeout,
            ssl_verify=certificates(),
            auto_retry=False,
            follow_redirects=False,
            http_cache=False,
            cache_strategy=MemCacheStrategy(),
        )

    async def __aenter__(self) -> Self:
        await self._stack.enter_async_context(self.github.get_async_client())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    @property
    def graphql_url(self) -> str:
        """Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql."""
        return f"{self.api_url.removesuffix('/v3')}/graphql"

    async def send(
        self,
        method: str,
        url: str,
        token: str | None,
        *,
        params: Mapping[str, str | int] | None = None,
        json: Any = None,
        accept: str = "application/vnd.github+json",
        conditional: bool = False,
    ) -> httpx.Response:
        """Return a 2xx answer, or raise a GitHubError. A `conditional` GET costs no quota if nothing has changed."""
        target, base = httpx.URL(url), httpx.URL(self.api_url)
        if target.is_absolute_url and (target.scheme, target.netloc) != (base.scheme, base.netloc):
            raise Refused(f"GitHub pointed at another host, {target.host}: check GITHUB_API_URL")
        headers = {"Accept": accept, "X-GitHub-Api-Version": self._api_version}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        request = (token, url, accept, *(params or {}).items())
        if earlier := self._responses.get(request) if conditional else None:
            headers["If-None-Match"] = earlier.headers["etag"]
        try:
            response = (await self.github.arequest(method, url, params=params, json=json, headers=headers)).raw_response
        except RequestFailed as error:
            response = error.response.raw_response
        except RequestError as error:
            raise Unavailable(f"{method} {target.path}: no answer from {base.host} ({error.exc!r})") from error
        if earlier and response.status_code == NOT_MODIFIED:
            earlier.headers.update({name: value for name, value in response.headers.items() if "ratelimit" in name})
            response = earlier
        if not response.is_success:
            raise error_for(response)
        if conditional and "etag" in response.headers and not _is_full_last_page(response):
            self._responses[request] = response
        return response


class Credential(Protocol):
    async def token(self, renew: bool) -> str | None: ...


@dataclass(frozen=True)
class FixedToken:
    value: str | None = None

    async def token(self, renew: bool) -> str | None:
        return self.value


@dataclass(frozen=True)
class Quota:
    remaining: int
    limit: int
    resets_at: float


class Client:
    """Requests under one identity: an installation, a person's token, the App itself or nobody."""

    def __init__(
        self,
        connection: Connection,
        credential: Credential,
        before_write: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self.connection = connection
        self.quota: Quota | None = None  # of the REST API; Enterprise Server may have none
        self.graphql_quota: Quota | None = None
        self.credential = credential
        self._before_write = before_write

    def acting_as(self, token: str) -> "Client":
        """With a person's token, at this client's pace of writes."""
        return Client(self.connection, FixedToken(token), self._before_write)

    async def get(self, url: str, params: Mapping[str, str | int] | None = None, **options: Any) -> httpx.Response:
        return await self._send("GET", url, params=params, **options)

    async def write(self, method: str, url: str, json: Any = None) -> httpx.Response:
        if self._before_write:
            await self._before_write()
        return await self._send(method, url, json=json)

    async def items(
        self, url: str, within: str | None = None, *, conditional: bool = False, **params: str | int
    ) -> AsyncIterator[Any]:
        """Every item of a paged list. `within` names the field that holds it, where the answer is an object."""
        response = await self.get(url, {"per_page": PER_PAGE, **params}, conditional=conditional)
        while True:
            for item in response.json()[within] if within else response.json():
                yield item
            if not (following := next_page(response)):
                return
            response = await self.get(following, conditional=conditional)

    async def items_from(self, page: httpx.Response, most_pages: float = inf) -> list[Any]:
        """The items of a page that has been fetched, and of those after it."""
        items, pages = list(page.json()), 1
        while pages < most_pages and (following := next_page(page)):
            page = await self.get(following)
            items += page.json()
            pages += 1
        return items

    async def graphql(self, query: str, **variables: object) -> Any:
        body = {"query": query, "variables": variables}
        try:
            response = await self._send("POST", self.connection.graphql_url, json=body)
        except Unavailable as error:
            if error.status in GRAPHQL_TIMEOUTS:
                raise TooHeavy(str(error), error.status) from error
            raise
        if refusal := graphql_error(response):
            raise refusal
        return response.json()["data"]

    async def _send(self, method: str, url: str, **options: Any) -> httpx.Response:
        token = await self.credential.token(renew=False)
        try:
            response = await self.connection.send(method, url, token, **options)
        except Unauthorized:
            renewed = await self.credential.token(renew=True)
            if renewed == token:
                raise
            response = await self.connection.send(method, url, renewed, **options)
        self._note_quota(response.headers)
        return response

    def _note_quota(self, headers: httpx.Headers) -> None:
        numbers = [headers.get(f"x-ratelimit-{name}", "") for name in ("remaining", "limit", "reset")]
        if all(map(str.isdigit, numbers)):
            resource = headers.get("x-ratelimit-resource", "core")
            if resource == "core":
                self.quota = Quota(*map(int, numbers))
            elif resource == "graphql":
                self.graphql_quota = Quota(*map(int, numbers))


def next_page(response: httpx.Response) -> str | None:
    """Deep page numbers are refused, so the link is followed as given."""
    return response.links.get("next", {}).get("url")


def has_quota(quota: Quota | None, reserved: float = RESERVED) -> bool:
    return not quota or quota.remaining >= quota.limit * reserved or quota.resets_at <= time.time()


def leave_quota(quota: Quota | None, reserved: float = RESERVED) -> None:
    if quota and not has_quota(quota, reserved):
        raise Later("the rest of this hour's requests are for new issues", quota.resets_at - time.time())
