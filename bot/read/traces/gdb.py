"""Backtraces from gdb, and from pstack, eu-stack and systemd-coredump, which imitate it."""

import re
from collections.abc import Iterator

from ..crashes import crash_in, native_trace
from ..report import Frame, Trace
from ..stacks import Found, Stack, find_open_frames, last_lines, last_match, stacks
from ..symbols import function_name

_HEAD = re.compile(
    r"""
    \# (?P<number>\d{1,6}) \s{1,8}
    (?: (?P<address>0x(?:[0-9a-f]{8,16}|[0-9a-f]{1,7}(?=\ in\ ))) \s+ (?:in\s+)?
      | (?= <signal\ handler | [\w:~<(][^\n\#]{0,1000}?\s\((?:\)|\s*[\w@]{1,80}=|\.\.\.\)) )
    )
    """,
    re.VERBOSE,
)
# Where the program stopped, which gdb shows before anybody asks for the stack.
_STOP = re.compile(
    r"""
    (?<=received\ signal\ SIG) [A-Z]{3,4},\ [\w /]{1,30}\. \s+ (?:\[Switching\ to\ [^\]\n]{1,80}\]\s+)?
    (?:(?P<address>0x[0-9a-f]{8,16})\s+in\s+)?
    """,
    re.VERBOSE,
)
_LOCATION = re.compile(
    r"""
      \)\s+ at \s+ (?!\d[\d.T-]{0,15}:\d|\w{1,8}://) (?P<file>\S{1,400}):(?P<line>\d{1,9})\b  # no time, no address
    | \)\s+ from \s+ (?P<binary>[^\s`]{1,400})
    | \ \((?P<module>[^\s()]{1,200})(?:\ \+\ 0x[0-9a-f]+\)|(?<=\.so)\))
    """,
    re.VERBOSE,
)
_THREAD = re.compile(r"Thread (?P<thread>\d+) \(")
_STOPPED_THREAD = re.compile(r"(?:Current thread is|Thread(?= \d+ (?:\"[^\"\n]{0,40}\" )?received)) (?P<thread>\d+)")


def parse(text: str) -> Iterator[Found]:
    return iter(list(_backtraces(text)) or _stops(text))


def _stops(text: str) -> Iterator[Found]:
    for hit in find_open_frames(_STOP, text, _frame, lines=2):
        if hit.frame.file:
            yield Found(Trace("native", crash_in(text[max(hit.start - 1000, 0) : hit.end]), (hit.frame,)), [hit])


def _backtraces(text: str) -> Iterator[Found]:
    crash, stopped = None, "1"
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame, lines=12), gap=6):
        if not _is_backtrace(stack, text):
            continue
        if match := last_match(_STOPPED_THREAD, stack.before):
            stopped = match["thread"]
        if thread := last_match(_THREAD, last_lines(stack.before, 1)):
            # `thread apply all bt` prints the thread that crashed among the others, usually last.
            crash = crash_in(stack.before) or crash
            is_stopped = thread["thread"] == stopped
            yield stack.trace("native", crash if is_stopped else None, secondary=not is_stopped)
        else:
            found = native_trace(stack, lines=40)
            crash = found.trace.error
            yield found


def _is_backtrace(stack: Stack, text: str) -> bool:
    """A list such as "#1 call f ()" has neither addresses nor files."""
    return any(
        hit.frame.file or (hit.frame.function and "0x" in text[hit.start : hit.start + 12]) for hit in stack.hits
    )


def _frame(head: re.Match[str], rest: str) -> Frame | None:
    if rest.startswith("<signal handler called>"):
        return Frame("<signal handler called>")
    function = function_name(rest) if not rest.startswith("n/a") else None
    location = _LOCATION.search(rest)
    if not location:
        return Frame(function) if head["address"] or rest.startswith(f"{function} (") else None
    if not head["address"] and not rest.startswith(function or "\0") and "::" not in rest:
        return None
    line = int(location["line"]) if location["line"] else None
    return Frame(function, location["file"] or location["binary"] or location["module"], line)
