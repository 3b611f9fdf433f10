"""Stacks in any language, as Bugsnag, Honeybadger and Errbit write them into an issue."""

import re
from collections.abc import Iterator

from ..report import language_of
from ..stacks import Found, error_of, find_frames, last_match, stacks

_FILE = r"(?P<file>[^\s:]{1,300}\.[a-z]{1,5})"
_FUNCTION = (
    r"(?:(?:block|rescue) (?:\(\d levels\) )?in )?(?P<function>[^\s`']{1,200}+)"
    r"(?=\s*$|\s+(?:\S+:\d|[*\[]|line ))"
)
_FRAMES = [
    re.compile(pattern + _FUNCTION, re.MULTILINE)
    for pattern in (rf"(?<!\S){_FILE}:(?P<line>\d{{1,9}})(?: -| in|→) ", rf"line (?P<line>\d{{1,9}}) of {_FILE}: ")
]
_HEADING = re.compile(r"(?i:(?:stack|back)trace)\W{0,40}\Z")
_ERROR = re.compile(r"(?P<type>[\w:.\\]{1,200}+)\*\* in \*\*[^\n*]{1,200}\**\s+(?P<message>[^\n#]*)")


def parse(text: str) -> Iterator[Found]:
    for pattern in _FRAMES:
        for stack in stacks(text, find_frames(pattern, text)):
            if _HEADING.search(stack.before[-60:]) and (language := language_of(stack.frames)):
                error = last_match(_ERROR, stack.before)
                yield stack.trace(language, error and error_of(error["type"], error["message"]))
