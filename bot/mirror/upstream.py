"""Searches of dependencies' trackers: cached, within GitHub's limits, and never in the comment's way."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from datetime import UTC, datetime, timedelta
from typing import Any

from ..domain.lookup import Search, SearchResult
from ..domain.payloads import IssueJson
from ..github.client import Client, FixedToken
from ..github.connection import Connection
from ..github.errors import GitHubError, RateLimited, Unavailable
from ..github.repository import RepositoryApi, search_issues
from ..settings import Settings
from ..store.lookups import Searches

FRESH_FOR = timedelta(hours=6)
PER_MINUTE = 25  # GitHub allows 30
PER_MINUTE_ANONYMOUS = 8  # and 10 without a token

log = logging.getLogger(__name__)


class _Budget:
    """Searches have a limit of their own, so reaching it pauses nothing else."""

    def __init__(self) -> None:
        self._sent: deque[float] = deque()
        self.paused_until = 0.0

    def spend(self, per_minute: int) -> None:
        now = time.monotonic()
        while self._sent and self._sent[0] < now - 60:
            self._sent.popleft()
        free_at = max(self.paused_until, self._sent[0] + 60 if len(self._sent) >= per_minute else 0)
        if free_at > now:
            raise RateLimited("no searches are left this minute", free_at - now)
        self._sent.append(now)


class Upstream:
    def __init__(self, cache: Searches, connection: Connection, settings: Settings) -> None:
        self._cache = cache
        self._retry_seconds = settings.retry_seconds
        self._budgets: defaultdict[Client, _Budget] = defaultdict(_Budget)
        token = settings.upstream_token and settings.upstream_token.get_secret_value()
        # An installation's token must never travel to another server.
        self._own_client = Client(connection, FixedToken(token or None)) if token or settings.upstream_api_url else None
        self._per_minute = PER_MINUTE_ANONYMOUS if self._own_client and not token else PER_MINUTE

    def client_for(self, client: Client) -> Client:
        return self._own_client or client

    async def search(self, client: Client, search: Search, seconds: float) -> tuple[list[SearchResult], float | None]:
        """Also return the seconds until it is worth trying again, if it gave no answer.

        When a search fails its older results stand, so that links don't come and go.
        """
        client = self.client_for(client)
        cached = await self._cache.get(search.query)
        items, retry_in = cached.items if cached else [], None
        if cached is None or datetime.now(UTC) - cached.fetched_at > FRESH_FOR:
            try:
                self._budgets[client].spend(self._per_minute)
                async with asyncio.timeout(seconds):
                    items = await search_if_public(client, search)
                await self._cache.save(_repository_of(items[0]) if items else search.repository, search.query, items)
            except RateLimited as limit:
                self._budgets[client].paused_until = time.monotonic() + limit.wait
                retry_in = limit.wait
            except (TimeoutError, Unavailable):
                retry_in = self._retry_seconds
            except GitHubError as error:
                log.info("%s can't be searched: %s", search.repository, error)
                items = []
        return results_of(items), retry_in


async def search_if_public(client: Client, search: Search) -> list[dict[str, Any]]:
    repository = await RepositoryApi(client, search.repository).repository()
    if repository.private:  # the token may see into it
        return []
    # Unlike other calls, a search does not follow a rename or a transfer.
    found = await search_issues(client, search.query.replace(search.repository, repository.full_name, 1))
    if not found.complete and not found.items:
        raise Unavailable("the search timed out")
    return found.items


def results_of(items: list[dict[str, Any]]) -> list[SearchResult]:
    return [SearchResult(_repository_of(item), item["html_url"], IssueJson(**item).to_issue()) for item in items]


def _repository_of(item: dict[str, Any]) -> str:
    """By its present name."""
    return "/".join(item["html_url"].split("/")[-4:-2])
