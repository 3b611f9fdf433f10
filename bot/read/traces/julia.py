"""Julia's stack traces, with the place beside the call or, from 1.6, below it, and its crashes."""

import re
from collections.abc import Iterator

from ..crashes import crash_in
from ..report import Error, Frame
from ..stacks import Found, error_of, find_frames, last_lines, last_match, stacks

_FRAME = re.compile(
    r"""
    (?<!\S) \[(?P<number>\d{1,4})\] \ (?P<call> (?:(?!\s\[\d{1,4}\]\ )[^\n]){1,4000}? ) \s++
    (?: @\ (?:[A-Z][\w.]{0,100}+\ )? | at\  )
    (?P<file> (?:[A-Z]:\\[^\n:]{0,200}?)?[^\s]{0,300}?\.jl | (?:\./)?(?:REPL\[\d+\]|In\[\d+\]|none|<missing>) )
    : (?P<line>\d{1,9})
    """,
    re.VERBOSE,
)
# What the runtime prints when it gets a signal, with its own C functions among the frames.
_CRASH_FRAME = re.compile(
    r"(?<!\S)(?P<call>macro expansion|\S{1,200}+) at (?P<file>\S{1,300}\.(?:jl|c|cpp|h)):(?P<line>\d{1,9})(?![:\d])"
)
_NAME = re.compile(r'\(::(?:[\w.]*var"(?P<closure>[^"]+)"|(?P<object>[\w.#]+))|[^({]+')
_THROWN = re.compile(r"(?:ERROR|caused by|nested task error): (?:(?:Load|Init)Error: )*")
_TYPED = re.compile(
    r"(?<![\w.])(?!LoadError)(?P<type>(?:\w+\.)*[A-Z]\w+(?:Error|Exception|Mismatch))(?::\s|(?=\(| with))"
)
_HINT = re.compile(r"Stacktrace:|Closest candidates are|The function `\S+` exists")


def parse(text: str) -> Iterator[Found]:
    found = list(stacks(text, find_frames(_FRAME, text, _frame), gap=4, ends=_HINT.search))
    for index, stack in enumerate(found, 1):
        has_cause = index < len(found) and any(word in found[index].before for word in ("caused by:", "nested task"))
        yield stack.trace("julia", _error(last_lines(stack.before, 40)), secondary=has_cause)
    if not found:
        for stack in stacks(text, find_frames(_CRASH_FRAME, text, _frame), gap=6):
            if sum(str(frame.file).endswith(".jl") for frame in stack.frames) > 1 and stack.is_listed(text):
                yield stack.trace("julia", crash_in(last_lines(stack.before, 8)))


def _frame(match: re.Match[str]) -> Frame:
    name = _NAME.match(match["call"])
    return Frame(name and (name["closure"] or name["object"] or name[0].strip()), match["file"], int(match["line"]))


def _error(above: str) -> Error | None:
    thrown = last_match(_THROWN, above)
    typed = _TYPED.match(above, thrown.end()) if thrown else _TYPED.search(above)
    head = typed or thrown
    return head and error_of(typed and typed["type"], _HINT.split(above[head.end() :])[0])
