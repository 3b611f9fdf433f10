"""JavaScript stacks from Firefox and Safari, and as browsers' consoles copy them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..report import Frame
from ..stacks import THROWN, Found, error_above, find_frames, stacks

_SCRIPT = r"[^\s@()]{1,400}?\.(?:[cm]?[jt]sx?|vue|svelte|html?|(?:js)?bundle)(?:\?[^\s:]{0,200})?"
_URL = r"(?:https?|file|webpack(?:-internal)?|[\w-]{1,20}-extension|resource|chrome|blob:https?|capacitor|app)://"
_PLACE = r":(?P<line>\d{1,9})(?::\d{1,9})?"
_ERROR_STACK = re.compile(
    rf"""
    (?<![^\s"'])
    (?: (?:\w{{1,30}}\*)? (?P<function> (?:global|module|eval)\ code | [\w$.<>/\[\]\#*-]{{0,200}}+ ) @
      | (?<![^\n]) \ * (?={_URL}) )
    (?: (?P<file> {_URL}\S{{1,400}}? | {_SCRIPT} | debugger\ eval\ code ) (?:\ line\ \d+\ >\ \w+)* {_PLACE} (?![^\s"'])
      | \[native\ code\] )
    """,
    re.VERBOSE,
)
# React Native puts the place below the name.
# Chrome's console writes `name @ file:1`, Firefox's `name url:1`, and Safari's `name (file:1)` or `name — file:1`.
_CONSOLE = re.compile(
    rf"""
    (?<!\S) (?<!\bat\ ) (?P<function> \(anonymous(?:\ function)?\) | [\w$.<>]{{1,200}}+ )
    (?: [ \t][@—][ \t] | \ (?={_URL}|\w+\.[jt]sx?:) | \ \( | \s{{1,12}}(?=\S{{1,200}}bundle) )
    (?P<file> {_SCRIPT} | {_URL}\S{{1,400}}? | VM\d+ ) {_PLACE} \)? (?!\S)
    """,
    re.VERBOSE,
)
_BETWEEN_FRAMES = re.compile(r"\s++(?:[A-Z]\w+ \d+\s+)?")  # Firefox folds a library's frames into "React 7"


def parse(text: str) -> Iterator[Found]:
    for pattern in (_ERROR_STACK, _CONSOLE):
        for stack in stacks(text, find_frames(pattern, text, _frame), gap=2, ends=THROWN.search):
            error = error_above(stack.before, THROWN, 4)
            hits = stack.hits
            adjacent = sum(bool(_BETWEEN_FRAMES.fullmatch(text, a.end, b.start)) for a, b in pairwise(hits))
            has_at_sign = "@" in text[hits[0].start : hits[-1].end]
            is_exact = re.search(r"://\S+:\d+:\d", text[hits[0].start : hits[0].end])
            enough = (0 if error or is_exact else 1) if has_at_sign else (1 if error else 2)
            if adjacent >= enough and any(frame.function for frame in stack.frames):
                yield stack.trace("javascript", error)


def _frame(match: re.Match[str]) -> Frame | None:
    function = (match["function"] or "").rstrip("/<")
    if function == "at":
        return None
    is_anonymous = function.startswith(("(anonymous", "<anonymous"))
    line = int(match["line"]) if match["line"] else None
    return Frame(None if is_anonymous else function or None, match["file"] or "[native code]", line)
