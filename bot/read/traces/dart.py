"""Dart and Flutter: the VM's stacks, the terse ones of the web and of tests, and Crashlytics'."""

import re
from collections.abc import Iterator

from ..report import Error, Frame
from ..stacks import THROWN, Found, error_above, error_of, find_frames, last_lines, last_match, message_above, stacks

_NAME = r"(?:new\ )? (?:[\w$.&|\#=+\[\]-]++|<(?:anonymous\ closure|fn|async>?)>){1,12}+"
_FILE = r"(?: dart:[\w/.-]{1,200}+ | [^\s()]{1,300}\.dart )"
_FRAMES = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        rf"""(?: (?<![^\s"']) \#(?P<number>\d{{1,4}}) \s+ | (?<![^\n]) ) (?P<function>{_NAME}) \s+
             \( (?P<file>{_FILE}) (?::(?P<line>\d{{1,9}}))? (?::\d{{1,9}})? \)""",
        rf"(?<!\S) (?P<file>{_FILE}) \ (?P<line>\d{{1,9}}):\d{{1,9}} \ + (?P<function>{_NAME}|<fn>)",
        # As VS Code's console copies it.
        rf"(?<!\S) \#(?P<number>\d{{1,4}}) \s+ (?P<function>{_NAME}) \s+ (?P<file>{_FILE}) :(?P<line>\d{{1,9}})",
        rf"(?<!\S) at \ (?P<function>{_NAME}) \ ?\( (?P<file>{_FILE}) (?::(?P<line>\d{{1,9}}))? \)",
    )
]
_UNHANDLED = re.compile(r"(?:Unhandled [Ee]xception|FlutterError):\s+")
_CAUGHT = re.compile(r"The following (?P<type>[\w ]{1,60}?) was thrown.{0,600}?:(?:\n|\s(?=[A-Z']))", re.DOTALL)
_ADVICE = re.compile(r"The relevant error-causing|When the exception was thrown|Either the assertion indicates")
_TYPED = re.compile(r"(?P<type>_?[A-Z]\w{0,80}(?:Error|Exception)|Exception|Bad state)(?::\s|(?=\(| \())")


def parse(text: str) -> Iterator[Found]:
    for pattern in _FRAMES:
        for stack in stacks(text, find_frames(pattern, text, _frame), gap=4, ends=_UNHANDLED.search):
            error = _error(stack.before)
            if error or len(stack.hits) > 1:
                yield stack.trace("dart", error or message_above(stack.before))


def _frame(match: re.Match[str]) -> Frame:
    # Outside a fence, Markdown takes <anonymous closure> for an HTML tag.
    function = match["function"] + "<anonymous closure>" * match["function"].endswith(".")
    return Frame(function, match["file"], int(match["line"]) if match["line"] else None)


def _error(before: str) -> Error | None:
    if caught := last_match(_CAUGHT, before):
        return error_of(caught["type"], _ADVICE.split(before[caught.end() :])[0])
    above = last_lines(before, 12)
    if unhandled := last_match(_UNHANDLED, above):
        typed = _TYPED.match(above, unhandled.end())
        return error_of(typed and typed["type"], above[(typed or unhandled).end() :])
    return error_above(before, _TYPED, 3) or error_above(before, THROWN, 3)
