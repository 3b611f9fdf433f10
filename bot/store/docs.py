"""The local copy of each repository's docs: its pages, cut into sections, with their vectors."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter
from sqlalchemy import ColumnElement, select, update

from ..domain.record import CommentRecord, section_mark
from ..domain.section import Section
from ..search.vectors import DIMENSIONS, SENTENCE_MODEL, Vectors
from .database import AnyRow
from .documents import Revised
from .tables import doc_listings, doc_pages

_SECTIONS = TypeAdapter(tuple[Section, ...])
_NO_VECTORS = bytes(2 * DIMENSIONS)


class DocsListing(BaseModel):
    """The pages that the default branch had when it was last looked at."""

    mark: str = ""  # it changes whenever the list may have
    pages: dict[str, tuple[str, int]] = {}  # each one's hash and size, by path, in the order in which they get room
    skipped: list[str] = []  # sentences on those that got none
    is_copied: bool = False
    found_empty_at: datetime | None = None  # if it has no files, or none that the bot may read


class Page(NamedTuple):
    path: str
    sections: tuple[Section, ...] = ()  # none once it is gone
    vectors: tuple[Vectors | None, ...] = ()  # for each of them
    source: str = ""  # what it was read from, and how


class Docs(Revised):
    """One job at a time writes to a repository's."""

    table, prefix = doc_pages, "docs"

    async def listing(self, repository: int) -> DocsListing:
        stored = await self._database.value(select(doc_listings.c.listing).filter_by(repository_id=repository))
        return DocsListing.model_validate(stored or {})

    async def save_listing(self, repository: int, listing: DocsListing) -> None:
        await self._database.save(doc_listings, repository_id=repository, listing=listing.model_dump(mode="json"))

    async def sources(self, repository: int) -> dict[str, tuple[str, int]]:
        """Each page's source and number of sections, by path."""
        query = select(*doc_pages.c["path", "source", "section_count"]).where(self._living(repository))
        return {path: (source, count) for path, source, count in await self._database.rows(query)}

    async def sections(self, repository: int, keys: Collection[str]) -> dict[str, Section]:
        pages = await self._pages(
            repository, doc_pages.c.path.in_({path for key in keys for path in (key, key.rpartition("#")[0])})
        )
        return {each.key: each for page in pages for each in page.sections if each.key in keys}

    async def outdated(self, repository: int, records: Mapping[int, CommentRecord]) -> list[int]:
        """The issues whose comment links a section that has been removed or renamed."""
        keys = {key for record in records.values() for key, _ in record.sections}
        marks = set(map(section_mark, (await self.sections(repository, keys)).values())) if keys else set()
        return [number for number, record in records.items() if not marks.issuperset(record.sections)]

    async def save(self, repository: int, pages: Sequence[Page]) -> None:
        """A section that has not changed keeps its vectors, and a page with no source is gone."""
        before = await self._pages(repository, doc_pages.c.path.in_([page.path for page in pages]))
        kept: Mapping[Section, Vectors | None] = {
            section: vectors for page in before for section, vectors in zip(page.sections, page.vectors, strict=True)
        }
        rows = [
            {
                "repository_id": repository,
                "path": page.path,
                "source": page.source,
                "deleted": not page.source,
                "sections": _SECTIONS.dump_json(page.sections, exclude_defaults=True).decode(),
                "section_count": len(page.sections),
                "model": SENTENCE_MODEL,
                "vectors": _packed([kept.get(each) for each in page.sections]),
                "lacks_vectors": not all(map(kept.get, page.sections)),
            }
            for page in pages
        ]
        async with self._database.transaction() as connection:
            revision = await self._next_revision(connection, repository)
            await self._replace(connection, [row | {"revision": revision} for row in rows])

    async def lacking_vectors(self, repository: int, limit: int) -> list[Page]:
        return await self._pages(repository, doc_pages.c.lacks_vectors | (doc_pages.c.model != SENTENCE_MODEL), limit)

    async def save_vectors(self, repository: int, pages: Sequence[Page]) -> None:
        async with self._database.transaction() as connection:
            made: dict[str, Any] = {"model": SENTENCE_MODEL, "lacks_vectors": False}
            made["revision"] = await self._next_revision(connection, repository)
            for page in pages:
                change = update(doc_pages).filter_by(repository_id=repository, path=page.path)
                await connection.execute(change.values(**made, vectors=_packed(page.vectors)))

    async def changes(self, repository: int, after: int) -> AsyncIterator[list[Page]]:
        """Every page that changed after a revision, in batches."""
        query = select(doc_pages).filter_by(repository_id=repository).where(doc_pages.c.revision > after)
        async for rows in self._database.batches(query):
            yield list(map(_page, rows))

    async def _pages(self, repository: int, where: ColumnElement[bool], limit: int | None = None) -> list[Page]:
        query = select(doc_pages).where(self._living(repository), where).order_by(doc_pages.c.path).limit(limit)
        return list(map(_page, await self._database.rows(query)))


def _packed(vectors: Sequence[Vectors | None]) -> bytes:
    return b"".join(each or _NO_VECTORS for each in vectors)


def _page(row: AnyRow) -> Page:
    sections, size = _SECTIONS.validate_json(row.sections), len(_NO_VECTORS)
    packed = row.vectors if row.model == SENTENCE_MODEL else b""
    parts = (packed[place * size : (place + 1) * size] for place in range(len(sections)))
    return Page(row.path, sections, tuple(Vectors(each) if any(each) else None for each in parts), row.source)
