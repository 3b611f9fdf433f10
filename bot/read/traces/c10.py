"""The C++ stacks in PyTorch's errors."""

import re
from collections.abc import Iterator

from ..crashes import crash_in
from ..report import Error, Frame
from ..stacks import Found, Stack, error_above, error_of, find_open_frames, last_lines, stacks
from ..symbols import function_name

_HEAD = re.compile(r"frame\s\#(?P<number>\d{1,6}):\s+(?!0x[0-9a-f]{8,16}\s)")
_CAPTURED_HEAD = re.compile(r"(?<!\S)\#(?P<number>\d{1,6})\ (?!0x)")  # with TORCH_SHOW_CPP_STACKTRACES=1
_CAPTURED_SOURCE = re.compile(r"\sfrom (?P<file>\S{0,300}):(?P<line>\d{1,9})")
_BINARY = re.compile(r"\(0x[0-9a-f]+\s+in\s+(?P<file>[^()\n]{1,300})\)")
_RAISED_IN_PYTHON = re.compile(r"(?<![\w.:])(?P<type>[\w.]{0,80}(?:Error|Exception)): ")
_ORIGIN = re.compile(r"\s*Exception raised from ")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame, lines=2)):
        if any(frame.file for frame in stack.frames):
            yield stack.trace("native", _error(stack))
    if "C++ CapturedTraceback" in text:
        for stack in stacks(text, find_open_frames(_CAPTURED_HEAD, text, _captured_frame)):
            yield stack.trace("native", _error(stack))


def _captured_frame(head: re.Match[str], rest: str) -> Frame | None:
    source = _CAPTURED_SOURCE.search(rest)
    return source and Frame(function_name(rest), source["file"].strip("?") or None, int(source["line"]) or None)


def _frame(head: re.Match[str], rest: str) -> Frame:
    binary = _BINARY.search(rest)
    is_bare_address = not binary and "() [0x" in rest
    return Frame(None if is_bare_address else function_name(rest), binary["file"] if binary else None)


def _error(stack: Stack) -> Error | None:
    error = crash_in(last_lines(stack.before, 12)) or error_above(stack.before, _RAISED_IN_PYTHON)
    if error:
        return error_of(error.type, _ORIGIN.split(error.message or "")[0])
    message, *origin = _ORIGIN.split(stack.before)
    return error_of(None, last_lines(message, 1)) if origin and message.strip(" \n`") else None
