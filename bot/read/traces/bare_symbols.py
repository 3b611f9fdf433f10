"""Native stacks that are little more than a list of names: TensorFlow's, Node.js's and Boost's."""

import re
from collections.abc import Iterator

from ..crashes import native_trace
from ..report import Frame
from ..stacks import Found, Hit, find_open_frames, stacks
from ..symbols import function_name

_BLOCK = re.compile(r"Begin stack trace \W{0,4}\n(?P<frames>(?:(?!\W{0,4}End stack|```).{0,2000}\n){1,300})")
_LINE = re.compile(r"\S.*")
_NUMBERED = re.compile(r"(?<!\S)(?P<number>\d{1,3})(?:(?P<boost>#)|:)\ (?:(?:0x[0-9a-f]{4,16}|[0-9A-F]{16})\ (?!-\ ))?")
_NODE_BINARY = re.compile(r"(?:^|\s)\[(?P<file>[^\]\n]{0,300}(?:node|\.so|\.dylib|[Ee]lectron)[^\]\n]{0,100})\]|\+\d+$")
_BOOST_PLACE = re.compile(r" (?:in|at) (?P<file>\S{1,300}?)(?::(?P<line>\d{1,9}))?(?!\S)")


def parse(text: str) -> Iterator[Found]:
    listed = [
        Hit(line.start(), line.end(), Frame(function_name(line[0])))
        for block in _BLOCK.finditer(text)
        for line in _LINE.finditer(text, *block.span("frames"))
    ]
    for hits in (listed, find_open_frames(_NUMBERED, text, _numbered_frame)):
        for stack in stacks(text, hits, ends=lambda between: "End stack" in between):
            if len(stack.hits) > 2:
                yield native_trace(stack)


def _numbered_frame(head: re.Match[str], rest: str) -> Frame | None:
    place = (_BOOST_PLACE if head["boost"] else _NODE_BINARY).search(rest)
    if not place:
        return None
    line = place.groupdict().get("line")
    return Frame(function_name(rest), place["file"], int(line) if line else None)
