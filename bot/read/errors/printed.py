"""Finds the errors in a program's output, each with the rest of its message, its causes and its log level."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...text.deferred import deferred
from ..crashes import CAUSES, KERNEL_FAULT, signal_in
from ..report import Error
from ..rules import Rule, Rules, Sieve
from ..stacks import FENCE, error_of
from .levels import MILD, SEVERE, log_lines
from .shapes import SHAPES, Weight

_RULES = Rules((weight, Rule(signs, f"(?x){shape}")) for weight, shapes in SHAPES.items() for signs, shape in shapes)
_CAUSE_SIGNS = (
    *("terminat", "ssertion", "ASSERT", "Check failed", "uncaught", "Abort", "corrupt", "(): ", " detected", "FATAL"),
    *("EXC", "Fatal E", "being freed", "pure virtual"),
)
_KERNEL_SIGNS = ("BUG", "Kernel panic", "protection fault", "blocked for more")
_CRASHES = Sieve([(CAUSES, _CAUSE_SIGNS), ([KERNEL_FAULT], _KERNEL_SIGNS)])
_SUMMARY = deferred(
    r"""
      aborting\ due | [Cc]ould\ not\ compile | (?:linker|[Bb]uild)\ command\ failed | ld\ returned | exited-with-error
    | did\ not\ (?:run|complete)\ successfully | ^(?:Process\ completed|[Cc]ommand\ .*(?:failed|exited)|Sub-process)
    | ^(?:[Bb]uild|Compilation)\ failed | ^Failed\ building\ wheel | ^[\w-]+-failed$
    """,
    re.VERBOSE,
)
# As a shell, debugger or runtime reports it. The bare words may be anybody's prose.
_DEATH = Rule(
    ("egmentation", "dumped", "Bus error", "llegal ", "Floating point", "Abort", "SIG", "Fatal Python", "segfault at"),
    r"""(?x)
      (?: Segmentation\ fault | Bus\ error | Illegal\ instruction | Floating\ point\ exception | Aborted | Abort\ trap )
      (?: \ +\(core\ dumped\) | :\ \d+ | (?<=fault)\ *$ )
    | segfault\ at\ [0-9a-f]+\ ip | code=dumped,\ status=\d+
    | (?:zsh:|\[\d\]\ +\d+)\ (?:segmentation\ fault|bus\ error|illegal\ hardware\ instruction)
    | [Ss]ignal:?\ (?:\d+:?,?\ )? \(?SIG[A-Z]+ | \*\*\*\ SIG[A-Z]+ | SIG[A-Z]+\ \(0x | Fatal\ Python\ error:\ .{0,30}
    """,
)
# Windows translates the labels, but keeps the order: the module with its version and time stamp, then the code.
_EVENT_LOG = deferred(
    r"""
    (?: Fault(?:ing\ module\ n|\ Module\ N)ame:\s+(?P<module>[^,\s]{1,100}) .{0,200}? Exception\ [Cc]ode:\s+(?:0x)?
      | [:：]\ ?(?P<translated>[^,，\s]{1,100}) [,，][^\n]{1,120}0x\w{8}\ *\n{1,2} [^\n:：]{1,40}[:：]\ ?0x(?=[c8e]) )
    (?P<code>\w{8})\b
    """,
    re.DOTALL | re.VERBOSE,
)
_MAY_BE_EVENT = Sieve([(True, ("ault Module", "aulting module", deferred(r"0x\w{8} *\n")))])
_INDENTED = deferred(r"\n{1,2}(?:  +| (?=Problem))(?!at )\S")
_REASON = deferred(r"\s{1,20}(?:Problem 1\s{1,20})?(?:- |(?<= ))(\w.{0,300})")
_MOST_OF_A_SHAPE = 100

_CAUSE = deferred(r"[\s\d.]{0,16}?(?:(?i:caused by):|[├╰]─[▶>]|[|`]->)\s*")
_LISTED_CAUSE = deferred(r"\s*(?:>|\d:) ")  # Gradle's, and anyhow's under one "Caused by:"
_WRAPPED = deferred(r" {2,}(?:[│|] +)?(?=\S)")
_END = deferred(r"```|\s*(?:(?i:hint|help|note|warning|error)\b|(?:TRACE|DEBUG|INFO|WARN) |\[std|\* )")
_REACH = 1500  # characters

_RUNS_ON = deferred(
    r"\n(?![ \t]*(?:error|fatal|panic|terminate|thread|File |at |\S*: error|[×╰├]))(?:[a-z]|  +[\w(]).*"
)
_WRAPPED_FROM = 79  # characters; the rest of a shorter line was not cut off
_MOST_LOGGED = 3
_SAYS_SOMETHING = deferred(r"(?!at |code |path |errno )(?:[\"'/]?[^\W\d]\S* \S+ .|\w+ (?:failed|error)|.*[一-鿿]{4})")


class Placed(NamedTuple):
    weight: Weight
    position: int
    error: Error


def errors_in(text: str) -> Iterator[Placed]:
    counts: Counter[re.Pattern[str]] = Counter()
    for weight, match in _RULES.matches(text):
        counts[match.re] += 1
        if counts[match.re] <= _MOST_OF_A_SHAPE and _is_output(match) and (error := _error(match)):
            yield Placed(Weight.SUMMARY if _SUMMARY.search(error.message or "") else weight, match.start(), error)
    for pattern in chain.from_iterable(_CRASHES(text)):
        for match in pattern.finditer(text):
            yield Placed(Weight.FATAL, match.start(), error_of(match.groupdict().get("type"), match["message"]))
    for match in _EVENT_LOG.finditer(text) if _MAY_BE_EVENT(text) else ():
        module = match["module"] or match["translated"]
        yield Placed(Weight.FATAL, match.start(), Error(f"Exception 0x{match['code'].lower()}", f"in {module}"))
    for match in _DEATH.matches(text):
        if signal := signal_in(match[0]):
            yield Placed(Weight.SIGNAL, match.start(), signal)


def _is_output(match: re.Match[str]) -> bool:
    """People open sentences with "Cannot" too, so that takes a program's name or a code block."""
    parts = match.groupdict()
    if "program" not in parts or parts["program"]:
        return True
    return parts["message"][0].isupper() and match.string.count(FENCE, 0, match.start()) % 2 == 1


def _error(match: re.Match[str]) -> Error | None:
    parts = match.groupdict()
    if match.string.endswith('"', 0, match.start()) and '"' in (parts.get("message") or ""):
        return error_of(parts.get("type"), parts["message"].partition('"')[0])  # quoted in a sentence, or in JSON
    if "indented" in parts and not _INDENTED.match(match.string, match.end()):
        return Error(parts["type"]) if parts["type"].lower() != "error" else None
    if "reasons" in parts and (reason := _REASON.match(match.string, match.end())):
        return error_of(None, f"{parts['message'].rstrip('.:')}: {reason[1]}")
    message = with_causes(parts.get("message") or "", match.string, match.end())
    kind = "panic" if parts.get("type") == "Panic" else parts.get("type")
    return error_of(kind, message) if message else None


def with_causes(message: str, text: str, end: int) -> str:
    """`message` stops at `end` in the text. The links of the chain are joined with colons, the root cause last."""
    rest_of_line, *lines = text[end : end + _REACH].split("\n")
    if rest_of_line.strip():
        return message
    links = [message]
    is_chain = skipped = False
    is_gradle = text.endswith("went wrong:", 0, end)  # the ">" before its causes passes for a quote, and is lost
    for line in lines:
        is_open = not links[-1] or links[-1].endswith(":")
        if not line.strip():
            skipped = True
            continue
        if cause := _CAUSE.match(line) or ((is_chain or not message) and _LISTED_CAUSE.match(line)):
            links.append(line[cause.end() :])
            is_chain = True
        elif _END.match(line):
            break
        elif is_open and not (skipped and message and not is_chain):
            links[-1] += f" {line.strip(' │|').removeprefix('! ').removeprefix('Message:')}"
        elif not skipped and (wrapped := _WRAPPED.match(line)) and (is_chain or not message or "│" in wrapped[0]):
            links[-1] += f" {line[wrapped.end() :]}"
        elif is_gradle and not skipped:
            links.append(line)
        else:
            break
        skipped = False
    *outer, root = [link.strip() for link in links if link.strip()] or [""]
    return ": ".join([*(link.rstrip(":.") for link in outer), root.removesuffix(":")])


def mild_lines(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the warnings and of the lines that only inform."""
    for line in log_lines(text, MILD):
        rest = _RUNS_ON.match(text, line.end) if line.end - line.start >= _WRAPPED_FROM else None
        yield line.start, rest.end() if rest else line.end


def logged_errors(text: str) -> Iterator[Placed]:
    lines = (line for line in log_lines(text, SEVERE) if _SAYS_SOMETHING.match(line.message))
    for line in islice(lines, _MOST_LOGGED):
        yield Placed(Weight.LOGGED, line.start, error_of(None, line.message))
