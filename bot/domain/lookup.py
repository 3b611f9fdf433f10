"""The questions for GitHub that a feature can ask. The engine's caller fetches the answers."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from .document import Reference
from .issue import Issue
from .release import Fix

A = TypeVar("A")


class Lookup(Generic[A]):
    """A question for GitHub, whose answer has the type A. Subclasses are frozen dataclasses."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class FixOf(Lookup[Fix]):
    """The answer is None where nothing shows that the issue is fixed."""

    issue: Reference
    closed_at: datetime | None
    names: frozenset[str]  # of the product
    tag_prefix: str | None = None
    is_upstream: bool = False  # the issue is a dependency's


@dataclass(frozen=True, slots=True)
class SearchResult:
    repository: str
    url: str
    issue: Issue


@dataclass(frozen=True, slots=True)
class Search(Lookup[list[SearchResult]]):
    repository: str
    query: str  # complete and safe to send
