"""The kinds of document that are searched beside issues. docs/architecture.md shows how to add one."""

from ..search.index import Source

SOURCES: tuple[Source, ...] = ()
