"""The evidence for a match, in words."""

from itertools import takewhile

import numpy as np

from ...domain.reason import Reason
from ..frequencies import Frequencies
from ..terms import WORD, error_term, stems, tokens
from .retrieval import Candidate

MAX_REASONS = 3
MAX_TERMS = 4
MIN_RARITY = 0.3
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def reasons_for(
    report: Candidate, match: Candidate, features: dict[str, float], frequencies: Frequencies, repeats: int = 0
) -> tuple[Reason, ...]:
    """`repeats` counts the earlier reports of a much-reported error, if the match stands for them."""
    if repeats:
        return Reason("same error", report.digest.errors[:1]), Reason(f"reported {_count(repeats)} times before")
    error, frames = _error(report, match, features), _frames(report.digest.frames, match.digest.frames, features)
    found = [
        error,
        frames,
        Reason("same known problem")
        if report.digest.problem and report.digest.problem == match.digest.problem
        else None,
        None if error and frames else _wording(report, match, features, frequencies),  # words would add nothing
        Reason("the same lines of code or output") if features["code_line"] >= 0.5 and not features["trace"] else None,
    ]
    reasons = [reason for reason in found if reason][:MAX_REASONS] or [Reason("similar description")]
    if match.group_size > 1:
        others = match.group_size - 1
        reasons.append(Reason(f"like its {_count(others)} confirmed duplicate{'s' * (others > 1)}"))
    return tuple(reasons)


def _count(number: int) -> str:
    return _COUNTS[number] if number < len(_COUNTS) else str(number)


def _error(report: Candidate, match: Candidate, features: dict[str, float]) -> Reason | None:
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
    report: Candidate, match: Candidate, features: dict[str, float], frequencies: Frequencies
) -> Reason | None:
    if features["title"] >= 0.85:
        return Reason(
            "same title" if report.issue.title.lower() == match.issue.title.lower() else "nearly the same title"
        )
    shared = _title_terms(report, match, frequencies) | _title_terms(match, report, frequencies)
    rarest = sorted(shared.values(), reverse=True)[:MAX_TERMS]
    return Reason("both mention", tuple(token for _, token in rarest)) if rarest else None


def _title_terms(one: Candidate, other: Candidate, frequencies: Frequencies) -> dict[int, tuple[float, str]]:
    """The rare words of one title that the other issue uses too, with their rarity, by stem."""
    theirs = set(np.frombuffer(other.digest.words, WORD)["term"].tolist())
    whole = {stems(token)[-1]: token for token in tokens(one.issue.title) if stems(token)}
    shared = [stem for stem in whole if stem in theirs]
    rarities = frequencies.rarity(np.array(shared, np.uint32)).tolist()
    return {stem: (rarity, whole[stem]) for stem, rarity in zip(shared, rarities, strict=True) if rarity >= MIN_RARITY}
