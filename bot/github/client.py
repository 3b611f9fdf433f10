"""Requests under one identity: an installation, a person's token, the App itself or nobody."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import httpx

from ..domain.job import Later
from .connection import PER_PAGE as PER_PAGE
from .connection import Connection
from .errors import TooHeavy, Unauthorized, Unavailable, graphql_error

GRAPHQL_TIMEOUTS = (502, 504)
RESERVED = 0.2  # of the quota, for new issues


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
