"""The few older issues that a report is compared with, and the much-reported error that it may repeat."""

from collections.abc import Iterable
from datetime import datetime
from math import inf
from typing import NamedTuple

import numpy as np

from ...domain.issue import Issue
from ..digest import Digest
from ..frequencies import Frequencies
from ..index import Entry, Scores
from ..terms import fault_of, masked
from ..vectors import Vectors
from .index import NOBODY, IssueIndex, cited_by, position
from .titles import read_title, words_of

# Every candidate costs time. The original is nearly always near in both words and meaning, so those two rank together.
BY_BOTH, BY_WORDS, BY_REPLIES, BY_VECTORS = 40, 10, 15, 15
COSINE_FLOOR = 0.1  # so that words still count where there are no vectors
FOLLOWED = 12  # of each of those lists, whose citations are followed
BY_CITATION = 20
BY_ERROR = 6
RELATIVES = 30  # further members of their duplicate groups
RELATIVES_OF_EACH = 6
DAY = 86_400

MIN_REPORTS = 3  # earlier ones, by different people
MIN_WORDS = 3
COMPARED = 20
MIN_AGREEING = 0.6


class Candidate(NamedTuple):
    """An issue, with what the history knew of it when the report came."""

    issue: Issue
    digest: Digest
    vectors: Vectors | None
    canonical: Issue
    group_size: int = 1
    last_report: datetime | None = None  # of its group
    citing: frozenset[int] = NOBODY  # the older threads that cite it or its canonical issue
    last_cited: datetime | None = None  # when the newest of those was opened


def candidates(index: IssueIndex, report: Entry[Issue], frequencies: Frequencies) -> list[Candidate]:
    now, entries, citations = position(report.document), index.entries, index.citations
    groups: dict[int, list[Issue]] = {}  # the older members, by canonical issue
    chosen: dict[int, int] = {}
    for number in _retrieve(index, report, frequencies):
        if number not in index.groups:
            chosen[number], groups[number] = number, [entries[number].document]
            continue
        canonical = chosen[number] = index.groups.canonical(number)
        if canonical not in groups:
            members = (entries[member].document for member in index.groups.members(canonical))
            groups[canonical] = sorted((each for each in members if position(each) < now), key=position)
    limit = len(chosen) + RELATIVES
    for canonical, older in groups.items():
        if len(older) > 1 and len(chosen) < limit:
            chosen |= {each.number: canonical for each in (older[0], *older[1 - RELATIVES_OF_EACH :])}

    found = []
    for number, canonical in chosen.items():
        entry, group, citing, last_cited = entries[number], groups[canonical], NOBODY, None
        if cites := citations.citing(number) | citations.citing(canonical):
            citing = frozenset([each for each in cites if each < now[1]])
            last_cited = entries[max(citing)].document.created_at if citing else None
        known = entries[canonical].document, len(group), group[-1].created_at, citing, last_cited
        found.append(Candidate(entry.document, entry.digest, entry.vectors, *known))
    return found


def same_error(index: IssueIndex, report: Entry[Issue]) -> list[int]:
    """The older reports of its main error. Those that people are sent to come first, then open ones, oldest first."""

    def fame(number: int) -> tuple[int, bool, int]:
        sent = index.citations.citing(number) | index.groups.members(number)
        return -len(sent - {number, report.document.number}), index.entries[number].document.state == "closed", number

    return sorted(_older(index, report, index.faults.get(fault_of(report.digest.errors), ())), key=fame)


def _retrieve(index: IssueIndex, report: Entry[Issue], frequencies: Frequencies) -> list[int]:
    numbers, opened, closed = map(np.array, (index.numbers, index.opened, index.closed))
    now, own = position(report.document)
    is_older = ((opened < now) | ((opened == now) & (numbers < own))) & (numbers != own)
    weights = is_older * (_liveliness(now, opened, closed) if now < inf else 1.0)
    near = index.near(report, frequencies)
    both = index.best(near.words * (near.vectors + COSINE_FLOOR) * weights, BY_BOTH)
    found = [both, *index.nearest(near, weights, (BY_WORDS, BY_REPLIES, BY_VECTORS))]
    followed = [*_older(index, report, report.digest.cited), *(n for each in found for n in each[:FOLLOWED])]
    cited = dict.fromkeys(other for number in followed for other in sorted(cited_by(index.entries[number].digest)))
    found += [_older(index, report, cited)[:BY_CITATION], same_error(index, report)[:BY_ERROR]]
    return list(dict.fromkeys(number for each in found for number in each))


def _older(index: IssueIndex, report: Entry[Issue], numbers: Iterable[int]) -> list[int]:
    now, entries = position(report.document), index.entries
    return [n for n in numbers if n in entries and n != report.document.number and position(entries[n].document) < now]


def _liveliness(now: float, opened: Scores, closed: Scores) -> Scores:
    """A head start for open and recent issues."""
    closed_for = (now - np.maximum(closed, opened)).clip(0) / DAY
    liveliness: Scores = 1 + 0.6 / (1 + closed_for / 30) + 0.5 / (1 + (now - opened).clip(0) / (60 * DAY))
    return liveliness


class Repeated(NamedTuple):
    """The more reports an error has, the less any one match stands out, so they count as one group."""

    number: int  # of the report that people are sent to
    reports: int  # earlier ones


def repeated_error(index: IssueIndex, report: Entry[Issue]) -> Repeated | None:
    """None for an error like "build failed", whose reports are each about something else."""
    numbers = same_error(index, report)
    others = [index.entries[number] for number in numbers[:COMPARED]]
    if len({other.document.author or other.document.number for other in others}) < MIN_REPORTS:
        return None
    error = report.digest.errors[0]
    words = words_of(" ".join(masked(error.partition(": ")[2] or error)))
    if len(words) < MIN_WORDS or index.frequencies.is_ordinary(error):
        return None
    about_it = [other for other in others if _is_about(other, words) or _crash_alike(other, report)]
    if len(about_it) < MIN_AGREEING * len(others):
        return None
    return Repeated(about_it[0].document.number, len(numbers))


def _is_about(entry: Entry[Issue], error: frozenset[int]) -> bool:
    """Whether the reporter made the error the title."""
    title = read_title(entry.document.title).words
    return 2 * len(title & error) > max(len(title), min(len(error), 2 * MIN_WORDS))


def _crash_alike(one: Entry[Issue], other: Entry[Issue]) -> bool:
    return one.digest.signature is not None and one.digest.signature == other.digest.signature
