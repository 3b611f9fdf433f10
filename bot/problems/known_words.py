"""The words of a report's errors that are known to be the program's own, however uncommon they are."""

import re
from collections.abc import Iterable, Iterator

from ..read.report import Report
from ..read.signature import main_trace
from ..text.redaction import redacted_name, split_words
from .problem import Problem, ProblemMatch

MAX_FRAMES = 30

_NAME = re.compile(r"[^\W\d]\w*(?:(?:[.-]|::)\w+)*")
_ESCAPE = re.compile(r"\\[A-Za-z]")  # as in \bword


def known_words(report: Report, matches: Iterable[ProblemMatch]) -> set[str]:
    """In lower case: the main trace's error type and functions, and the words of its known problems' signs."""
    words = {word for match in matches for word in _sign_words(match.problem)}
    if trace := main_trace(report.traces):
        names = (trace.error and trace.error.type, *(frame.function for frame in trace.frames[:MAX_FRAMES]))
        words.update(name.lower() for name in names if name and _NAME.fullmatch(name) and redacted_name(name) == name)
    return words


def _sign_words(problem: Problem) -> Iterator[str]:
    """Only what the file spells out. What a pattern's wildcard matched may be anything."""
    signs = (*problem.signs, *problem.frames, *problem.phrases)
    for text in (*(sign.text for sign in signs if sign.text), *(crash.error for crash in problem.crashes)):
        yield from (word.key for word in split_words(text))
    for example in problem.examples:  # their names, which a pattern may spell only in parts
        yield from (word.key for word in split_words(example.text) if "_" in word.text)
    for pattern in (sign.pattern for sign in signs if sign.pattern):
        yield from _NAME.findall(_ESCAPE.sub(" ", pattern).replace("\\", "").lower())
