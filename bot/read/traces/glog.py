"""The stacks that glog, Abseil and folly print on a signal or a failed check."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..crashes import native_trace
from ..report import Frame
from ..stacks import Found, find_open_frames, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    (?<!\S) (?:PC:\ )? @ \s{1,24} (?: 0x[0-9a-f]{1,16} | [0-9A-Fa-f]{16} | \(nil\) ) (?=\s)
    (?: \ {1,20} (?: \d{1,9} | \(unknown\) ) (?=\ +[\w(]) )?       # Abseil's frame size
    \ * (?:\n(?=[A-Za-z_][\w:]*(?:::|\())) ?
    """,
    re.VERBOSE,
)
_LOCATION = re.compile(r"\s(?:at )?(?P<file>\S{1,300}\.\w{1,3}):(?P<line>\d{1,9})\b")
_NEW_STACK = re.compile(r"Check failure stack|\*\*\* (?:Aborted|SIG\w+ received at)")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame), ends=_NEW_STACK.search):
        if len(stack.hits) > 1 or "***" in stack.before[-300:]:
            # The signal may be named between the program counter and the other frames.
            heading = text[stack.hits[0].end : stack.hits[1].start] if len(stack.hits) > 1 else ""
            yield native_trace(replace(stack, before=stack.before + heading))


def _frame(head: re.Match[str], rest: str) -> Frame | None:
    if location := _LOCATION.search(rest):
        return Frame(function_name(rest), location["file"], int(location["line"]))
    return Frame(function_name(rest))
