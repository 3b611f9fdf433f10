"""How alike two issues are: the cosines of their TF-IDF terms and of their sentence vectors, added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # it loads each of its slow parts when that is first used
from numpy.typing import NDArray

from ..search.vectors import DIMENSIONS, unit
from .samples import Opened
from .terms import PART_SHIFT, Terms

PART_WEIGHTS = np.array([0.9, 1.1, 0.5, 0.35])  # of the title, the body, the facts and the layout
MIN_HOLDERS = np.array([1, 2, 1, 3])  # a rarer term is left out of its part, whose other terms it would only dilute
VECTOR_WEIGHTS = np.array([[0.5], [1.2]], np.float32)  # the title and the opening
COMMON = 40  # the terms that more than one issue in so many has are multiplied as a dense matrix, which is quicker
BLOCK = 250

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Similarity:
    """Past issues, oldest first."""

    terms: Terms  # end to end
    lengths: NDArray[np.intp]
    vectors: NDArray[np.int8]  # zero where an issue has none

    @classmethod
    def among(cls, issues: Sequence[Opened]) -> "Similarity":
        vectors = b"".join(issue.vectors or bytes(2 * DIMENSIONS) for issue in issues)
        return cls(
            np.concatenate([issue.terms for issue in issues]),
            np.array([len(issue.terms) for issue in issues]),
            np.frombuffer(vectors, np.int8).reshape(-1, 2, DIMENSIONS),
        )

    def to(self, issue: Opened) -> Floats:
        """Of a new issue to each past one."""
        new, (vocabulary, holders, words) = Similarity.among([issue]), self._words
        columns = np.minimum(np.searchsorted(vocabulary, new.terms), len(vocabulary) - 1)
        known = vocabulary[columns] == new.terms
        weights = self._weights(new, np.where(known, holders[columns], 0) + 1)
        similarity: Floats = words[:, columns[known]] @ weights[known] + self._embeddings @ self._centred(new)[0]
        return similarity

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Some rows at a time of the past issues' similarity to each other, as far as the diagonal."""
        _, holders, words = self._words
        is_common = holders * COMMON > len(self.lengths)
        dense, rare = np.hstack([words[:, is_common].toarray(), self._embeddings]), words[:, ~is_common].tocsr()
        for start in range(0, len(dense), BLOCK):
            rows = slice(start, min(start + BLOCK, len(dense)))
            yield rows, dense[rows] @ dense[: rows.stop].T + (rare[: rows.stop] @ rare[rows].T).toarray().T

    @cached_property
    def _words(self) -> tuple[Terms, NDArray[np.intp], "scipy.sparse.csc_array"]:
        vocabulary, columns, holders = np.unique(self.terms, return_inverse=True, return_counts=True)
        starts = np.concatenate([[0], self.lengths.cumsum()]).astype(np.int32)
        by_issue = scipy.sparse.csr_array((self._weights(self, holders[columns]), columns.astype(np.int32), starts))
        return vocabulary, holders, scipy.sparse.csc_array(by_issue)

    def _weights(self, issues: "Similarity", holders: NDArray[np.intp]) -> Floats:
        """Each part of each issue has a fixed length, so a long log does not drown the title."""
        rarity, parts = np.log((len(self.lengths) + 1) / (holders + 1)) + 0.3, issues.terms >> PART_SHIFT
        rarity *= holders >= MIN_HOLDERS[parts]
        groups = np.repeat(np.arange(len(issues.lengths)), issues.lengths) * len(PART_WEIGHTS) + parts
        squares = np.bincount(groups, rarity**2).clip(1)
        weights: Floats = (rarity * np.sqrt(PART_WEIGHTS[parts] / squares[groups])).astype(np.float32)
        return weights

    @cached_property
    def _embeddings(self) -> Floats:
        return self._centred(self)

    @cached_property
    def _centre(self) -> Floats:
        centre: Floats = unit(self.vectors.astype("f4")).sum(axis=0) / max(int(self.vectors.any(axis=(1, 2)).sum()), 1)
        return centre

    def _centred(self, issues: "Similarity") -> Floats:
        """Without what all of a repository's issues have in common."""
        present = issues.vectors.any(axis=2, keepdims=True)
        centred: Floats = unit(unit(issues.vectors.astype("f4")) - self._centre) * np.sqrt(VECTOR_WEIGHTS) * present
        return centred.reshape(len(centred), -1)
