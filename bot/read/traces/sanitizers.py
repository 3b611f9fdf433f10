"""Reports from the address, thread, memory, leak and undefined-behaviour sanitizers, and LLVM's own crashes."""

import re
from collections.abc import Iterator

from ..crashes import SIGNALS, native_trace
from ..report import Error, Frame
from ..stacks import Found, error_of, find_open_frames, last_lines, last_match, stacks
from ..symbols import function_name

_HEAD = re.compile(r"\#(?P<number>\d{1,6})\s(?:0x[0-9a-f]{4,16}\s+(?:in\s+)?|(?=[\w:~][^\n#]{1,1000}\+0x))")
_SOURCE = re.compile(r"(?<!\S)(?<!\sat\s)(?P<file>[^\s():]{1,300}\.\w{1,4}|[A-Z]:\\\S{1,300}?):(?P<line>\d{1,9})\b")
_BINARY = re.compile(r"\((?P<file>[^\s()]{1,300})\+0x[0-9a-f]+\)")
_FINDING = re.compile(
    r"""
      (?:ERROR|WARNING):\ (?P<type>\w{1,20}Sanitizer):\ (?P<kind>(?:(?!\ on\ |\ \(|\ at\ pc|:\ )[^\n]){1,80})
    | (?P<undefined>runtime\ error):\ (?P<message>[^\n\#]{1,300})
    """,
    re.VERBOSE,
)
_RELATED = re.compile(
    r"(?:allocated|freed|created) by|Previous (?:atomic )?(?:read|write)|Location is|is located in|leak of"
)


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame)):
        if not any(frame.file for frame in stack.frames):
            continue
        if finding := last_match(_FINDING, last_lines(stack.before, 12)):
            yield stack.trace("native", _error(finding))
        elif _RELATED.search(last_lines(stack.before, 1)):
            yield stack.trace("native", None, secondary=True)
        else:
            yield native_trace(stack)


def _frame(head: re.Match[str], rest: str) -> Frame:
    function = function_name(rest)
    if source := _SOURCE.search(rest):
        return Frame(function if source.start() else None, source["file"], int(source["line"]))
    binary = _BINARY.search(rest)
    return Frame(function, binary["file"] if binary else None)


def _error(finding: re.Match[str]) -> Error:
    if finding["undefined"]:
        return error_of(finding["undefined"], finding["message"])
    if (signal := f"SIG{finding['kind'].strip()}") in SIGNALS:
        return Error(signal, f"{finding['type']}: {finding['kind']} on unknown address")
    return error_of(finding["type"], finding["kind"])
