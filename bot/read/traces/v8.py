"""JavaScript stacks from V8 (Node.js, Deno, Chrome, Electron), and from Bun, Hermes and Vitest."""

import re
from collections.abc import Iterator

from ..report import Frame
from ..stacks import THROWN, Found, error_above, find_frames, message_above, stacks

_FRAME = re.compile(
    r"""
    (?<![^\s"'])
    (?: at \s+ (?:async\s+)?
        (?: (?:new\s+)? (?P<function> (?:[gs]et\ |global\ |\[object\ |Anonymous\ )?[^\s()]{1,200}+ )
            (?:\s\[as\ [^\]\n]{1,100}\])? \s* \(
            (?: (?:eval\ at\ [^\n]{1,400}?,\ |address\ at\ )?
                (?P<file> (?:[^()\n]|\([\w -]{1,40}\)){1,400}? ) : (?P<line>\d{1,9}) (?P<column>:\d{1,9})?
              | (?P<builtin> <anonymous> | native | index\ \d+ | unknown\ location
                           | [^\s()]{1,300}:wasm-function\S{1,40}? )
              | (?<=\ \() )                            # Markdown ate <anonymous>
            \)
          | (?P<bare_file> (?:(?:[A-Z]:\\|/)[^\n:]{1,200}[\\/])? [^\s("][^\s"]{0,400}? )
            : (?P<bare_line>\d{1,9}) : \d{1,9} (?![\d:])
        )
      | ❯\ (?:(?P<tested>[\w$.<>]{1,200})\ )? (?P<test_file>\S{1,300}?) : (?P<test_line>\d{1,9}) : \d
    )
    """,
    re.VERBOSE,
)
_SCRIPT = re.compile(
    r"""
      \.(?:[cm]?[jt]sx?|vue|svelte|astro|coffee|html?|(?:js)?bundle)(?:[?\#]|$)
    | ^(?:node:|internal/|https?:|file:|webpack|blob:|ext:|<anonymous>|\[eval\]|\[stdin\]|REPL|repl$|evalmachine|ti:/)
    """,
    re.VERBOSE,
)
_OWN_CLASS = re.compile(r"(?<!\S)(?P<type>(?:[A-Z][a-z]{1,20}){2,6}): (?=\S)")  # an error's name needs no suffix
_DATE = re.compile(r"\d[-/]\d\d[T:]\d\d$")  # what is left of a timestamp once minutes and seconds pass for a place
_OTHER_SOURCE = re.compile(r"\.(?:rs|java|kt|scala|groovy|go|py|rb|c|cc|cpp|h|hpp|swift|cs|dart|zig)$")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FRAME, text, _frame), gap=3, ends=THROWN.search):
        error = error_above(stack.before, THROWN, 25)
        is_script = any(_SCRIPT.search(frame.file or "") and frame.line for frame in stack.frames)
        first = stack.hits[0]
        stands_alone = not stack.before.rpartition("\n")[2].strip() and (
            first.frame.function or stack.before[-2:] == "  "
        )
        is_output = stack.is_listed(text) or stands_alone or len(stack.hits) > (1 if error else 2)
        if (is_script and is_output) or (error and any(f.function and f.file for f in stack.frames)):
            error = error or error_above(stack.before, _OWN_CLASS, 1) or message_above(stack.before)
            yield stack.trace("javascript", error, secondary="[cause]" in stack.after[:400])


def _frame(match: re.Match[str]) -> Frame | None:
    function = match["function"] or match["tested"]
    if function and function.endswith("."):
        function += "<anonymous>"
    file = match["file"] or match["bare_file"] or match["test_file"]
    if not file:
        return Frame(function, "<anonymous>" if match["builtin"] else None)
    is_script = _SCRIPT.search(file)
    has_column = (match["column"] and file[0] != "0") or (match["bare_file"] and file.isidentifier())
    if _OTHER_SOURCE.search(file) or not (is_script or has_column or "/" in file):
        return None
    if _DATE.search(file) or not (is_script or any(map(str.isalpha, file))):
        return None  # a time of day
    return Frame(function, file, int(match["line"] or match["bare_line"] or match["test_line"]))
