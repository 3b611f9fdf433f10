"""Python tracebacks that rich draws in a box, as Typer and Textual programs do."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..python_errors import python_traces
from ..report import Frame
from ..stacks import Found, find_frames, frame_of, stacks

# A long path runs on into the box's next row.
_FRAME = re.compile(
    r"""
    [│|]\ (?P<place> [^\s│|❱>╭┌╰└\d] [^\n│|]{0,300}+
        (?: [│|]\s{1,12}[│|]\ [^\s│|❱>╭┌] [^\n│|]{0,300}+ ){0,3} ) (?=[│|])
    """,
    re.VERBOSE,
)
_ROW_END = re.compile(r" ?[│|]\s+[│|] ")
_PLACE = re.compile(r"(?P<file>[^:]?:?[^:]+(?:\.py\w?|>)) *: *(?P<line>\d{1,9}) *in *(?P<function>[\w<>.]+) *")
_BOTTOM = re.compile(r"[╰└]─++[╯┘](?! *+│)|^\+-+\+$", re.MULTILINE)  # not of a box of locals within


def parse(text: str) -> Iterator[Found]:
    if "Traceback (most recent call last)" in text or "❱" in text:
        found = stacks(text, find_frames(_FRAME, text, _frame), gap=60, ends=_BOTTOM.search)
        yield from python_traces(replace(stack, after=_below_box(stack.after)) for stack in found)


def _frame(match: re.Match[str]) -> Frame | None:
    place = _PLACE.fullmatch(_ROW_END.sub("", match["place"]))
    return frame_of(place) if place else None


def _below_box(after: str) -> str:
    bottom = _BOTTOM.search(after)
    return after[bottom.end() :] if bottom else ""
