"""Rust's backtraces, from 2014 to today, and those of anyhow and color-eyre."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..crashes import signal_in
from ..report import Error, Frame
from ..stacks import Found, Stack, error_of, find_open_frames, last_lines, last_match, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    (?<!\S) (?P<number>\d{1,4}) : \ {1,24}
    (?: (?P<address>0x[0-9a-f]{1,16}) \s+ -\ ? | (?=[A-Za-z_<]) )
    """,
    re.VERBOSE,
)
_SOURCE = re.compile(r"\sat\s+(?P<file>\S{1,400}?):(?P<line>\d{1,9})\b")
_HEADER = re.compile(r"(?i:stack\s+backtrace:)|query stacktrace:|BACKTRACE ━")
_PANIC = re.compile(
    r"""
      (?:panicked|failed)\ at\ '(?P<quoted>.{0,1000}?)',\s+\S{1,300}:\d
    | panicked\ at\ \S{1,300}:\d+:\s+(?P<below>.{0,1000}?)(?=\s*(?:stack\ backtrace:|note:\ |\n\n|\Z))
    | [Pp]anicked\ (?:at\ \S{1,300}\ )?(?:when|while|in)\ [^\n]{1,300}?:\ `?(?P<handled>[^\n]{1,500}?)`?\n
    | panicked\ \(crashed\)\.\s+Message:\s+(?P<eyre>[^\n]{1,500})
    """,
    re.VERBOSE | re.DOTALL,
)
_COMPILER_BUG = re.compile(r"internal compiler error: (?!unexpected (?:panic|failure))(?P<message>.+)")
_RETURNED = re.compile(r"\bError: (?P<message>.+)")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame, lines=2), gap=8, ends=_HEADER.search):
        paths = sum("::" in (frame.function or "") for frame in stack.frames)
        looks_like_rust = any(
            (frame.file or "").endswith(".rs") or (frame.function or "").startswith(("core::", "std::rt", "std::pan"))
            for frame in stack.frames
        )
        has_addresses = " - " in text[stack.hits[0].start : stack.hits[0].start + 32] and paths > 1
        is_list_of_paths = paths > 2 and all(
            (b.number or 0) - (a.number or 0) == 1 and text[a.end : b.start].isspace() for a, b in pairwise(stack.hits)
        )
        has_header = _HEADER.search(last_lines(stack.before, 2))
        if has_header or (paths > 1 and looks_like_rust) or has_addresses or is_list_of_paths:
            yield stack.trace("rust", _error(stack))


def _frame(head: re.Match[str], rest: str) -> Frame | None:
    function = function_name(rest)
    source = _SOURCE.search(rest)
    is_one_word = len(rest.partition("\n")[0].split()) == 1
    if not (head["address"] or source or is_one_word or re.search(r"::|_|^main$", function or "")):
        return None
    return Frame(function, source["file"], int(source["line"])) if source else Frame(function)


def _error(stack: Stack) -> Error | None:
    panic = last_match(_PANIC, stack.before)
    message = panic and (panic["quoted"] or panic["below"] or panic["handled"] or panic["eyre"])
    # The compiler reports its bug, then panics with no message of its own.
    if (not message or message.startswith(("Box<", "~Any"))) and (bug := last_match(_COMPILER_BUG, stack.before)):
        return error_of("internal compiler error", bug["message"])
    if panic:
        return error_of("panic", message)
    returned = last_match(_RETURNED, last_lines(stack.before, 10))
    return error_of("Error", returned["message"]) if returned else signal_in(last_lines(stack.before, 3))
