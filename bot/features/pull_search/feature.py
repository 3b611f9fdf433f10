"""Finds the pull requests that are most like a report.

It runs before the language model, which reads the best of them. What is told of them is decided later, in
features/pulls, once the duplicates and their fixes are settled.
"""

from dataclasses import dataclass

from ...domain.pull import PullRequest
from ...read.releases import released_as
from ...search.index import Entry
from ...search.issues.history import History
from ...search.pulls.history import PullMatch
from ..case import Case
from ..duplicates.feature import DUPLICATES
from ..feature import Feature, Findings


@dataclass(frozen=True, slots=True)
class NearestPulls:
    ranked: tuple[PullMatch, ...] = ()
    possible: tuple[PullMatch, ...] = ()  # those of them that could still help this reporter


class PullSearch(Feature[NearestPulls]):
    name = "pull_search"
    nothing = NearestPulls()
    for_staff = True

    def find(self, case: Case, found: Findings) -> NearestPulls:
        if not case.pulls:
            return self.nothing
        report = Entry(case.thread.issue, case.reading.digest, case.vectors)
        matches = case.pulls.for_report(report, case.history or History(), found[DUPLICATES].duplicates)
        ranked = tuple(each for each in matches if not is_known(each.pull, case))
        return NearestPulls(ranked, tuple(each for each in ranked if _could_help(each.pull, case)))


def is_known(pull: PullRequest, case: Case) -> bool:
    """Whether the thread shows it already, or staff have rejected it."""
    is_shown = case.project.locate(pull).reference in case.reading.cited or case.thread.issue.number in pull.closes
    return is_shown or pull.number in case.ruling.not_duplicate_of


def _could_help(pull: PullRequest, case: Case) -> bool:
    """An open one, or a merged one that the reporter's version may lack. Dates tell that with no request."""
    if pull.merged_at is None:
        return pull.state == "open"
    running = released_as(case.reading.version, case.project)
    return not (running and running.published_at and running.published_at > pull.merged_at)


FEATURE = PULL_SEARCH = PullSearch()
