"""What Python's faulthandler dumps on a fatal error or a timeout."""

import re
from collections.abc import Iterator

from ..crashes import signal_in
from ..report import Error
from ..stacks import Found, error_of, find_frames, last_lines, last_match, stacks

_FRAME = re.compile(
    r'File\s+"(?P<file>[^"\n]{1,400})",\s+line\s+(?P<line>\d{1,9})\s+in\b'
    r"(?:(?: |\n(?=\S+$))(?P<function>[\w<>.]{1,200}))?",
    re.MULTILINE,
)
_THREAD = re.compile(r"(?:(?P<current>Current thread|Stack)|Thread) (?:0x[0-9a-f]+ (?:\[[^\]\n]*\] )?)?\(most recent")
_FATAL = re.compile(
    r"""
    (?P<type>Fatal\ Python\ error | Windows\ fatal\ exception | Timeout(?=\ \(\d)) :?[ ]
    (?P<message>(?:(?!\ (?:Current\ thread|Thread)\ 0x).){1,300})
    """,
    re.VERBOSE,
)


def parse(text: str) -> Iterator[Found]:
    names_current = "Current thread 0x" in text
    error = None
    for stack in stacks(text, find_frames(_FRAME, text), ends=_THREAD.search):
        fatal = last_match(_FATAL, stack.before)
        if fatal:
            error = _error(fatal)
        thread = last_match(_THREAD, last_lines(stack.before, 2))
        is_bystander = bool(thread and not thread["current"] and names_current)
        yield stack.trace("python", None if is_bystander else error, secondary=is_bystander)


def _error(fatal: re.Match[str]) -> Error:
    return signal_in(fatal["message"]) or error_of(fatal["type"], fatal["message"])
