"""Joins lines that a terminal cut at its right edge, or that a mail program folded between words."""

import re
from collections import Counter
from itertools import groupby, pairwise

_WIDTHS = range(56, 260)
_USUAL_WIDTHS = {72, 79, 80, 100, 120, 132, 160}
_FOLDING_WIDTHS = range(56, 101)
_DIGITS = str.maketrans("123456789", "000000000")
_OPENS_LINE = re.compile(
    r"""
      \s* (?: at\ \S+\ ?\( | File\ " | from\ \S+:\d | (?:frame\ )?\#\d+:?\  | @\ +0x | Caused\ by: | Traceback\ \( )
    | (?:[a-z]\w*\.)* [A-Z]\w+(?:Error|Exception):\ 
    | \t
    """,
    re.VERBOSE,
)
_LIST_ITEM = re.compile(r"[-*#|]+ |\d+[.:]? |\s")
_OUTPUT = re.compile(r"0x[0-9a-fA-F]{4}|\.\w{1,5}(?::\d|\", line|:line)")
_DANGLING = re.compile(r"(?:\b(?:at|from|line|File)|[\d)],? in|\",)$")
_OPEN_PATH = re.compile(r"[/\\][\w.+@-]*$")
_WORD_END = re.compile(r"[^\s(]+")
_DRAWN = tuple("|+│╭╰┃┌└├║╮╯")


def unwrap(text: str) -> str:
    blocks = [list(block) for _, block in groupby(text.split("\n"), key=_is_border)]
    # One paragraph that was surely cut gives the terminal's width for the others.
    widths = {width for block in blocks if (width := _proven_width(block))}
    return "\n".join(_unwrapped(block, widths) for block in blocks)


def _is_border(line: str) -> bool:
    return not line or line.startswith(("```", "~~~"))


def _unwrapped(lines: list[str], widths: set[int]) -> str:
    if width := max(widths.intersection(_longest(lines)), default=0):
        joints = dict.fromkeys(_cuts(lines, width), "")
    else:
        joints = dict.fromkeys(_folds(lines), " ")
    return "".join(line + joints.get(index, "\n") for index, line in enumerate(lines))[:-1]


def _longest(lines: list[str]) -> list[int]:
    """The possible widths: a sentence or two of the reporter's own may be longer than the terminal was wide."""
    return [length for length in sorted(map(len, lines))[-3:] if length in _WIDTHS]


def _proven_width(lines: list[str]) -> int | None:
    """Equal lengths alone prove nothing: logs and tables have those too."""
    counts = Counter(map(len, lines))
    width = max(_longest(lines), key=lambda length: (counts[length], length), default=0)
    cuts = [(lines[index], lines[index + 1]) for index in _cuts(lines, width)] if width else []
    is_usual, is_widest = width in _USUAL_WIDTHS, width == max(counts)
    if not cuts or len(cuts) * 2 < counts[width]:
        return None
    if any(_closes(line, rest) for line, rest in cuts) and (is_usual or len(cuts) > 1 or _splits_word(*cuts[0])):
        return width
    if is_usual and is_widest and any(_OUTPUT.search(line + rest) and _splits_word(line, rest) for line, rest in cuts):
        return width
    different = len({line.translate(_DIGITS) for line, _ in cuts})
    return width if different >= (2 if is_usual else 3) else None


def _cuts(lines: list[str], width: int) -> list[int]:
    return _continued(lines, [len(line) == width for line in lines])


def _folds(lines: list[str]) -> list[int]:
    """The lines of a program's output that ended only because the next word had no room."""
    width = max((len(line) for line in lines if " " in line.strip()), default=0)
    if width not in _FOLDING_WIDTHS or not any(map(_OUTPUT.search, lines)):
        return []
    is_full = [len(line.expandtabs()) + len(below.partition(" ")[0]) >= width for line, below in pairwise([*lines, ""])]
    folds = [index for index in _continued(lines, is_full) if not _LIST_ITEM.match(lines[index + 1])]
    is_folded = any(_DANGLING.search(lines[index]) or _closes(lines[index], lines[index + 1]) for index in folds)
    return folds if is_folded else []


def _continued(lines: list[str], is_full: list[bool]) -> list[int]:
    """The full lines whose next line doesn't start as lines are known to start here."""
    starts = {_start(line) for line, follows_full in zip(lines, [False, *is_full], strict=False) if not follows_full}
    return [
        index
        for index, (line, below) in enumerate(pairwise(lines))
        if is_full[index] and not _is_drawn(line) and _start(below) not in starts and not _OPENS_LINE.match(below)
    ]


def _start(line: str) -> str:
    return line[:4].translate(_DIGITS)


def _is_drawn(line: str) -> bool:
    return (line.startswith(_DRAWN) and line.endswith(_DRAWN)) or line.endswith(("--", "==", "___", "_ _ "))


def _splits_word(line: str, rest: str) -> bool:
    is_mid_word = not line.endswith((" ", ",")) and not rest.startswith(" ")
    return is_mid_word and bool(_OPEN_PATH.search(line) or _WORD_END.fullmatch(rest) or line.count('"') % 2)


def _closes(line: str, rest: str) -> bool:
    return _is_open(line) and not _is_open(line + rest)


def _is_open(line: str) -> bool:
    return line.count('"') % 2 == 1 or line.count("(") > line.count(")") or line.count("[") > line.count("]")
