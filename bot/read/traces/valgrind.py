"""Valgrind's reports."""

import re
from collections.abc import Iterator

from ..crashes import signal_in
from ..report import Frame
from ..stacks import Found, error_of, find_open_frames, last_lines, last_match, stacks
from ..symbols import function_name

_HEAD = re.compile(r"(?<!\S)(?:at|by)\s+0x[0-9A-F]{1,16}:\s+")
_PLACE = re.compile(r"\s\((?:in (?P<binary>[^()\n]{1,300})|(?P<file>[^\s()]{1,300}):(?P<line>\d{1,9}))\)")
_FINDING = re.compile(
    r"""
      Invalid\ (?:read|write)\ of\ size\ \d+ | (?:Invalid|Mismatched)\ free\(\) | Use\ of\ uninitialised\ value
    | Conditional\ jump\ or\ move\ depends\ on\ uninitialised\ value\(s\) | Syscall\ param\ \S+\ .{1,40}?byte\(s\)
    | Source\ and\ destination\ overlap | Jump\ to\ the\ invalid\ address | Possible\ data\ race
    | (?:definitely|indirectly|possibly)\ lost | still\ reachable
    """,
    re.VERBOSE,
)
_RELATED = re.compile(r"Address 0x|alloc'd|was created by|This conflicts")


def parse(text: str) -> Iterator[Found]:
    hits = find_open_frames(_HEAD, text, _frame)
    # Valgrind numbers no frames, but "at" marks the first of a stack and "by" the others.
    numbered = (hit._replace(number=0) if text.startswith("at", hit.start) else hit for hit in hits)
    for stack in stacks(text, numbered, gap=1):
        if len(stack.hits) > 1 or stack.frames[0].file:
            heading = last_lines(stack.before, 3)
            finding = last_match(_FINDING, heading)
            error = error_of(None, finding[0]) if finding else signal_in(heading)
            yield stack.trace("native", error, secondary=not error and bool(_RELATED.search(heading)))


def _frame(head: re.Match[str], rest: str) -> Frame:
    place = _PLACE.search(rest)
    if not place:
        return Frame(function_name(rest))
    return Frame(function_name(rest), place["file"] or place["binary"], int(place["line"]) if place["line"] else None)
