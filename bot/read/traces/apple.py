"""Crash reports and `callStackSymbols` from macOS and iOS. LLVM prints its own crashes the same way."""

import re
from collections.abc import Iterator

from ..crashes import crash_in, native_trace
from ..report import Frame
from ..stacks import Found, Stack, find_open_frames, last_lines, last_match, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    (?<!\S) (?P<number>\d{1,3}) [ \t]{1,12}
    (?P<binary> [A-Za-z_?.][\w.+?-]{0,80} (?:\ [A-Za-z(\[][\w.()\]-]{0,30}){0,3} )
    \s{1,60} 0x[0-9a-f]{3,16} (?:[ \t]+|$)
    """,
    re.VERBOSE | re.MULTILINE,
)
_SOURCE = re.compile(r"\((?P<file>[^\s():]{1,200}):(?P<line>\d{1,9})\)")
_OFFSET = re.compile(r"\s\+\s\d")
_THREAD = re.compile(r"Thread \d+(?P<crashed> Crashed)?:|Last Exception Backtrace")
_EXCEPTION = re.compile(r"Exception Type:.{0,2500}?(?=Thread \d+(?: Crashed| name)?:|Last Exception|\Z)", re.DOTALL)
_CRASHLYTICS = re.compile(r"Fatal Exception: |Crashed: ")
_CRASHED = re.compile(r"Thread \d+ Crashed:")


def parse(text: str) -> Iterator[Found]:
    exception = _EXCEPTION.search(text)
    crash = crash_in(exception[0]) if exception else None
    names_crashed = bool(_CRASHED.search(text))
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame)):
        first = stack.hits[0]
        thread = last_match(_THREAD, last_lines(stack.before, 1))
        if not (_OFFSET.search(text, first.start, stack.hits[-1].end + 200) or _is_from_crashlytics(stack)):
            continue
        if thread and thread[0].startswith("Thread") and not thread["crashed"] and names_crashed:
            yield stack.trace("native", None, secondary=True)
        else:
            yield stack.trace("native", crash) if thread and crash else native_trace(stack)


def _is_from_crashlytics(stack: Stack) -> bool:
    """It leaves the offsets out."""
    return len(stack.hits) > 1 and bool(_CRASHLYTICS.search(stack.before[-300:]))


def _frame(head: re.Match[str], rest: str) -> Frame:
    function = function_name(rest)
    if function == head["binary"]:
        function = None  # unsymbolicated: only an offset into the binary
    if source := _SOURCE.search(rest):
        return Frame(function, source["file"], int(source["line"]))
    return Frame(function, None if head["binary"] == "???" else head["binary"])
