"""One repository's pull requests in memory, and which of them go with which issues."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ...domain.issue import Issue
from ...domain.pull import PullRequest
from ...domain.reason import Reason
from ..digest import Digest, digest_of
from ..frequencies import Frequencies
from ..index import Entry, Index
from ..issues.history import History
from ..issues.matching import Duplicate
from ..similarity import Column, Columns
from ..vectors import Vectors


@dataclass(frozen=True, slots=True)
class PullMatch:
    issue: Issue
    pull: PullRequest
    confidence: float  # from 0 to 1
    is_shown: bool  # good enough for the review pages
    reasons: tuple[Reason, ...] = ()


def pull_digest(pull: PullRequest) -> Digest:
    return digest_of(pull)


def _rank(columns: Columns) -> Column:
    return (columns["text"] + columns["title"]) / 2


class PullHistory:
    """Results depend only on what it holds, not on the order in which that came. For one thread at a time."""

    def __init__(self) -> None:
        self._index = Index[PullRequest]()
        self._closing: defaultdict[int, set[int]] = defaultdict(set)

    def __len__(self) -> int:
        return len(self._index.entries)

    @property
    def nbytes(self) -> int:
        return self._index.nbytes

    @property
    def frequencies(self) -> Frequencies:
        return self._index.frequencies

    def put(self, pull: PullRequest, digest: Digest, vectors: Vectors | None = None) -> None:
        self._index.put(pull, digest, vectors)
        for number in pull.closes:
            self._closing[number].add(pull.number)

    def remove(self, number: int) -> None:
        self._index.remove(number)

    def get(self, number: int) -> PullRequest | None:
        """Without its body."""
        entry = self._index.entries.get(number)
        return entry.document if entry else None

    def vectors(self, number: int) -> Vectors | None:
        entry = self._index.entries.get(number)
        return entry.vectors if entry else None

    def closing(self, issue: int) -> list[PullRequest]:
        """Those that say that they fix the issue, oldest first."""
        pulls = filter(None, map(self.get, sorted(self._closing.get(issue, ()))))
        return [pull for pull in pulls if issue in pull.closes]

    def for_report(self, report: Entry[Issue], issues: History, earlier: Sequence[Duplicate] = ()) -> list[PullMatch]:
        """The earlier pull requests that a maintainer might point a new report to, best first."""
        return self._search(report)[:10]

    def suspects(self, report: Entry[Issue], after: datetime, until: datetime, files: Sequence[str]) -> list[PullMatch]:
        """Of those merged in that time, the likeliest causes of a regression. `files` are its trace's."""
        return [it for it in self._search(report) if it.pull.merged_at and after < it.pull.merged_at <= until][:3]

    def addressed_by(self, number: int, issues: History) -> list[PullMatch]:
        """The open issues that this pull request probably fixes, best first, whether or not it names them."""
        entry = self._index.entries[number]
        found = (
            PullMatch(hit.document, entry.document, hit.score, hit.score > 0.3)
            for hit in issues.index.search(entry, _rank)
            if isinstance(hit.document, Issue) and hit.document.state == "open"
        )
        return list(found)[:10]

    def maybe_fixed(self, issue: int, issues: History) -> PullMatch | None:
        """The pull request that was merged after this open issue was opened, and is likeliest to have fixed it."""
        entry = issues.index.entries[issue]
        opened, query = entry.document.created_at, Entry(Issue(entry.document.title), entry.digest, entry.vectors)
        later = (it for it in self._search(query) if opened and it.pull.merged_at and it.pull.merged_at > opened)
        return next((PullMatch(entry.document, it.pull, it.confidence, it.is_shown) for it in later), None)

    def _search(self, report: Entry[Issue]) -> list[PullMatch]:
        return [
            PullMatch(report.document, hit.document, hit.score, hit.score > 0.3)
            for hit in self._index.search(report, _rank)
            if isinstance(hit.document, PullRequest)
        ]
