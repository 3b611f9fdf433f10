"""Android's tombstones."""

import re
from collections.abc import Iterator

from ..crashes import native_trace
from ..report import Frame
from ..stacks import Found, find_open_frames, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    \#(?P<number>\d{1,3}) \s+ pc \s+ (?:0x)?[0-9a-f]{4,16} \s+ (?P<binary>\S{1,400}) (?:\ \(deleted\))?
    (?:\s+\(offset\ \w+\))?
    """,
    re.VERBOSE,
)
_SYMBOL = re.compile(r"\s+\((?!BuildId)(?P<symbol>[^\n]{1,2000}?)(?:\+\d+)?\)(?=\s\(BuildId|\s*$|(?<=\d\))\s)", re.M)


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame, lines=2)):
        yield native_trace(stack, lines=40, secondary="--- --- ---" in stack.before)


def _frame(head: re.Match[str], rest: str) -> Frame:
    symbol = _SYMBOL.match(rest)
    binary = head["binary"] if not head["binary"].startswith("<") else None
    return Frame(function_name(symbol["symbol"]) if symbol else None, binary)
