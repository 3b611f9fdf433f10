"""A person's search in one mirrored repository. The caller has checked that they may read it."""

import asyncio
from collections.abc import Collection, Sequence
from typing import Any

from cachetools import LRUCache

from ..domain.issue import Issue, Repository
from ..domain.project import Project
from ..embeddings import Loader
from ..search.everything import NUMBERED, Scan, Searchable, scans_for, search_everything
from ..search.query import Query
from ..search.results import Occurrences, Result, rank, search, sought_by
from ..store import Store
from .indexes import Indexes

FEW = 5000  # issues; to scan more, all are scanned
KEPT = 100  # scans, as each key on a page of results searches again


class Searcher:
    def __init__(self, store: Store, indexes: Indexes, model: Loader) -> None:
        self._store, self._indexes, self._model = store, indexes, model
        self._scans: LRUCache[tuple[object, ...], set[int]] = LRUCache(KEPT)

    async def search(self, repository: Repository, query: Query) -> list[Result[Issue]]:
        """Best first. The issue that a number or an address names comes before all others."""
        if not query.covers(repository.full_name):
            return []
        named = await self._store.issues.get(repository.id, [query.reference.number]) if query.reference else {}
        results = [Result(issue, float("inf")) for issue in named.values()]
        if query.text or not query.reference:
            results += [each for each in await self._matches(repository.id, query) if each.document.number not in named]
        return sorted(results, key=lambda result: rank(result, query))

    async def _matches(self, repository: int, query: Query) -> list[Result[Issue]]:
        revision, encode = await self._store.issues.revision(repository), await self._model.present()

        async def scan(texts: Sequence[str], among: Collection[int] | None, every: bool = True) -> set[int] | None:
            few = frozenset(among) if among is not None and len(among) <= FEW else None
            key = repository, revision, frozenset(texts), frozenset(query.places), every, few
            if texts and key not in self._scans:
                self._scans[key] = await self._store.threads.containing(repository, texts, query.places, every, few)
            return self._scans.get(key)

        phrases = await scan(query.phrases, None)
        found = Occurrences(await scan(query.words, phrases), phrases)
        async with self._indexes.current(repository) as history:
            matches = await asyncio.to_thread(lambda: search(history.index, query, found, sought_by(query, encode)))
        excluded = await scan(query.excluded, [each.document.number for each in matches], every=False) or ()
        return [each for each in matches if each.document.number not in excluded]

    async def everything(self, project: Project, query: Query) -> list[Result[Any]]:
        """Among its documents of every kind."""
        assert project.repository
        repository, encode = project.repository.id, await self._model.present()
        scans = (scan for kind in query.kinds.intersection(NUMBERED) for scan in scans_for(query, kind) if scan.texts)
        found = {scan: await self._scan(repository, scan) for scan in scans}
        async with self._indexes.whole(repository) as (history, pulls, discussions, docs):
            searchable = Searchable(project, history, found.__getitem__, pulls, discussions, docs)
            return await asyncio.to_thread(search_everything, [searchable], query, encode)

    async def _scan(self, repository: int, scan: Scan) -> set[int]:
        if scan.kind == "issue":
            return await self._store.threads.containing(repository, scan.texts, scan.places, scan.every, None)
        documents = self._store.pulls if scan.kind == "pull" else self._store.discussions
        return await documents.containing(repository, scan.texts, scan.places, scan.every)
