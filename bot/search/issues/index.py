"""One repository's issues, with their duplicate groups, who cites whom, and their main errors."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Set
from dataclasses import dataclass, replace
from math import inf, nan

import numpy as np
from numpy.typing import NDArray

from ...domain.issue import Issue
from ..digest import Digest
from ..frequencies import Frequencies
from ..postings import Postings, post_terms, reply_terms
from ..terms import fault_of
from ..vectors import VectorIndex, Vectors

_NONE: frozenset[int] = frozenset()

OBJECT_BYTES = 2000  # for each issue, beside its arrays

Scores = NDArray[np.float64]  # by row

RECENT = 3000  # reports


class Groups:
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


@dataclass(frozen=True, slots=True)
class Entry:
    issue: Issue  # without its body
    digest: Digest
    vectors: Vectors | None = None
    row: int = -1

    @property
    def nbytes(self) -> int:
        arrays = self.digest.words, self.digest.clues, self.digest.discussion.words, self.vectors or b""
        return OBJECT_BYTES + sum(map(len, arrays))


def position(issue: Issue) -> tuple[float, float]:
    """An issue's place in time. Undated issues come last, and a report that is in no tracker after them."""
    return (issue.created_at.timestamp() if issue.created_at and issue.number else inf, issue.number or inf)


class IssueIndex:
    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.groups = Groups(self.entries)
        self.frequencies = Frequencies()
        self.citations = Citations()
        self.faults: defaultdict[int | None, set[int]] = defaultdict(set)  # the reports of each main error
        self.authors: Counter[str | None] = Counter()  # the issues that each has opened
        self.posts, self.replies, self.embeddings = Postings(post_terms), Postings(reply_terms), VectorIndex()
        self.by_row: list[int] = []
        # By row. A removed issue keeps its row for its return, and counts as opened at infinity until then.
        self._numbers, self.opened, self._closed = array("d"), array("d"), array("d")
        self.linked = array("d")  # 1 if it has a mark or a pointer
        self._rows: dict[int, int] = {}
        self._held = 0  # bytes

    def put(self, issue: Issue, digest: Digest, vectors: Vectors | None) -> None:
        old = self.entries.get(issue.number)
        # Most changes are a reply or a closing, and leave the weights as they are.
        same_post = old is not None and (old.digest.words, old.digest.clues) == (digest.words, digest.clues)
        self._unlink(issue.number)
        row = self._rows.setdefault(issue.number, len(self.by_row))
        if row == len(self.by_row):
            self.by_row.append(issue.number)
            for column in (self._numbers, self.opened, self._closed, self.linked):
                column.append(inf)
        if not same_post:
            self.posts.put(row, digest)
            if old:
                self.frequencies.count(old.digest, -1)
            self.frequencies.count(digest, 1)
        if not old or old.digest.discussion.words != digest.discussion.words:
            self.replies.put(row, digest)
        if not old or old.vectors != vectors:
            self.embeddings.put(row, vectors)
            self.embeddings.count(old.vectors if old else None, -1)
            self.embeddings.count(vectors, 1)
        self.opened[row], self._numbers[row] = position(issue)
        self._closed[row] = (
            (issue.closed_at.timestamp() if issue.closed_at else -inf) if issue.state == "closed" else inf
        )
        self.linked[row] = bool(issue.duplicate_of or digest.discussion.pointers)
        entry = self.entries[issue.number] = Entry(
            replace(issue, body="") if issue.body else issue, digest, vectors, row
        )
        self.groups.mark(issue.number, issue.duplicate_of)
        self.citations.add(issue.number, digest)
        if digest.errors:
            self.faults[fault_of(digest.errors)].add(issue.number)
        self.authors[issue.author] += 1
        self._held += entry.nbytes

    def remove(self, number: int) -> None:
        if entry := self._unlink(number):
            self.count(entry, -1)

    def _unlink(self, number: int) -> Entry | None:
        if entry := self.entries.pop(number, None):
            self.opened[entry.row] = self._numbers[entry.row] = inf
            self.groups.mark(number, None)
            self.citations.remove(number, entry.digest)
            self.faults[fault_of(entry.digest.errors)].discard(number)
            self.authors[entry.issue.author] -= 1
            self._held -= entry.nbytes
        return entry

    @property
    def nbytes(self) -> int:
        return self._held + sum(part.nbytes for part in (self.frequencies, self.posts, self.replies, self.embeddings))

    def count(self, entry: Entry, change: int) -> None:
        self.frequencies.count(entry.digest, change)
        self.embeddings.count(entry.vectors, change)

    def columns(self) -> tuple[Scores, Scores, Scores]:
        """Each row's number, and when it was opened and closed."""
        return np.array(self._numbers), np.array(self.opened), np.array(self._closed)


class PastScores:
    def __init__(self, corpus: IssueIndex) -> None:
        self._corpus = corpus
        self._odds = array("d")  # by row

    def note(self, number: int, odds: float | None) -> None:
        if entry := self._corpus.entries.get(number):
            self._odds.extend([nan] * (entry.row + 1 - len(self._odds)))
            self._odds[entry.row] = nan if odds is None else odds

    def false_alarms(self, before: float) -> NDArray[np.float64]:
        """Those of the latest reports that have no mark and no pointer."""
        odds = np.array(self._odds)
        opened, linked = (np.array(column[: len(odds)]) for column in (self._corpus.opened, self._corpus.linked))
        rows = np.flatnonzero(~np.isnan(odds) & (opened < before) & (linked == 0))
        since = np.partition(opened[rows], -RECENT)[-RECENT] if len(rows) > RECENT else -np.inf
        return odds[rows[opened[rows] >= since]]
