"""Each active repository's history, in memory. An index catches up from the store before it answers."""

import asyncio
import gc
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping, Sized
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from ..domain.discussion import Discussion
from ..domain.verdict import Ruling
from ..search.digest import USABLE_VERSIONS, Digest
from ..search.docs.index import DocsIndex
from ..search.issues.history import History
from ..search.pulls.history import PullHistory
from ..search.texts import Parts, Texts
from ..search.vectors import Vectors
from ..store import Store, documents
from ..store.database import BATCH
from ..store.docs import Docs, Page
from ..store.issues import Change
from ..store.texts import StoredTexts
from ..store.vectors import Stored

IDLE_SECONDS = 1800
LARGE = 10_000  # issues; loading that many takes seconds, which nobody should wait for after a quiet hour

_Source = documents.Documents[Any] | Docs | StoredTexts


@dataclass
class _Index:
    history: History = field(default_factory=History)
    pulls: PullHistory = field(default_factory=PullHistory)
    discussions: History = field(default_factory=History)
    docs: DocsIndex = field(default_factory=DocsIndex)
    texts: Texts = field(default_factory=Texts)  # empty until somebody searches
    revision: int = 0
    latest: Mapping[str, int] = field(default_factory=dict)  # the store's revisions, when the lock was taken
    source_revisions: dict[object, int] = field(default_factory=dict)
    rejected: dict[int, frozenset[int]] = field(default_factory=dict)  # as the history was told
    nbytes: int = 0  # the histories', which may be read only under the lock
    used_at: float = field(default_factory=time.monotonic)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def weigh(self) -> None:
        self.nbytes = sum(each.nbytes for each in (self.history, self.pulls, self.discussions, self.docs, self.texts))


class Sources(NamedTuple):
    history: History
    pulls: PullHistory
    discussions: History
    docs: DocsIndex


class Indexes:
    def __init__(self, store: Store, most_bytes: int) -> None:
        self._store = store
        self._most_bytes = most_bytes
        self._indexes: defaultdict[int, _Index] = defaultdict(_Index)

    @asynccontextmanager
    async def current(self, repository: int) -> AsyncIterator[History]:
        """The issues alone."""
        async with self._locked(repository) as index:
            yield index.history

    @asynccontextmanager
    async def with_pulls(self, repository: int) -> AsyncIterator[tuple[History, PullHistory]]:
        async with self._locked(repository) as index:
            await self._catch_up(repository, index, self._store.pulls, partial(_apply_documents, index.pulls))
            yield index.history, index.pulls

    @asynccontextmanager
    async def whole(self, repository: int) -> AsyncIterator[Sources]:
        async with self._locked(repository) as index:
            yield await self._sources(repository, index)

    @asynccontextmanager
    async def with_texts(self, repository: int) -> AsyncIterator[tuple[Sources, Texts]]:
        async with self._locked(repository) as index:
            sources = await self._sources(repository, index)
            for stored in self._store.whole_texts:
                await self._catch_up(repository, index, stored, partial(_apply_texts, index.texts, stored.kind))
            yield sources, index.texts

    async def _sources(self, repository: int, index: _Index) -> Sources:
        store, catch_up = self._store, partial(self._catch_up, repository, index)
        await catch_up(store.pulls, partial(_apply_documents, index.pulls))
        await catch_up(store.discussions, partial(_apply_documents, index.discussions))
        await catch_up(store.docs, partial(_apply_pages, index.docs))
        return Sources(index.history, index.pulls, index.discussions, index.docs)

    async def _catch_up(self, repository: int, index: _Index, source: _Source, apply: Callable[[Any], None]) -> None:
        known = index.source_revisions.get(source, 0)
        if (revision := index.latest[source.counter]) != known:
            async for changes in source.changes(repository, after=known):
                await _in_thread(apply, changes)
            index.source_revisions[source] = revision
            index.weigh()
            self._make_room()

    @asynccontextmanager
    async def beside(self, repository: int, sibling: int) -> AsyncIterator[tuple[History, History, PullHistory]]:
        """The repository's issues, and a sibling's issues and pull requests."""
        ours, theirs = self.current(repository), self.with_pulls(sibling)
        if repository < sibling:  # always in one order, as each may be the other's sibling
            async with ours as history, theirs as both:
                yield history, *both
        else:
            async with theirs as both, ours as history:
                yield history, *both

    @asynccontextmanager
    async def _locked(self, repository: int) -> AsyncIterator[_Index]:
        """The index is the caller's alone until the block ends, so it may be used from a thread."""
        index = self._indexes[repository]
        index.used_at = time.monotonic()
        async with index.lock:
            index.latest = await self._store.repositories.revisions(repository)
            if (revision := index.latest["revision"]) != index.revision:
                async for changes in self._store.issues.changes(repository, after=index.revision):
                    rulings = await self._store.verdicts.rulings(repository, [each.issue.number for each in changes])
                    await _in_thread(partial(_apply, index, rulings), changes)
                async for stored in self._store.vectors.changes(repository, after=index.revision):
                    await _in_thread(partial(_apply_vectors, index.history), stored)
                index.revision = revision
            index.weigh()
            self._make_room()
            yield index

    def _make_room(self) -> None:
        """Those that were used longest ago go first. The largest does not count, or every small one might evict it."""
        by_use = sorted(self._indexes, key=lambda repository: self._indexes[repository].used_at)
        largest = max(by_use, key=lambda repository: self._indexes[repository].nbytes, default=None)
        by_use = [repository for repository in by_use if repository != largest]
        excess = sum(self._indexes[repository].nbytes for repository in by_use) - self._most_bytes
        for repository in by_use:
            if excess > 0 and not self._indexes[repository].lock.locked():
                excess -= self._indexes.pop(repository).nbytes

    async def load_largest(self) -> None:
        """If it is large. The budget always has room for that one."""
        if repository := await self._store.issues.largest(at_least=LARGE):
            async with self.whole(repository):
                pass

    def drop(self, repository: int) -> None:
        self._indexes.pop(repository, None)

    def drop_idle(self, seconds: float = IDLE_SECONDS) -> None:
        for repository, index in list(self._indexes.items()):
            if time.monotonic() - index.used_at >= seconds and len(index.history) < LARGE:
                self.drop(repository)

    def __contains__(self, repository: int) -> bool:
        return repository in self._indexes

    def __len__(self) -> int:
        return len(self._indexes)


async def _in_thread(apply: Callable[[Any], None], changes: Sized) -> None:
    await asyncio.to_thread(apply, changes)
    if len(changes) == BATCH:
        # Walking a large index would stop the whole service for half a second. It has no cycles, so it is still freed.
        gc.collect()
        gc.freeze()


def _apply(index: _Index, rulings: Mapping[int, Ruling], changes: list[Change]) -> None:
    history = index.history
    for change in changes:
        ruling = rulings[change.issue.number]
        issue = replace(change.issue, duplicate_of=ruling.original)
        if change.deleted:
            history.remove(issue.number)
        # An edited issue has version 0. Its new title counts at once, and its words once it has been read again.
        elif change.digest and (change.digest_version in USABLE_VERSIONS or history.get(issue.number)):
            digest = Digest.from_bytes(change.digest)
            history.put(issue, digest if change.digest_version else digest.without_answer())  # it may have been deleted
        _set_rejections(index, issue.number, ruling.not_duplicate_of)


def _apply_documents(history: PullHistory | History, changes: list[documents.Change[Any]]) -> None:
    for document, version, digest, vectors in changes:
        if digest is None or (isinstance(document, Discussion) and document.is_outdated):
            history.remove(document.number)
        elif version in (0, *USABLE_VERSIONS):  # an edited one has 0, and its new title counts at once
            history.put(document, Digest.from_bytes(digest), Vectors(vectors) if vectors else None)


def _apply_pages(docs: DocsIndex, pages: list[Page]) -> None:
    for page in pages:
        if page.sections:
            docs.put(page.path, page.sections, page.vectors)
        else:
            docs.remove(page.path)


def _apply_texts(texts: Texts, kind: str, changes: list[tuple[int, Parts]]) -> None:
    for number, parts in changes:
        texts.put_parts(kind, number, parts)


def _apply_vectors(history: History, stored: list[Stored]) -> None:
    for each in stored:
        history.set_vectors(each.number, Vectors(each.vectors) if each.vectors else None)
        history.past_scores.note(each.number, each.best)


def _set_rejections(index: _Index, number: int, others: frozenset[int]) -> None:
    for other in index.rejected.pop(number, frozenset()) - others:
        if number not in index.rejected.get(other, ()):  # a pair can be rejected from either side
            index.history.unreject(number, other)
    for other in others:
        index.history.reject(number, other)
    if others:
        index.rejected[number] = others
