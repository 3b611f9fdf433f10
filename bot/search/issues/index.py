"""One repository's issues, with their duplicate groups, who cites whom, and their main errors."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Set
from math import inf, nan

import numpy as np
from numpy.typing import NDArray

from ...domain.document import Document
from ...domain.issue import Issue
from ..digest import Digest
from ..index import Entry, Index
from ..terms import fault_of
from ..vectors import Vectors

_NONE: frozenset[int] = frozenset()


RECENT = 3000  # reports


class Groups:
    """The groups that staff's duplicate marks form. Marks may chain, loop, or point at an issue that is missing."""

    def __init__(self, present: Container[int]) -> None:
        self._present = present
        self._target: dict[int, int] = {}
        self._sources: dict[int, set[int]] = {}

    def __len__(self) -> int:
        """The number of marks."""
        return len(self._target)

    def __contains__(self, number: int) -> bool:
        """Whether a mark starts or ends at this issue."""
        return number in self._target or bool(self._sources.get(number))

    def mark(self, number: int, duplicate_of: int | None) -> None:
        if number in self._target:
            self._sources[self._target.pop(number)].discard(number)
        if duplicate_of is not None and duplicate_of != number:
            self._target[number] = duplicate_of
            self._sources.setdefault(duplicate_of, set()).add(number)

    def canonical(self, number: int) -> int:
        """The last issue of the chain that exists, or the lowest number of the loop that it ends in."""
        chain: dict[int, None] = {}
        while number not in chain:
            chain[number] = None
            target = self._target.get(number)
            if target is None or target not in self._present:
                return number
            number = target
        visited = list(chain)
        return min(visited[visited.index(number) :])

    def members(self, canonical: int) -> set[int]:
        found, waiting = {canonical}, [canonical]
        while waiting:
            new = self._sources.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found


def cited_by(digest: Digest) -> set[int]:
    return {*digest.cited, *digest.discussion.cited}


class Citations:
    """Which threads cite which issues."""

    def __init__(self) -> None:
        self._citing: defaultdict[int, set[int]] = defaultdict(set)

    def add(self, number: int, digest: Digest) -> None:
        for cited in cited_by(digest):
            self._citing[cited].add(number)

    def remove(self, number: int, digest: Digest) -> None:
        for cited in cited_by(digest):
            self._citing[cited].discard(number)

    def citing(self, number: int) -> Set[int]:
        return self._citing.get(number, _NONE)


def position(issue: Document) -> tuple[float, float]:
    """An issue's place in time. Undated issues come last, and a report that is in no tracker after them."""
    return (issue.created_at.timestamp() if issue.created_at and issue.number else inf, issue.number or inf)


class IssueIndex(Index[Issue]):
    entries: dict[int, Entry[Issue]]

    def __init__(self) -> None:
        super().__init__()
        self.groups = Groups(self.entries)
        self.citations = Citations()
        self.faults: defaultdict[int | None, set[int]] = defaultdict(set)  # the reports of each main error
        self.authors: Counter[str | None] = Counter()  # the issues that each has opened
        self.linked = array("d")  # by row: 1 if it has a mark or a pointer

    def put(self, document: Issue, digest: Digest, vectors: Vectors | None = None) -> None:
        number = document.number
        self._unlink(number)
        super().put(document, digest, vectors)
        row = self.entries[number].row
        self.linked[row : row + 1] = array("d", [bool(document.duplicate_of or digest.discussion.pointers)])
        self.groups.mark(number, document.duplicate_of)
        self.citations.add(number, digest)
        if digest.errors:
            self.faults[fault_of(digest.errors)].add(number)
        self.authors[document.author] += 1

    def remove(self, key: int) -> None:
        self._unlink(key)
        super().remove(key)

    def _unlink(self, number: int) -> None:
        if entry := self.entries.get(number):
            self.groups.mark(number, None)
            self.citations.remove(number, entry.digest)
            self.faults[fault_of(entry.digest.errors)].discard(number)
            self.authors[entry.document.author] -= 1

    def _position(self, document: Issue) -> tuple[float, float]:
        return position(document)


class PastScores:
    """How sure the best match of each past report was. It calibrates the thresholds."""

    def __init__(self, index: IssueIndex) -> None:
        self._index = index
        self._odds = array("d")  # by row

    def note(self, number: int, odds: float | None) -> None:
        if entry := self._index.entries.get(number):
            self._odds.extend([nan] * (entry.row + 1 - len(self._odds)))
            self._odds[entry.row] = nan if odds is None else odds

    def false_alarms(self, before: float) -> NDArray[np.float64]:
        """Those of the latest reports that have no mark and no pointer."""
        odds = np.array(self._odds)
        opened, linked = (np.array(column[: len(odds)]) for column in (self._index.opened, self._index.linked))
        rows = np.flatnonzero(~np.isnan(odds) & (opened < before) & (linked == 0))
        since = np.partition(opened[rows], -RECENT)[-RECENT] if len(rows) > RECENT else -np.inf
        return odds[rows[opened[rows] >= since]]
