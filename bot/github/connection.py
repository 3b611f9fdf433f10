"""One pool of connections to a GitHub server, and the answers that it keeps for conditional requests."""

from collections.abc import AsyncGenerator, Hashable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from ssl import SSLContext
from typing import Any, Self

import httpx
from cachetools import TTLCache
from githubkit import GitHubCore, UnauthAuthStrategy
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RequestError, RequestFailed

from ..domain.issue import Comment
from ..settings.addresses import API_URL, API_VERSION
from .errors import Refused, Unavailable, error_for

PER_PAGE = 100
SECONDS = 3600  # for which an answer is remembered
BYTES = 32 * 2**20  # for each of the two kinds
NOT_MODIFIED = 304


@dataclass(frozen=True)
class LongThread:
    comments: tuple[Comment, ...]
    fetched_at: datetime  # by GitHub's clock


class Remembered:
    """Earlier answers, so that only what changed is fetched. GitHub confirms each use."""

    def __init__(self) -> None:
        self.responses: TTLCache[Hashable, httpx.Response] = TTLCache(BYTES, SECONDS, getsizeof=_response_bytes)
        self.threads: TTLCache[int, LongThread] = TTLCache(BYTES, SECONDS, getsizeof=_thread_bytes)  # by the issue's id

    def keep(self, request: Hashable, response: httpx.Response) -> None:
        """An ETag covers the body alone. A full last page keeps its own when a further page appears."""
        is_last_page = "per_page" in response.request.url.params and "next" not in response.links
        if "etag" in response.headers and not (is_last_page and len(response.json()) == PER_PAGE):
            self.responses[request] = response


def _response_bytes(response: httpx.Response) -> int:
    return min(len(response.content) + 8000, BYTES)  # the cache refuses more than it can hold


def _thread_bytes(thread: LongThread) -> int:
    return min(sum(len(comment.body) + 500 for comment in thread.comments), BYTES)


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
        self.remembered = Remembered()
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
        if earlier := self.remembered.responses.get(request) if conditional else None:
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
        if conditional:
            self.remembered.keep(request, response)
        return response
