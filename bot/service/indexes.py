"""Each active repository's history, in memory. An index catches up from the store before it answers."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace

from ..match.duplicates.digest import USABLE_VERSIONS, Digest
from ..match.duplicates.history import History
from ..match.findings import Verdicts
from ..store import Store
from ..store.issues import Change

IDLE_SECONDS = 1800


@dataclass
class _Index:
    history: History = field(default_factory=History)
    revision: int = 0
    rejected: dict[int, frozenset[int]] = field(default_factory=dict)  # as the history was told
    used_at: float = field(default_factory=time.monotonic)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Indexes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._indexes: defaultdict[int, _Index] = defaultdict(_Index)

    @asynccontextmanager
    async def current(self, repository: int) -> AsyncIterator[History]:
        """The history is the caller's alone until the block ends, so it may be used from a thread."""
        index = self._indexes[repository]
        index.used_at = time.monotonic()
        async with index.lock:
            revision = index.revision
            async for changes in self._store.issues.changes(repository, after=index.revision):
                verdicts = await self._store.verdicts.standing(repository, [change.issue.number for change in changes])
                await asyncio.to_thread(_apply, index, changes, verdicts)
                revision = max(revision, *(change.revision for change in changes))
            index.revision = revision
            yield index.history

    def drop(self, repository: int) -> None:
        self._indexes.pop(repository, None)

    def drop_idle(self, seconds: float = IDLE_SECONDS) -> None:
        for repository, index in list(self._indexes.items()):
            if time.monotonic() - index.used_at >= seconds:
                self.drop(repository)

    def __len__(self) -> int:
        return len(self._indexes)


def original_of(mark: int | None, decided: Verdicts) -> int | None:
    """What an issue is a duplicate of. A verdict outranks the mark on GitHub."""
    overruled = decided.never_duplicate or mark in decided.not_duplicate_of
    return decided.duplicate_of or (None if overruled else mark)


def _apply(index: _Index, changes: list[Change], verdicts: Mapping[int, Verdicts]) -> None:
    history = index.history
    for change in changes:
        issue, decided = change.issue, verdicts[change.issue.number]
        if change.deleted:
            if history.get(issue.number):
                history.remove(issue.number)
        elif change.digest and change.digest_version in USABLE_VERSIONS:  # else it comes again once it has been read
            original = original_of(issue.duplicate_of, decided)
            history.put(replace(issue, duplicate_of=original), Digest.from_bytes(change.digest))
        _set_rejections(index, issue.number, decided.not_duplicate_of)


def _set_rejections(index: _Index, number: int, others: frozenset[int]) -> None:
    for other in index.rejected.pop(number, frozenset()) - others:
        if number not in index.rejected.get(other, ()):  # a pair can be rejected from either side
            index.history.unreject(number, other)
    for other in others:
        index.history.reject(number, other)
    if others:
        index.rejected[number] = others
