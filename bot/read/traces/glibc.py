"""Lines from glibc's `backtrace_symbols`, as servers, Open MPI, MXNet and glibc's own aborts print them."""

import re
from collections.abc import Iterator

from ..crashes import native_trace
from ..report import Frame
from ..stacks import Found, find_frames, stacks
from ..symbols import function_name

_FRAME = re.compile(
    r"""
    (?<!\S) (?P<file>[^\s()\[\]]{1,300}+) (?:\ \S{1,30}:\d{1,5})?     # Redis names its port in the process's title
    (?: \(
        (?P<symbol> (?: [^\n()] | \( (?:[^\n()]|\([^\n()]{0,200}+\)){0,800}+ \) ){0,1500}? )   # balanced brackets
        (?:[+-]0x[0-9a-f]{1,16})?
    \) \ ? )?
    \[0x[0-9a-f]{4,16}\]
    """,
    re.VERBOSE,
)
_NEW_STACK = re.compile(r"(?i:backtrace|stack trace)|\[ 0\]|\(0\)")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FRAME, text, _frame), gap=1, ends=_NEW_STACK.search):
        if len(stack.hits) > 1 and any(frame.function or "/" in str(frame.file) for frame in stack.frames):
            yield native_trace(stack)


def _frame(match: re.Match[str]) -> Frame:
    return Frame(function_name(match["symbol"] or ""), match["file"])
