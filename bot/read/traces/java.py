"""Exceptions and thread dumps from Java, Kotlin, Scala and the rest of the JVM, and from Android."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..stacks import Found, error_above, find_frames, last_lines, stacks

HINTS = (".java", ".kt", ".scala", ".groovy", ".clj", "Source", "Native Method", "(:")

_FRAME = re.compile(
    r"""
    (?<![^\s\[,"'|])
    (?:at\s+)?
    (?: [\w.@$-]{0,100}+ / (?!0x|\d) ){0,3}                  # class loader and module
    (?P<function> [\w$]{1,200}+ (?:[./][\w$<>-]{1,200}+){1,40}+ (?:(?:\ [\w$,'-]{1,40}){1,20}(?=\(\w+\.kt:))? )
    \s? \(
    (?: [\w.]{1,100}(?:@[\w.+-]{1,40})? / )?                 # the module, in a thread dump
    (?: (?P<file> [\w$ -]{1,200}\.(?:java|kts?|scala|groovy|gradle|clj[cs]?|aj|jsp) | SourceFile | (?=:\d) )
      | Native\s+Method | Unknown\s+Source | <generated> | D8\$\$SyntheticClass | r8-map-id-\w+ )
    (?: :(?P<line>\d{1,9}) | :-\d )? \)
    """,
    re.VERBOSE,
)
_THROWN = re.compile(
    r"""
    (?<![\w.$/-]) (?<!\(a\ )
    (?P<type> (?:[\w$]{1,60}\.){0,15} (?=[A-Z])[\w$]{0,100}(?:Exception|Error|Throwable|Failure)(?:\$\w+)?
            | (?:[a-z]\w{0,60}\.){2,15} [A-Z][\w$]{1,100} )
    (?: \([\w.]{0,100}\) )? (?: :(?:\ |$) | [ \t]*$ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_THREAD = re.compile(r"\"(?P<name>[^\"\n]{1,200})\"\s(?:#\d|daemon|prio=|Id=|tid=)|Thread\.State:")
_NEW_STACK = re.compile(r"Caused by|Suppressed:|Exception in thread|Wrapped by")


def parse(text: str) -> Iterator[Found]:
    found = list(stacks(text, find_frames(_FRAME, text), gap=4, ends=_ends_stack))
    for stack, following in pairwise([*found, None]):
        assert stack
        heading = last_lines(stack.before, 3)
        thread = _THREAD.search(heading)
        error = None if thread and not _THROWN.search(heading, thread.end()) else error_above(stack.before, _THROWN, 25)
        # A lone frame without "at" or an exception is somebody pointing at a line.
        if len(stack.hits) == 1 and not error and not thread and not text.startswith("at", stack.hits[0].start):
            continue
        has_cause = bool(following and "Caused by" in following.before[:300])
        is_bystander = bool(thread and thread["name"] != "main" and not error) or "Suppressed:" in heading
        yield stack.trace("java", error, secondary=has_cause or is_bystander)


def _ends_stack(between: str) -> bool:
    return not between.isspace() and bool(
        _NEW_STACK.search(between) or _THREAD.search(between) or _THROWN.search(between)
    )
