"""Backtraces from lldb, and as Xcode copies them."""

import re
from collections.abc import Iterator

from ..crashes import crash_in, native_trace
from ..report import Frame
from ..stacks import Found, find_open_frames, last_lines, last_match, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    frame\s\#(?P<number>\d{1,6}):\s+
    (?: (?:0x[0-9a-f]{8,16}\s+)? (?P<binary>(?!0x)[\w.+-]{1,80}(?:\ [A-Z]\w{1,30}){0,3})
        (?: ` | (?<=\.dylib)\ ? | (?<=\.so\.\d)\ ? | \ (?=[\w:]{1,200}\ \+\ \d+\s) )    # Markdown ate the backtick
      | 0x[0-9a-f]{8,16}\ ? )
    """,
    re.VERBOSE,
)
_SOURCE = re.compile(r"\sat\s+(?P<file>[^\s:]{1,300}):(?P<line>\d{1,9})")
_THREAD = re.compile(r"thread #\d+[,:]?(?P<state>.{0,300})")


def parse(text: str) -> Iterator[Found]:
    has_stopped_thread = "stop reason" in text
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame)):
        thread = last_match(_THREAD, last_lines(stack.before, 1))
        if thread and has_stopped_thread and not crash_in(thread["state"]):
            yield stack.trace("native", None, secondary="stop reason" not in thread["state"])
        else:
            yield native_trace(stack)


def _frame(head: re.Match[str], rest: str) -> Frame:
    function = function_name(rest) if head["binary"] else None
    if source := _SOURCE.search(rest):
        return Frame(function, source["file"], int(source["line"]))
    return Frame(function, head["binary"])
