"""Erlang's stacks, as the shell and crash reports format them and as raw terms."""

import re
from collections.abc import Iterator

from ..report import Error, Frame
from ..stacks import Found, error_of, find_frames, last_lines, last_match, stacks

_ATOM = r"(?:[a-z][\w@]{0,100}+|'[^'\n]{1,200}')"
_FORMATTED = re.compile(
    rf"""
    \bin\ (?:function|call\ from) \s+ (?:(?P<module>{_ATOM}):)? (?P<name>{_ATOM})
    (?:/\d{{1,3}}|\([^\n]{{0,600}}?\)(?=\s))
    (?: \s+ \( (?P<file>[^\s,()]{{1,300}}) (?:,\ line\ |:) (?P<line>\d{{1,9}}) \) )?
    """,
    re.VERBOSE,
)
_TERM = re.compile(
    rf"""
    \{{ (?P<module>{_ATOM}) ,\s* (?P<name>{_ATOM}) ,\s*
    (?: \d{{1,3}} | \[ (?:(?!\{{file,|\[\{{\w+,\w+,\s*\d).){{0,1000}}? \] ) ,\s*         # the arity, or the arguments
    \[ (?: \]\}} | \{{error_info, | \{{file, \s* "(?P<file>[^"\n]{{1,300}})" \}},\s* \{{line,\s*(?P<line>\d{{1,9}}) )
    """,
    re.VERBOSE | re.DOTALL,
)
_EXCEPTION = re.compile(r"(?:exception|escript: exception) (?P<type>error|exit|throw):\s")
_ANNOUNCED = re.compile(r"(?:[Ee]rror|[Rr]eason|exit): +(?P<reason>[{a-z].*)")
_LAST_WORD = re.compile(r"\w{1,100}$")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FORMATTED, text, _frame), gap=6, ends=_EXCEPTION.search):
        raised = last_match(_EXCEPTION, stack.before)
        if raised or any(frame.line for frame in stack.frames):
            error = raised and error_of(raised["type"], stack.before[raised.end() :])
            # An exit's reason may hold the stack that caused it.
            yield stack.trace("erlang", error, secondary="{line," in stack.before[raised.end() if raised else -1 :])
    for stack in stacks(text, find_frames(_TERM, text, _frame), ends=lambda between: between.strip("}], \n\t")):
        if any(frame.line for frame in stack.frames):
            yield stack.trace("erlang", _reason(stack.before) or _announced(stack.before))


def _frame(match: re.Match[str]) -> Frame:
    function = ":".join(atom.strip("'") for atom in match.group("module", "name") if atom)
    return Frame(function, match["file"], int(match["line"]) if match["line"] else None)


def _announced(before: str) -> Error | None:
    found = last_match(_ANNOUNCED, last_lines(before, 4))
    return found and error_of("error", found["reason"])


def _reason(before: str) -> Error | None:
    """The term ahead of the stack, in `{Reason, Stack}`."""
    before = before.rstrip().removesuffix("[").rstrip()
    if not before.endswith(","):
        return None
    before, depth = before[:-1], 0
    if atom := _LAST_WORD.search(before[-100:]):
        return Error("error", atom[0])
    for index in reversed(range(len(before))):
        depth += (before[index] == "}") - (before[index] == "{")
        if depth == 0:
            return error_of("error", before[index:]) if before.endswith("}") else None
    return None
