"""Tracebacks from IPython, and so from Jupyter, Colab and their kin."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..python_errors import python_traces
from ..report import Error, Frame
from ..stacks import Found, Hit, Stack, find_frames, last_match, stacks

_FRAME = re.compile(
    r"""
    (?<!\S)
    (?: # IPython 8 and later
        (?P<cell> Cell\ In\ ?\[[\d ]{0,9}\] | Input\ In\ \[\d{1,9}\] ) (?: ,\ line\ (?P<cell_line>\d{1,9}) )?
      | File\s(?P<file> [^\s"] (?:[^\n:]|:[\\/]){0,300}? ) : (?P<line>\d{1,9}) (?=,\sin\s|\s|$)
        # Earlier
      | (?P<old_file> (?: [A-Z]:\\ | ~[\\/] | / ) [^\n:<>"]{0,80}?\ (?=[^\s/~]{1,60}[\\/])\S{1,300}\.py[cx]?
                    | \S{1,300}\.py[cx]? | <(?:ipython-input|command|decorator-gen|timed|__array_f)[\w -]{0,60}> )
        (?=\sin\b\s?(?:[\w.]{1,200}\(|<\w|\(\)|$))
      | ^\ ?(?=in\ (?:\w{0,100}\(.{0,200}\))?\ *\n\ *(?:-*>\ )?\d+\ )   # Markdown ate the cell's name
    )
    (?: (?:,?\s)? in\b (?: \s (?P<function> <cell\ line:\ \d+> | <\w+> | [\w.<>]{1,200}(?=\(|\ *$) ) )? )?
    """,
    re.VERBOSE | re.MULTILINE,
)
_ARROW = re.compile(r"-> ?(?P<line>\d{1,9})\b")
_HEADER = re.compile(r"(?<![\w.])(?P<type>[A-Z][\w.]{0,80}?)?\s{0,80}Traceback \(most recent call last\)")
_NUMBERED_SOURCE = re.compile(r"^ *(?:-*> *)?\d+(?: .*)?$", re.MULTILINE)


def parse(text: str) -> Iterator[Found]:
    hits = [_with_line(hit, text) for hit in find_frames(_FRAME, text, _frame)]
    listed = [
        replace(stack, after=_NUMBERED_SOURCE.sub("", stack.after))
        for stack in stacks(text, hits, gap=40, ends=_HEADER.search)
        if _ARROW.search(text, stack.hits[0].end, stack.hits[-1].end + 600) or _is_announced(stack)
    ]
    for stack, (trace, frames) in zip(listed, python_traces(listed), strict=True):
        header = last_match(_HEADER, stack.before[-400:])
        if not trace.error and header and header["type"]:
            trace = replace(trace, error=Error(header["type"]))  # the tail was cut off
        yield Found(trace, frames)


def _is_announced(stack: Stack) -> bool:
    is_syntax_error = (stack.hits[0].frame.file or "").startswith("Cell") and "Error: " in stack.after[:400]
    return is_syntax_error or "(most recent call last)" in stack.before[-100:]


def _frame(match: re.Match[str]) -> Frame:
    function = match["function"] or "<module>"
    line = match["line"] or match["cell_line"]
    file = match["cell"] or match["file"] or match["old_file"] or "<ipython-input>"
    return Frame("<module>" if function.startswith("<cell") else function, file, int(line) if line else None)


def _with_line(hit: Hit, text: str) -> Hit:
    """Older versions give the line only by an arrow in the source below."""
    arrow = None if hit.frame.line else _ARROW.search(text, hit.end, hit.end + 700)
    if not arrow or _FRAME.search(text, hit.end + 1, arrow.start()):
        return hit
    return hit._replace(frame=replace(hit.frame, line=int(arrow["line"])))
