"""Joins lines that a terminal cut at its right edge."""

import re
from collections import Counter
from itertools import groupby, pairwise

_WIDTHS = range(56, 260)
_USUAL_WIDTHS = {72, 79, 80, 100, 120, 132, 160}
_DIGITS = str.maketrans("123456789", "000000000")
_OPENS_LINE = re.compile(
    r"""
      \s* (?: at\ \S+\ ?\( | File\ " | from\ \S+:\d | (?:frame\ )?\#\d+\  | @\ +0x | Caused\ by: | Traceback\ \( )
    | (?:[a-z]\w*\.)* [A-Z]\w+(?:Error|Exception):\ 
    | \t
    """,
    re.VERBOSE,
)
_DRAWN = tuple("|+│╭╰┃┌└├║")


def unwrap(text: str) -> str:
    lines: list[str] = []
    for is_border, block in groupby(text.split("\n"), key=lambda line: not line or line.startswith(("```", "~~~"))):
        lines += block if is_border else _unwrap_block(list(block))
    return "\n".join(lines)


def _unwrap_block(lines: list[str]) -> list[str]:
    cuts = _cuts(lines) if len(lines) > 2 else set()
    if not cuts:
        return lines
    return "".join(line if index in cuts else line + "\n" for index, line in enumerate(lines))[:-1].split("\n")


def _cuts(lines: list[str]) -> set[int]:
    """The lines that go on in the next. Equal lengths alone prove nothing: logs and tables have those too."""
    counts = Counter(map(len, lines))
    # A sentence or two of the reporter's own may be longer than the terminal was wide.
    widths = [length for length in sorted(map(len, lines))[-3:] if length in _WIDTHS]
    if not widths:
        return set()
    width = max(widths, key=lambda length: (counts[length], length))
    true_starts = {_start(lines[0])} | {_start(line) for above, line in pairwise(lines) if len(above) != width}
    full = [index for index, line in enumerate(lines[:-1]) if len(line) == width and not _is_drawn(line)]
    cuts = {i for i in full if _start(lines[i + 1]) not in true_starts and not _OPENS_LINE.match(lines[i + 1])}
    if len(cuts) * 2 < len(full):
        return set()
    is_widest = width == max(counts)
    if any(_left_open(lines[i]) and not _left_open(lines[i] + lines[i + 1]) for i in cuts):
        certain = is_widest or len(cuts) > 1 or width in _USUAL_WIDTHS
    else:
        different = len({lines[i].translate(_DIGITS) for i in cuts})
        certain = different >= (3 if width not in _USUAL_WIDTHS else 1 if is_widest and _has_frames(lines) else 2)
    return cuts if certain else set()


def _start(line: str) -> str:
    return line[:4].translate(_DIGITS)


def _has_frames(lines: list[str]) -> bool:
    return any(map(_OPENS_LINE.match, lines))


def _is_drawn(line: str) -> bool:
    return (line.startswith(_DRAWN) and line.endswith((*_DRAWN, "╮", "╯"))) or line.endswith(
        ("--", "==", "___", "_ _ ")
    )


def _left_open(line: str) -> bool:
    return line.count('"') % 2 == 1 or line.count("(") > line.count(")") or line.count("[") > line.count("]")
