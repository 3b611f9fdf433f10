"""What matching concludes about a report, each conclusion with its evidence."""

from dataclasses import dataclass
from typing import Literal

from ..issue import Issue
from ..read.report import Frame
from .problems.problem import Problem

Caution = Literal["low", "medium", "high"]


@dataclass(frozen=True, slots=True)
class ProblemMatch:
    problem: Problem
    confidence: float
    evidence: str | None  # the report's own words; None where staff named the problem


@dataclass(frozen=True, slots=True)
class Reason:
    """One piece of evidence. `words` are the bot's own; `quotes` follow them and are a stranger's text."""

    words: str
    quotes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Duplicate:
    issue: Issue  # the canonical one; its body may be left out
    confidence: float
    tier: Literal["confirmed", "likely", "related"]
    reasons: tuple[Reason, ...]


@dataclass(frozen=True, slots=True)
class UpstreamLink:
    url: str
    title: str
    state: Literal["open", "closed"] | None = None  # unknown for a thread from a problem's own file
    reasons: tuple[Reason, ...] = ()


@dataclass(frozen=True, slots=True)
class Pattern:
    """What the reports of one problem or crash share that the repository's other reports don't."""

    reports: int  # this one included
    of: Literal["problem", "crash"]
    shared: tuple[str, ...]  # such as "tensorflow 2.12"
    first_seen: str | None  # such as "torch 2.0.1"


@dataclass(frozen=True, slots=True)
class Owner:
    handle: str  # "login" or "org/team", with no @
    reason: Reason


@dataclass(frozen=True, slots=True)
class OwnFrame:
    """The innermost frame in the repository's own code."""

    frame: Frame
    path: str


@dataclass(frozen=True, slots=True)
class Findings:
    problems: tuple[ProblemMatch, ...] = ()
    duplicates: tuple[Duplicate, ...] = ()
    upstream: tuple[UpstreamLink, ...] = ()
    pattern: Pattern | None = None
    own_frame: OwnFrame | None = None
    owners: tuple[Owner, ...] = ()
    questions: tuple[str, ...] = ()  # what is missing, such as "your CUDA version"


@dataclass(frozen=True, slots=True)
class Verdicts:
    """What staff decided about one issue. It outranks every model."""

    duplicate_of: int | None = None
    not_duplicate_of: frozenset[int] = frozenset()
    never_duplicate: bool = False
    known: str | None = None  # a problem's id, or "none"
    muted: bool = False
