"""Guesses which names a new issue will get, be they labels or people, from those that past issues got."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .regression import NEIGHBOURS, Flags, candidates, fit_confidence, fit_ridge, score, trends
from .samples import Opened
from .similarity import Floats, Similarity
from .terms import Terms, title_terms

MIN_EXAMPLES = 20
MIN_USES = 3
MAX_NAMES = 150
TESTED = 2000  # of the newest examples, but never the first fifth, which had little to learn from
LEAST_CHANCE = 0.5  # a weaker guess is no prediction
SHOWN = 3  # similar issues


class Example(NamedTuple):
    opened: Opened
    got: Collection[str]
    given: Collection[str]  # there from the start, so not for guessing


class Chance(NamedTuple):
    name: str
    chance: float
    like: tuple[int, ...] = ()  # similar issues that got it, the closest first


class Prediction(NamedTuple):
    """A guess for a past issue, from the issues before it."""

    number: int
    name: str
    chance: float
    right: bool


@dataclass(frozen=True)
class Classifier:
    names: NDArray[np.str_]
    numbers: NDArray[np.int64]
    got: Flags  # by issue and name
    ridge: Floats
    trend: Floats
    confidence: Floats
    similarity: Similarity

    def guess(self, issue: Opened, given: Collection[str]) -> list[Chance]:
        """Best first."""
        alike, names = self.similarity.to(issue), self.names.tolist()
        named, labelled = _named(self._name_terms, [issue]), np.array([bool(issue.labels)])
        scores = score(alike, self.ridge, self.got)
        found = candidates(scores, self.trend[np.newaxis], _flags([given], names), named, labelled)
        nearest = np.argsort(-alike)[: NEIGHBOURS + 1]
        nearest = nearest[self.numbers[nearest] != issue.number]
        chances = [
            Chance(names[name], chance, tuple(self.numbers[nearest[self.got[nearest, name]]][:SHOWN].tolist()))
            for name, chance in zip(found.names[0].tolist(), found.chances(self.confidence)[0].tolist(), strict=True)
            if chance
        ]
        return sorted(chances, key=lambda each: -each.chance)

    @cached_property
    def _name_terms(self) -> list[Terms]:
        return [title_terms(name) for name in self.names.tolist()]


def fit_classifier(examples: Sequence[Example], penalty: float) -> tuple[Classifier | None, list[Prediction]]:
    """`examples` are oldest first. There is no classifier where they are too few, or all alike."""
    uses = Counter(name for example in examples for name in sorted(example.got))
    names = sorted(name for name, count in uses.most_common(MAX_NAMES) if count >= MIN_USES)
    if len(examples) < MIN_EXAMPLES or not names:
        return None, []
    issues, first = [example.opened for example in examples], first_tested(len(examples))
    got, given = _flags([each.got for each in examples], names), _flags([each.given for each in examples], names)
    similarity = Similarity.among(issues)
    ridge, scores = fit_ridge(similarity, got, penalty)
    trend, labelled = trends(scores, got, given), np.array([bool(issue.labels) for issue in issues])
    past = candidates(scores, trend[:-1], given, _named(list(map(title_terms, names)), issues), labelled)
    if (confidence := fit_confidence(past, got, first)) is None:
        return None, []
    chances, numbers = past.chances(confidence), np.array([issue.number for issue in issues])
    predictions = [
        Prediction(issues[row].number, names[name], float(chances[row, place]), bool(got[row, name]))
        for row, place in np.argwhere(chances >= LEAST_CHANCE).tolist()
        if row >= first
        for name in [past.names[row, place]]
    ]
    return Classifier(np.array(names), numbers, got, ridge, trend[-1].copy(), confidence, similarity), predictions


def first_tested(examples: int) -> int:
    return max(examples // 5, examples - TESTED)


def _flags(rows: Sequence[Collection[str]], names: list[str]) -> Flags:
    flags, columns = np.zeros((len(rows), len(names)), bool), {name: place for place, name in enumerate(names)}
    for row, present in zip(flags, rows, strict=True):
        row[[columns[name] for name in present if name in columns]] = True
    return flags


def _named(names: list[Terms], issues: Sequence[Opened]) -> Flags:
    """Whether each issue's title has a word of each name."""
    wanted, owners = np.concatenate(names), np.repeat(np.arange(len(names)), [len(terms) for terms in names])
    flags = np.zeros((len(issues), len(names)), bool)
    for row, issue in zip(flags, issues, strict=True):
        row[owners[issue.terms.take(issue.terms.searchsorted(wanted), mode="clip") == wanted]] = True
    return flags
