"""How alike two issues are: the cosines of their TF-IDF terms and of their sentence vectors, added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy  # it loads each of its slow parts when that is first used
from numpy.typing import NDArray

from ..search.vectors import DIMENSIONS, Vectors, products, rounded, unit, unpacked
from .samples import Opened
from .terms import PART_SHIFT, Terms

PART_WEIGHTS = np.array([0.9, 1.1, 0.5, 0.35])  # of the title, the body, the facts and the layout
MIN_HOLDERS = np.array([1, 2, 1, 3])  # a rarer term is left out of its part, whose other terms it would only dilute
VECTOR_WEIGHTS = np.array([[0.5], [1.2]], np.float32)  # the title and the opening
COMMON = 60  # the terms that more than one issue in so many has are multiplied as a dense matrix, which is quicker
SCALE = 120  # weights, which are about 1 at most, are multiplied by this and rounded to a byte
BLOCK = 250
NO_VECTORS = Vectors(bytes(2 * DIMENSIONS))

Floats = NDArray[np.float32]


class _Words(NamedTuple):
    vocabulary: Terms
    holders: NDArray[np.int32]
    weights: "scipy.sparse.csc_array"  # by issue and term


@dataclass(frozen=True)
class Similarity:
    """Past issues, oldest first."""

    terms: Terms  # end to end
    lengths: NDArray[np.intp]
    vectors: NDArray[np.int8]  # zero where an issue has none

    @classmethod
    def among(cls, issues: Sequence[Opened]) -> "Similarity":
        vectors = b"".join(issue.vectors or NO_VECTORS for issue in issues)
        return cls(
            np.concatenate([issue.terms for issue in issues]),
            np.array([len(issue.terms) for issue in issues]),
            np.frombuffer(vectors, np.int8).reshape(-1, 2, DIMENSIONS),
        )

    def to(self, issue: Opened) -> Floats:
        """Of a new issue to each past one."""
        vocabulary, holders, words = self._words
        columns = np.minimum(np.searchsorted(vocabulary, issue.terms), len(vocabulary) - 1)
        known = vocabulary[columns] == issue.terms
        weights = _scaled(self._rarity(issue.terms, holders[columns] * known + 1), issue.terms)
        by_vectors = products(self._embeddings, self._centred(unpacked([issue.vectors or NO_VECTORS])))[:, 0]
        similarity: Floats = (words[:, columns[known]] @ weights[known] + by_vectors.astype("f4")) / SCALE**2
        return similarity

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Some rows at a time of the past issues' similarity to each other, as far as the diagonal."""
        _, holders, words = self._words
        is_shared = holders > 1  # the other terms only add to an issue's similarity to itself
        is_common = is_shared & (holders * COMMON > len(self.lengths))
        common, rare = words[:, is_common].astype(np.int8), words[:, is_shared & ~is_common].tocsr()
        dense = np.hstack([common.toarray(order="C"), self._embeddings])
        alone = np.bincount((own := words[:, ~is_shared]).indices, own.data**2, len(dense))
        for start in range(0, len(dense), BLOCK):
            rows = slice(start, min(start + BLOCK, len(dense)))
            block = (rare[rows] @ rare[: rows.stop].T).toarray()
            block += products(dense[rows], dense[: rows.stop])
            block[:, rows] += np.diag(alone[rows])
            yield rows, block / SCALE**2

    @cached_property
    def _words(self) -> _Words:
        # One sort of each term with its issue gives the matrix column by column.
        issues = np.repeat(np.arange(len(self.lengths), dtype=np.uint64), self.lengths)
        entries = np.sort(self.terms.astype(np.uint64) << 32 | issues)
        terms, rows = (entries >> 32).astype(np.uint32), entries.astype(np.int32)
        bounds = np.flatnonzero(np.concatenate([[True], terms[1:] != terms[:-1], [True]])).astype(np.int32)
        vocabulary, holders = terms[bounds[:-1]], np.diff(bounds)
        weights = _scaled(np.repeat(self._rarity(vocabulary, holders), holders), terms, rows)
        shape = len(self.lengths), len(vocabulary)
        return _Words(vocabulary, holders, scipy.sparse.csc_array((weights, rows, bounds), shape))

    def _rarity(self, terms: Terms, holders: NDArray[np.int32]) -> Floats:
        rarity = np.log((len(self.lengths) + 1) / (holders + 1), dtype=np.float32) + 0.3
        return np.where(holders >= MIN_HOLDERS[terms >> PART_SHIFT], rarity, 0)

    @cached_property
    def _embeddings(self) -> NDArray[np.int8]:
        return self._centred(_units(self.vectors))

    @cached_property
    def _centre(self) -> Floats:
        centre: Floats = _units(self.vectors).sum(axis=0) / max(int(self.vectors.any(axis=(1, 2)).sum()), 1)
        return centre

    def _centred(self, units: Floats) -> NDArray[np.int8]:
        """Without what all of a repository's issues have in common."""
        present = units.any(axis=2, keepdims=True)
        return rounded(unit(units - self._centre) * (np.sqrt(VECTOR_WEIGHTS) * SCALE * present)).reshape(len(units), -1)


def _units(vectors: NDArray[np.int8]) -> Floats:
    return unit(vectors.astype(np.float32))


def _scaled(rarity: Floats, terms: Terms, issues: NDArray[np.int32] | int = 0) -> Floats:
    """Each part of each issue gets a fixed length, so a long log does not drown the title."""
    groups = issues * len(PART_WEIGHTS) + (terms >> PART_SHIFT).astype(np.intp)
    squares = np.bincount(groups, rarity**2).clip(1)
    factors = SCALE * np.sqrt(np.resize(PART_WEIGHTS, len(squares)) / squares)
    weights: Floats = (rarity * factors.astype(np.float32)[groups]).round()
    return weights
