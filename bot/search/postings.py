"""An inverted index that narrows a whole history down to the issues worth comparing closely."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .digest import Digest
from .frequencies import Floats, Frequencies, Hashes
from .saving import Saved, in_place_of_dict, pack
from .terms import CLUE, KIND_SHIFT, REPLY, WORD, Kind, stacked

INDEXED_TERMS = 120
SEARCHED_TERMS = 60
BATCH = 2000
_LIST_BYTES = 140  # what Python needs for each term
_WEIGHT_BITS = 8  # a posting is a document and a weight in one integer
_MAX_WEIGHT = (1 << _WEIGHT_BITS) - 1


class _Terms(NamedTuple):
    """The searchable terms of several issues, end to end."""

    owners: NDArray[np.intp]
    terms: Hashes
    lines: Hashes
    weights: Floats


def post_terms(digests: Sequence[Digest]) -> _Terms:
    words, word_owners = stacked([digest.words for digest in digests], WORD)
    clues, clue_owners = stacked([digest.clues for digest in digests], CLUE)
    kinds = clues["term"] >> KIND_SHIFT
    crash = np.flatnonzero((kinds == Kind.ERROR) | (kinds == Kind.FRAME))
    counts = np.float32(6) * words["title"] + words["prose"] + np.float32(0.4) * words["code"]
    weights = np.concatenate([np.log1p(counts), np.where(kinds[crash] == Kind.ERROR, 2, 0.5)], dtype=np.float32)
    terms, lines = (np.concatenate([words[field], clues[field][crash]]) for field in ("term", "line"))
    return _Terms(np.concatenate([word_owners, clue_owners[crash]]), terms, lines, weights)


def reply_terms(digests: Sequence[Digest]) -> _Terms:
    words, owners = stacked([digest.discussion.words for digest in digests], REPLY)
    return _Terms(owners, words["term"], np.zeros(len(words), np.uint32), np.log1p(words["count"].astype(np.float32)))


class Searched(NamedTuple):
    terms: list[int]
    weights: Floats


def searched_terms(digest: Digest, frequencies: Frequencies) -> Searched:
    """A query's heaviest terms."""
    _, terms, lines, weights = post_terms([digest])
    weights *= frequencies.rarity(terms) ** 2 * ~frequencies.is_template(lines)
    kept = np.argsort(-weights, kind="stable")[:SEARCHED_TERMS]
    return Searched(terms[kept].tolist(), weights[kept])


class Postings:
    """An issue's weights do not depend on the other issues, so adding one touches nothing else."""

    def __init__(self, terms_of: Callable[[Sequence[Digest]], _Terms]) -> None:
        self._terms_of = terms_of
        self._postings: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._indexed = self._posted_bytes = 0
        self._documents = array("q")  # each row's newest. Postings are only added, so a change makes a new document.
        self._waiting: list[Digest] = []  # indexed together, which makes a restart several times quicker

    @property
    def nbytes(self) -> int:
        return self._posted_bytes + len(self._postings) * _LIST_BYTES

    def put(self, row: int, digest: Digest) -> None:
        """`row` is one that it has, or the next."""
        self._documents[row : row + 1] = array("q", [self._indexed + len(self._waiting)])
        self._waiting.append(digest)
        if len(self._waiting) == BATCH:
            self._index_waiting()

    def save(self) -> Saved:
        if self._waiting:
            self._index_waiting()
        return {"postings": pack(self._postings), "indexed": self._indexed, "documents": self._documents.tobytes()}

    def load(self, saved: Saved) -> None:
        self._postings = in_place_of_dict(saved["postings"], bytes)
        self._indexed, self._documents = saved["indexed"], array("q", saved["documents"])

    def _index_waiting(self) -> None:
        owners, terms, _, weights = self._terms_of(self._waiting)
        lengths = np.sqrt(np.bincount(owners, weights * weights) + 10)
        # Each issue's heaviest terms. The bits of a positive float sort as the number does.
        order = np.argsort(owners << 32 | ~weights.view(np.uint32), kind="stable")
        sizes = np.bincount(owners)
        kept = order[np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes) < INDEXED_TERMS]
        kept = kept[np.argsort(terms[kept])]
        scaled = (weights[kept] * _MAX_WEIGHT / lengths[owners[kept]]).astype(int)
        postings = ((owners[kept] + self._indexed) << _WEIGHT_BITS | scaled).astype(np.uint32)
        distinct, starts = np.unique(terms[kept], return_index=True)
        data, bounds = postings.tobytes(), [*(starts * postings.itemsize).tolist(), postings.nbytes]
        for term, (start, end) in zip(distinct.tolist(), pairwise(bounds), strict=True):
            self._postings[term] += data[start:end]
        self._posted_bytes += len(data)
        self._indexed += len(self._waiting)
        self._waiting.clear()

    def search(self, query: Searched) -> NDArray[np.float64]:
        """A score for every row."""
        if self._waiting:
            self._index_waiting()
        lists = [self._postings.get(term, b"") for term in query.terms]
        postings = np.frombuffer(b"".join(lists), np.uint32)
        weights = np.repeat(query.weights, [len(each) // postings.itemsize for each in lists])
        scores = np.bincount(postings >> _WEIGHT_BITS, weights * (postings & _MAX_WEIGHT), self._indexed)
        return scores.take(self._documents).astype(np.float64)
