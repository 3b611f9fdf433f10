"""Builds the GitHub searches that could find a report's fault upstream, from words that every report of it has."""

import re
from collections.abc import Callable, Mapping, Sequence
from textwrap import shorten

from ...domain.lookup import Search
from ...problems.problem import ProblemMatch
from ...read.report import Error, Frame, Report
from ...read.signature import frame_key
from ...text.redaction import common_words
from .dependencies import Fault, find_fault, shipped_table

MAX_SEARCHES = 3
MAX_TERMS_LENGTH = 200  # GitHub refuses more than 256 characters
MAX_PHRASES = 3
MAX_PHRASE_LENGTH = 70
SPECIFIC_WORDS = 6  # a shorter message is searched together with the error's type
SEARCHED_FRAMES = 6
MIN_WORDS = 3  # in a message that can be told from others
MAX_MESSAGE = 400

_REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+", re.A)
_IN_CONDITION = re.compile(r"(?<![\w'\"@])[a-z]{2,15}(?:_[a-z]{2,15}|[A-Z][a-z]{1,15}){1,4}(?=[.(-]| [<>=!])")
_PARTICULAR = re.compile(r"\[[^\[\]]*+\]|\{[^{}]*+\}")  # shapes and lists differ from one report to the next
_WORD = re.compile(
    r"[('\"`]?((?:[A-Z]?[a-z]{1,20}|[A-Z]{1,12})(?:_?[A-Z][a-z]{2,20}|_[a-z]{1,20}|_[A-Z]{1,12}){0,5})[).,:;!?'\"`]*"
)
_FUNCTION = re.compile(r"[A-Za-z_]{5,60}\d{0,2}[A-Za-z_]{0,20}")
_SIGNAL = re.compile(r"SIG[A-Z]+|EXC_|EXCEPTION_")


def searches_for(
    report: Report,
    problems: Sequence[ProblemMatch],
    own_repository: str | None,
    repositories: Sequence[str],
    packages: Mapping[str, str],
) -> tuple[Search, ...]:
    """Searches of the dependencies that the report implicates, then of the configured `repositories`."""
    fault = find_fault(report, packages)
    if fault is None:
        return ()
    if problems and problems[0].problem.kind == "symptom" and not fault.frames:
        return ()
    own = (own_repository or "").lower()
    suspects = [] if fault.suspects and fault.suspects[0].lower() == own else fault.suspects[:2]
    targets = {name.lower(): name for name in (*suspects, *repositories) if _REPOSITORY.fullmatch(name)}
    targets.pop(own, None)
    searches = [
        Search(repository, f"repo:{repository} is:issue {terms}")
        for terms in _terms(fault)
        for repository in targets.values()
    ]
    return tuple(searches[:MAX_SEARCHES])


def _terms(fault: Fault) -> list[str]:
    """The ways to search for the fault, best first: by its message, and by its innermost frames."""
    functions = function_names(fault.frames[:SEARCHED_FRAMES])
    phrases = [shorten(text, MAX_PHRASE_LENGTH, placeholder="") for text in message_phrases(fault.error)[:MAX_PHRASES]]
    name = list(filter(None, [error_name(fault.error)]))
    ways = []
    if phrases:
        is_specific = len(" ".join(phrases).split()) >= SPECIFIC_WORDS
        ways.append(phrases if is_specific else [*phrases, *name])
    if len(functions) >= 2 or (functions and name):
        ways.append([*functions[:2], *name])
    return list(filter(None, map(_quoted, ways)))


def _quoted(terms: Sequence[str]) -> str:
    quoted = [f'"{term}"' for term in terms if term]
    while len(" ".join(quoted)) > MAX_TERMS_LENGTH:
        quoted.pop()
    return " ".join(quoted)


def message_phrases(error: Error, redact: Callable[[str], str] = common_words) -> list[str]:
    """The runs of plain words in the message, in order. Values, numbers and paths come between them."""
    if _SIGNAL.match(error.type or "") and "assert" not in (error.message or "").lower():
        return []  # every segmentation fault reads the same
    message = redact((error.message or "").partition("\n")[0][:MAX_MESSAGE])
    runs: list[list[str]] = [[]]
    for token in _PARTICULAR.sub(" \0 ", message).split():
        if word := _WORD.fullmatch(token):
            runs[-1].append(word[1].lower())  # in lower case, AND, OR and NOT are no operators
        else:
            runs.append([])
    phrases = [" ".join(run) for run in runs if len(run) > 1 or "_" in "".join(run)]
    if "assert" in str(error).lower():  # the condition is the program's own source, and tells one from another
        phrases[:0] = [name.lower() for name in _IN_CONDITION.findall(message)[:2]]
    return phrases if len(" ".join(phrases).split()) >= MIN_WORDS else []


def error_name(error: Error) -> str | None:
    """The error's type without its module, if that is a name that people would quote."""
    name = re.split(r"\.|::", error.type or "")[-1]
    return name if re.fullmatch(r"[A-Z][A-Za-z]{2,50}(?:Error|Exception)", name) else None


def function_names(frames: Sequence[Frame]) -> list[str]:
    """The frames' functions as single words, without those that every stack has."""
    common = shipped_table().common_functions
    names = (re.split(r"[.:/#$ ]", frame_key(frame))[-1] for frame in frames if frame.function)
    telling = (name for name in names if _FUNCTION.fullmatch(name) and name.strip("_").lower() not in common)
    return list(dict.fromkeys(telling))
