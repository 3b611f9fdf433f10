"""What all trace formats share: finding frames, grouping them into stacks, and reading the text around them.

Frames are found anywhere in a line, so a trace reads the same when its line breaks were lost.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import NamedTuple

from .report import Error, Frame, Language, Trace

FENCE = "```"
_CONTEXT = 4000  # characters on either side of a stack in which its error may stand
_LONGEST_MESSAGE = 500
_LEAD_IN = 60  # characters before an error's type, as in 'Exception in thread "main" '
_PARAGRAPH_END = re.compile(r"\n(?<![:\n]\n)\n")
_FILLED_LINE = re.compile(r"\n(.+)")

THROWN = re.compile(
    r"""
    (?<![\w.$/-]) (?<!new\ )
    (?P<type> (?:[A-Z][\w$.]{0,80}?)? (?:Error|Exception|Warning) (?:\ ?\[\w{1,80}\])? | (?<![^\n])error )
    (?: :(?:\ |$) | [ \t]*$ )
    """,
    re.VERBOSE | re.MULTILINE,
)


class Hit(NamedTuple):
    """A frame, and where it stands in the text."""

    start: int
    end: int
    frame: Frame
    number: int | None = None  # in formats that number their frames


class Found(NamedTuple):
    trace: Trace
    hits: list[Hit]


@dataclass(frozen=True, slots=True)
class Stack:
    hits: list[Hit]
    before: str  # back to the previous stack of this format
    after: str  # up to the next

    @property
    def frames(self) -> tuple[Frame, ...]:
        return tuple(hit.frame for hit in self.hits)

    def is_listed(self, text: str) -> bool:
        """Whether a frame is followed by nothing but the next, or ends its line. In prose, words go on after it."""
        between = (text[one.end : other.start].lstrip(" \t") for one, other in pairwise(self.hits))
        return any(not words or words.startswith("\n") for words in between)

    def of_calls(self, origin: Frame) -> "Stack":
        """For formats that give each function the place that called it, which is inside the next function."""
        places = [origin, *self.frames]
        hits = [
            hit._replace(frame=replace(place, function=hit.frame.function))
            for hit, place in zip(self.hits, places, strict=False)
        ]
        return replace(self, hits=hits)

    def trace(
        self, language: Language, error: Error | None, *, outermost_first: bool = False, secondary: bool = False
    ) -> Found:
        frames = self.frames[::-1] if outermost_first else self.frames
        return Found(Trace(language, error, frames, secondary=secondary), self.hits)


def frame_of(match: re.Match[str]) -> Frame:
    """The frame in a match's groups `function`, `file` and `line`."""
    parts = match.groupdict()
    line = parts.get("line")
    return Frame(parts.get("function") or None, parts.get("file") or None, int(line) if line else None)


def hit_of(match: re.Match[str], frame: Frame, end: int | None = None) -> Hit:
    number = match.groupdict().get("number")
    return Hit(match.start(), end or match.end(), frame, int(number) if number else None)


def find_frames(
    pattern: re.Pattern[str], text: str, read: Callable[[re.Match[str]], Frame | None] = frame_of
) -> Iterator[Hit]:
    return (hit_of(match, frame) for match in pattern.finditer(text) if (frame := read(match)))


def find_open_frames(
    head: re.Pattern[str], text: str, read: Callable[[re.Match[str], str], Frame | None], *, lines: int = 1
) -> Iterator[Hit]:
    """Frames with a recognisable head and a free-form rest, which ends at the next head or after so many lines."""
    for match, following in pairwise([*head.finditer(text), None]):
        assert match
        limit = min(following.start() if following else len(text), match.end() + _CONTEXT)
        below = _FILLED_LINE.finditer(text, match.end(), limit)
        first = text[match.end() : limit].partition("\n")[0]
        rest = "\n".join([first, *(line[1] for line in islice(below, lines - 1))])
        if frame := read(match, rest):
            # Where line breaks were lost, the next stack's heading is in this line too.
            parts = [part for part in (frame.function, frame.file) if part and part in first]
            end = max((first.find(part) + len(part) for part in parts), default=len(first.partition(" ")[0]))
            yield hit_of(match, frame, match.end() + end)


def stacks(
    text: str, hits: Iterable[Hit], *, gap: int = 2, ends: Callable[[str], object] = lambda between: False
) -> Iterator[Stack]:
    """Group frames into stacks. At most `gap` lines stand between two frames, and none that `ends` objects to."""
    groups: list[list[Hit]] = []
    for hit in hits:
        last = groups[-1][-1] if groups else None
        if last and hit.number == last.number == 0 and hit.frame == last.frame:
            groups[-1][-1] = last._replace(end=hit.end)  # debuggers show the top frame, then the whole stack
        elif last and _continues(last, hit, text[last.end : hit.start], gap, ends):
            groups[-1].append(hit)
        else:
            groups.append([hit])
    for index, group in enumerate(groups):
        start, end = group[0].start, group[-1].end
        earliest = groups[index - 1][-1].end if index else 0
        latest = groups[index + 1][0].start if index + 1 < len(groups) else len(text)
        yield Stack(group, text[max(earliest, start - _CONTEXT) : start], text[end : min(latest, end + _CONTEXT)])


def _continues(last: Hit, hit: Hit, between: str, gap: int, ends: Callable[[str], object]) -> bool:
    if len(between) > _CONTEXT or FENCE in between or hit.number == 0:
        return False
    if last.number is not None and hit.number is not None:
        if hit.number == last.number + 1:
            return True
        if hit.number < last.number:
            return False
    lines = sum(1 for line in between.split("\n")[1:-1] if line.strip())
    return lines <= gap and len(between.strip()) <= 300 * (gap + 1) and not ends(between)


def last_lines(text: str, count: int) -> str:
    """The end of the text, with so many lines that are neither empty nor fences."""
    start = len(text)
    while count and start > 0:
        end, start = start, max(text.rfind("\n", 0, start), 0)
        count -= text[start:end].strip() not in ("", FENCE)
    return text[start:].removeprefix("\n")


def last_match(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    matches = list(pattern.finditer(text))
    return matches[-1] if matches else None


def error_above(before: str, kind: re.Pattern[str], lines: int = 12) -> Error | None:
    """The error of a format that prints `Type: message` and then the frames. `kind` finds the group `type`."""
    above = last_lines(before, lines)
    matches = list(kind.finditer(above))
    if not matches:
        return None
    # A message may quote other errors. The one thrown opens the line or, if breaks were lost, the last run of them.
    line_start = above.rfind("\n", 0, matches[-1].start()) + 1
    first, *others = [match for match in matches if match.start() >= line_start]
    thrown = first
    if first.start() - line_start > _LEAD_IN:
        runs = (
            match for previous, match in pairwise([first, *others]) if match.start() - previous.end() > 2 * _LEAD_IN
        )
        thrown = [first, *runs][-1]
    return error_of(thrown["type"], above[thrown.end() :])


def message_above(before: str) -> Error | None:
    """An error without a type: the line directly above the frames, unless it only announces them."""
    *_, line, indent = ["", *before.split("\n")]
    is_message = not indent.strip() and " " in line.strip() and len(line) < 300 and not line.rstrip().endswith(":")
    return error_of(None, line) if is_message and not line.lstrip().startswith(("|", "#", "...", "at ")) else None


def error_of(kind: str | None, message: str | None) -> Error:
    """An error whose message is the first paragraph of `message`, and any that it announces, on one line."""
    paragraph = _PARAGRAPH_END.split((message or "").partition(FENCE)[0].strip(), maxsplit=1)[0]
    if paragraph.count("`") == 1:
        paragraph = paragraph.removesuffix("`")  # it closes the code span that the error was quoted in
    return Error(kind, " ".join(paragraph[:_LONGEST_MESSAGE].split()) or None)
