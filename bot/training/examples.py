"""Turning a tracker's history into examples, each seen as the bot would have seen it on the day."""

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..issue import Issue
from ..match.duplicates.digest import Digest
from ..match.duplicates.history import Comparison, History
from ..match.duplicates.similarity import Columns
from ..replay import Timeline

Digested = tuple[Issue, Digest]
SMALL_GROUP = 4
TOO_CLOSE = 2  # the nearest issues are often duplicates that nobody marked, so they make bad counter-examples


@dataclass(frozen=True, slots=True)
class Example:
    number: int
    is_duplicate: bool  # of an earlier issue, whether or not that is among the candidates
    names: tuple[str, ...]
    values: NDArray[np.float16]  # a row for each feature, and a column for each candidate
    numbers: NDArray[np.int64]
    groups: NDArray[np.int64]  # as known then
    is_right: NDArray[np.bool_]  # as marked in the end
    is_cited: NDArray[np.bool_]
    issues: int
    leniency: float

    @property
    def features(self) -> Columns:
        return dict(zip(self.names, self.values.astype(np.float32), strict=True))


class Tracker:
    """A history, oldest issue first, with the groups that its marks formed in the end."""

    def __init__(self, issues: Sequence[Digested]) -> None:
        self.issues = issues
        self._rows = rows = {issue.number: row for row, (issue, _) in enumerate(issues)}
        marks = [(rows[issue.number], rows[issue.duplicate_of]) for issue, _ in issues if issue.duplicate_of in rows]
        links = coo_array((np.ones(len(marks)), np.array(marks, int).reshape(-1, 2).T), (len(issues), len(issues)))
        self._group: dict[int, int] = dict(
            zip(rows, connected_components(links, directed=False)[1].tolist(), strict=True)
        )
        self._members: dict[int, list[int]] = {}
        for number, group in self._group.items():
            self._members.setdefault(group, []).append(number)

    def earlier_duplicates(self, number: int) -> list[int]:
        members = self._members[self._group[number]]
        return members[: members.index(number)]

    def gives_itself_away(self, issue: Issue, digest: Digest) -> bool:
        return any(self._group.get(number) == self._group[issue.number] for number in digest.cited)

    def examples(self, share: float = 1.0) -> Iterator[Example]:
        """One for each duplicate, and for a share of the other issues."""
        history, chance = History(), random.Random(0)
        timeline = Timeline(history)
        for issue, digest in self.issues:
            opened = timeline.open(issue, digest)
            wanted = chance.random() < share or self.earlier_duplicates(issue.number)
            if wanted and not self.gives_itself_away(issue, digest) and (comparison := history.compare(opened, digest)):
                yield self._example(comparison)

    def small_example(self, example: Example, chance: random.Random, *, with_duplicates: bool) -> Example | None:
        """The same report in a repository of a few issues: some neighbours in time, and some on its topic."""
        row = self._rows[example.number]
        earlier = self.earlier_duplicates(example.number)
        recent = [issue.number for issue, _ in self.issues[max(row - 300, 0) : row]]
        on_topic = example.numbers[TOO_CLOSE:].tolist()
        others = {
            *chance.sample(recent, min(chance.choice([0, 1, 3, 8, 16]), len(recent))),
            *chance.sample(on_topic, min(chance.choice([0, 1, 2, 4, 12]), len(on_topic))),
        }.difference(earlier)
        history, with_marks = History(), chance.random() < 0.5
        for number in [*others, *([chance.choice(earlier)] if with_duplicates else [])]:
            group = [other for other in self._members[self._group[number]] if self._rows[other] < row]
            for member in {number, *group[-SMALL_GROUP:]} if with_marks else [number]:
                issue, digest = self.issues[self._rows[member]]
                history.put(replace(issue, duplicate_of=group[-1] if with_marks else None), digest)
        comparison = history.compare(*self.issues[row])
        return replace(self._example(comparison), is_duplicate=with_duplicates) if comparison else None

    def _example(self, comparison: Comparison) -> Example:
        number = comparison.report.issue.number
        numbers = np.array([candidate.issue.number for candidate in comparison.candidates])
        earlier = self.earlier_duplicates(number)
        cited = comparison.report.digest.cited
        return Example(
            number=number,
            is_duplicate=bool(earlier),
            names=tuple(map(sys.intern, comparison.features)),
            values=np.array(list(comparison.features.values()), np.float16),
            numbers=numbers,
            groups=comparison.groups,
            issues=comparison.issues,
            leniency=comparison.leniency,
            is_right=np.isin(numbers, earlier),
            is_cited=np.isin(numbers, cited) | np.isin(comparison.groups, cited),
        )
