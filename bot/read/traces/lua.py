"""Tracebacks from Lua 5.0 to 5.4 and LuaJIT."""

import re
from collections.abc import Iterator

from ..report import Error, Frame
from ..stacks import Found, Stack, error_of, find_frames, last_lines, stacks

_FRAME = re.compile(
    r"""
    (?<!\S) (?:\^I)?      # Vim shows a tab so
    (?: \[C\](?::-1)? | \[string\ "=\[C\]"\] | \[builtin\#\d+\] | \(tail\ call\) | (?P<lineless>[^\s:]{1,300}\.lua)
      | (?P<file> \[string\ "(?:(?!"\]).){0,200}"\] | \[[^\]\n]{1,60}\] | \S{1,300}? ) : (?P<line>\d{1,9}) )
    : \s+
    (?: in \s+ (?:function|field|method|local|upvalue|global|metamethod|for\ iterator|hook) \s+
            (?: ['`] (?P<function>[^'\n]{1,200}) ' | <[^<>\n]{1,300}> | (?=\n|\ \ ) )
      | in \s+ (?P<main>main \s+ chunk)
      | (?:in\s+)? \?
      | at \s+ 0x[0-9a-f]+
    )
    """,
    re.VERBOSE,
)
_HEADER = re.compile(r"stack\s+traceback:|^Traceback$", re.MULTILINE)
_RAISED_AT = re.compile(r"(?:\.lua|\"\]|\bstdin|\(command line\)):\d+: |\blua(?:jit|[\d.]*)(?:\.exe)?: ")
_LEADING_PLACES = re.compile(r"(?:\s*(?:\S+|\[string [^\n]{0,200}?\]):\d+: )*")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FRAME, text, _frame), ends=_HEADER.search):
        has_header = _HEADER.search(stack.before[-200:])
        is_lua = any((frame.file or "").endswith((".lua", '.lua"]')) for frame in stack.frames)
        if has_header or (is_lua and len(stack.hits) > 1):
            yield stack.trace("lua", _error(stack))


def _frame(match: re.Match[str]) -> Frame:
    function = "main chunk" if match["main"] else match["function"]
    return Frame(function, match["file"] or match["lineless"] or "[C]", int(match["line"]) if match["line"] else None)


def _error(stack: Stack) -> Error | None:
    """Lua's errors have no type: the message follows the interpreter's name and the place that raised it."""
    above, *below_header = _HEADER.split(last_lines(stack.before, 8))[-2:]
    lines = above.rstrip().split("\n")
    for index in reversed(range(len(lines))):
        if raised := _RAISED_AT.search(lines[index] + " "):
            message = "\n".join([lines[index][raised.end() :], *lines[index + 1 :]])
            return error_of(None, _LEADING_PLACES.sub("", message, count=1))
    error = error_of(None, lines[-1])
    return error if below_header and error.message else None
