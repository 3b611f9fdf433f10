"""An index over one repository's documents of one kind.

A search has two steps. Retrieval narrows all documents down to a hundred or so, by their words, their replies and
their sentence vectors. Each kind's ranker then orders those by their similarities to the query.
"""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..domain.document import Document
from .columns import Field, FieldColumn
from .digest import Digest
from .frequencies import Frequencies
from .postings import Postings, post_terms, reply_terms, searched_terms
from .saving import Saved, adapter, in_place_of_dict, pack
from .vectors import VectorIndex, Vectors

D = TypeVar("D", bound=Document)

CANDIDATES = 70, 15, 40  # by words, by replies and by vectors
OBJECT_BYTES = 2000  # for each document, beside its arrays

Scores = NDArray[np.float64]  # by row


class Near(NamedTuple):
    """How near each row is to a query."""

    words: Scores
    replies: Scores
    vectors: Scores


@dataclass(frozen=True, slots=True)
class Entry(Generic[D]):
    document: D  # in an index, without its body
    digest: Digest
    vectors: Vectors | None = None
    row: int = -1

    @property
    def nbytes(self) -> int:
        arrays = self.digest.words, self.digest.clues, self.digest.discussion.words, self.vectors or b""
        return OBJECT_BYTES + sum(map(len, arrays))


class Index(Generic[D]):
    """Results depend only on what it holds, not on the order in which that came. For one thread at a time."""

    kind: type[D]

    def __init__(self) -> None:
        self.entries: dict[Any, Entry[D]] = {}  # by the document's key
        self.frequencies = Frequencies()
        self.embeddings = VectorIndex()
        self._posts, self._replies = Postings(post_terms), Postings(reply_terms)
        self._rows: dict[Any, int] = {}  # a removed document keeps its row for its return
        self._keys: list[Any] = []
        # By row. A removed document counts as opened at infinity, and an undated one as always there.
        self.opened, self.closed, self.numbers = array("d"), array("d"), array("d")
        self._columns: dict[Field, FieldColumn] = {}  # those that a search has asked for
        self._held = 0  # bytes

    @property
    def nbytes(self) -> int:
        return self._held + sum(part.nbytes for part in self._parts)

    @property
    def _parts(self) -> list[Frequencies | Postings | VectorIndex]:
        return [self.frequencies, self._posts, self._replies, self.embeddings]

    def put(self, document: D, digest: Digest, vectors: Vectors | None = None) -> None:
        old = self.entries.get(document.key)
        row = self._rows.setdefault(document.key, len(self._keys))
        if row == len(self._keys):
            self._keys.append(document.key)
            for column in (self.opened, self.closed, self.numbers):
                column.append(inf)
        # Most changes are a reply or a closing, and leave the term weights as they are.
        if not old or (old.digest.words, old.digest.clues) != (digest.words, digest.clues):
            self._posts.put(row, digest)
            if old:
                self.frequencies.count(old.digest, -1)
            self.frequencies.count(digest, 1)
        if not old or old.digest.discussion.words != digest.discussion.words:
            self._replies.put(row, digest)
        if not old or old.vectors != vectors:
            self.embeddings.put(row, vectors)
            self.embeddings.count(old.vectors if old else None, -1)
            self.embeddings.count(vectors, 1)
        self.opened[row], self.numbers[row] = self._position(document)
        closed_at = document.closed_at.timestamp() if document.closed_at else -inf
        self.closed[row] = closed_at if document.state == "closed" else inf
        entry = Entry(replace(document, body="") if document.body else document, digest, vectors, row)
        self.entries[document.key] = entry
        for field, values in self._columns.items():
            values.put(row, field(document))
        self._held += entry.nbytes - (old.nbytes if old else 0)

    def remove(self, key: Any) -> None:
        if entry := self.entries.pop(key, None):
            self.opened[entry.row] = self.numbers[entry.row] = inf
            self._held -= entry.nbytes
            self.count(entry, -1)

    def save(self) -> Saved:
        """Its keys must be numbers."""
        return {
            "entries": pack({key: _to_bytes(entry) for key, entry in self.entries.items()}),
            "keys": self._keys,
            "columns": [each.tobytes() for each in (self.opened, self.closed, self.numbers)],
            "parts": [each.save() for each in self._parts],
        }

    def load(self, saved: Saved) -> None:
        """Into a new one, which can then be searched but not changed."""
        self.entries, self._keys = in_place_of_dict(saved["entries"], partial(_from_bytes, self.kind)), saved["keys"]
        self.opened, self.closed, self.numbers = (array("d", each) for each in saved["columns"])
        for part, values in zip(self._parts, saved["parts"], strict=True):
            part.load(values)

    def count(self, entry: Entry[Any], change: int) -> None:
        """Add the entry to the statistics that weigh terms and vectors, or take it out."""
        self.frequencies.count(entry.digest, change)
        self.embeddings.count(entry.vectors, change)

    @contextmanager
    def counting(self, report: Entry[Any]) -> Iterator[None]:
        """Count the report once in the term weights, whether or not it has been put yet."""
        stored = self.entries.get(report.document.key)
        changes = [(report, 1), (stored, -1)] if stored else [(report, 1)]
        if stored and (stored.digest, stored.vectors) == (report.digest, report.vectors):
            changes = []
        for counted, change in changes:
            self.count(counted, change)
        try:
            yield
        finally:
            for counted, change in changes:
                self.count(counted, -change)

    def column(self, field: Field) -> FieldColumn:
        if field not in self._columns:
            column = self._columns[field] = FieldColumn(len(self.numbers))
            for entry in self.entries.values():
                column.put(entry.row, field(entry.document))
        return self._columns[field]

    def retrieve(self, query: Entry[Any], weights: Scores, frequencies: Frequencies | None = None) -> list[list[Any]]:
        """The keys of the nearest by words, by replies and by vectors. A row's weight multiplies its scores."""
        return self.nearest(self.near(query, frequencies), weights)

    def near(self, query: Entry[Any], frequencies: Frequencies | None = None) -> Near:
        frequencies, rows = frequencies or self.frequencies, len(self.numbers)
        cosines = self.embeddings.search(query.vectors, rows) if query.vectors else np.zeros(rows)
        terms = searched_terms(query.digest, frequencies)
        return Near(self._posts.search(terms), self._replies.search(terms), cosines)

    def nearest(self, near: Near, weights: NDArray[Any], counts: tuple[int, int, int] = CANDIDATES) -> list[list[Any]]:
        # Cosines lie close together. Cubed, they are spread as the words' scores are, and weights count as much.
        scores = near.words, near.replies, near.vectors**2 * near.vectors
        return [self.best(each * weights, count) for each, count in zip(scores, counts, strict=True)]

    def nearness(self, query: Entry[Any], frequencies: Frequencies) -> tuple[float, float]:
        """How near the nearest earlier document is, by words and by vectors. It is quick, and says where to search."""
        written = query.document.created_at
        existed = (np.array(self.opened) <= (written.timestamp() if written else inf)) & (np.array(self.numbers) < inf)
        words = self._posts.search(searched_terms(query.digest, frequencies)) * existed
        vectors = self.embeddings.search(query.vectors, len(existed)) * existed if query.vectors else words * 0
        return float(words.max(initial=0)), float(vectors.max(initial=0))

    def best(self, scores: Scores, count: int) -> list[Any]:
        """The keys of the rows with the highest scores above zero."""
        rows = np.flatnonzero(scores > 0)  # first, as a partition is slow where most are equal
        if len(rows) > count:
            rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
        order = np.lexsort((np.array(self.numbers)[rows], -scores[rows]))
        return [self._keys[row] for row in rows[order[:count]].tolist()]

    def _position(self, document: D) -> tuple[float, float]:
        """When it was opened, and its number, which breaks ties."""
        return document.created_at.timestamp() if document.created_at else -inf, document.number


def _to_bytes(entry: Entry[Any]) -> bytes:
    document, vectors = adapter(type(entry.document)).dump_json(entry.document), entry.vectors or b""
    return b"%d %d %b\n%b%b" % (entry.row, len(vectors), document, vectors, entry.digest.to_bytes())


def _from_bytes(kind: type[D], data: bytes) -> Entry[D]:
    header, _, rest = data.partition(b"\n")
    row, size, document = header.split(b" ", 2)
    vectors, digest = Vectors(rest[: int(size)]), Digest.from_bytes(rest[int(size) :])
    return Entry(adapter(kind).validate_json(document), digest, vectors or None, int(row))
