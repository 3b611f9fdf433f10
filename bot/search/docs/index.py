"""One repository's docs in memory, by section."""

from collections.abc import Sequence
from dataclasses import replace

from ...domain.section import Section
from ..vectors import Encode, Vectors

MAX_SECTIONS = 10_000  # of one repository; whoever fills an index leaves out the pages past that
OBJECT_BYTES = 1000  # for each section, beside its text and arrays


def section_vectors(sections: Sequence[Section], encode: Encode | None) -> list[Vectors | None]:
    """The slow part of indexing a page, so a store keeps them."""
    titled = (replace(each, title=": ".join([*each.parents, each.title])) for each in sections)
    return [encode(each) if encode else None for each in titled]


class DocsIndex:
    """Results depend only on what it holds, not on the order in which that came. For one thread at a time."""

    def __init__(self) -> None:
        self._pages: dict[str, list[tuple[Section, Vectors | None]]] = {}

    def __len__(self) -> int:
        """The number of sections."""
        return sum(map(len, self._pages.values()))

    @property
    def nbytes(self) -> int:
        held = (each for page in self._pages.values() for each in page)
        return sum(OBJECT_BYTES + len(section.body) + len(vectors or b"") for section, vectors in held)

    def put(self, path: str, sections: Sequence[Section], vectors: Sequence[Vectors | None] = ()) -> None:
        """Add or replace a page, given its `read_page`, and its `section_vectors` if there are any."""
        self._pages[path] = list(zip(sections, vectors or [None] * len(sections), strict=True))

    def remove(self, path: str) -> None:
        self._pages.pop(path, None)

    def get(self, key: str) -> Section | None:
        """With its body."""
        return next((each for each, _ in self._pages.get(key.partition("#")[0], ()) if each.key == key), None)
