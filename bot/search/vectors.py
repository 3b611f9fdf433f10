"""Sentence vectors: the texts that they are made from, their stored form, and finding the nearest."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NewType

import numkong
import numpy as np
from numpy.typing import NDArray

from ..domain.document import Document
from .saving import Saved
from .terms import read_lines

# Vectors of different models can't be compared, so whatever keeps one also keeps this name.
SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
DIMENSIONS = 384
TITLE, OPENING = 0, 1

# The title's vector and then the opening's, a signed byte for each dimension. Only their directions count.
Vectors = NewType("Vectors", bytes)
Encode = Callable[[Document], Vectors | None]  # None where the model can't read the document

MAX_TITLE = 300
MAX_BODY = 20_000
MAX_OPENING = 800  # characters: more than the model is given tokens for

HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_RULE = re.compile(r"([^\w\s])\1{2,}")  # each dash of a rule would cost a token
_WORD = re.compile(r"[^\W\d_]{2}")
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")

PRIOR_ISSUES = 30  # the mean of a few issues is their own subject, and not yet the repository's
# Vectors are rounded to whole numbers at this length. Sums of those are exact, in whatever order they are added.
_LENGTH = 256


def packed(title: NDArray[np.float32], opening: NDArray[np.float32]) -> Vectors:
    both = np.array([title, opening])
    return Vectors(rounded(both * 127 / np.abs(both).max(axis=1, keepdims=True)).tobytes())


def unpacked(vectors: Sequence[Vectors]) -> NDArray[np.float32]:
    """Unit vectors, indexed by issue, then TITLE or OPENING, then dimension."""
    return unit(np.frombuffer(b"".join(vectors), np.int8).reshape(-1, 2, DIMENSIONS).astype(np.float32))


def unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., np.newaxis]
    scaled: NDArray[np.float32] = vectors / (lengths + np.float32(1e-6))
    return scaled


def passages(document: Document) -> tuple[str, str]:
    """The title, and the title with the opening: the reporter's sentences and errors, then any code that fits."""
    title = " ".join(document.title[:MAX_TITLE].split())
    lines = [line for line in read_lines(HIDDEN.sub("", document.body[:MAX_BODY])) if _WORD.search(line.text)]
    lines.sort(key=lambda line: not (line.error or (line.is_prose and len(line.text.split()) > 3)))
    opening = _RULE.sub(" ", " ".join(dict.fromkeys(line.text for line in lines)))
    return title, " ".join(f"{title}. {opening}".split())[:MAX_OPENING]


def is_readable(*texts: str) -> bool:
    """Whether the model can read all of them. To it, any two texts in another script than Latin look much the same."""
    return all(text.isascii() or _is_mostly_latin(text) for text in texts)


def _is_mostly_latin(text: str) -> bool:
    """Two thirds of it. Other letters count by their bytes, as a Chinese one says as much as several Latin ones."""
    other, latin = _LATIN.subn("", "".join(_LETTER.findall(text)))
    return latin > 2 * len(other.encode())


def rounded(values: NDArray[np.floating[Any]]) -> NDArray[np.int8]:
    return values.round().clip(-127, 127).astype(np.int8)


def products(rows: NDArray[np.int8], others: NDArray[np.int8]) -> NDArray[np.int32]:
    """`rows @ others.T`. It is exact, and up to four times as quick as with floats."""
    return np.asarray(numkong.dots_packed(rows, numkong.dots_pack(others)))


def _whole(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    return rounded(unit(vectors) * _LENGTH)


class VectorIndex:
    def __init__(self) -> None:
        self._table = bytearray()  # a vector for each row, as far as the last that has one
        self._total = np.zeros((2, DIMENSIONS))
        self._count = 0

    def put(self, row: int, vectors: Vectors | None) -> None:
        start, end = row * DIMENSIONS, (row + 1) * DIMENSIONS
        if vectors:
            self._table += bytes(max(end - len(self._table), 0))
            self._table[start:end] = _whole(unpacked([vectors])[0].sum(axis=0)).tobytes()
        elif end <= len(self._table):
            self._table[start:end] = bytes(DIMENSIONS)

    def count(self, vectors: Vectors | None, change: int) -> None:
        if vectors:
            self._total += change * _whole(unpacked([vectors])[0])
            self._count += change

    def save(self) -> Saved:
        return {"table": bytes(self._table), "total": self._total.tolist(), "count": self._count}

    def load(self, saved: Saved) -> None:
        self._table, self._total, self._count = bytearray(saved["table"]), np.array(saved["total"]), saved["count"]

    @property
    def nbytes(self) -> int:
        return len(self._table)

    @property
    def centre(self) -> NDArray[np.float32]:
        """What the repository's titles and openings have in common, which says nothing about any two of them."""
        return (self._total / _LENGTH / (self._count + PRIOR_ISSUES)).astype(np.float32)

    def search(self, vectors: Vectors, rows: int) -> NDArray[np.float64]:
        """A score for every row: 0 for one that has no vectors or points away, and at most 1."""
        query = _whole((unpacked([vectors]) - self.centre).sum(axis=1))
        table, scores = np.frombuffer(self._table, np.int8).reshape(-1, DIMENSIONS)[:rows], np.zeros(rows)
        if len(table):
            scores[: len(table)] = np.maximum(products(table, query)[:, 0], 0) / _LENGTH**2
        return scores
