"""What the models see of a report and its candidates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ...issue import Issue
from ...read.signature import similarity
from .digest import Digest
from .frequencies import Frequencies
from .similarity import Columns, clue_similarities, word_similarities

DAY = 86_400
UNKNOWN_AGE = 90.0  # days
_RELATIVE = ("text", "story", "title", "rare", "class", "pair", "title_letters", "error_words", "code_line")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Candidate:
    """An issue, with what the history knew of it when the report came."""

    issue: Issue
    digest: Digest
    canonical: Issue
    group_size: int
    last_report: datetime | None  # of its group
    citations: int
    issues_by_author: int


def describe(report: Candidate, candidates: Sequence[Candidate], frequencies: Frequencies) -> Columns:
    """One named column for each feature, with a value for each candidate."""
    digests = [report.digest, *(candidate.digest for candidate in candidates)]
    _, groups = np.unique([-1, *(candidate.canonical.number for candidate in candidates)], return_inverse=True)
    similarities = word_similarities(digests, groups, frequencies) | clue_similarities(digests, frequencies)
    columns = {name: values[1:] for name, values in similarities.items()}
    for name in _RELATIVE:
        columns[f"{name}_relative"] = columns[name] / (columns[name].max() + 0.05)
    columns |= _standing(report, candidates) | _crash(report.digest, digests[1:]) | _kinship(report, candidates)
    columns["history"] = np.full(len(candidates), np.log(frequencies.issues))
    return columns


def _days(now: datetime | None, moments: Sequence[datetime | None]) -> list[float]:
    return [(now - moment).total_seconds() / DAY if now and moment else UNKNOWN_AGE for moment in moments]


def _standing(report: Candidate, candidates: Sequence[Candidate]) -> Columns:
    """How alive each candidate was: most duplicates repeat an issue that is open, recent or often reported."""
    now = report.issue.created_at
    canonical = [candidate.canonical for candidate in candidates]
    closed_for = np.array(_days(now, [issue.closed_at for issue in canonical]))
    is_closed = np.array([issue.state == "closed" for issue in canonical]) & (closed_for > 0)
    age = np.array(_days(now, [candidate.issue.created_at for candidate in candidates])).clip(0)
    quiet_for = np.array(_days(now, [candidate.last_report for candidate in candidates])).clip(0)
    return {
        "closed": is_closed.astype(float),
        "closed_for": np.log1p(closed_for * is_closed),
        "age": np.log1p(age),
        "same_hour": np.exp(-age * 24),
        "quiet_for": np.log1p(quiet_for),
        "group_size": np.log([candidate.group_size for candidate in candidates]),
        "is_class": np.array([candidate.group_size >= 3 for candidate in candidates], float),
        "citations": np.log1p([candidate.citations for candidate in candidates]),
    }


def _crash(ours: Digest, theirs: Sequence[Digest]) -> Columns:
    return {
        "trace": np.array(
            [similarity(ours.frames, each.frames) if set(ours.frames) & set(each.frames) else 0.0 for each in theirs]
        ),
        "same_problem": np.array([ours.problem is not None and ours.problem == each.problem for each in theirs], float),
    }


def _kinship(report: Candidate, candidates: Sequence[Candidate]) -> Columns:
    """Signs of sibling tasks and recurring chores, which read alike and are no duplicates."""
    author, title = report.issue.author, report.issue.title
    cited, numbers, opening = set(report.digest.cited), _DIGITS.findall(title), title.lower().partition(" ")[0]
    titles = [candidate.issue.title for candidate in candidates]
    return {
        "same_author": np.array([author is not None and author == each.issue.author for each in candidates], float),
        "our_author": np.full(len(candidates), np.log1p(report.issues_by_author)),
        "their_author": np.log1p([candidate.issues_by_author for candidate in candidates]),
        "same_citation": np.array([not cited.isdisjoint(each.digest.cited) for each in candidates], float),
        "same_opening": np.array([other.lower().partition(" ")[0] == opening for other in titles], float),
        "other_numbers": np.array([bool(numbers) and _DIGITS.findall(other) != numbers for other in titles], float),
    }
