"""Running a history through the service's matching, one issue at a time, knowing only what was known then."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from .issue import Issue
from .match.duplicates.corpus import position
from .match.duplicates.digest import Digest, digest
from .match.duplicates.history import History
from .match.duplicates.model import Model
from .match.findings import Caution, Duplicate, ProblemMatch
from .match.problems.catalog import shipped_catalog
from .read import read_report
from .read.report import Report


@dataclass(frozen=True, slots=True)
class Step:
    issue: Issue  # as given, with its final state and mark
    report: Report
    problems: tuple[ProblemMatch, ...]
    digest: Digest
    ranked: list[int]
    duplicates: tuple[Duplicate, ...]  # each issue in the state that it had at the time


class Timeline:
    """Feeds issues to a history, oldest first. An issue's state and mark arrive only when it was closed."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._closings: list[tuple[datetime, int, Issue, Digest]] = []

    def open(self, issue: Issue, digest: Digest) -> Issue:
        """Move on to the moment when the issue was opened, and return it as it was then."""
        while self._closings and issue.created_at and self._closings[0][0] <= issue.created_at:
            self._history.put(*heapq.heappop(self._closings)[2:])
        final = replace(issue, labels=(), assignees=(), locked=False, updated_at=None)
        opened = replace(final, state="open", state_reason=None, closed_at=None, duplicate_of=None)
        self._history.put(opened, digest)
        if issue.closed_at:
            heapq.heappush(self._closings, (issue.closed_at, issue.number, final, digest))
        return opened


def read_issue(issue: Issue) -> tuple[Report, tuple[ProblemMatch, ...], Digest]:
    report = read_report(issue.title, issue.body)
    problems = shipped_catalog().recognise(report)
    return report, problems, digest(issue, report, problems[0].problem.id if problems else None)


def replay(issues: Iterable[Issue], caution: Caution = "medium", model: Model | None = None) -> Iterator[Step]:
    """What the bot would have found for each issue, oldest first. Issues need distinct numbers."""
    history = History(model)
    timeline = Timeline(history)
    for issue in sorted(issues, key=position):
        report, problems, its_digest = read_issue(issue)
        matches = history.match(timeline.open(issue, its_digest), its_digest, caution, its_digest.cited)
        yield Step(issue, report, problems, its_digest, matches.ranked, matches.duplicates)
