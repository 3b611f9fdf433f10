"""Runs the engine against a repository's index, and fetches what the features ask to have looked up."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from ..domain.lookup import FixOf, Lookup, Search
from ..domain.release import Fix
from ..embeddings import Loader
from ..engine import Triage, triage
from ..engine.lookups import Answered, triage_with_lookups
from ..features.case import Case
from ..github.repository import RepositoryApi
from .fixes import Fixes
from .indexes import Indexes
from .learning import LoadedModels
from .upstream import Upstream

UNHURRIED_SECONDS = 30


@dataclass(frozen=True)
class Analyzer:
    indexes: Indexes
    upstream: Upstream
    fixes: Fixes
    learned: LoadedModels
    model: Loader

    async def run(self, case: Case) -> Triage:
        """With what the case already knows, and no request."""
        repository = _repository(case)
        case = replace(case, learned=await self.learned.current(repository))
        encode, issue = await self.model.present(), case.thread.issue
        async with self.indexes.current(repository) as history:
            if encode:
                case = replace(case, vectors=history.vectors(issue.number) or await asyncio.to_thread(encode, issue))
            return await asyncio.to_thread(triage, replace(case, history=history))

    async def run_with_own_fixes(self, case: Case, api: RepositoryApi | None = None) -> Triage:
        """It asks no other repository, and without an `api` it goes by the store alone."""

        async def fetch(lookup: Lookup[Any]) -> object:
            if isinstance(lookup, FixOf) and not lookup.is_upstream:
                return await self.fix(_repository(case), lookup, api)
            return None

        return (await triage_with_lookups(case, fetch, self.run)).result

    async def fix(self, repository: int, lookup: FixOf, api: RepositoryApi | None) -> Fix | None:
        if api is None:
            return await self.fixes.stored(repository, lookup)
        return (await self.fixes.find(repository, lookup, api, UNHURRIED_SECONDS))[0]

    async def run_with_lookups(self, case: Case, api: RepositoryApi, seconds: float) -> tuple[Answered, float | None]:
        """A lookup that takes over `seconds`, or fails, costs only its own answer.

        Also return the seconds until such lookups are worth trying again.
        """
        waits = []

        async def fetch(lookup: Lookup[Any]) -> object:
            answer, wait = await self._fetch(lookup, case, api, seconds)
            waits.append(wait)
            return answer

        answered = await triage_with_lookups(case, fetch, self.run)
        return answered, max((wait for wait in waits if wait is not None), default=None)

    async def _fetch(
        self, lookup: Lookup[Any], case: Case, api: RepositoryApi, seconds: float
    ) -> tuple[object, float | None]:
        match lookup:
            case FixOf(issue, is_upstream=is_upstream):
                home = RepositoryApi(self.upstream.client_for(api.client), issue.repository) if is_upstream else api
                return await self.fixes.find(_repository(case), lookup, home, seconds)
            case Search():
                return await self.upstream.search(api.client, lookup, seconds)
        raise TypeError(f"nothing fetches a {type(lookup).__name__}")


def _repository(case: Case) -> int:
    assert case.project.repository
    return case.project.repository.id
