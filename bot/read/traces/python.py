"""Python's own tracebacks: chained, in groups, syntax errors, and as loguru and Starlark print them."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import replace

from ..python_errors import exception_below, python_traces
from ..report import Frame, language_of
from ..stacks import Found, find_frames, stacks

_FRAME = re.compile(
    r"""
    File \s+ (?: "{1,2} (?P<file>[^"\n]{0,400} (?:\n[^"\n]{0,200})?) "{1,2} | '?(?P<unquoted>[^\s",']{1,400})'? )
    \s?, \s* line \s+ (?P<line>\d{1,9}+) (?! \s+ in\ \S | ,\ characters )
    (?: ,\ column\ \d+ )?
    (?P<in> , \s+ in\b
        (?: \ (?P<function> <[\w .]{1,60}> | [\w.<>$]{1,200}+ (?! [(\[] | \ =\  ) )
          | \ ?\n (?P<wrapped> <\w+> | \w{1,200}(?=\n\ ) | [a-z_][\w.]{0,200} ) (?=\n)
        )?
    )?
    """,
    re.VERBOSE,
)
_NEW_TRACEBACK = re.compile(r"Traceback \(|\(most recent call|most recent call last|^\s*Call stack:", re.MULTILINE)
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


def parse(text: str) -> Iterator[Found]:
    found = stacks(text, find_frames(_FRAME, text, _frame), gap=30, ends=_ends_traceback)
    for one in python_traces(found):
        # Without a function, `File "x", line 3` is a trace only above a syntax error.
        kind = one.trace.error.type if one.trace.error else None
        if kind in _SYNTAX_ERRORS or any(frame.function for frame in one.trace.frames):
            # Sentry and Rollbar print every language's frames like this.
            yield one._replace(trace=replace(one.trace, language=language_of(one.trace.frames) or "python"))


def _ends_traceback(between: str) -> bool:
    return bool(_NEW_TRACEBACK.search(between) or exception_below(between, strict=True))


def _frame(match: re.Match[str]) -> Frame:
    function = match["function"] or match["wrapped"]
    if match["in"] and (not function or keyword.iskeyword(function)):
        function = "<module>"  # outside a fence, Markdown takes it for an HTML tag
    file = (match["file"] or match["unquoted"] or "").replace("\n", "")
    return Frame(function and function.rstrip("."), file or None, int(match["line"]))
