"""Answers a person's search from an index, by words and by meaning. It needs no store and no service."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..domain.issue import Issue
from .digest import digest_of
from .index import Entry, Index
from .query import Query
from .similarity import similarities
from .vectors import Encode

MAX_SIMILAR = 20
NEAR = 0.3  # the cosine from which a text means much the same
MOST_WORDS = 0.6  # of the search's, weighed by their rarity
WEIGHTS = {"description": 1, "meaning": 2, "our_title_found": 0.5, "replies_title_found": 0.25}
LITERAL = 0.5  # for having every word as it was typed


@dataclass(frozen=True, slots=True)
class Result:
    issue: Issue  # without its body
    score: float = 0
    is_literal: bool = True  # or else only similar


class Occurrences(NamedTuple):
    """The issues that have the search's texts. An index keeps only a thread's main terms, so it can't tell."""

    words: Collection[int] | None = None  # all of them; None if there are none to look for
    phrases: Collection[int] | None = None


def search(index: Index[Issue], query: Query, found: Occurrences, encode: Encode | None) -> list[Result]:
    """Every issue that has all the words, and a few that come close. `rank` orders them.

    The caller, who has the texts, takes out those with an excluded word: that is quicker among the results alone.
    """
    allowed = [
        entry
        for number, entry in index.entries.items()
        if (found.phrases is None or number in found.phrases) and (not query.tests or query.admits(entry.document))
    ]
    literal = {it.document.number: it for it in allowed if found.words is None or it.document.number in found.words}
    if not query.text:
        return [Result(entry.document) for entry in allowed]
    is_exact = query.places or query.order or query.reference
    others = [] if is_exact else [entry for entry in allowed if entry.document.number not in literal]
    typed = Issue(query.text)
    sought = Entry(typed, digest_of(typed), encode(typed) if encode else None)
    nearest = [*_nearest(index, sought, literal.values()), *_nearest(index, sought, others)]
    scores, close = _scores(index, sought, nearest)
    similar = sorted(close - literal.keys(), key=lambda number: (scores[number], number))[-MAX_SIMILAR:]
    return [
        *(Result(entry.document, LITERAL + scores.get(number, 0)) for number, entry in literal.items()),
        *(Result(index.entries[number].document, scores[number], is_literal=False) for number in similar),
    ]


def rank(result: Result, query: Query) -> tuple[float, ...]:
    """Lowest first, also among several repositories' results. Where all else is equal, the newest comes first."""
    issue = result.issue
    first = query.order(issue) if query.order else -result.score
    return first, -issue.created_at.timestamp() if issue.created_at else 0, -issue.number


def _nearest(index: Index[Issue], sought: Entry[Any], among: Iterable[Entry[Issue]]) -> list[Entry[Issue]]:
    weights = np.zeros(len(index.numbers))
    weights[[entry.row for entry in among]] = 1
    keys = dict.fromkeys(key for each in index.retrieve(sought, weights) for key in each) if weights.any() else ()
    return [index.entries[key] for key in keys]


def _scores(index: Index[Issue], sought: Entry[Any], entries: list[Entry[Issue]]) -> tuple[dict[int, float], set[int]]:
    """By number, with those that are close enough to be shown though they lack a word."""
    if not entries:
        return {}, set()
    columns, rows = similarities(sought.digest, [it.digest for it in entries], index.frequencies), len(index.numbers)
    cosines = index.embeddings.search(sought.vectors, rows) if sought.vectors else np.zeros(rows)
    columns["meaning"] = cosines[[entry.row for entry in entries]]
    scores = np.sum([weight * columns[name] for name, weight in WEIGHTS.items()], axis=0)
    share = np.maximum(columns["our_title_found"], columns["replies_title_found"])
    numbers = np.array([entry.document.number for entry in entries])
    close = numbers[(columns["meaning"] >= NEAR) | (share >= MOST_WORDS)]
    return dict(zip(numbers.tolist(), scores.tolist(), strict=True)), set(close.tolist())
