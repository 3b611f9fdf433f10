"""A report as the pages show it: its error, its environment, and its text as headings, prose and code.

Two reports can be laid out side by side, with what they have in common marked.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt
from pydantic import TypeAdapter

from ..domain.issue import Issue
from ..domain.reason import Reason
from ..read import read_report
from ..read.report import Frame, Report
from ..read.severity import main_error
from ..read.signature import frame_key, main_trace, significant_frames
from ..search.terms import stems

MAX_ERROR = 400
MAX_TEXT = 8000
MAX_FRAMES = 8
MAX_ENVIRONMENT = 8
LINES_PER_FRAME = 3
MIN_LINE = 12  # shorter lines of code are alike by chance

_WORD = re.compile(r"(\w+)")
_NAME = re.compile(r"[a-z][A-Z]|[^\W_]_[^\W_]|^[A-Z]+\d{3}")
_VARYING = re.compile(r"0x[0-9a-f]+|\d+|\s+", re.IGNORECASE)
_BLOCKS = MarkdownIt().disable(["inline", "text_join"])
_REPORT = TypeAdapter(Report)
_TITLES = {
    "os": "System",
    "architecture": "Architecture",
    "python": "Python",
    "cuda": "CUDA",
    "cudnn": "cuDNN",
    "driver": "Driver",
    "gpu": "GPU",
}


def stored_report(analysis: dict[str, Any]) -> Report:
    """What a triage read, without the text."""
    return _REPORT.validate_python({**analysis, "title": "", "text": ""})


def report_of(issue: Issue, analysis: dict[str, Any] | None) -> Report:
    """A triage has read the replies too, and a trace often comes in one."""
    report = read_report(issue.title, issue.body)
    if analysis is None:
        return report
    stored = stored_report(analysis)
    return replace(report, traces=report.traces or stored.traces, environment=stored.environment)


def error_of(report: Report) -> str:
    return str(main_error(report) or "")[:MAX_ERROR]


def frames_of(report: Report) -> tuple[Frame, ...]:
    trace = main_trace(report.traces)
    return significant_frames(trace) if trace else ()


def environment_of(report: Report) -> dict[str, str]:
    stated = {title: value for name, title in _TITLES.items() if (value := getattr(report.environment, name))}
    return stated | report.environment.packages


class Span(NamedTuple):
    text: str
    shared: bool = False


class Block(NamedTuple):
    kind: Literal["heading", "prose", "code", "trace"]
    spans: list[Span]


class Outline(NamedTuple):
    blocks: list[Block]
    is_cut: bool


def marked(text: str, is_shared: Callable[[str], bool]) -> list[Span]:
    """Neighbouring shared words make one span, with what stands between them."""
    parts = _WORD.split(text)  # words at the odd places
    shared = [bool(place % 2) and is_shared(part) for place, part in enumerate(parts)]
    for place in range(2, len(parts) - 1, 2):
        shared[place] = shared[place - 1] and shared[place + 1] and "\n" not in parts[place]
    runs = groupby(zip(parts, shared, strict=True), key=itemgetter(1))
    return [Span(joined, flag) for flag, run in runs if (joined := "".join(part for part, _ in run))]


def _unmarked(text: str) -> list[Span]:
    return [Span(text)]


def outline(
    text: str,
    mark_prose: Callable[[str], list[Span]] = _unmarked,
    mark_code_line: Callable[[str], list[Span]] = _unmarked,
    is_trace: Callable[[str], bool] = lambda code: False,
) -> Outline:
    """Only the outline of the Markdown is followed: all of it stays text."""
    lines, blocks = re.split(r"\r\n?|\n", text[:MAX_TEXT]), []
    for token in _BLOCKS.parse(text[:MAX_TEXT]):
        if token.level or not token.map:
            continue
        source = "\n".join(lines[slice(*token.map)]).rstrip()
        if token.type in ("fence", "code_block"):
            spans = [span for line in token.content.rstrip().splitlines(keepends=True) for span in mark_code_line(line)]
            blocks.append(Block("trace" if is_trace(token.content) else "code", spans))
        elif token.type == "heading_open" and token.markup.startswith("#"):
            blocks.append(Block("heading", _unmarked(source.lstrip("# "))))
        else:
            blocks.append(Block("prose", mark_prose(source)))
    return Outline(blocks, len(text) > MAX_TEXT)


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


Triaged = tuple[Issue, dict[str, Any] | None]  # with the analysis of its last triage


def compare(first: Triaged, second: Triaged, reasons: Sequence[Reason]) -> Comparison:
    ours, theirs = report_of(*first), report_of(*second)
    terms = _distinctive_terms(ours, theirs, reasons)
    sides = _side(first[0], ours, theirs, terms), _side(second[0], theirs, ours, terms)
    return Comparison(sides, reasons, _environments(ours, theirs))


def _term(word: str) -> int | None:
    return next(reversed(stems(word[:80])), None)


def _distinctive_terms(ours: Report, theirs: Report, reasons: Sequence[Reason]) -> set[int | None]:
    """Words that both use and that a title, an identifier or the match itself singles out. Not the issue form's."""
    first, second = (set(_WORD.findall(f"{report.title} {report.text[:MAX_TEXT]}")) for report in (ours, theirs))
    named = [quote for reason in reasons for quote in reason.quotes if " " not in quote]
    distinctive = [*_WORD.findall(" ".join([ours.title, theirs.title, *named])), *filter(_NAME.search, first)]
    return (set(map(_term, distinctive)) & set(map(_term, first)) & set(map(_term, second))) - {None}


def _side(issue: Issue, report: Report, other: Report, terms: set[int | None]) -> Side:
    def is_distinctive(word: str) -> bool:
        return _term(word) in terms

    frames, their_keys = frames_of(report), {frame_key(frame) for frame in frames_of(other)}
    their_error = set(_WORD.findall(error_of(other)))
    their_lines = {_shape(line) for line in other.text[:MAX_TEXT].splitlines()}

    def mark_code(line: str) -> list[Span]:
        if len(_shape(line)) >= MIN_LINE and _shape(line) in their_lines:
            return [Span(line, True)]
        return marked(line, lambda word: bool(_NAME.search(word)) and is_distinctive(word))

    return Side(
        issue=issue,
        title=marked(issue.title, is_distinctive),
        error=marked(error_of(report), their_error.__contains__),
        frames=[(frame, frame_key(frame) in their_keys) for frame in frames[:MAX_FRAMES]],
        more_frames=len(frames[MAX_FRAMES:]),
        text=outline(report.text, lambda prose: marked(prose, is_distinctive), mark_code, partial(is_trace_of, report)),
    )


def is_trace_of(report: Report, code: str) -> bool:
    """Whether a block of code says little that the report's frames, shown beside it, don't."""
    frames = frames_of(report)
    names = {word for frame in frames[:MAX_FRAMES] for word in _WORD.findall(frame.function or "")[-1:]}
    has_frames = len(names) > 1 and all(name in code for name in names) and error_of(report)[-20:] in code
    return has_frames and code.count("\n") <= LINES_PER_FRAME * (len(frames) + 1)


def _shape(line: str) -> str:
    return _VARYING.sub("", line)


def _environments(ours: Report, theirs: Report) -> list[Row]:
    """What both state comes first."""
    first, second = environment_of(ours), environment_of(theirs)
    rows = [Row(name, (first.get(name), second.get(name))) for name in first | second]
    return sorted(rows, key=lambda row: None in row.values)[:MAX_ENVIRONMENT]
