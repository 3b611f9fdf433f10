"""Perl's stacks, as Carp prints them."""

import re
from collections.abc import Iterator

from ..report import Frame
from ..stacks import Found, error_of, find_frames, last_lines, last_match, stacks

_PLACE = r"(?P<file>\(eval\ \d+\)|[^\n]{1,300}?) \sline\s (?P<line>\d{1,9})"
_FRAME = re.compile(
    rf"""
    (?<!\S) (?P<function> \w{{1,80}}+(?:::\w{{1,80}}+){{1,12}}+ | eval(?=\ [{{']) | require(?=\ \S+\ called) )
    (?: (?:[(\[]|\ [{{'])(?:(?!\sat\s\S+\sline\s\d).){{0,1500}}? | \ \S+ | ) \s called \s at \s {_PLACE}
    """,
    re.VERBOSE,
)
_DIED = re.compile(rf"\sat\s {_PLACE} (?:,\ <\S+>\ (?:line|chunk)\ \d+)? \.?", re.VERBOSE)


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FRAME, text), ends=_DIED.search):
        above = last_lines(stack.before, 2)
        died = last_match(_DIED, above)
        message = last_lines(above[: died.start()], 1) if died else ""
        origin = Frame(None, died["file"], int(died["line"])) if died else Frame()
        yield stack.of_calls(origin).trace("perl", error_of(None, message) if message.strip() else None)
