"""The Linux kernel's oopses, warnings, panics and blocked tasks."""

import re
from collections.abc import Iterator

from ..crashes import KERNEL_FAULT
from ..report import Error, Frame
from ..stacks import Found, error_of, find_frames, stacks

_FRAME = re.compile(
    r"""
    (?: (?P<unsure> \?\s | \blr\ :\  | :\d{1,9}\  ) | (?<![\w.]) )    # left over on the stack, or named in a heading
    (?P<function>[A-Za-z_][\w.]{0,120}+) \+0x[0-9a-f]{1,8} /0x[0-9a-f]{1,8} (?:\ \[(?P<file>[a-z]\w{0,60})[\]\ ])?
    """,
    re.VERBOSE,
)
_WARNING = re.compile(r"(?P<type>WARNING): CPU: \d+ PID: \d+ (?P<message>at \S+(?: \w+)?)")
_NEW_REPORT = re.compile(r"CPU: \d+ (?:UID: \d+ )?PID: |---\[ |\btask:|</TASK>|INFO: task ")
_HEADING = re.compile(r"Call [Tt]race:")
_REACH = 16_000  # characters: the list of modules and the registers stand between the fault and the frames


def parse(text: str) -> Iterator[Found]:
    end = 0
    for stack in stacks(text, find_frames(_FRAME, text, _frame), gap=40, ends=_NEW_REPORT.search):
        start = stack.hits[0].start
        error = _error(text[max(end, start - _REACH) : start])
        end = stack.hits[-1].end
        if error or len(stack.hits) > 1 or _HEADING.search(stack.before[-200:]):
            yield stack.trace("kernel", error)


def _frame(match: re.Match[str]) -> Frame | None:
    return None if match["unsure"] else Frame(match["function"], match["file"])


def _error(above: str) -> Error | None:
    """The first line of a report names the fault, and those after it only the kind."""
    above = above.rpartition("---[ end trace")[2]
    fault = KERNEL_FAULT.search(above) or _WARNING.search(above)
    return fault and error_of(fault["type"], fault["message"])
