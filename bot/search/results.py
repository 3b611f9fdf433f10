"""Answers a person's search from an index, by words and by meaning. It needs no store and no service."""

from collections.abc import Callable, Collection, Iterable, Sequence
from math import inf
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..domain.issue import Issue
from .digest import digest_of
from .index import D, Entry, Index, Scores
from .query import Query
from .similarity import Column, Columns, similarities
from .texts import Numbers
from .vectors import Encode

MAX_SIMILAR = 20
NEAR = 0.3  # the cosine from which a text means much the same
NEAR_IN_WORDS = 0.3
SAME_TEXT = 0.9  # the cosine, by words, from which a document is the very text that was pasted
MOST_WORDS = 0.6  # of the search's, weighed by their rarity
WEIGHTS = {"description": 1, "meaning": 2, "our_title_found": 0.5, "replies_title_found": 0.25}
LITERAL = 0.5  # for having every word as it was typed
MATCHED, HALVED_AT = 4, 10  # for being a fitted ranker's first, and the place at which half of that is left
TITLE_WORDS = 6  # it was fitted on reports, so it counts for less on fewer words
VOUCHED_FOR = 0.5  # of the closeness, which will do for one of its first

Mask = NDArray[np.bool_]  # by row of the index
Having = Callable[[Numbers, Iterable[str], Collection[str]], list[int]]  # `Texts.having`, for the index's kind


class Result(NamedTuple, Generic[D]):
    document: D  # without its body
    score: float = 0
    is_literal: bool = True  # or else only similar


def sought_by(query: Query, encode: Encode | None) -> Entry[Issue] | None:
    """None for qualifiers alone."""
    typed = query.report or Issue(query.text)
    return Entry(typed, digest_of(typed), encode(typed) if encode else None) if query.report or query.text else None


def search(
    index: Index[D], query: Query, having: Having, sought: Entry[Issue] | None, matched: Sequence[int] = ()
) -> list[Result[D]]:
    """Every document that has all the words, and a few that come close, in the order of `rank`.

    `matched` is what a fitted ranker would put first.
    """
    numbers = np.array(index.numbers)

    def with_all(texts: Sequence[str], among: Mask) -> Mask:
        if not texts:
            return among
        found, listed = among.copy(), numbers[among].astype(np.int64)
        found[among] = np.isin(listed, having(listed, texts, query.places))
        return found

    allowed = with_all(query.phrases, _admitted(index, query))
    literal = np.zeros_like(allowed) if query.report else with_all(query.words, allowed)
    shown, scores = literal.copy(), np.zeros(len(numbers))
    if sought:
        shown, scores = _scored_rows(index, query, sought, literal, literal if query.is_exact else allowed, matched)
    for text in query.excluded:  # last, as that is quicker among the results alone
        shown &= ~with_all([text], shown)
    if query.reference:
        shown &= numbers != query.reference.number

    rows = np.flatnonzero(shown)
    opened, first = np.nan_to_num(np.array(index.opened)[rows], posinf=0, neginf=0), -scores[rows]
    if query.order:
        first = np.array([query.order(index.entries[key].document) for key in numbers[rows].astype(int).tolist()])
    rows = rows[np.lexsort((-numbers[rows], -opened, first))[: query.limit]]
    documents = [index.entries[key].document for key in numbers[rows].astype(int).tolist()]
    return list(map(Result, documents, scores[rows].tolist(), literal[rows].tolist()))


def _admitted(index: Index[D], query: Query) -> Mask:
    """Those that pass the qualifiers."""
    admitted = np.array(index.numbers) < inf
    for tests, is_wanted in query.tests:
        admitted &= np.any([index.column(field).where(accepts) for field, accepts in tests], axis=0) == is_wanted
    return admitted


def _scored_rows(
    index: Index[D], query: Query, sought: Entry[Issue], literal: Mask, allowed: Mask, matched: Sequence[int]
) -> tuple[Mask, Scores]:
    """The rows to show, and their scores. Only the nearest are compared closely."""
    numbers = np.array(index.numbers)
    with index.counting(sought):  # as the ranker did, so the index remembers its vectors' products
        near = index.near(sought)
    placed = [row for key in matched if allowed[row := index.entries[key].row]]
    places = np.full(len(numbers), inf)
    places[placed] = np.arange(len(placed))
    nearest = (key for among in (literal, allowed & ~literal) for keys in index.nearest(near, among) for key in keys)
    scores, closeness = np.where(literal, LITERAL, 0.0), np.zeros(len(numbers))
    if entries := [index.entries[key] for key in dict.fromkeys([*nearest, *numbers[placed].astype(int).tolist()])]:
        rows = [each.row for each in entries]
        columns = similarities(sought.digest, [each.digest for each in entries], index.frequencies)
        compared, closeness[rows] = scored(columns | {"meaning": near.vectors[rows]})
        scores[rows] += compared
        places[np.array(rows)[columns["text"] >= SAME_TEXT]] = 0  # the ranker lists only one issue of each group
    trust = MATCHED * (1 if query.report else min(len(query.text.split()) / TITLE_WORDS, 1))
    merits = scores + trust / (1 + places / HALVED_AT)

    def by_merit(among: Mask) -> NDArray[np.intp]:
        return np.flatnonzero(among)[np.lexsort((numbers[among], merits[among]))]

    shown = literal.copy()
    shown[by_merit(~literal & (closeness >= np.where(places < MAX_SIMILAR, VOUCHED_FOR, 1)))[-MAX_SIMILAR:]] = True
    # The ranker changes only who gets which score, so that scores can be compared with those of other kinds.
    scores[by_merit(shown)] = np.sort(scores[shown])
    return shown, scores


def rank(result: Result[Any], query: Query) -> tuple[float, ...]:
    """Lowest first, also among several repositories' results. Where all else is equal, the newest comes first."""
    document = result.document
    first = query.order(document) if query.order else -result.score
    return first, -document.created_at.timestamp() if document.created_at else 0, -document.number


def scored(columns: Columns) -> tuple[Column, Column]:
    """Each candidate's score, and its closeness. From 1 up, it is shown though it lacks a word."""
    scores = np.sum([weight * columns[name] for name, weight in WEIGHTS.items()], axis=0)
    share = np.maximum(columns["our_title_found"], columns["replies_title_found"])
    return scores, np.max([columns["meaning"] / NEAR, share / MOST_WORDS, columns["text"] / NEAR_IN_WORDS], axis=0)
