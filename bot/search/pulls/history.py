"""One repository's pull requests in memory, and which of them go with which issues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

import numpy as np

from ...domain.issue import Issue
from ...domain.pull import PullRequest
from ...domain.reason import Reason
from ..digest import Digest
from ..frequencies import Frequencies
from ..index import Entry
from ..issues.history import History
from ..issues.matching import Duplicate
from ..issues.reasons import MAX_REASONS, in_common
from ..saving import Saved
from ..vectors import Vectors
from . import features
from .features import Pairs
from .index import PullIndex
from .weights import PullModel, Question, shipped_model

MAX_MATCHES = 10
MAX_SUSPECTS = 3
# The confidence from which a match is shown.
SHOWN_FROM: dict[Question, float] = {"addressed": 0.72, "earlier": 0.25, "later": 0.3, "released": 0.1}


@dataclass(frozen=True, slots=True)
class PullMatch:
    issue: Issue
    pull: PullRequest
    confidence: float  # from 0 to 1
    is_shown: bool  # good enough for the review pages
    reasons: tuple[Reason, ...] = ()


class PullHistory:
    """Results depend only on what it holds, not on the order in which that came. For one thread at a time."""

    def __init__(self, model: PullModel | None = None) -> None:
        self._model = model
        self.index = PullIndex()

    def __len__(self) -> int:
        return len(self.index.entries)

    @property
    def nbytes(self) -> int:
        return self.index.nbytes

    @property
    def frequencies(self) -> Frequencies:
        return self.index.frequencies

    def put(self, pull: PullRequest, digest: Digest, vectors: Vectors | None = None) -> None:
        self.index.put(pull, digest, vectors)

    def remove(self, number: int) -> None:
        self.index.remove(number)

    def save(self) -> Saved:
        return self.index.save()

    @classmethod
    def load(cls, saved: Saved) -> "PullHistory":
        """It can be searched, but not changed."""
        (history := cls()).index.load(saved)
        return history

    def get(self, number: int) -> PullRequest | None:
        """Without its body."""
        entry = self.index.entries.get(number)
        return entry.document if entry else None

    def closing(self, issue: int) -> list[PullRequest]:
        """Those that say that they fix the issue, oldest first."""
        return [self.index.entries[number].document for number in sorted(self.index.closing.get(issue, ()))]

    def for_report(self, report: Entry[Issue], issues: History, earlier: Sequence[Duplicate] = ()) -> list[PullMatch]:
        """The earlier pull requests that a maintainer might point a new report to, best first."""
        matches = islice(self._ranked("earlier", features.earlier(report, self.index, issues.index)), MAX_MATCHES)
        linked = {
            pull.number: Reason(f"linked to the similar issue #{each.issue.number}")
            for each in reversed(earlier)
            for pull in self.closing(each.issue.number)
        }
        return [_led_by(linked.get(match.pull.number), match) for match in matches]

    def suspects(self, report: Entry[Issue], after: datetime, until: datetime, files: Sequence[str]) -> list[PullMatch]:
        """Of those merged in that time, the likeliest causes of a regression. `files` are its trace's."""
        matches = self._ranked("released", features.released(report, self.index, after, until, files))
        touched = ((match, features.trace_file(match.pull, files)) for match in islice(matches, MAX_SUSPECTS))
        return [_led_by(Reason("changes the trace's", (path,)) if path else None, match) for match, path in touched]

    def addressed_by(self, number: int, issues: History) -> list[PullMatch]:
        """The open issues that this pull request probably fixes, best first, whether or not it names them."""
        entry = self.index.entries[number]
        # Its author knows of an issue that it only mentions, and chose not to close it.
        passed = set(entry.digest.cited) - set(entry.document.closes)
        matches = islice(self._ranked("addressed", features.addressed(entry, self.index, issues.index)), MAX_MATCHES)
        return [replace(match, is_shown=False) if match.issue.number in passed else match for match in matches]

    def maybe_fixed(self, issue: int, issues: History) -> list[PullMatch]:
        """Those merged since this open issue was opened that may have fixed it without saying so, likeliest first."""
        matches = self._ranked("later", features.later(issues.index.entries[issue], self.index, issues.index))
        unnamed = islice((match for match in matches if issue not in match.pull.closes), MAX_SUSPECTS)
        return sorted(unnamed, key=lambda match: -match.confidence)

    def _ranked(self, question: Question, pairs: Pairs | None) -> Iterator[PullMatch]:
        if pairs is None:
            return
        scores, chances = (self._model or shipped_model()).weights_for(question, pairs.features)(pairs.features)
        for place in np.argsort(-scores, kind="stable").tolist():
            issue, pull, chance = pairs.issues[place], pairs.pulls[place], float(chances[place])
            values = {name: float(column[place]) for name, column in pairs.features.items()}
            shared = in_common(issue, pull, values | {"trace": 0}, pairs.frequencies)
            reasons = tuple([*shared, *_circumstances(values)][:MAX_REASONS] or [Reason("similar description")])
            # Who wrote it and when is never enough.
            is_shown = chance >= SHOWN_FROM[question] and bool(shared or values["mentions"] or values["mentioned"])
            yield PullMatch(issue.document, pull.document, chance, is_shown, reasons)


def _circumstances(values: dict[str, float]) -> list[Reason]:
    found = {
        "the pull request mentions the issue": values["mentions"],
        "a reply mentions the pull request": values["mentioned"],
        "opened by the same person": values["same_author"],
        "the pull request's author replied to the issue": values["author_replied"] and not values["same_author"],
    }
    return [Reason(words) for words, holds in found.items() if holds]


def _led_by(reason: Reason | None, match: PullMatch) -> PullMatch:
    return replace(match, reasons=(reason, *match.reasons)[:MAX_REASONS]) if reason else match
