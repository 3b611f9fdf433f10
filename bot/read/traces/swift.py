"""The Swift runtime's own backtracer. Apple's crash reports are native traces."""

import re
from collections.abc import Iterator

from ..crashes import cause_in
from ..report import Error, Frame
from ..stacks import Found, error_of, find_frames, last_lines, last_match, stacks
from ..symbols import function_name

_FRAME = re.compile(
    r"""
    (?<!\S) (?P<number>\d{1,4}) \s++ (?P<marks>(?:\[(?:ra|async|inlined|system|thunk)\]\s++){0,5}+)
    (?P<address>0x[0-9a-f]{8,16}\s)?
    (?P<symbol> (?!\d) (?:(?!\s\d{1,4}\s+(?:0x|\[[a-z]+\]))[^\n]){1,600}? ) (?P<offset>\ \+\ \d+)?
    (?<!\#\d)(?<!\#\d\d) \ in \ (?P<binary>[\w.+-]{1,100}+) (?![(<])
    (?: \ at \ (?P<file>[^\n:]{1,300}) (?::(?P<line>\d{1,9}))? )?
    """,
    re.VERBOSE,
)
_CRASH = re.compile(r"Program crashed: (?P<reason>[^\n*]{1,200}?)(?: at 0x\w+| \*\*\*|$)", re.MULTILINE)
_THREAD = re.compile(r'Thread \d+(?: "[^"\n]{0,80}")?(?P<crashed> crashed)?:')


def parse(text: str) -> Iterator[Found]:
    error = _error(text)
    for stack in stacks(text, find_frames(_FRAME, text, _frame), gap=12, ends=_THREAD.search):
        thread = last_match(_THREAD, last_lines(stack.before, 2))
        is_bystander = bool(thread and not thread["crashed"])
        yield stack.trace("swift", None if is_bystander else error, secondary=is_bystander)


def _frame(match: re.Match[str]) -> Frame | None:
    if not any(match.group("marks", "address", "offset", "line")):
        return None
    line = int(match["line"] or 0)
    return Frame(function_name(match["symbol"]), match["file"] if line else match["binary"], line or None)


def _error(text: str) -> Error | None:
    """A failed check says more than the trap that it ends in."""
    crash = _CRASH.search(text)
    return crash and (cause_in(last_lines(text[: crash.start()], 4)) or error_of(None, crash["reason"]))
