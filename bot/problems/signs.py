"""Finds where a report has the signs, frames, phrases and crashes of known problems."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import Literal, NamedTuple

import numpy as np
import re2
from numpy.typing import NDArray

from ..read.report import Report
from ..read.severity import main_error, without_asides
from ..read.signature import frame_key, main_trace, significant_frames
from ..text.forms import Templates, filled_in
from ..text.patterns import PUNCTUATION, compile_pattern, encode, expand, occurs, options, squash
from .problem import Crash, Problem, Sign

Strength = Literal["sign", "frame", "phrase"]

MAX_TRIES = 40  # places looked at for each sign: a log may repeat one thousands of times
MAX_HITS = 6  # of those, the ones kept
NEARBY = 200  # bytes of the same line, on each side, in which `unless` looks
MAX_TITLE = 1024  # four times GitHub's limit
MAX_ERROR = 200  # characters, as in a digest
SHORT_SIGN = 12  # a shorter sign counts only as whole words

_IS_KEPT = np.array([byte not in PUNCTUATION for byte in range(256)])
_GAP = re.compile(r"…|\.\.\.")
_MODULE = re.compile(r"^(?:[\w$]+(?:\.|::))*(?=[\w$]+(?::\s|$))")
# A heading or a bold line names a form's field, unless it is an error that someone wanted to stand out.
_HEADING = re.compile(r"^ {0,3}(?:#{2,6} .{1,200}|\*\*[^*\n]{1,200}\*\*:? *)$", re.MULTILINE)
_OPEN_HINT = re.compile(r"<!--.*")
_LABEL = re.compile(r" *#(?!.*(?:\w: \S|core dumped))|.*[?:][* ]*$")


class Page:
    """A report as one text: its title, its body without a form's words or mere warnings, and its function names."""

    def __init__(self, report: Report, templates: Templates = ()) -> None:
        title = encode(" ".join(report.title[:MAX_TITLE].split()))
        names = (frame.function for trace in report.traces if trace.language == "native" for frame in trace.frames)
        functions = "\n".join(dict.fromkeys(filter(None, names)))
        written = title + b"\n" + encode(_without_form(without_asides(report), templates))
        self.has_error = has_plain_error(report)
        self.title_end = len(title)
        self.text_end = len(written)
        self.text = written + b"\n" + encode(functions)
        self.squashed = squash(self.text)

    @cached_property
    def offsets(self) -> NDArray[np.intp]:
        """Where each byte of `squashed` stands in `text`."""
        return np.flatnonzero(_IS_KEPT[np.frombuffer(self.text, np.uint8)])

    def read(self, start: int, end: int) -> str:
        return self.text[max(start, 0) : end].decode(errors="ignore")

    def line_around(self, start: int, end: int, reach: int) -> tuple[int, int]:
        first = max(start - reach, 0)
        line_end = self.text.find(b"\n", end, end + reach)
        return max(self.text.rfind(b"\n", first, start) + 1, first), end + reach if line_end < 0 else line_end


def _without_form(text: str, templates: Templates) -> str:
    def unless_label(heading: re.Match[str]) -> str:
        line = heading[0].strip()
        return "" if _LABEL.match(line) or any(line in template for _, template in templates) else line

    # A hint that lost its end would hide all that follows, such as the log that was pasted over it.
    return _HEADING.sub(unless_label, filled_in(_OPEN_HINT.sub("", text), templates))


def has_plain_error(report: Report) -> bool:
    """Whether it shows an error that is more than a signal's name."""
    return any(not (error.type or "").startswith(("SIG", "EXC")) for error in report.errors)


@dataclass(frozen=True, slots=True)
class Hit:
    strength: Strength
    sign: Sign
    rank: int  # the sign's place in its file
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Rule:
    problem: str
    strength: Strength
    rank: int
    sign: Sign


class Scanner:
    def __init__(self, problems: Collection[Problem]) -> None:
        self._problems = {problem.id: problem for problem in problems}
        rules = [rule for problem in problems for rule in _rules(problem)]
        self._texts = [(squash(encode(rule.sign.text)), rule) for rule in rules if rule.sign.text]
        self._patterns = [(rule.sign.pattern, rule) for rule in rules if rule.sign.pattern]
        # One pass over the text tells which of all the patterns are worth locating.
        roomy = options()
        roomy.max_mem = 64 << 20
        self._any_pattern = re2.Set.SearchSet(roomy)
        for pattern, _ in self._patterns:
            self._any_pattern.Add(expand(pattern))
        self._any_pattern.Compile()

    def scan(self, page: Page) -> dict[str, list[Hit]]:
        """The hits by problem id."""
        found = [(rule, _text_spans(text, page)) for text, rule in self._texts if text in page.squashed]
        for index in sorted(self._any_pattern.Match(page.text) or ()):
            pattern, rule = self._patterns[index]
            found.append((rule, (match.span() for match in compile_pattern(pattern).finditer(page.text))))
        hits: dict[str, list[Hit]] = {}
        for rule, spans in found:
            if rule.sign.when is None or occurs(rule.sign.when, page.text):
                allowed = (span for span in islice(spans, MAX_TRIES) if not _is_excepted(rule.sign, page, *span))
                for span in islice(allowed, MAX_HITS):
                    hits.setdefault(rule.problem, []).append(Hit(rule.strength, rule.sign, rule.rank, *span))
        return {key: places for key, places in hits.items() if not _is_ruled_out(self._problems[key], places, page)}


def _is_ruled_out(problem: Problem, hits: Sequence[Hit], page: Page) -> bool:
    contradictions = problem.contradicted_by if all(hit.strength == "phrase" for hit in hits) else ()
    return any(occurs(pattern, page.text) for pattern in problem.unless + contradictions)


def _rules(problem: Problem) -> Iterator[_Rule]:
    groups: dict[Strength, tuple[Sign, ...]] = {
        "sign": problem.signs,
        "frame": problem.frames,
        "phrase": problem.phrases,
    }
    listed = ((strength, sign) for strength, signs in groups.items() for sign in signs)
    for rank, (strength, sign) in enumerate(listed):
        yield _Rule(problem.id, strength, rank, sign)


def _text_spans(wanted: bytes, page: Page) -> Iterator[tuple[int, int]]:
    at = page.squashed.find(wanted)
    while at >= 0:
        start, end = int(page.offsets[at]), int(page.offsets[at + len(wanted) - 1]) + 1
        before, after = page.text[start - 1 : start], page.text[end : end + 1]
        # A long sign may be glued to its neighbours by a lost line break, but error 13 is never error 139.
        cuts_number = wanted[-1:].isdigit() and after.isdigit()
        cuts_word = len(wanted) < SHORT_SIGN and wanted.isascii() and (before.isalnum() or after.isalnum())
        if not (cuts_number or cuts_word):
            yield start, end
        at = page.squashed.find(wanted, at + len(wanted))


def _is_excepted(sign: Sign, page: Page, start: int, end: int) -> bool:
    if sign.title_only and start >= page.title_end:
        return True
    if sign.unless is None:
        return False
    first, last = page.line_around(start, end, NEARBY)
    return occurs(sign.unless, page.text[first:last])


class Failure(NamedTuple):
    """How a run ended."""

    error: str
    frames: Sequence[str]  # their keys, innermost first


def failure_of(report: Report) -> Failure:
    trace = main_trace(report.traces)
    frames = [frame_key(frame) for frame in significant_frames(trace)] if trace else []
    return Failure(str(main_error(report) or "").partition("\n")[0][:MAX_ERROR], frames)


def without_repeats(frames: Sequence[str]) -> list[str]:
    """Recursion goes to another depth in each report."""
    return [key for key, _ in groupby(frames)]


def is_crash(crash: Crash, failure: Failure) -> bool:
    innermost, parts = without_repeats(failure.frames)[: len(crash.frames)], _GAP.split(crash.error)
    return (
        len(innermost) == len(crash.frames)
        and all(map(_is_named, innermost, crash.frames))
        and _has_in_order(failure.error, parts)
        and (not crash.whole or _has_ends(failure.error, parts))
    )


def without_module(error: str) -> str:
    """That of the error's type, which not everyone prints."""
    return _MODULE.sub("", error)


def _has_ends(error: str, parts: Sequence[str]) -> bool:
    text, first, last = (squash(encode(each)) for each in (without_module(error), without_module(parts[0]), parts[-1]))
    return text.startswith(first) and text.endswith(last) if parts[1:] else text == first


def _is_named(key: str, name: str) -> bool:
    """A file may leave out the module or class."""
    return key == name or key.endswith((f".{name}", f":{name}"))


def _has_in_order(error: str, parts: Sequence[str]) -> bool:
    rest = squash(encode(error))
    for part in filter(None, (squash(encode(part)) for part in parts)):
        _, found, rest = rest.partition(part)
        if not found:
            return False
    return True
