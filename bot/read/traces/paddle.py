"""PaddlePaddle's C++ stacks, which put the error below the frames."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..crashes import crash_in
from ..report import Error, Frame
from ..stacks import Found, Stack, error_of, find_open_frames, last_lines, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    (?<!\S) (?P<number>\d{1,3}) \ {1,8} (?:0x[0-9a-f]{4,16}p\ )?
    (?= (?:void\ |bool\ )?[A-Za-z_]\w{0,100}(?:::|\() | [A-Za-z_]\w{0,100}(?:$|\ \+\ \d|\ \d+\ ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
_HEADER = re.compile(r"C\+\+ Traceback \((?P<outermost_first>most recent call last)|(?:C\+\+|PaddlePaddle) Call Stacks")
_ENFORCED = re.compile(r"^(?P<message>.{1,1000}) at \[\S{1,300}:\d+\]", re.MULTILINE)  # before summaries came
_SUMMARY = re.compile(r"Error Message Summary:[\s-]*(?:(?P<type>\w{1,60}): )?(?P<message>[^\n]{1,500})")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame), gap=0):
        header = _HEADER.search(stack.before[-250:])
        if header or sum((frame.function or "").startswith(("paddle::", "phi::")) for frame in stack.frames) > 1:
            below = replace(stack, after=text[stack.hits[-1].end : stack.hits[-1].end + 12000])
            # Paddle 1 printed the innermost frame first, which is always the one that raises.
            is_old = not header["outermost_first"] if header else "platform::" in str(stack.frames[0].function)
            yield stack.trace("native", _error(below), outermost_first=not is_old)


def _frame(head: re.Match[str], rest: str) -> Frame:
    return Frame(function_name(rest))


def _error(stack: Stack) -> Error | None:
    summary = _SUMMARY.search(stack.after)
    if not summary:
        enforced = _ENFORCED.search(last_lines(stack.before, 2))
        return error_of(None, enforced["message"]) if enforced else crash_in(stack.before[-1000:])
    if summary["type"] == "FatalError" and (crash := crash_in(stack.after[summary.start() : summary.end() + 400])):
        return crash
    return error_of(summary["type"], summary["message"])
