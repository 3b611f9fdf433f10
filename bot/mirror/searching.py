"""A person's search in one mirrored repository. The caller has checked that they may read it."""

import asyncio
from collections.abc import Sequence

from cachetools import LRUCache

from ..domain.issue import Repository
from ..embeddings import Loader
from ..search.query import Query
from ..search.results import Occurrences, Result, rank, search
from ..store import Store
from .indexes import Indexes

KEPT = 100  # scans, as each key on a page of results searches again


class Searcher:
    def __init__(self, store: Store, indexes: Indexes, model: Loader) -> None:
        self._store, self._indexes, self._model = store, indexes, model
        self._scans: LRUCache[tuple[object, ...], set[int]] = LRUCache(KEPT)

    async def search(self, repository: Repository, query: Query) -> list[Result]:
        """Best first. The issue that a number or an address names comes before all others."""
        if not query.covers(repository.full_name):
            return []
        named = await self._store.issues.get(repository.id, [query.reference.number]) if query.reference else {}
        results = [Result(issue, float("inf")) for issue in named.values()]
        if query.text or not query.reference:
            found, encode = await self._occurrences(repository.id, query), await self._model.present()
            async with self._indexes.current(repository.id) as history:
                matches = await asyncio.to_thread(search, history.index, query, found, encode)
            results += [each for each in matches if each.issue.number not in named]
        return sorted(results, key=lambda result: rank(result, query))

    async def _occurrences(self, repository: int, query: Query) -> Occurrences:
        revision = await self._store.issues.revision(repository)

        async def scan(texts: Sequence[str], every: bool = True) -> set[int] | None:
            key = repository, revision, frozenset(texts), frozenset(query.places), every
            if texts and key not in self._scans:
                self._scans[key] = await self._store.threads.containing(repository, texts, query.places, every)
            return self._scans.get(key)

        return Occurrences(await scan(query.words), await scan(query.phrases), await scan(query.excluded, False) or ())
