"""Two issues laid out side by side, with what they have in common marked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt

from ...issue import Issue
from ...match.duplicates.terms import stems
from ...match.findings import Reason
from ...read import read_report
from ...read.report import Frame, Report
from ...read.signature import frame_key, main_trace, significant_frames
from .evidence import environment_of, error_of, stored_report

MAX_FRAMES = 8
MAX_TEXT = 8000
MAX_ENVIRONMENT = 8
MIN_LINE = 12  # shorter lines of code are alike by chance

_WORD = re.compile(r"(\w+)")
_NAME = re.compile(r"[a-z][A-Z]|[^\W_]_[^\W_]|^[A-Z]+\d{3}")
_VARYING = re.compile(r"0x[0-9a-f]+|\d+|\s+", re.IGNORECASE)
_BLOCKS = MarkdownIt().disable(["inline", "text_join"])


class Span(NamedTuple):
    text: str
    shared: bool


class Block(NamedTuple):
    kind: Literal["heading", "code", "prose"]
    spans: list[Span]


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
    text: list[Block]
    is_cut: bool


@dataclass(frozen=True)
class Comparison:
    sides: tuple[Side, Side]
    reasons: Sequence[Reason]
    environment: list[Row]


Known = tuple[Issue, dict[str, Any] | None]  # with the analysis of its last triage


def compare(first: Known, second: Known, reasons: Sequence[Reason]) -> Comparison:
    ours, theirs = _read(*first), _read(*second)
    terms = _telling_terms(ours, theirs, reasons)
    sides = _side(first[0], ours, theirs, terms), _side(second[0], theirs, ours, terms)
    return Comparison(sides, reasons, _environments(ours, theirs))


def _read(issue: Issue, analysis: dict[str, Any] | None) -> Report:
    """A triage has read the replies too, and a trace often comes in one."""
    report = read_report(issue.title, issue.body)
    if analysis is None:
        return report
    stored = stored_report(analysis)
    return replace(report, traces=report.traces or stored.traces, environment=stored.environment)


def _term(word: str) -> int | None:
    return next(reversed(stems(word[:80])), None)


def _telling_terms(ours: Report, theirs: Report, reasons: Sequence[Reason]) -> set[int | None]:
    """Words that both use and that a title, an identifier or the match itself singles out. Not the issue form's."""
    first, second = (set(_WORD.findall(f"{report.title} {report.text[:MAX_TEXT]}")) for report in (ours, theirs))
    named = [quote for reason in reasons for quote in reason.quotes if " " not in quote]
    telling = [*_WORD.findall(" ".join([ours.title, theirs.title, *named])), *filter(_NAME.search, first)]
    return (set(map(_term, telling)) & set(map(_term, first)) & set(map(_term, second))) - {None}


def _side(issue: Issue, report: Report, other: Report, terms: set[int | None]) -> Side:
    def is_telling(word: str) -> bool:
        return _term(word) in terms

    frames, their_keys = _frames(report), {frame_key(frame) for frame in _frames(other)}
    their_error = set(_WORD.findall(error_of(other)))
    their_lines = {_shape(line) for line in other.text[:MAX_TEXT].splitlines()}
    return Side(
        issue=issue,
        title=_marked(issue.title, is_telling),
        error=_marked(error_of(report), their_error.__contains__),
        frames=[(frame, frame_key(frame) in their_keys) for frame in frames[:MAX_FRAMES]],
        more_frames=len(frames[MAX_FRAMES:]),
        text=_blocks(report.text[:MAX_TEXT], is_telling, their_lines),
        is_cut=len(report.text) > MAX_TEXT,
    )


def _frames(report: Report) -> tuple[Frame, ...]:
    trace = main_trace(report.traces)
    return significant_frames(trace) if trace else ()


def _shape(line: str) -> str:
    return _VARYING.sub("", line)


def _marked(text: str, is_shared: Callable[[str], bool]) -> list[Span]:
    """Neighbouring shared words make one span, with what stands between them."""
    parts = _WORD.split(text)  # words at the odd places
    shared = [bool(place % 2) and is_shared(part) for place, part in enumerate(parts)]
    for place in range(2, len(parts) - 1, 2):
        shared[place] = shared[place - 1] and shared[place + 1] and "\n" not in parts[place]
    runs = groupby(zip(parts, shared, strict=True), key=itemgetter(1))
    return [Span(joined, flag) for flag, run in runs if (joined := "".join(part for part, _ in run))]


def _blocks(text: str, is_telling: Callable[[str], bool], their_lines: set[str]) -> list[Block]:
    """Only the outline of the Markdown is followed. Everything in it stays text."""
    lines, blocks = re.split(r"\r\n?|\n", text), []
    for token in _BLOCKS.parse(text):
        if token.level or not token.map:
            continue
        source = "\n".join(lines[slice(*token.map)]).rstrip()
        if token.type in ("fence", "code_block"):
            spans = []
            for line in token.content.rstrip().splitlines(keepends=True):
                same = len(_shape(line)) >= MIN_LINE and _shape(line) in their_lines
                spans += (
                    [Span(line, True)] if same else _marked(line, lambda w: bool(_NAME.search(w)) and is_telling(w))
                )
            blocks.append(Block("code", spans))
        elif token.type == "heading_open" and token.markup.startswith("#"):
            blocks.append(Block("heading", [Span(source.lstrip("# "), False)]))
        else:
            blocks.append(Block("prose", _marked(source, is_telling)))
    return blocks


def _environments(ours: Report, theirs: Report) -> list[Row]:
    """What both state comes first."""
    first, second = environment_of(ours), environment_of(theirs)
    rows = [Row(name, (first.get(name), second.get(name))) for name in first | second]
    return sorted(rows, key=lambda row: None in row.values)[:MAX_ENVIRONMENT]
