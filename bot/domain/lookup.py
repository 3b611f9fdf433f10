"""The questions for GitHub or a language model that a feature can ask. The engine's caller fetches the answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

from .document import Document, Reference
from .issue import Issue, Thread
from .opinion import Opinions
from .pull import PullRequest
from .release import Fix

A = TypeVar("A")


class Lookup(Generic[A]):
    """A question, whose answer has the type A. Subclasses are frozen dataclasses."""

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


class Compared(NamedTuple):
    document: Document
    error: str = ""  # its main one


@dataclass(frozen=True, slots=True)
class Compare(Lookup[Opinions]):
    """For a language model: whether any of these documents answers the report. It reads the first few.

    The candidates may shift while the answer is awaited, and it is still the same question.
    """

    report: Compared
    candidates: tuple[Compared, ...] = field(compare=False)  # best first
    has_chance: bool = field(compare=False)  # if not, no call is made, and only an earlier answer counts
    templates: tuple[tuple[str, str], ...] = ()  # the repository's issue templates, whose own lines say nothing
    siblings: Mapping[str, Thread | PullRequest] = field(default_factory=dict, compare=False)  # whole, by their names


@dataclass(frozen=True, slots=True)
class ReleaseOf(Lookup[Fix]):
    """The first release that has a merged pull request. The answer is None where that can't be told."""

    pull: Reference
    names: frozenset[str]  # of the product
    tag_prefix: str | None = None
