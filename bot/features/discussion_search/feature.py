"""Finds the answered discussions that are most like a report, by the same standard as earlier issues.

It runs before the language model, which reads the best of them. What is told is decided in features/discussions.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ...domain.discussion import Discussion
from ...domain.reason import Reason
from ...search.index import Entry
from ...search.issues.history import History
from ..case import Case
from ..duplicates.feature import DUPLICATES
from ..feature import Feature, Findings


@dataclass(frozen=True, slots=True)
class DiscussionMatch:
    discussion: Discussion  # without its texts
    confidence: float
    reasons: tuple[Reason, ...]
    is_shown: bool  # good enough for the inbox; if not, it is only worth a language model's reading
    through: int | None = None  # a similar issue, whose reporter staff sent there


class DiscussionSearch(Feature[tuple[DiscussionMatch, ...]]):
    name = "discussion_search"
    nothing = ()
    for_staff = True

    def find(self, case: Case, found: Findings) -> tuple[DiscussionMatch, ...]:
        if not case.discussions:
            return self.nothing
        cited = (number for name, number in case.reading.cited if name == case.project.full_name.lower())
        known, best = {*cited, *case.ruling.not_duplicate_of}, dict[int, DiscussionMatch]()
        matches = [*_followed(case, case.discussions, found), *_nearest(case, case.discussions, known)]
        for match in sorted(matches, key=lambda each: (not each.is_shown, -each.confidence)):
            best.setdefault(match.discussion.number, match)
        return tuple(match for number, match in best.items() if number not in known)


def _nearest(case: Case, discussions: History, known: set[int]) -> Iterator[DiscussionMatch]:
    home, issue = case.history or History(), case.thread.issue
    with home.index.counting(report := Entry(issue, case.reading.digest, case.vectors)):
        matches = discussions.match_from(home, report, case.project.config.caution, known, case.has_model, crowding=0)
    for each in (*matches.duplicates, *(matches.shortlist if matches.has_chance else ())):
        assert isinstance(each.issue, Discussion)
        yield DiscussionMatch(
            case.project.locate(each.issue), each.confidence, each.reasons, each in matches.duplicates
        )


def _followed(case: Case, discussions: History, found: Findings) -> Iterator[DiscussionMatch]:
    """The `#N` in staff's first replies to an earlier issue that is shown."""
    for earlier in found[DUPLICATES].duplicates:
        digest = case.history.digest(earlier.issue.number) if case.history else None
        for each in map(discussions.get, digest.discussion.referrals if digest else ()):
            if isinstance(each, Discussion):
                yield DiscussionMatch(case.project.locate(each), earlier.confidence, (), True, earlier.issue.number)


FEATURE = DISCUSSION_SEARCH = DiscussionSearch()
