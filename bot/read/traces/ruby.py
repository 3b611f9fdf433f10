"""Ruby's backtraces, in either order, and as Rails, RSpec and Rake print them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..report import Error, Frame, language_of
from ..stacks import Found, Stack, error_of, find_frames, last_lines, last_match, stacks

_FRAME = re.compile(
    r"""
    (?<![^\s"\[])
    (?P<file> (?:\[[A-Z]+_ROOT\])? (?:[\w-]{1,60}\ \(\d[\w.]{0,20}\)\ )? [^\s"\[]{1,400}? )
    : (?P<line>\d{1,9}) \ ?:in \s+
    (?: [`'](?P<function>[^'`\n]{1,200})['`]
        # Markdown ate the backtick
      | (?P<unquoted> (?:(?:block|rescue|ensure)\ (?:\(\d+\ levels\)\ )?in\ )? [^\s'`]{1,200} )' )
    """,
    re.VERBOSE,
)
_CLASS = r"(?:[A-Z]\w{0,80}::){0,8}[A-Z]\w{0,80}"
_BESIDE = re.compile(rf":\s(?P<message>.{{0,1000}}?)\s?\((?P<type>{_CLASS})\)(?!\S)", re.DOTALL)
_ABOVE = re.compile(
    rf"""
    (?<![\w:/]) (?=[\w:]{{0,200}}(?:Error|Exception|::[A-Z])) (?P<type>{_CLASS}) (?: :(?=\s) | \ \( | \ -\  )
    """,
    re.VERBOSE,
)
_LAST_CALLER = re.compile(r"\b1: from\s+$")
_REVERSED = re.compile(r"\d+: from\s+$")


def parse(text: str) -> Iterator[Found]:
    hits = list(find_frames(_FRAME, text, _frame))
    raising = {hit.start for hit in hits if text.startswith(": ", hit.end)}
    last_of_reversed = {
        hit.start for above, hit in pairwise(hits) if _LAST_CALLER.search(text, max(above.start - 12, 0), above.start)
    }
    # The frame that carries the message opens a stack, unless the stack is printed in reverse.
    opening = raising - last_of_reversed
    marked = (hit._replace(number=0) if hit.start in opening else hit for hit in hits)
    for stack in stacks(text, marked, gap=12, ends=_is_new_error):
        is_reversed = bool(_REVERSED.search(stack.before[-20:]))
        top = stack.hits[-1 if is_reversed else 0]
        beside = _BESIDE.match(text, top.end)
        error = error_of(beside["type"], beside["message"]) if beside else _error_above(stack)
        if error or len(stack.hits) > 1:
            # Error trackers print other languages' frames like this too.
            yield stack.trace(language_of(stack.frames) or "ruby", error, outermost_first=is_reversed)


def _is_new_error(between: str) -> bool:
    return not between.startswith(": ") and bool(_ABOVE.search(between))


def _frame(match: re.Match[str]) -> Frame:
    return Frame(match["function"] or match["unquoted"], match["file"], int(match["line"]))


def _error_above(stack: Stack) -> Error | None:
    above = last_lines(stack.before, 8)
    named = last_match(_ABOVE, above)
    if not named:
        return None
    message = above[named.end() :].rstrip(" \n#").removesuffix("from").strip()
    return error_of(named["type"], message.removesuffix("):") if named[0].endswith("(") else message)
