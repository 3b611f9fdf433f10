"""GHC's call stacks."""

import re
from collections.abc import Iterator

from ..report import Error, Frame
from ..stacks import Found, error_of, find_frames, last_lines, last_match, stacks

_FRAME = re.compile(
    r"(?<!\S)(?P<function>[^\s,]{1,200}+),\scalled\sat\s(?P<file>\S{1,300}?):(?P<line>\d{1,9}):\d{1,9}\sin\s\S+"
)
_HEADING = re.compile(r"CallStack \(from HasCallStack\):|HasCallStack backtrace:|Call stack:")
_PROGRAM = re.compile(r"(?:\*\*\* Exception|^ *[\w.-]{1,60}): (?:Uncaught exception \S+\s+)?", re.MULTILINE)


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FRAME, text), ends=_HEADING.search):
        calls = stack.of_calls(Frame())
        last = stack.hits[-1]
        caller = last._replace(frame=Frame(None, last.frame.file, last.frame.line))  # known only by its place
        calls.hits.append(caller)
        yield calls.trace("haskell", _error(stack.before))


def _error(before: str) -> Error | None:
    heading = last_match(_HEADING, before)
    above = last_lines(before[: heading.start()], 6).rpartition("```")[2] if heading else ""
    program = last_match(_PROGRAM, above)
    message = above[program.end() :] if program else last_lines(above, 1)
    return error_of(None, message) if message.strip() else None
