"""Runs the engine against a repository's index, and fetches what the features ask to have looked up."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from ..domain.job import IssueJob
from ..domain.lookup import Compare, FixOf, Lookup, ReleaseOf, Search, SearchResult
from ..domain.payloads import IssueJson
from ..domain.release import Fix
from ..embeddings import Loader
from ..engine import Triage, triage
from ..engine.lookups import Answered, triage_with_lookups
from ..features.case import Case
from ..github.client import Client, Connection, FixedToken
from ..github.errors import GitHubError, RateLimited, Unavailable
from ..github.repository import RepositoryApi, search_issues
from ..settings import Settings
from ..store.lookups import Searches
from .fixes import Fixes
from .indexes import Indexes
from .learning import LoadedModels
from .opinions import SecondOpinions
from .siblings import SiblingSearch

FRESH_FOR = timedelta(hours=6)  # a search's results
PER_MINUTE = 25  # searches; GitHub allows 30
PER_MINUTE_ANONYMOUS = 8  # and 10 without a token
UNHURRIED_SECONDS = 30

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
    """Searches of dependencies' trackers: cached, within GitHub's limits, and never in the comment's way."""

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


@dataclass(frozen=True)
class Analyzer:
    indexes: Indexes
    upstream: Upstream
    fixes: Fixes
    learned: LoadedModels
    model: Loader
    opinions: SecondOpinions | None  # None without a language model
    siblings: SiblingSearch

    async def run(self, case: Case) -> Triage:
        """With what the case already knows, and no lookup."""
        case = await self._prepared(case)
        async with self.indexes.whole(_repository(case)) as (history, pulls, discussions, docs):
            case = replace(case, history=history, pulls=pulls, discussions=discussions, docs=docs)
            return await asyncio.to_thread(triage, case)

    async def _prepared(self, case: Case) -> Case:
        """With all that stays the same from one round of lookups to the next."""
        if case.siblings is not None:
            return case
        repository, issue = _repository(case), case.thread.issue
        has_model = bool(self.opinions and issue.number)  # Try it sends nothing anywhere
        case = replace(case, learned=await self.learned.current(repository), has_model=has_model)
        if encode := await self.model.present():
            async with self.indexes.current(repository) as history:
                stored = history.vectors(issue.number)
            case = replace(case, vectors=stored or await asyncio.to_thread(encode, issue))
        return replace(case, siblings=await self.siblings.run(case))

    async def run_with_own_fixes(self, case: Case, api: RepositoryApi | None = None) -> Triage:
        """It asks no other repository and no language model, and without an `api` it goes by the store alone."""

        async def fetch(lookup: Lookup[Any]) -> object:
            if isinstance(lookup, ReleaseOf) or (isinstance(lookup, FixOf) and not lookup.is_upstream):
                return await self.fix(_repository(case), lookup, api)
            if isinstance(lookup, Compare) and self.opinions:
                return await self.opinions.recall(_repository(case), lookup)
            return None

        return (await triage_with_lookups(await self._prepared(case), fetch, self.run)).result

    async def fix(self, repository: int, lookup: FixOf | ReleaseOf, api: RepositoryApi | None) -> Fix | None:
        """Without an `api` it goes by the store alone."""
        if api is None:
            return await self.fixes.stored(repository, lookup)
        return (await self.fixes.find(repository, lookup, api, UNHURRIED_SECONDS))[0]

    async def run_with_lookups(
        self, case: Case, api: RepositoryApi, seconds: float, job: IssueJob | None = None
    ) -> tuple[Answered, float | None]:
        """A lookup that takes over `seconds`, or fails, costs only its own answer.

        Also return the seconds until such lookups are worth trying again. The language model is asked only for a
        `job`, which is run again if it answers late.
        """
        waits = []

        async def fetch(lookup: Lookup[Any]) -> object:
            answer, wait = await self._fetch(lookup, case, api, seconds, job)
            waits.append(wait)
            return answer

        answered = await triage_with_lookups(await self._prepared(case), fetch, self.run)
        return answered, max((wait for wait in waits if wait is not None), default=None)

    async def _fetch(
        self, lookup: Lookup[Any], case: Case, api: RepositoryApi, seconds: float, job: IssueJob | None
    ) -> tuple[object, float | None]:
        match lookup:
            case FixOf(issue, is_upstream=is_upstream):
                home = RepositoryApi(self.upstream.client_for(api.client), issue.repository) if is_upstream else api
                return await self.fixes.find(_repository(case), lookup, home, seconds)
            case ReleaseOf():
                return await self.fixes.find(_repository(case), lookup, api, seconds)
            case Search():
                return await self.upstream.search(api.client, lookup, seconds)
            case Compare() if self.opinions:
                opinions = await (
                    self.opinions.ask(job, lookup) if job else self.opinions.recall(_repository(case), lookup)
                )
                return opinions, opinions.retry_in
        raise TypeError(f"nothing fetches a {type(lookup).__name__}")


def _repository(case: Case) -> int:
    assert case.project.repository
    return case.project.repository.id
