"""An inverted index that narrows a whole history down to the issues worth comparing closely."""

from array import array
from collections import defaultdict
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .digest import Digest
from .frequencies import Floats, Frequencies, Hashes
from .terms import CLUE, KIND_SHIFT, WORD, Kind

INDEXED_TERMS = 120
SEARCHED_TERMS = 60
_WEIGHT_BITS = 8  # a posting is a row and a weight in one integer
_MAX_WEIGHT = (1 << _WEIGHT_BITS) - 1


def _weighted_terms(digest: Digest) -> tuple[Hashes, Hashes, Floats]:
    words, clues = np.frombuffer(digest.words, WORD), np.frombuffer(digest.clues, CLUE)
    kinds = clues["term"] >> KIND_SHIFT
    crash = clues[(kinds == Kind.ERROR) | (kinds == Kind.FRAME)]
    counts = np.float32(6) * words["title"] + words["prose"] + np.float32(0.4) * words["code"]
    weights = np.concatenate([np.log1p(counts), np.where(crash["term"] >> KIND_SHIFT == Kind.ERROR, 2, 0.5)])
    terms, lines = (np.concatenate([words[field], crash[field]]) for field in ("term", "line"))
    return terms, lines, weights.astype(np.float32)


class Index:
    """An issue's weights do not depend on the other issues, so adding one touches nothing else."""

    def __init__(self) -> None:
        self._postings: defaultdict[int, array[int]] = defaultdict(partial(array, "I"))

    def add(self, row: int, digest: Digest) -> None:
        terms, _, weights = _weighted_terms(digest)
        kept = np.argsort(-weights, kind="stable")[:INDEXED_TERMS]
        scaled = weights[kept] * (_MAX_WEIGHT / np.sqrt(weights @ weights + 10))
        postings = self._postings
        for term, posting in zip(
            terms[kept].tolist(), (scaled.astype(int) + (row << _WEIGHT_BITS)).tolist(), strict=True
        ):
            postings[term].append(posting)

    def search(self, digest: Digest, frequencies: Frequencies, rows: int) -> NDArray[np.float64]:
        """A score for every row."""
        terms, lines, weights = _weighted_terms(digest)
        weights *= frequencies.rarity(terms) ** 2 * ~frequencies.is_template(lines)
        kept = np.argsort(-weights, kind="stable")[:SEARCHED_TERMS]
        lists = [self._postings.get(term, b"") for term in terms[kept].tolist()]
        postings = np.frombuffer(b"".join(lists), np.uint32)
        products = np.repeat(weights[kept], [len(each) for each in lists]) * (postings & _MAX_WEIGHT)
        return np.bincount(postings >> _WEIGHT_BITS, products, rows).astype(np.float64)
