"""Finds the errors that came with no frames."""

import re
from collections.abc import Iterator, Sequence

from .crashes import CAUSES, signal_in
from .report import Error, Trace
from .stacks import error_of

MOST_ERRORS = 20

# Each pattern runs only on a text that contains one of its hints.
_KINDS = [
    (hints, re.compile(pattern, re.VERBOSE | re.MULTILINE))
    for hints, pattern in (
        (
            ("Error:", "Exception:"),
            r"""
            (?<![^\s`"'(\[*]) (?<!except\ )(?<!class\ )(?<!raise\ )(?<!as\ )(?<!case\ )(?<!Raises:\ )
            (?P<type> (?:\w{1,60}\.){0,12} (?:[A-Z]\w{0,80}?(?:Error|Exception) | (?<=\.)(?:Error|Exception)) )
            :\ + (?P<message>[^\n`]*+(?:`[^\n`]{1,80}[`'][^\n`]*+)*+)
            """,
        ),
        (("internal compiler error",), r"(?P<type>internal\ compiler\ error):\ (?P<message>.+)"),
        (
            ("panicked at",),
            r"(?P<type>panic)ked\ at\ (?:\S{1,300}:\d+:\s|')(?P<message>(?:(?!',\ \S{1,300}:\d).)+)",
        ),
        (("failed at '",), r"task\ (?:'[^'\n]{0,80}'\ )?failed\ at\ '(?P<message>(?:(?!',\ \S{1,300}:\d).)+)"),
        (("panic: ", "fatal error: "), r"(?:^|:\ )(?P<type>panic|fatal\ error):\ (?P<message>.+)"),
        ((".lua:",), r"\.lua:\d+:\ (?!in\ )(?P<message>.+)"),
        (
            ("error", "Error: "),
            r"""
            (?: ^ (?:Uncaught\ )? | [\d)]:\  ) (?P<type> error(?:\[E\d+\]|\ [A-Z]{1,3}\d{3,5})? | Error )
            :\ (?!aborting\ due|internal\ compiler|[Cc]ould\ not\ compile) (?P<message>\S+\ .+)
            """,
        ),
        (("undefined ",), r"(?P<message>undefined\ (?:reference\ to|symbol:)\ .+)"),
        (("shared libraries",), r"(?P<message>error\ while\ loading\ shared\ libraries:\ .+)"),
    )
]
_CAUSE_HINTS = ("terminat", " failed", "uncaught", "Abort", "corrupt", "(): ", "detected", "FATAL", "EXC")
# As a shell, debugger or runtime reports it. The bare words may be anybody's prose.
_DEATH = re.compile(
    r"""
      (?: Segmentation\ fault | Bus\ error | Illegal\ instruction | Floating\ point\ exception | Aborted | Abort\ trap )
      (?: \ +\(core\ dumped\) | :\ \d+ | (?<=fault)\ *$ )
    | [Ss]ignal:?\ (?:\d+:?,?\ )? \(?SIG[A-Z]+ | \*\*\*\ SIG[A-Z]+ | SIG[A-Z]+\ \(0x | Fatal\ Python\ error:\ .{0,30}
    """,
    re.VERBOSE | re.MULTILINE,
)
_COMPARED = 40  # characters of a message: a copy in the title or in prose is often cut short or runs on


def frameless_errors(title: str, outputs: Sequence[str], traces: Sequence[Trace]) -> tuple[Error, ...]:
    """The different errors that no trace has, in the order of the text, and the title's last."""
    errors: list[Error] = []
    told = [str(trace.error) for trace in traces if trace.error]
    for text in (*outputs, title):
        for _, error in sorted(_errors_in(text), key=lambda placed: placed[0]):
            gist = (error.message or error.type or "").removesuffix("...")[:_COMPARED]
            is_signal = (error.type or "").startswith("SIG")
            if gist and not any(gist in other or (is_signal and str(error.type) in other) for other in told):
                errors.append(error)
                told.append(str(error))
                if len(errors) == MOST_ERRORS:
                    return tuple(errors)
    return tuple(errors)


def _errors_in(text: str) -> Iterator[tuple[int, Error]]:
    patterns = [pattern for hints, pattern in _KINDS if any(hint in text for hint in hints)]
    if any(hint in text for hint in _CAUSE_HINTS):
        patterns += CAUSES
    for pattern in patterns:
        for match in pattern.finditer(text):
            yield match.start(), error_of(match.groupdict().get("type"), match["message"])
    for match in _DEATH.finditer(text):
        if signal := signal_in(match[0]):
            yield match.start(), signal
