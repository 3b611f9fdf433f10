"""One repository's docs in memory, by section."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain, dropwhile, islice, takewhile

import numpy as np

from ...domain.section import Section
from ..saving import Packed, Saved, adapter, pack
from ..vectors import Encode, Vectors
from .table import TERM, Row, Table, is_foreign, row_of

MAX_SECTIONS = 10_000  # of one repository; whoever fills an index leaves out the pages past that
ROW_BYTES, WORD_BYTES, PAIR_BYTES = 4000, 36, 16  # each with its share of the table
SAMPLED = 4000  # characters of a page, which tell its language


def section_vectors(sections: Sequence[Section], encode: Encode | None) -> list[Vectors | None]:
    """The slow part of indexing a page, so a store keeps them."""
    titled = (replace(each, title=": ".join([*each.parents, each.title])) for each in sections)
    return [encode(each) if encode else None for each in titled]


class DocsIndex:
    """Results depend only on what it holds, not on the order in which that came. For one thread at a time."""

    def __init__(self) -> None:
        self._pages: dict[str, tuple[list[Row], bool]] = {}
        self._table: Table | None = None
        self._sections = 0
        self.nbytes = 0

    def __len__(self) -> int:
        """The number of sections."""
        return self._sections

    @property
    def table(self) -> Table:
        """It is built again after a change. There must be a section."""
        # Of a page and its copies, the one with the shortest path comes first.
        paths = () if self._table else sorted(self._pages, key=lambda path: (len(path), path))
        self._table = self._table or Table([self._pages[path] for path in paths])
        return self._table

    def put(self, path: str, sections: Sequence[Section], vectors: Sequence[Vectors | None] = ()) -> None:
        """Add or replace a page, given its `read_page`, and its `section_vectors` if there are any."""
        self.remove(path)
        if rows := list(map(row_of, sections, vectors or [None] * len(sections))):
            self._add(path, rows, is_foreign("\n".join(each.body for each in sections)[:SAMPLED]))

    def remove(self, path: str) -> None:
        if page := self._pages.pop(path, None):
            self._count(page[0], -1)

    def get(self, key: str) -> Section | None:
        """With its body."""
        rows, _ = self._pages.get(key) or self._pages.get(key.rpartition("#")[0], ([], False))
        return next((row.section for row in rows if row.section.key == key), None)

    def under(self, path: str, anchor: str) -> list[Section]:
        """A section and its subsections, or with no anchor the whole page. Empty if there is no such thing."""
        page = [row.section for row in self._pages.get(path, ([], False))[0]]
        if not anchor:
            return page
        rest = list(dropwhile(lambda it: it.anchor != anchor, page))
        return rest[:1] + list(takewhile(lambda it: len(it.parents) > len(rest[0].parents), rest[1:]))

    def save(self) -> Saved:
        rows = [row for page, _ in self._pages.values() for row in page]
        arrays = ((it.vectors or b"", it.words.tobytes(), it.heading.tobytes(), it.pairs.tobytes()) for it in rows)
        return {
            "pages": [(path, len(page), foreign) for path, (page, foreign) in self._pages.items()],
            "sections": [asdict(row.section) for row in rows],
            "arrays": pack(dict(enumerate(chain.from_iterable(arrays)))),
        }

    @classmethod
    def load(cls, saved: Saved) -> "DocsIndex":
        index, arrays = cls(), iter(Packed(saved["arrays"], bytes).values())
        rows = (
            Row(section, Vectors(next(arrays)) or None, *(np.frombuffer(next(arrays), it) for it in (TERM, "u4", "u4")))
            for section in adapter(list[Section]).validate_python(saved["sections"])
        )
        for path, size, foreign in saved["pages"]:
            index._add(path, list(islice(rows, size)), foreign)
        return index

    def _add(self, path: str, rows: list[Row], foreign: bool) -> None:
        self._pages[path] = rows, foreign
        self._count(rows, 1)

    def _count(self, rows: list[Row], change: int) -> None:
        sizes = (
            ROW_BYTES + len(it.section.body) + WORD_BYTES * len(it.words) + PAIR_BYTES * len(it.pairs) for it in rows
        )
        self.nbytes += change * sum(sizes)
        self._sections += change * len(rows)
        self._table = None
