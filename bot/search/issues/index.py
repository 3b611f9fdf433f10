"""One repository's issues, with their duplicate groups, who cites whom, and their main errors."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Set
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domain.document import Document
from ...domain.issue import Issue
from ..digest import Digest
from ..index import Entry, Index
from ..saving import Saved, as_sets, listed
from ..terms import fault_of
from ..vectors import Vectors

NOBODY: frozenset[int] = frozenset()


RECENT = 3000  # reports
UNKNOWN, MARKED, CITED = -1, 1, 2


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
        if number not in self._target:
            return number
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

    def save(self) -> list[Any]:
        return listed(self._citing)

    def load(self, saved: list[Any]) -> None:
        self._citing = as_sets(saved)

    def citing(self, number: int) -> Set[int]:
        return self._citing.get(number, NOBODY)


def position(issue: Document) -> tuple[float, float]:
    """An issue's place in time. Undated issues come last, and a report that is in no tracker after them."""
    return (issue.created_at.timestamp() if issue.created_at and issue.number else inf, issue.number or inf)


class IssueIndex(Index[Issue]):
    kind = Issue
    entries: dict[int, Entry[Issue]]

    def __init__(self) -> None:
        super().__init__()
        self.groups = Groups(self.entries)
        self.citations = Citations()
        self.faults: defaultdict[int | None, set[int]] = defaultdict(set)  # the reports of each main error
        self.authors: Counter[str | None] = Counter()  # the issues that each has opened
        self.linked = array("d")  # by row: 1 if it has a mark or a pointer
        self.linking: dict[int, tuple[float, float]] = {}  # the position of each on which staff gave an address

    def put(self, document: Issue, digest: Digest, vectors: Vectors | None = None) -> None:
        number = document.number
        self._unlink(number)
        super().put(document, digest, vectors)
        row = self.entries[number].row
        self.linked[row : row + 1] = array("d", [bool(document.duplicate_of or digest.discussion.pointers)])
        self.groups.mark(number, document.duplicate_of)
        self.citations.add(number, digest)
        if digest.discussion.links:
            self.linking[number] = position(document)
        if digest.errors:
            self.faults[fault_of(digest.errors)].add(number)
        self.authors[document.author] += 1

    def remove(self, key: int) -> None:
        self._unlink(key)
        super().remove(key)

    def save(self) -> Saved:
        marks = ((number, entry.document.duplicate_of) for number, entry in self.entries.items())
        return super().save() | {
            "marks": [(number, original) for number, original in marks if original is not None],
            "citations": self.citations.save(),
            "faults": listed(self.faults),
            "authors": list(self.authors.items()),
            "linked": self.linked.tobytes(),
            "linking": list(self.linking.items()),
        }

    def load(self, saved: Saved) -> None:
        super().load(saved)
        self.groups = Groups(self.entries)
        for number, original in saved["marks"]:
            self.groups.mark(number, original)
        self.citations.load(saved["citations"])
        self.faults, self.authors = as_sets(saved["faults"]), Counter(dict(saved["authors"]))
        self.linked = array("d", saved["linked"])
        self.linking = {number: tuple(place) for number, place in saved["linking"]}

    def sent_to(self, canonical: int, before: tuple[float, float]) -> set[int]:
        """The reports that staff marked as its duplicates, or pointed to its group in a first reply."""
        entries, members = self.entries, self.groups.members(canonical)
        opened = position(entries[canonical].document)
        referred = {
            number
            for member in members
            for number in self.citations.citing(member)
            if member in entries[number].digest.discussion.referrals and position(entries[number].document) > opened
        }
        return {number for number in (members | referred) - {canonical} if position(entries[number].document) < before}

    def _unlink(self, number: int) -> None:
        if entry := self.entries.get(number):
            self.groups.mark(number, None)
            self.linking.pop(number, None)
            self.citations.remove(number, entry.digest)
            self.faults[fault_of(entry.digest.errors)].discard(number)
            self.authors[entry.document.author] -= 1

    def _position(self, document: Issue) -> tuple[float, float]:
        return position(document)


class BestMatch(NamedTuple):
    number: int
    odds: float  # as the judges gave them


class TrackRecord(NamedTuple):
    """How past reports' best matches turned out, with an entry for each report."""

    odds: NDArray[np.float64]
    is_linked: NDArray[np.bool_]  # people marked the report or pointed it somewhere, whether or not to the match
    is_borne_out: NDArray[np.bool_]  # that was to the match
    is_marked: NDArray[np.bool_]  # as a duplicate of the match


class PastScores:
    """The best match of each past report, and how sure it was. It calibrates the thresholds."""

    def __init__(self, index: IssueIndex, rejected: Mapping[int, Set[int]]) -> None:
        self._index, self._rejected = index, rejected
        self._odds, self._matches = array("d"), array("q")  # by row
        self._outcomes = array("b")  # by row: MARKED and CITED, or UNKNOWN if it must be worked out

    def note(self, number: int, best: BestMatch | None) -> None:
        if entry := self._index.entries.get(number):
            missing = entry.row + 1 - len(self._odds)
            self._odds.extend([nan] * missing)
            self._matches.extend([0] * missing)
            self._outcomes.extend([UNKNOWN] * missing)
            self._matches[entry.row], self._odds[entry.row] = best or (0, nan)
            self.forget(number)

    def forget(self, number: int) -> None:
        """How that report turned out may have changed."""
        if (entry := self._index.entries.get(number)) and entry.row < len(self._outcomes):
            self._outcomes[entry.row] = UNKNOWN

    def forget_all(self) -> None:
        self._outcomes = array("b", [UNKNOWN]) * len(self._outcomes)

    def record(self, before: float) -> TrackRecord:
        """Of the latest reports, by the marks and replies that the index has now."""
        index, odds = self._index, np.array(self._odds)
        opened, linked = (np.array(column[: len(odds)]) for column in (index.opened, index.linked))
        rows = np.flatnonzero(~np.isnan(odds) & (opened < before))
        since = np.partition(opened[rows], -RECENT)[-RECENT] if len(rows) > RECENT else -np.inf
        rows = rows[opened[rows] >= since]
        is_linked = linked[rows] > 0
        for row in rows[is_linked & (np.array(self._outcomes)[rows] == UNKNOWN)].tolist():
            self._outcomes[row] = self._outcome(row)
        outcomes = np.array(self._outcomes)[rows] * is_linked
        return TrackRecord(odds[rows], is_linked, outcomes > 0, outcomes & MARKED > 0)

    def _outcome(self, row: int) -> int:
        """Whether it was marked as a duplicate of its match, and whether it was pointed there."""
        number, canonical = int(self._index.numbers[row]), self._index.groups.canonical
        match, pointers = canonical(self._matches[row]), self._index.entries[number].digest.discussion.pointers
        rejected = self._rejected.get(number, NOBODY)  # a reply that rejects a match cites it too
        is_cited = any(canonical(each) == match for each in pointers if each not in rejected)
        return MARKED * (canonical(number) == match) | CITED * is_cited
