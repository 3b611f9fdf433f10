"""Stacks from WinDbg, Visual Studio, Process Explorer and Unreal, which all write `module!function`."""

import re
from collections.abc import Iterator

from ..crashes import crash_in
from ..report import Error, Frame
from ..stacks import Found, find_open_frames, last_match, stacks
from ..symbols import function_name

_HEAD = re.compile(r"(?<![^\s>])(?P<binary>[A-Za-z_][\w.-]{0,80}+)!(?=[\w~`<?])")
_EVIDENCE = re.compile(r"\+ ?0x[0-9a-f]|\)\s+(?:Line \d|Unknown|C\+\+|\+ \d+ bytes)|\[[^\]\n]{1,300}(?: @ |\w:)\d+\]")
_SOURCE = re.compile(
    r"""
      \[(?P<file>[^\]\n]{1,300})(?:\ @\ |:)(?P<line>\d{1,9})\]
    | \sLine\ (?P<line_alone>\d{1,9}) (?:\s+at\ (?P<file_below>[^\n]{1,300}?)\(\d+\))?
    """,
    re.VERBOSE,
)
_EXCEPTION = re.compile(
    r"""
      (?:(?P<access>read|write)\ | ExceptionCode:\ (?P<code>[0-9a-f]{8})\ \()?
      (?P<type>(?i:access\ violation|stack\ overflow(?=\ -|\ \(|\.|\))|integer\ divide-by-zero) | Illegal\ instruction
             | C\+\+\ EH\ exception | Security\ check\ failure | Break\ instruction\ exception)
      (?:\ -)? (?P<message>\ (?:code\ [0-9a-f]{8}|(?:reading|writing|executing)\ location))?
    """,
    re.VERBOSE,
)


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame, lines=2), gap=3, ends=_is_new_stack):
        if len(stack.hits) > 1:
            yield stack.trace("native", _error(text[max(stack.hits[0].start - 8000, 0) : stack.hits[0].start]))


def _is_new_stack(between: str) -> bool:
    return any(heading in between for heading in ("RetAddr", "STACK_TEXT", "Thread "))


def _frame(head: re.Match[str], rest: str) -> Frame | None:
    if not _EVIDENCE.search(rest.partition("\n")[0]) and not head["binary"].lower().endswith((".dll", ".exe", ".pyd")):
        return None
    function = None if re.match(r"[0-9a-f]{8,16}\(\)", rest) else function_name(rest)
    source = _SOURCE.search(rest)
    if not source:
        return Frame(function, head["binary"])
    file = source["file"] or source["file_below"] or head["binary"]
    return Frame(function, file, int(source["line"] or source["line_alone"]))


def _error(above: str) -> Error | None:
    if exception := last_match(_EXCEPTION, above):
        kind = exception["type"]
        if exception["access"] or exception["code"]:
            message = f"code {exception['code']}" if exception["code"] else exception[0]
        else:
            message = (exception["message"] or "").strip()
        return Error(kind[0].upper() + kind[1:], message or None)
    return crash_in(above[-1500:])
