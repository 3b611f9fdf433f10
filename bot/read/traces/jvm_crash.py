"""The JVM's fatal error logs (hs_err_pid.log), where native and Java frames share a stack."""

import re
from collections.abc import Iterator

from ..crashes import crash_in
from ..report import Frame
from ..stacks import Found, error_of, find_open_frames, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    (?<!\S)
    (?: [CV] \ {1,2} \[ (?P<binary>[^\s\]]{1,200}) \+0x[0-9a-f]+ \] \ *
      | [Jj] \ {1,2} (?:\d+%?\ +(?:[Cc][12]\ |jvmci\ )?)? (?P<method>[\w$]{1,100}(?:[./][\w$<>]{1,100}){1,30}) \(
    )
    """,
    re.VERBOSE,
)
_HEADING = re.compile(r"(?:Native|Java) frames:")
_FAULT = re.compile(
    r"(?P<signal>(?:SIG|EXCEPTION_)[A-Z_]+) \(0x\w+\) at pc=|(?P<internal>Internal Error) (?P<place>\(\S+\))"
)


def parse(text: str) -> Iterator[Found]:
    fault = _FAULT.search(text)
    error = fault and (crash_in(fault["signal"]) if fault["signal"] else error_of(fault["internal"], fault["place"]))
    found = list(stacks(text, find_open_frames(_HEAD, text, _frame), gap=3, ends=_HEADING.search))
    for stack in found:
        is_summary = "Problematic frame" in stack.before[-40:]
        if is_summary and any(other.hits[0].frame == stack.hits[0].frame for other in found[1:3] if other is not stack):
            continue
        if any(frame.file for frame in stack.frames):
            yield stack.trace("native", error)
        elif is_summary or _HEADING.search(stack.before[-150:]):
            yield stack.trace("java", error, secondary=len(found) > 1)


def _frame(head: re.Match[str], rest: str) -> Frame:
    if head["method"]:
        return Frame(head["method"])
    return Frame(function_name(rest) if "+0x" in rest else None, head["binary"])
