"""Runs every trace format. A format is a module here whose `parse(text)` yields `Found`, and its line in `HINTS`."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module

from ..errors import error_near
from ..report import Frame, Trace
from ..rules import Sieve
from ..signature import signature
from ..stacks import Found
from ..symbols import one_budget

log = logging.getLogger(__name__)

# A format is imported and run only for a text that has one of its hints: strings, or patterns that RE2 can read too.
HINTS: dict[str, tuple[str | re.Pattern[str], ...]] = {
    "android": (" pc ",),
    "apple": (" 0x", "\t0x"),
    "autograph": ("in user code:", "in converted code:"),
    "bare_symbols": ("Begin stack trace", " 1: ", "\n1: ", "0# "),
    "breakpad": ("Found by: ", "(crashed)"),
    "browser": (
        re.compile(r"@(?:http|file:|webpack|\[native)|-extension://| @ \S+:\d"),
        re.compile(r"(?:\.(?:m?js|jsx|tsx?|vue|html)|bundle):|(?:\.js|bundle)\?"),
    ),
    "c10": ("frame #", "C++ CapturedTraceback"),
    "dart": (".dart", "(dart:"),
    "dotnet": ("Exception", "System.", ".cs:", "Microsoft."),
    "elixir": (".ex:", ".exs:", ".erl:", "eex:"),
    "erlang": (".erl", "{line,", "in function ", "in call from "),
    "error_trackers": ("Stacktrace", "Backtrace", "backtrace"),
    "faulthandler": ('File "',),
    "gdb": (re.compile(r"#\d+\s"), "received signal"),
    "glibc": ("[0x",),
    "glog": (re.compile(r"@\s+(?:0x|[0-9A-Fa-f]{16}|\(nil)"),),
    "go": (".go:",),
    "haskell": (", called at ",),
    "ipython": ("-> ", "Traceback (most recent", "Cell In"),
    "java": (".java", ".kt", ".scala", ".groovy", ".clj", "Source", "Native Method", "(:", "java.lang."),
    "julia": (".jl:", "REPL[", "Stacktrace:"),
    "jvm_crash": ("Problematic frame", "Native frames:", "Java frames:", "C  [", "C ["),
    "kernel": ("/0x",),
    "lldb": ("frame #",),
    "lua": (": in ", "stack traceback"),
    "paddle": ("C++ Traceback", "C++ Call Stacks", "PaddlePaddle Call Stacks", "paddle::"),
    "perl": (" called at ",),
    "php": (".php", ".phtml", ".inc(", "{main}"),
    "pyspy": (".py:",),
    "pytest_report": (".py:",),
    "python": (re.compile(r",\s*line\s"),),
    "r": ("Error in ", "Calls: ", "Backtrace:", "traceback()", re.compile(r"\d\.[ │]+[├└]─")),
    "rich_box": ("│", "| "),
    "ruby": (":in ",),
    "rust": (re.compile(r"\d: +(?:0x|[^\n]*::)"), "backtrace:", "stacktrace:", " - _ZN"),
    "sanitizers": ("Sanitizer", " 0x"),
    "swift": ("Program crashed", " crashed:", "[ra]"),
    "v8": (re.compile(r"\bat\s[^\n]*(?::\d+[:)]|\(\n|\n[^\n]*:\d+[:)])"), "❯ "),
    "valgrind": ("by 0x", "at 0x"),
    "windows": (re.compile(r"\w![\w~`<?]"),),
}
hinted_formats = Sieve(HINTS.items())
MOST_TRACES = 50
_REACH = 1500  # characters between a stack and the field that holds its error


def read_traces(outputs: Iterable[str]) -> tuple[Trace, ...]:
    """The different traces, in the order of the text. Past the limit, secondary ones are left out first."""
    different: dict[object, Trace] = {}
    with one_budget():
        for text in outputs:
            for trace in _with_errors(_without_overlaps(_parse(text), len(text)), text):
                different.setdefault((trace.error, trace.frames), trace)
    traces = [trace for trace in different.values() if any(frame != Frame() for frame in trace.frames)]
    kept = set(sorted(traces, key=lambda trace: trace.secondary)[:MOST_TRACES])
    return tuple(replace(trace, signature=signature(trace)) for trace in traces if trace in kept)


def _parse(text: str) -> list[Found]:
    found: list[Found] = []
    for name in hinted_formats(text):
        try:
            found += import_module(f"{__name__}.{name}").parse(text)
        except Exception:
            log.exception("The parser %s.%s failed", __name__, name)
    return found


def _without_overlaps(found: list[Found], length: int) -> list[Found]:
    """Where two formats read the same lines, keep the one that made more of them."""
    taken = bytearray(length)
    kept = []
    for one in sorted(found, key=_detail, reverse=True):
        if 2 * sum(1 in taken[hit.start : hit.end] for hit in one.hits) <= len(one.hits):
            kept.append(one)
            for hit in one.hits:
                taken[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
    return sorted(kept, key=lambda one: one.hits[0].start)


def _with_errors(found: list[Found], text: str) -> Iterator[Trace]:
    previous_end = 0
    for index, (trace, hits) in enumerate(found):
        start, end = min(hit.start for hit in hits), max(hit.end for hit in hits)
        if trace.error or trace.secondary or index >= MOST_TRACES:
            yield trace
        else:
            before, after = text[max(previous_end, start - _REACH) : start], text[end : end + _REACH]
            yield replace(trace, error=error_near(before, after))
        previous_end = end


def _detail(found: Found) -> int:
    parts = sum(bool(frame.function) + bool(frame.file) + bool(frame.line) for frame in found.trace.frames)
    return parts + bool(found.trace.error)
