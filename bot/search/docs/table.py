"""The terms and vectors of all sections, weighted so that one pass scores them all for a report."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domain.section import Section
from ..frequencies import Hashes
from ..similarity import Column
from ..terms import pairs, read_lines, stems, tokens
from ..vectors import DIMENSIONS, OPENING, Vectors, is_readable, unpacked
from .addresses import Links

HEADING, CODE = 3, 0.5  # what a word counts there, against one in prose or in a heading above
SATURATION, BY_LENGTH = 1.5, 0.7  # BM25's k1 and b
MIN_PROSE = 12  # words, to tell a language by

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_HISTORY = re.compile(
    r"(?:^|/)(?:change.?logs?|changes|history|news|release.?notes|releases|what.?s.?new|announce\w*|blog)(?:[/.]|.v?\d)",
    re.IGNORECASE,
)
# Those that few other languages have.
_ENGLISH = frozenset(re.findall(r"\w+", "the and of with that this for are you be it not from or when by can if have"))
TERM = np.dtype([("term", "<u4"), ("count", "<f4")])


class Bag(NamedTuple):
    terms: Hashes
    weights: Column


@dataclass(frozen=True, slots=True)
class Row:
    section: Section
    vectors: Vectors | None
    words: NDArray[np.void]  # of TERM
    heading: Hashes
    pairs: Hashes


def row_of(section: Section, vectors: Vectors | None) -> Row:
    heading = _stems(section.title)
    counts = defaultdict[int, float](float, Counter(_stems(" ".join(section.parents)) + HEADING * list(set(heading))))
    neighbours = set(pairs(heading))
    for line in read_lines(_LINK_TARGET.sub("]", section.body)):
        words = _stems(line.text)
        for word in words:
            counts[word] += 1 if line.is_prose else CODE
        neighbours.update(pairs(words) if line.is_prose else ())
    unique = (np.array(sorted(each), np.uint32) for each in (set(heading), neighbours))
    return Row(section, vectors, np.array(list(counts.items()), TERM), *unique)


def _stems(text: str) -> list[int]:
    return [stem for token in tokens(text) for stem in stems(token)]


def is_foreign(text: str) -> bool:
    """Whether its prose is plainly in another language than English."""
    prose = " ".join(line.text for line in read_lines(_LINK_TARGET.sub("]", text)) if line.is_prose)
    words = prose.lower().split()
    return not is_readable(prose) or (
        len(words) >= MIN_PROSE and 25 * sum(map(_ENGLISH.__contains__, words)) < len(words)
    )


class Matrix:
    """A sparse one, with a row for each text. Its entries are sorted by term."""

    def __init__(self, rows: NDArray[np.intp], terms: Hashes, weights: Column, size: int) -> None:
        """Entries for the same row and term are added up."""
        cells, places = np.unique(
            terms.astype(np.uint64) << np.uint64(32) | rows.astype(np.uint64), return_inverse=True
        )
        self.terms, self.rows = (cells >> np.uint64(32)).astype(np.uint32), cells.astype(np.uint32).astype(np.int32)
        self.weights, self.size = np.bincount(places, weights).astype(np.float32), size

    @classmethod
    def of(cls, terms: Sequence[Hashes], weights: Column | None = None) -> "Matrix":
        rows = np.repeat(np.arange(len(terms)), list(map(len, terms)))
        return cls(rows, np.concatenate(terms), np.ones(len(rows)) if weights is None else weights, len(terms))

    def rarity(self, terms: Hashes) -> Column:
        holders = self.terms.searchsorted(terms, "right") - self.terms.searchsorted(terms)
        rarity: Column = np.log((self.size + 1) / holders.clip(1)) / np.log(self.size + 1)
        return rarity

    def weighted(self, weights: Column, unit: bool = False) -> "Matrix":
        """A row of a few common words stays below unit length."""
        lengths = np.sqrt(np.bincount(self.rows, weights * weights, self.size) + 1)[self.rows] if unit else 1
        other = copy(self)
        other.weights = (weights / lengths).astype(np.float32)
        return other

    def __matmul__(self, query: Bag) -> Column:
        starts = self.terms.searchsorted(query.terms)
        counts = self.terms.searchsorted(query.terms, "right") - starts
        found = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return np.bincount(self.rows[found], self.weights[found] * np.repeat(query.weights, counts), self.size).astype(
            float
        )


class Table:
    def __init__(self, pages: Sequence[tuple[Sequence[Row], bool]]) -> None:
        """For each page, its rows and whether it is in another language than English."""
        rows = [row for page, _ in pages for row in page]
        self.sections, sizes = [row.section for row in rows], [len(page) for page, _ in pages]
        self.pages = np.repeat(np.arange(len(pages)), sizes)  # of each row
        self.is_foreign = np.repeat([foreign for _, foreign in pages], sizes)
        self.is_history = np.repeat([bool(_HISTORY.search(page[0].section.path)) for page, _ in pages], sizes)
        self.links = Links(self.sections)

        words = Matrix.of([row.words["term"] for row in rows], np.concatenate([row.words["count"] for row in rows]))
        counts, rarity = words.weights, words.rarity(words.terms)
        self.lengths = np.bincount(words.rows, counts, len(rows))
        norms = SATURATION * (1 - BY_LENGTH + BY_LENGTH * self.lengths / (self.lengths.mean() or 1))
        self.bm25 = words.weighted(counts / (counts + norms[words.rows]) * rarity)
        self.text = words.weighted(np.log1p(counts) * rarity, unit=True)
        by_page = Matrix(self.pages[words.rows], words.terms, counts, len(pages))
        self.page_text = by_page.weighted(np.log1p(by_page.weights) * words.rarity(by_page.terms), unit=True)
        headings, neighbours = Matrix.of([row.heading for row in rows]), Matrix.of([row.pairs for row in rows])
        self.headings = headings.weighted(words.rarity(headings.terms), unit=True)
        self.pairs = neighbours.weighted(neighbours.rarity(neighbours.terms))

        self.has_vectors = np.array([row.vectors is not None for row in rows])
        self.vectors = np.zeros((len(rows), DIMENSIONS), np.float32)
        self.vectors[self.has_vectors] = unpacked([row.vectors for row in rows if row.vectors])[:, OPENING]
