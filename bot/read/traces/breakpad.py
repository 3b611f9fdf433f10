"""Minidumps as Breakpad's `minidump_stackwalk` prints them."""

import re
from collections.abc import Iterator

from ..crashes import crash_in
from ..report import Frame
from ..stacks import Found, find_open_frames, stacks
from ..symbols import function_name

_HEAD = re.compile(r"(?<!\S)(?P<number>\d{1,3})\ {1,2}(?P<binary>[A-Za-z_][\w.+-]{0,80}+)(?:(?P<named>!)|\s\+\s0x)")
_SOURCE = re.compile(r"\[(?P<file>[^\]\n]{1,300}) : (?P<line>\d{1,9})")
_REASON = re.compile(r"(?:Crash reason|Exception type):.{1,80}")


def parse(text: str) -> Iterator[Found]:
    reason = _REASON.search(text)
    crash = crash_in(reason[0]) if reason else None
    names_crashed = "(crashed)" in text
    for stack in stacks(text, find_open_frames(_HEAD, text, _frame), gap=14):  # registers stand between frames
        is_bystander = names_crashed and "(crashed)" not in stack.before[-40:]
        yield stack.trace("native", None if is_bystander else crash, secondary=is_bystander)


def _frame(head: re.Match[str], rest: str) -> Frame:
    function = function_name(rest) if head["named"] else None
    if source := _SOURCE.search(rest):
        return Frame(function, source["file"], int(source["line"]))
    return Frame(function, head["binary"])
