"""Exceptions and thread dumps from Java, Kotlin, Scala and the rest of the JVM, and from Android."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ..report import Error, Frame
from ..stacks import Found, error_above, find_frames, frame_of, last_lines, last_match, message_above, stacks

_FRAME = re.compile(
    r"""
    (?<![^\s\[,"'|])
    (?:at\s+)?
    (?: [\w.@$-]{0,100}+ / (?!0x|\d) ){0,3}                  # class loader and module
    (?P<function> [\w$]{1,200}+ (?:[./][\w$<>-]{1,200}+){1,40}+ \.? (?:(?:\ [\w$,'-]{1,40}){1,20}(?=\(\w+\.kt:))? )
    \s? \(
    (?: [\w.]{1,100}(?:@[\w.+-]{1,40})? / )?                 # the module, in a thread dump
    (?: (?P<file> [\w$ -]{1,200}\.(?:java|kts?|scala|groovy|gradle|clj[cs]?|aj|jsp) | SourceFile | (?=:\d)
                 | (?<=\w\() (?:[A-Z]\w{0,20}|[\w.]{1,60}:[\w-]{1,60}@@[\d.]{1,20}) (?=:\d) )   # renamed by R8
      | Native\s*Method | Unknown\s*Source | <generated> | D8\$\$SyntheticClass | r8-map-id-\w+ )
    (?: :(?P<line>\d{1,9}) | :-\d )? \)
    | (?<!\S) at\  (?P<unplaced> (?:[a-z]\w{0,60}+\.){2,15} [A-Z][\w$]{0,200}+ \.[a-z<][\w$>]{0,200}+ )
      (?=\s+at\s|[ \t]*+(?:\n|\Z))
    """,
    re.VERBOSE,
)
_THROWN = re.compile(
    r"""
    (?<![\w.$/-]) (?<!\(a\ ) (?!(?:Exception|Error):\ [\w.]{1,200}(?:Exception|Error)\b)
    (?P<type> (?:[\w$]{1,60}\.){0,15} (?=[A-Z])[\w$]{0,100}(?:Exception|Error|Throwable|Failure)(?:\$\w+)?
            | (?:[a-z]\w{0,60}\.){2,15} [A-Z][\w$]{1,100} )
    (?: \([\w.]{0,100}\) )? (?: :(?:\ |$) | [ \t]*$ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_QUALIFIED = re.compile(r"(?<![\w.])(?:[a-z]\w*\.){2,}[A-Z]\w*(?:Exception|Error)\b(?![.(])")
_THREAD = re.compile(r"\"(?P<name>[^\"\n]{1,200})\"\s(?:#\d|daemon|prio=|Id=|tid=)|Thread\.State:")
_NEW_STACK = re.compile(r"Caused by|Suppressed:|Exception in thread|Wrapped by")


def parse(text: str) -> Iterator[Found]:
    found = list(stacks(text, find_frames(_FRAME, text, _frame), gap=4, ends=_ends_stack))
    for stack, following in pairwise([*found, None]):
        assert stack
        heading = last_lines(stack.before, 3)
        thread = _THREAD.search(heading)
        error = None if thread and not _THROWN.search(heading, thread.end()) else error_above(stack.before, _THROWN, 25)
        if not error and not thread and (named := last_match(_QUALIFIED, stack.before[-200:])):
            error = Error(named[0])
        # A lone frame without "at" or an exception is somebody pointing at a line.
        first = stack.hits[0]
        is_printed = text.startswith("at", first.start) and text[first.end - 1] == ")"
        if len(stack.hits) == 1 and not error and not thread and not is_printed:
            continue
        has_cause = bool(following and "Caused by" in following.before[:300])
        is_bystander = bool(thread and thread["name"] != "main" and not error) or "Suppressed:" in heading
        yield stack.trace(
            "java", error or (None if thread else message_above(stack.before)), secondary=has_cause or is_bystander
        )


def _frame(match: re.Match[str]) -> Frame:
    if match["unplaced"]:
        return Frame(match["unplaced"])
    frame = frame_of(match)
    # Outside a fence, Markdown takes <init> for an HTML tag.
    return replace(frame, function=f"{frame.function}<init>") if match["function"].endswith(".") else frame


def _ends_stack(between: str) -> bool:
    return not between.isspace() and bool(
        _NEW_STACK.search(between) or _THREAD.search(between) or _THROWN.search(between)
    )
