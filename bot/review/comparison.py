"""Two issues laid out side by side, with what they have in common marked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ..domain.issue import Issue
from ..domain.reason import Reason
from ..read.report import Frame, Report
from ..read.signature import frame_key, main_trace, significant_frames
from ..search.terms import stems
from .reports import MAX_TEXT, WORD, Outline, Span, environment_of, error_of, marked, outline, report_of

MAX_FRAMES = 8
MAX_ENVIRONMENT = 8
LINES_PER_FRAME = 3
MIN_LINE = 12  # shorter lines of code are alike by chance

_NAME = re.compile(r"[a-z][A-Z]|[^\W_]_[^\W_]|^[A-Z]+\d{3}")
_VARYING = re.compile(r"0x[0-9a-f]+|\d+|\s+", re.IGNORECASE)


class Row(NamedTuple):
    name: str
    values: tuple[str | None, str | None]


@dataclass(frozen=True)
class Side:
    issue: Issue
    title: list[Span]
    error: list[Span]
    frames: list[tuple[Frame, bool]]
    more_frames: int
    text: Outline


@dataclass(frozen=True)
class Comparison:
    sides: tuple[Side, Side]
    reasons: Sequence[Reason]
    environment: list[Row]


Known = tuple[Issue, dict[str, Any] | None]  # with the analysis of its last triage


def compare(first: Known, second: Known, reasons: Sequence[Reason]) -> Comparison:
    ours, theirs = report_of(*first), report_of(*second)
    terms = _telling_terms(ours, theirs, reasons)
    sides = _side(first[0], ours, theirs, terms), _side(second[0], theirs, ours, terms)
    return Comparison(sides, reasons, _environments(ours, theirs))


def _term(word: str) -> int | None:
    return next(reversed(stems(word[:80])), None)


def _telling_terms(ours: Report, theirs: Report, reasons: Sequence[Reason]) -> set[int | None]:
    """Words that both use and that a title, an identifier or the match itself singles out. Not the issue form's."""
    first, second = (set(WORD.findall(f"{report.title} {report.text[:MAX_TEXT]}")) for report in (ours, theirs))
    named = [quote for reason in reasons for quote in reason.quotes if " " not in quote]
    telling = [*WORD.findall(" ".join([ours.title, theirs.title, *named])), *filter(_NAME.search, first)]
    return (set(map(_term, telling)) & set(map(_term, first)) & set(map(_term, second))) - {None}


def _side(issue: Issue, report: Report, other: Report, terms: set[int | None]) -> Side:
    def is_telling(word: str) -> bool:
        return _term(word) in terms

    frames, their_keys = _frames(report), {frame_key(frame) for frame in _frames(other)}
    their_error = set(WORD.findall(error_of(other)))
    their_lines = {_shape(line) for line in other.text[:MAX_TEXT].splitlines()}

    def mark_code(line: str) -> list[Span]:
        if len(_shape(line)) >= MIN_LINE and _shape(line) in their_lines:
            return [Span(line, True)]
        return marked(line, lambda word: bool(_NAME.search(word)) and is_telling(word))

    return Side(
        issue=issue,
        title=marked(issue.title, is_telling),
        error=marked(error_of(report), their_error.__contains__),
        frames=[(frame, frame_key(frame) in their_keys) for frame in frames[:MAX_FRAMES]],
        more_frames=len(frames[MAX_FRAMES:]),
        text=outline(report.text, lambda prose: marked(prose, is_telling), mark_code, partial(is_trace_of, report)),
    )


def is_trace_of(report: Report, code: str) -> bool:
    """Whether a block of code says little that the report's frames, shown beside it, don't."""
    frames = _frames(report)
    names = {word for frame in frames[:MAX_FRAMES] for word in WORD.findall(frame.function or "")[-1:]}
    has_frames = len(names) > 1 and all(name in code for name in names) and error_of(report)[-20:] in code
    return has_frames and code.count("\n") <= LINES_PER_FRAME * (len(frames) + 1)


def _frames(report: Report) -> tuple[Frame, ...]:
    trace = main_trace(report.traces)
    return significant_frames(trace) if trace else ()


def _shape(line: str) -> str:
    return _VARYING.sub("", line)


def _environments(ours: Report, theirs: Report) -> list[Row]:
    """What both state comes first."""
    first, second = environment_of(ours), environment_of(theirs)
    rows = [Row(name, (first.get(name), second.get(name))) for name in first | second]
    return sorted(rows, key=lambda row: None in row.values)[:MAX_ENVIRONMENT]
