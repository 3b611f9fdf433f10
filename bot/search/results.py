"""Answers a person's search from an index, by words and by meaning. It needs no store and no service."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Generic, NamedTuple

import numpy as np

from ..domain.issue import Issue
from .digest import digest_of
from .index import D, Entry, Index
from .query import Query
from .similarity import Column, Columns, similarities
from .vectors import Encode

MAX_SIMILAR = 20
NEAR = 0.3  # the cosine from which a text means much the same
NEAR_IN_WORDS = 0.3
MOST_WORDS = 0.6  # of the search's, weighed by their rarity
WEIGHTS = {"description": 1, "meaning": 2, "our_title_found": 0.5, "replies_title_found": 0.25}
LITERAL = 0.5  # for having every word as it was typed
MATCHED, HALVED_AT = 4, 10  # for being a fitted ranker's first, and the place at which half of that is left
TITLE_WORDS = 6  # it was fitted on reports, so it counts for less on fewer words
VOUCHED_FOR = 0.5  # of the closeness, which will do for one of its first


@dataclass(frozen=True, slots=True)
class Result(Generic[D]):
    document: D  # without its body
    score: float = 0
    is_literal: bool = True  # or else only similar


class Occurrences(NamedTuple):
    """The documents that have the search's texts. An index keeps only a thread's main terms, so it can't tell."""

    words: Collection[int] | None = None  # all of them; None if there are none to look for
    phrases: Collection[int] | None = None


def sought_by(query: Query, encode: Encode | None) -> Entry[Issue] | None:
    """None for qualifiers alone."""
    typed = query.report or Issue(query.text)
    return Entry(typed, digest_of(typed), encode(typed) if encode else None) if query.report or query.text else None


def search(
    index: Index[D], query: Query, found: Occurrences, sought: Entry[Issue] | None, matched: Sequence[int] = ()
) -> list[Result[D]]:
    """Every document that has all the words, and a few that come close. `rank` orders them.

    The caller, who has the texts, takes out those with an excluded word: that is quicker among the results alone.
    `matched` is what a fitted ranker would put first.
    """
    allowed = {
        number: entry
        for number, entry in index.entries.items()
        if (found.phrases is None or number in found.phrases) and (not query.tests or query.admits(entry.document))
    }
    literal = {number: it for number, it in allowed.items() if found.words is None or number in found.words}
    if sought is None:
        return [Result(entry.document) for entry in allowed.values()]
    is_exact = query.places or query.order or query.reference
    others = [] if is_exact else [entry for number, entry in allowed.items() if number not in literal]
    places = {number: place for place, number in enumerate(it for it in matched if it in allowed and not is_exact)}
    nearest = [*_nearest(index, sought, literal.values()), *_nearest(index, sought, others), *places]
    scores, closeness = _scores(index, sought, list(dict.fromkeys(nearest)))
    close = {n for n, it in closeness.items() if it >= (VOUCHED_FOR if places.get(n, inf) < MAX_SIMILAR else 1)}
    trust = MATCHED * (1 if query.report else min(len(query.text.split()) / TITLE_WORDS, 1))
    scores |= {number: LITERAL + scores.get(number, 0) for number in literal}

    def merit(number: int) -> tuple[float, int]:
        return scores[number] + trust / (1 + places.get(number, inf) / HALVED_AT), number

    numbers = [*literal, *sorted(close - literal.keys(), key=merit)[-MAX_SIMILAR:]]
    # The ranker changes only who gets which score, so that scores can be compared with those of other kinds.
    pairs = zip(sorted(numbers, key=merit), sorted(scores[number] for number in numbers), strict=True)
    return [Result(allowed[number].document, score, number in literal) for number, score in pairs]


def rank(result: Result[Any], query: Query) -> tuple[float, ...]:
    """Lowest first, also among several repositories' results. Where all else is equal, the newest comes first."""
    document = result.document
    first = query.order_of(document) if query.order else -result.score
    return first, -document.created_at.timestamp() if document.created_at else 0, -document.number


def scored(columns: Columns) -> tuple[Column, Column]:
    """Each candidate's score, and its closeness. From 1 up, it is shown though it lacks a word."""
    scores = np.sum([weight * columns[name] for name, weight in WEIGHTS.items()], axis=0)
    share = np.maximum(columns["our_title_found"], columns["replies_title_found"])
    return scores, np.max([columns["meaning"] / NEAR, share / MOST_WORDS, columns["text"] / NEAR_IN_WORDS], axis=0)


def _nearest(index: Index[D], sought: Entry[Any], among: Iterable[Entry[D]]) -> list[int]:
    weights = np.zeros(len(index.numbers))
    weights[[entry.row for entry in among]] = 1
    return [key for each in index.retrieve(sought, weights) for key in each] if weights.any() else []


def _scores(index: Index[D], sought: Entry[Any], numbers: list[int]) -> list[dict[int, float]]:
    """Scores and closeness, by number."""
    if not (entries := [index.entries[number] for number in numbers]):
        return [{}, {}]
    columns, rows = similarities(sought.digest, [it.digest for it in entries], index.frequencies), len(index.numbers)
    cosines = index.embeddings.search(sought.vectors, rows) if sought.vectors else np.zeros(rows)
    both = scored(columns | {"meaning": cosines[[entry.row for entry in entries]]})
    return [dict(zip(numbers, each.tolist(), strict=True)) for each in both]
