"""Runs the engine against a repository's index, and fetches what the features ask to have looked up."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from ..domain.lookup import FixOf, Lookup, Search
from ..domain.release import Fix
from ..embeddings.model import Loader
from ..engine import Triage, triage
from ..features.case import Case
from ..github.repository import RepositoryApi
from .fixes import Fixes
from .indexes import Indexes
from .learning import LoadedModels
from .upstream import Upstream

UNHURRIED_SECONDS = 30
MAX_ROUNDS = 3  # an answer may raise a further question


@dataclass(frozen=True)
class Answered:
    case: Case  # with the answers
    result: Triage
    retry_in: float | None  # seconds until it is worth trying the lookups that gave no answer


@dataclass(frozen=True)
class Analyzer:
    indexes: Indexes
    upstream: Upstream
    fixes: Fixes
    learned: LoadedModels
    model: Loader

    async def run(self, case: Case) -> Triage:
        """With what the case already knows, and no request."""
        assert case.project.repository
        repository = case.project.repository.id
        case = replace(case, learned=await self.learned.current(repository))
        encode, issue = await self.model.present(), case.thread.issue
        async with self.indexes.current(repository) as history:
            if encode:
                case = replace(case, vectors=history.vectors(issue.number) or await asyncio.to_thread(encode, issue))
            return await asyncio.to_thread(triage, replace(case, history=history))

    async def run_with_stored(self, case: Case, api: RepositoryApi | None = None) -> Triage:
        """Also with the fixes of the repository's own issues. Only with an `api` does it ask for any."""
        assert case.project.repository
        result, repository = await self.run(case), case.project.repository.id
        own = (each for each in result.lookups if isinstance(each, FixOf) and not each.upstream)
        fixes: dict[Lookup[Any], Any] = {each: await self.fix(repository, each, api) for each in own}
        return await self.run(replace(case, answers={**case.answers, **fixes})) if any(fixes.values()) else result

    async def fix(self, repository: int, lookup: FixOf, api: RepositoryApi | None) -> Fix | None:
        if api is None:
            return await self.fixes.stored(repository, lookup)
        return (await self.fixes.find(repository, lookup, api, UNHURRIED_SECONDS))[0]

    async def run_with_lookups(self, case: Case, api: RepositoryApi, seconds: float) -> Answered:
        """A lookup that takes over `seconds`, or fails, costs only its own answer."""
        result, waits = await self.run(case), []
        for _ in range(MAX_ROUNDS):
            if not result.lookups:
                break
            fetched = await asyncio.gather(*(self._fetch(lookup, case, api, seconds) for lookup in result.lookups))
            answers = {lookup: answer for lookup, (answer, _) in zip(result.lookups, fetched, strict=True)}
            case = replace(case, answers={**case.answers, **answers})
            waits += [wait for _, wait in fetched if wait is not None]
            result = await self.run(case) if any(answers.values()) else replace(result, lookups=())
        return Answered(case, result, max(waits, default=None))

    async def _fetch(
        self, lookup: Lookup[Any], case: Case, api: RepositoryApi, seconds: float
    ) -> tuple[object, float | None]:
        assert case.project.repository
        match lookup:
            case FixOf(upstream=name):
                home = RepositoryApi(self.upstream.client_for(api.client), name) if name else api
                return await self.fixes.find(case.project.repository.id, lookup, home, seconds)
            case Search():
                return await self.upstream.search(api.client, lookup, seconds)
        raise TypeError(f"nothing fetches a {type(lookup).__name__}")
