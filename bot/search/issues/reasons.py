"""The evidence for a match, in words."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any

import numpy as np

from ...domain.reason import Reason
from ...domain.resources import MODELS
from ...text.redaction import common_words, redacted_title
from ..frequencies import Frequencies
from ..index import Entry
from ..similarity import Columns
from ..terms import UNSPACED, WORD, error_term, fault_of, stems, tokens
from .retrieval import Candidate

MAX_REASONS = 3
MAX_TERMS = 4
MIN_SHARED = 2
MIN_RARITY = 0.3
_HAS_DUPLICATES = "it has"
LIKE_ITS_DUPLICATE = "like its duplicate"
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def reasons_for(
    report: Candidate,
    match: Candidate,
    candidates: Sequence[Candidate],
    columns: Columns,
    frequencies: Frequencies,
    repeats: int = 0,
) -> tuple[Reason, ...]:
    """The issue that is shown is the match's canonical one, so the reasons compare the report with that.

    `repeats` counts the earlier reports of a much-reported error, if the match stands for them.
    """
    place = next((at for at, each in enumerate(candidates) if each.issue.number == match.canonical.number), None)
    shown = None if place is None else candidates[place]
    if repeats and shown and fault_of(shown.digest.errors) == fault_of(report.digest.errors):
        return Reason("same error", report.digest.errors[:1]), Reason(f"reported {_count(repeats)} times before")
    features = {} if place is None else {name: float(values[place]) for name, values in columns.items()}
    reasons = (
        in_common(Entry(report.issue, report.digest), Entry(shown.issue, shown.digest), features, frequencies)
        if shown
        else []
    )
    if match is not shown:
        return (*reasons[: MAX_REASONS - 1], Reason(f"{LIKE_ITS_DUPLICATE} #{match.issue.number}"))
    reasons = reasons[:MAX_REASONS] or [Reason("similar description")]
    if others := match.group_size - 1:
        reasons.append(Reason(f"{_HAS_DUPLICATES} {_count(others)} confirmed duplicate{'s' * (others > 1)}"))
    return tuple(reasons)


def with_referrals(reasons: Sequence[Reason], reports: int) -> tuple[Reason, ...]:
    """`reports` were sent to the issue by staff. Its confirmed duplicates are among them, and are not counted again."""
    others = [reason for reason in reasons if not reason.words.startswith(_HAS_DUPLICATES)]
    return (*others, Reason(f"maintainers have sent {_count(reports)} other reports there"))


def in_common(
    report: Entry[Any], match: Entry[Any], features: dict[str, float], frequencies: Frequencies
) -> list[Reason]:
    error, frames = _error(report, match, features), _frames(report.digest.frames, match.digest.frames, features)
    is_same_problem = report.digest.problem and report.digest.problem == match.digest.problem
    found = [
        error,
        frames,
        Reason("same known problem") if is_same_problem else None,
        None if error and frames else _wording(report, match, features, frequencies),  # words would add nothing
        Reason("the same lines of code or output") if features["code_line"] >= 0.5 and not features["trace"] else None,
    ]
    return [reason for reason in found if reason]


def _count(number: int) -> str:
    return _COUNTS[number] if number < len(_COUNTS) else str(number)


def _error(report: Entry[Any], match: Entry[Any], features: dict[str, float]) -> Reason | None:
    theirs = {error_term(error): error for error in match.digest.errors}
    for error in report.digest.errors:
        if error_term(error) in theirs and features["error_words"] >= 0.15:
            return Reason("same assertion" if "assert" in error.lower() else "same error", (error,))
    return Reason("similar error") if features["error_words"] >= 0.5 else None


def _frames(ours: tuple[str, ...], theirs: tuple[str, ...], features: dict[str, float]) -> Reason | None:
    same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False))))
    if same:
        return Reason("same innermost frame" if same == 1 else f"same {_count(same)} innermost frames")
    return Reason("similar stack trace") if features["trace"] >= 0.4 else None


def _wording(
    report: Entry[Any], match: Entry[Any], features: dict[str, float], frequencies: Frequencies
) -> Reason | None:
    if features["title"] >= 0.85:
        return Reason(
            "same title" if report.document.title.lower() == match.document.title.lower() else "nearly the same title"
        )
    words = _rarest(_title_terms(report, match) | _title_terms(match, report), frequencies)
    return Reason("both mention", words) if words else None


def _title_terms(one: Entry[Any], other: Entry[Any]) -> dict[int, str]:
    """The words of one title that the other issue uses too, by stem."""
    theirs = set(np.frombuffer(other.digest.words, WORD)["term"].tolist())
    return {stem: word for stem, word in title_words(one.document.title).items() if stem in theirs}


def _rarest(words: dict[int, str], frequencies: Frequencies) -> tuple[str, ...]:
    """Given by stem."""
    ranked = sorted(zip(frequencies.rarity(np.array(list(words), np.uint32)).tolist(), words.values(), strict=True))
    return tuple(word for rarity, word in reversed(ranked[-MAX_TERMS:]) if rarity >= MIN_RARITY)


@lru_cache(maxsize=64)  # a report's is asked for with each of its candidates
def title_words(title: str) -> Mapping[int, str]:
    """Those that may be shown as evidence, by stem."""
    return {stems(token)[-1]: token for token in _telling_words(redacted_title(title)) if stems(token)}


def _telling_words(title: str) -> list[str]:
    """Those that name something. In a script with no spaces or with vowel signs, a token is no whole word."""
    whole = (word for word in re.findall(r"[^\s!-/:-@\[-^`{-~“”’]+", title) if tokens(word) == [word])
    return [word for word in whole if not UNSPACED.search(word) and stems(word)[-1:] not in _filler()]


@cache
def _filler() -> frozenset[tuple[int, ...]]:
    lines = (MODELS / "duplicates" / "filler.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(stems(word)[-1:] for line in lines if not line.startswith("#") for word in line.split())


def with_shared_words(
    reasons: Sequence[Reason], passages: tuple[str, str], titles: tuple[str, str], frequencies: Frequencies
) -> tuple[Reason, ...]:
    """With the rarest words that two passages share, in place of those that the titles do.

    A passage is a stranger's text, so a word must also be a common one, or be one that a title would show anyway.
    """
    ours, theirs = map(title_words, passages)
    in_titles = {word.lower() for title in titles for word in _telling_words(redacted_title(title))}
    shared = {
        stem: it for stem, it in ours.items() if stem in theirs and (it.lower() in in_titles or common_words(it) == it)
    }
    words = _rarest(shared, frequencies)
    if len(words) < MIN_SHARED:  # then nothing shows that the descriptions are similar
        return tuple(each for each in reasons if each.words != "similar description") or (
            Reason("picked by a language model"),
        )
    others = [reason for reason in reasons if reason.words not in ("both mention", "similar description")]
    return (*others[: MAX_REASONS - 1], Reason("both mention", words))
