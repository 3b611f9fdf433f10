"""Thread dumps from `py-spy dump`."""

import re
from collections.abc import Iterator

from ..stacks import Found, find_frames, last_lines, stacks

_FRAME = re.compile(
    r"""
    (?<!\S) (?P<function>[\w<>.]{1,200}) \s
    \( (?P<file> (?:[A-Z]:\\[^\n:()]{1,300}|[^\s()]{1,300})\.pyx? | <[\w .-]{1,60}> ) : (?P<line>\d{1,9}) \)
    """,
    re.VERBOSE,
)
_THREAD = re.compile(r"Thread (?:0x[0-9A-Fa-f]+|\d+) \((?:idle|active)[+\w]*\)(?:: \"(?P<name>[^\"\n]{1,100})\")?")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FRAME, text), gap=30, ends=_THREAD.search):
        thread = _THREAD.search(last_lines(stack.before, 12))
        hits = stack.hits
        if thread or (len(hits) > 2 and text[hits[0].end : hits[1].start].isspace()):
            yield stack.trace("python", None, secondary=bool(thread and thread["name"] not in (None, "MainThread")))
