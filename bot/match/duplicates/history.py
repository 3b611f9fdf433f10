"""One repository's issues in memory, and which of them a report repeats."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import exp

import numpy as np
from numpy.typing import NDArray

from ...issue import Issue
from ..findings import Caution, Duplicate, Pattern
from ..patterns import ReportFacts, find_pattern
from .corpus import Corpus, position
from .digest import Digest
from .features import Candidate, describe
from .model import Model, best_of_each_group, judged_columns, shipped_model
from .reasons import reasons_for
from .similarity import Columns


@dataclass(frozen=True, slots=True)
class Comparison:
    report: Candidate
    candidates: list[Candidate]
    features: Columns

    @property
    def groups(self) -> NDArray[np.int64]:
        return np.array([candidate.canonical.number for candidate in self.candidates], np.int64)


@dataclass(frozen=True, slots=True)
class Matches:
    ranked: list[int]
    duplicates: tuple[Duplicate, ...]


class History:
    """Results depend only on what it holds, not on the order in which that came. For one thread at a time."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model
        self._corpus = Corpus()
        self._rejected: dict[int, set[int]] = {}

    def __len__(self) -> int:
        return len(self._corpus.entries)

    def put(self, issue: Issue, digest: Digest) -> None:
        """Add or replace an issue. Its `duplicate_of` is staff's mark."""
        self._corpus.put(issue, digest)

    def remove(self, number: int) -> None:
        self._corpus.remove(number)

    def get(self, number: int) -> Issue | None:
        """The issue, without its body."""
        entry = self._corpus.entries.get(number)
        return entry.issue if entry else None

    def canonical(self, number: int) -> int:
        return self._corpus.groups.canonical(number)

    def reject(self, number: int, other: int) -> None:
        """Staff said that these two are no duplicates."""
        self._rejected.setdefault(number, set()).add(other)
        self._rejected.setdefault(other, set()).add(number)

    def rank(self, issue: Issue, digest: Digest) -> list[int]:
        """Older issues, best first: one from each duplicate group."""
        return self.match(issue, digest).ranked

    def duplicates(
        self, issue: Issue, digest: Digest, caution: Caution = "medium", exclude: Collection[int] = ()
    ) -> tuple[Duplicate, ...]:
        """Up to three older canonical issues. A group with a member in `exclude` is left out."""
        return self.match(issue, digest, caution, exclude).duplicates

    def match(
        self, issue: Issue, digest: Digest, caution: Caution = "medium", exclude: Collection[int] = ()
    ) -> Matches:
        """`rank` and `duplicates` for the price of one."""
        comparison = self.compare(issue, digest)
        if comparison is None:
            return Matches([], ())
        model = self._model or shipped_model()
        scores = model.ranker(comparison.features)
        order = best_of_each_group(scores, comparison.groups)
        judged = judged_columns(comparison.features, scores, order)
        barred = {self.canonical(number) for number in (*exclude, *self._rejected.get(issue.number, ()))}
        found = []
        for place, odds in enumerate(model.judge(judged).tolist()):
            match = comparison.candidates[order[place]]
            if (
                odds < model.thresholds["related"]
                or match.canonical.number in barred
                or position(match.canonical) >= position(issue)
            ):
                continue
            features = {name: float(values[place]) for name, values in judged.items()}
            reasons = reasons_for(comparison.report, match, features, self._corpus.frequencies)
            found.append(
                Duplicate(
                    match.canonical,
                    1 / (1 + exp(-odds)),
                    "likely" if odds >= model.thresholds[caution] else "related",
                    reasons,
                )
            )
        ranked = [comparison.candidates[place].issue.number for place in order.tolist()]
        return Matches(ranked, tuple(sorted(found, key=lambda duplicate: -duplicate.confidence)))

    def compare(self, issue: Issue, digest: Digest) -> Comparison | None:
        """The candidates and their features, which training reads too. None if no older issue shares a word."""
        with self._counting(issue, digest):
            candidates = self._corpus.candidates(issue, digest)
            if not candidates:
                return None
            report = self._corpus.as_candidate(issue, digest)
            return Comparison(report, candidates, describe(report, candidates, self._corpus.frequencies))

    def reports(self) -> Iterator[ReportFacts]:
        for number, entry in self._corpus.entries.items():
            yield _facts(number, entry.digest)

    def pattern(self, issue: Issue, digest: Digest) -> Pattern | None:
        if digest.problem is None and digest.signature is None:
            return None
        return find_pattern(
            _facts(issue.number, digest), (each for each in self.reports() if each.number != issue.number)
        )

    @contextmanager
    def _counting(self, issue: Issue, digest: Digest) -> Iterator[None]:
        """Count the report once in the term weights, whether or not it has been put yet."""
        stored = self._corpus.entries.get(issue.number)
        changes = [(issue, digest, 1), *([(stored.issue, stored.digest, -1)] if stored else [])]
        for counted, its_digest, change in changes:
            self._corpus.count(counted, its_digest, change)
        try:
            yield
        finally:
            for counted, its_digest, change in changes:
                self._corpus.count(counted, its_digest, -change)


def _facts(number: int, digest: Digest) -> ReportFacts:
    return ReportFacts(number, digest.problem, digest.signature, digest.facts)
