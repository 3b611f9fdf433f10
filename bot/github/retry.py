"""Waits out outages and rate limits where no job queue does: in the Action and on the command line."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from math import inf
from typing import Any, TypeVar

import httpx
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, retry_if_not_exception_type

from .client import Client, Connection, FixedToken
from .errors import RateLimited, TooHeavy, Unavailable

T = TypeVar("T")
FIRST_PAUSE = 1.0  # seconds, for a long read on the command line
ATTEMPTS = 9


@dataclass(frozen=True)
class Retry:
    say: Callable[[str], None]
    attempts: int
    first_pause: float  # it doubles with each attempt
    longest_pause: float = inf  # a longer one is not waited out
    passes_on: tuple[type[Exception], ...] = ()  # to a caller that has a better answer than to wait

    async def __call__(self, step: Callable[[], Awaitable[T]]) -> T:
        async def attempt() -> T:  # tenacity awaits only what is declared as a coroutine function
            return await step()

        retrying = AsyncRetrying(
            retry=retry_if_exception_type((Unavailable, RateLimited)) & retry_if_not_exception_type(self.passes_on),
            wait=self._pause,
            stop=lambda state: state.attempt_number >= self.attempts or self._pause(state) > self.longest_pause,
            before_sleep=self._announce,
            reraise=True,
        )
        return await retrying(attempt)

    def _pause(self, state: RetryCallState) -> float:
        limit = _rate_limit(state)
        return max(limit.wait, self.first_pause) if limit else self.first_pause * 2.0 ** (state.attempt_number - 1)

    def _announce(self, state: RetryCallState) -> None:
        if _rate_limit(state):
            until = datetime.now(UTC).astimezone() + timedelta(seconds=state.upcoming_sleep)
            self.say(f"GitHub's rate limit is used up: waiting until {until:%H:%M:%S}.")
        else:
            self.say(f"GitHub is not answering: trying again in {state.upcoming_sleep:.0f} s.")


def _rate_limit(state: RetryCallState) -> RateLimited | None:
    error = state.outcome.exception() if state.outcome else None
    return error if isinstance(error, RateLimited) else None


class RetryingClient(Client):
    """For one long read with a person's token."""

    def __init__(self, connection: Connection, token: str, say: Callable[[str], None]) -> None:
        super().__init__(connection, FixedToken(token))
        self._retry = Retry(say, ATTEMPTS, FIRST_PAUSE, passes_on=(TooHeavy,))
        self._has_answered = False

    async def get(self, url: str, params: Mapping[str, str | int] | None = None, **options: Any) -> httpx.Response:
        # A server that has never answered is more likely a wrong address than an outage.
        retry = self._retry if self._has_answered else replace(self._retry, attempts=4)
        response = await retry(partial(super().get, url, params, **options))
        self._has_answered = True
        return response

    async def graphql(self, query: str, **variables: object) -> Any:
        return await self._retry(partial(super().graphql, query, **variables))
