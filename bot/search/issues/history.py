"""One repository's issues in memory, and which of them a report repeats."""

from collections.abc import Collection

from ...domain.config import Caution
from ...domain.issue import Issue
from ..digest import Digest
from ..frequencies import Frequencies, Pooled
from ..index import Entry
from ..saving import Saved
from ..vectors import Vectors
from .confidence import doubt
from .features import describe
from .index import IssueIndex, PastScores, position
from .matching import Comparison, Duplicate, Matches, choose
from .patterns import Pattern, ReportFacts, find_pattern
from .retrieval import Candidate, candidates, repeated_error
from .weights import Model, shipped_model


class History:
    """Results depend only on what it holds, not on the order in which that came. For one thread at a time."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model
        self._index = IssueIndex()
        self._reports: dict[int, ReportFacts] = {}
        self._vectors: dict[int, Vectors | None] = {}
        self._rejected: dict[int, set[int]] = {}
        self.past_scores = PastScores(self._index, self._rejected)

    def __len__(self) -> int:
        return len(self._index.entries)

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return self._index.nbytes

    @property
    def index(self) -> IssueIndex:
        return self._index

    @property
    def frequencies(self) -> Frequencies:
        return self._index.frequencies

    def put(self, issue: Issue, digest: Digest, vectors: Vectors | None = None) -> None:
        """Add or replace an issue. Its `duplicate_of` is staff's mark. Given no vectors, it keeps those it has."""
        if vectors:
            self._vectors[issue.number] = vectors
        old = self.get(issue.number)
        self._index.put(issue, digest, self._vectors.get(issue.number))
        self.past_scores.forget(issue.number)
        if old.duplicate_of != issue.duplicate_of if old else issue.number in self._index.groups:
            self.past_scores.forget_all()
        self._reports[issue.number] = _facts(issue, digest)

    def set_vectors(self, number: int, vectors: Vectors | None) -> None:
        """They may come before the issue does."""
        self._vectors[number] = vectors
        if (entry := self._index.entries.get(number)) and entry.vectors != vectors:
            self._index.put(entry.document, entry.digest, vectors)

    def remove(self, number: int) -> None:
        self._index.remove(number)
        self.past_scores.forget_all()
        self._reports.pop(number, None)
        self._vectors.pop(number, None)

    def save(self) -> Saved:
        """Its issues, without rejections or past scores."""
        return self._index.save() | {"reports": list(self._reports.values())}

    @classmethod
    def load(cls, saved: Saved) -> "History":
        """It can be searched, but not changed."""
        (history := cls())._index.load(saved)
        history._reports = {
            number: ReportFacts(number, problem, signature, tuple(facts), author)
            for number, problem, signature, facts, author in saved["reports"]
        }
        return history

    def get(self, number: int) -> Issue | None:
        """The issue, without its body."""
        entry = self._index.entries.get(number)
        return entry.document if entry else None

    def digest(self, number: int) -> Digest | None:
        entry = self._index.entries.get(number)
        return entry.digest if entry else None

    def vectors(self, number: int) -> Vectors | None:
        entry = self._index.entries.get(number)
        return entry.vectors if entry else self._vectors.get(number)

    def canonical(self, number: int) -> int:
        return self._index.groups.canonical(number)

    def reject(self, number: int, other: int) -> None:
        """Staff said that these two are no duplicates."""
        self._rejected.setdefault(number, set()).add(other)
        self._rejected.setdefault(other, set()).add(number)
        self.past_scores.forget_all()

    def unreject(self, number: int, other: int) -> None:
        self._rejected[number].discard(other)
        self._rejected[other].discard(number)
        self.past_scores.forget_all()

    def rank(self, issue: Issue, digest: Digest) -> list[int]:
        """Older issues, best first: one from each duplicate group."""
        return self.match(issue, digest).ranked

    def duplicates(
        self, issue: Issue, digest: Digest, caution: Caution = "medium", exclude: Collection[int] = ()
    ) -> tuple[Duplicate, ...]:
        """Up to three older canonical issues. A group with a member in `exclude` is left out."""
        return self.match(issue, digest, caution, exclude).duplicates

    def match(
        self,
        issue: Issue,
        digest: Digest,
        caution: Caution = "medium",
        exclude: Collection[int] = (),
        vectors: Vectors | None = None,
        shortlist: bool = False,
    ) -> Matches:
        """`rank` and `duplicates` for the price of one. How sure it was is noted, to calibrate later matches."""
        comparison = self.compare(issue, digest, vectors)
        if comparison is None:
            return Matches([], ())
        matches = self._choose(comparison, self, self.frequencies, caution, exclude, shortlist)
        self.past_scores.note(issue.number, matches.best)
        return matches

    def match_from(
        self,
        home: "History",
        report: Entry[Issue],
        caution: Caution,
        exclude: Collection[int],
        shortlist: bool,
        crowding: float,
    ) -> Matches:
        """For another repository's report, by the thresholds of its `home`. `crowding` is doubt, in log-odds."""
        frequencies = Pooled(home.frequencies, self.frequencies)
        comparison = self._compare(report, frequencies, len(self) + 1)
        if comparison is None:
            return Matches([], ())
        return self._choose(comparison, home, frequencies, caution, exclude, shortlist, crowding)

    def _choose(
        self,
        comparison: Comparison,
        home: "History",
        frequencies: Frequencies,
        caution: Caution,
        exclude: Collection[int],
        shortlist: bool,
        crowding: float = 0,
    ) -> Matches:
        issue = comparison.report.issue
        rejected = {self.canonical(number) for number in self._rejected.get(issue.number, ())}
        rejections, now = sum(map(len, home._rejected.values())) // 2, position(issue)
        return choose(
            comparison,
            home._model or shipped_model(),
            frequencies,
            caution=caution,
            rejected=rejected,
            excluded={self.canonical(number) for number in exclude},
            record=home.past_scores.record(before=now[0]),
            sent=lambda number: len(self._index.sent_to(number, now) - self._rejected.get(number, set())),
            doubt=doubt(len(home._index.groups), rejections) + crowding,
            shortlist=shortlist,
        )

    def compare(self, issue: Issue, digest: Digest, vectors: Vectors | None = None) -> Comparison | None:
        """The candidates and their features, which training reads too. None if no older issue is anything like it."""
        entry = Entry(issue, digest, vectors or self.vectors(issue.number))
        with self._index.counting(entry):
            return self._compare(entry, self.frequencies, self.frequencies.issues)

    def _compare(self, entry: Entry[Issue], frequencies: Frequencies, issues: int) -> Comparison | None:
        index = self._index
        if not (found := candidates(index, entry, frequencies)):
            return None
        report = Candidate(entry.document, entry.digest, entry.vectors, entry.document)
        features = describe(report, found, index, frequencies)
        return Comparison(report, found, features, issues, repeated_error(index, entry))

    def reports(self) -> Collection[ReportFacts]:
        return self._reports.values()

    def pattern(self, issue: Issue, digest: Digest) -> Pattern | None:
        return find_pattern(_facts(issue, digest), self.reports())


def _facts(issue: Issue, digest: Digest) -> ReportFacts:
    return ReportFacts(issue.number, digest.problem, digest.signature, digest.facts, issue.author)
