"""A client for one long read: it waits out rate limits and outages."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, TypeVar

import httpx

from ..github.client import Client, FixedToken
from ..github.connection import Connection
from ..github.errors import RateLimited, Unavailable

T = TypeVar("T")
PAUSES = (1, 2, 5, 15, 30, 60, 60, 120)  # seconds between tries in an outage


class PatientClient(Client):
    def __init__(self, connection: Connection, token: str, say: Callable[[str], None]) -> None:
        super().__init__(connection, FixedToken(token))
        self._say = say
        self._has_answered = False

    async def get(self, url: str, params: Mapping[str, str | int] | None = None, **options: Any) -> httpx.Response:
        return await self._patiently(partial(super().get, url, params, **options))

    async def graphql(self, query: str, **variables: object) -> Any:
        return await self._patiently(partial(super().graphql, query, **variables))

    async def _patiently(self, request: Callable[[], Awaitable[T]]) -> T:
        failures = 0
        while True:
            try:
                answer = await request()
            except RateLimited as limit:
                wait = max(limit.wait, PAUSES[0])
                until = datetime.now(UTC).astimezone() + timedelta(seconds=wait)
                self._say(f"GitHub's rate limit is used up: waiting until {until:%H:%M:%S}.")
            except Unavailable as outage:
                # A server that has never answered is more likely a wrong address than an outage.
                if failures == (len(PAUSES) if self._has_answered or outage.status else 1):
                    raise
                wait = PAUSES[failures]
                failures += 1
                if failures > 1:
                    self._say(f"GitHub is not answering: trying again in {wait} s.")
            else:
                self._has_answered = True
                return answer
            await asyncio.sleep(wait)
