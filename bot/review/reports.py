"""A report as the pages show it: its error, its environment, and its text as headings, prose and code."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt
from pydantic import TypeAdapter

from ..domain.issue import Issue
from ..read import read_report
from ..read.report import Report
from ..read.severity import main_error

MAX_ERROR = 400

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

MAX_TEXT = 8000
WORD = re.compile(r"(\w+)")

_BLOCKS = MarkdownIt().disable(["inline", "text_join"])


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
    parts = WORD.split(text)  # words at the odd places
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
