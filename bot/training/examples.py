"""Turning a tracker's history into examples, each seen as the bot would have seen it on the day."""

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..domain.issue import Thread
from ..domain.project import Project
from ..evaluate.simulator import simulate
from ..evaluate.truth import MarkedGroups
from ..features.case import Case
from ..search.digest import Digest
from ..search.issues.history import History
from ..search.issues.index import position
from ..search.issues.matching import Comparison
from ..search.similarity import Columns
from ..search.vectors import Encode, Vectors
from .trackers import Track

UNLINKED = 2000  # reports with no mark or pointer that are drawn from a tracker
SMALL_DUPLICATES, SMALL_OTHERS = 300, 500  # reports of a tracker that are also put in made-up small repositories
SMALL_GROUP = 4  # the most members of a duplicate group that go with them
TOO_CLOSE = 2  # the nearest issues are often duplicates that nobody marked, so they make bad counter-examples


@dataclass(frozen=True, slots=True)
class Example:
    """One report and its candidates. A mark says "duplicate of"; a pointer is a reply that cites an earlier issue."""

    number: int
    is_duplicate: bool  # of an earlier issue, whether or not that is among the candidates
    is_linked: bool  # by a mark or a pointer
    names: tuple[str, ...]
    values: NDArray[np.float16]  # a row for each feature, and a column for each candidate
    numbers: NDArray[np.int64]
    groups: NDArray[np.int64]  # as known then
    is_marked: NDArray[np.bool_]  # in the end
    is_pointed_to: NDArray[np.bool_]
    is_cited: NDArray[np.bool_]  # by the report itself
    weight: float = 1  # the number of reports that it stands for

    @property
    def features(self) -> Columns:
        return dict(zip(self.names, self.values.astype(np.float32), strict=True))

    @property
    def is_right(self) -> NDArray[np.bool_]:
        return (self.is_marked if self.is_duplicate else self.is_pointed_to) & ~self.is_cited


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """What one tracker has to teach."""

    large: Sequence[Example]  # its reports among all their earlier issues
    small: Sequence[Example]  # some of them again, each among a few


def training_set(threads: Sequence[Thread], encode: Encode | None = None, track: Track = iter) -> TrainingSet:
    return _Tracker(threads).training_set(step.case for step in track(simulate(threads, Project(), encode=encode)))


class _Tracker:
    def __init__(self, threads: Sequence[Thread]) -> None:
        self._threads = sorted(threads, key=lambda thread: position(thread.issue))
        self._rows = {thread.issue.number: row for row, thread in enumerate(self._threads)}
        self._groups = MarkedGroups(thread.issue for thread in threads)
        self._read: dict[int, tuple[Digest, Vectors | None]] = {}
        self._random = random.Random(0)

    def training_set(self, cases: Iterable[Case]) -> TrainingSet:
        """`cases` are the tracker's issues, each with the history of its day."""
        large = list(self._examples(cases))
        duplicates = self._sample([example for example in large if example.is_duplicate], SMALL_DUPLICATES)
        others = self._sample([example for example in large if not example.is_linked], SMALL_OTHERS)
        small = [
            *(self._small_example(example, with_duplicates=True) for example in duplicates),
            *(self._small_example(example, with_duplicates=False) for example in [*duplicates, *others]),
        ]
        return TrainingSet(large, [example for example in small if example])

    def _sample(self, examples: list[Example], most: int) -> list[Example]:
        return self._random.sample(examples, min(most, len(examples)))

    def _examples(self, cases: Iterable[Case]) -> Iterator[Example]:
        share = min(UNLINKED / len(self._threads), 1)
        for case in cases:
            number, digest, repository = case.thread.issue.number, case.reading.digest, case.project.full_name
            final, self._read[number] = self._threads[self._rows[number]], (digest, case.vectors)
            pointers = self._groups.pointers(final, repository)
            is_linked = bool(pointers or self._groups.earlier_duplicates(number))
            if (is_linked or self._random.random() < share) and not self._groups.gives_itself_away(
                final.issue, repository
            ):
                assert case.history is not None
                if comparison := case.history.compare(case.thread.issue, digest, case.vectors):
                    yield replace(self._example(comparison, pointers), weight=1 if is_linked else 1 / share)

    def _small_example(self, example: Example, *, with_duplicates: bool) -> Example | None:
        """The same report in a repository of a few issues: some neighbours in time, and some on its topic."""
        row, rng = self._rows[example.number], self._random
        earlier = self._groups.earlier_duplicates(example.number)
        recent = [thread.issue.number for thread in self._threads[max(row - 300, 0) : row]]
        on_topic = example.numbers[TOO_CLOSE:].tolist()
        others = {
            *rng.sample(recent, min(rng.choice([0, 1, 3, 8, 16]), len(recent))),
            *rng.sample(on_topic, min(rng.choice([0, 1, 2, 4, 12]), len(on_topic))),
        }.difference(earlier)
        history, with_marks = History(), rng.random() < 0.5
        for number in [*others, *([rng.choice(earlier)] if with_duplicates else [])]:
            group = [other for other in self._groups.members(number) if self._rows[other] < row]
            for member in {number, *group[-SMALL_GROUP:]} if with_marks else [number]:
                issue = self._threads[self._rows[member]].issue
                history.put(replace(issue, duplicate_of=group[-1] if with_marks else None), *self._read[member])
        comparison = history.compare(self._threads[row].issue, *self._read[example.number])
        if comparison is None:
            return None
        return replace(self._example(comparison, set()), is_duplicate=with_duplicates, is_linked=with_duplicates)

    def _example(self, comparison: Comparison, pointers: set[int]) -> Example:
        number = comparison.report.issue.number
        numbers = np.array([candidate.issue.number for candidate in comparison.candidates])
        earlier = self._groups.earlier_duplicates(number)
        cited = comparison.report.digest.cited
        return Example(
            number=number,
            is_duplicate=bool(earlier),
            is_linked=bool(earlier or pointers),
            names=tuple(map(sys.intern, comparison.features)),
            values=np.array(list(comparison.features.values()), np.float16),
            numbers=numbers,
            groups=comparison.groups,
            is_marked=np.isin(numbers, earlier),
            is_pointed_to=np.isin(numbers, list(pointers)),
            is_cited=np.isin(numbers, cited) | np.isin(comparison.groups, cited),
        )
