"""The issues that are still open, though a merged pull request probably fixed them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ...domain.issue import Issue
from ...domain.link import Link, version_of
from ...domain.project import Project
from ...domain.pull import PullRequest
from ...engine.lookups import release_offline
from ...llm.batch import BatchReader
from ...llm.reader import Request, request_for
from ...read.releases import release_lookup
from ...review.fixed import comparison_of, judged, likeliest, possible_fixes
from ..readings import END
from ..simulator import Simulation
from .past import Past

LISTED = 100


@dataclass(frozen=True, slots=True)
class Row:
    issue: Issue
    pull: PullRequest
    link: Link
    release: str | None


@dataclass(frozen=True)
class MaybeFixed:
    project: Project
    issues: Mapping[int, Issue]
    pulls: Mapping[int, PullRequest]
    links: Mapping[int, Sequence[Link]]  # by issue

    @property
    def rows(self) -> list[Row]:
        """Likeliest first."""
        rows = []
        for link in likeliest(link for links in self.links.values() for link in links):
            pull = self.pulls[link.pull]
            fix = release_offline(pull, self.project, release_lookup(pull, self.project))
            rows.append(Row(self.issues[link.number], pull, link, version_of(fix)))
        return rows

    def requests(self, most: int) -> dict[int, Request]:
        """For a language model, on the first rows, by issue."""
        issues = (row.issue for row in self.rows[: min(most, LISTED)])
        asked = {it.number: comparison_of(it, self._pulls_for(it.number), self.project) for it in issues}
        return {number: request_for(lookup, {}) for number, lookup in asked.items()}

    def read(self, reader: BatchReader, most: int, track: Callable[[Sequence[int]], Iterable[int]]) -> "MaybeFixed":
        links, requests = dict(self.links), self.requests(most)
        for number in track(list(requests)):
            opinions = reader.run(reader.ask(requests[number]))
            links[number] = [judged(link, self.pulls[link.pull], opinions, self.project) for link in links[number]]
        return replace(self, links=links)

    def _pulls_for(self, number: int) -> list[PullRequest]:
        return [self.pulls[link.pull] for link in self.links[number]]


def find_fixed(
    past: Past, played: Simulation, track: Callable[[Sequence[Issue]], Iterable[Issue]] = iter
) -> MaybeFixed:
    """As of today, once the whole past has been played."""
    played.advance(END)
    today = (thread.issue for thread in past.threads)
    issues = {it.number: it for it in today if it.state == "open" and not (it.duplicate_of or it.locked)}
    # Where the history does not tell, an issue that outlived the pull request that names it was most likely reopened.
    tells = any(thread.issue.state_reason for thread in past.threads)
    reopened = {number for number, issue in issues.items() if issue.state_reason == "reopened" or not tells}
    links = {
        issue.number: possible_fixes(issue.number, played.history, played.pulls, issue.number in reopened)
        for issue in (track(list(issues.values())) if past.pulls else ())
    }
    return MaybeFixed(
        replace(played.project, releases=past.project.releases),
        issues,
        {pull.number: pull for pull in past.pulls},
        links,
    )


def fixed_summary(rows: Sequence[Row]) -> list[str]:
    issues = "1 open issue" if len(rows) == 1 else f"{len(rows):,} open issues"
    confirmed = sum(row.link.opinion == "confirmed" for row in rows)
    has_read = any(row.link.opinion for row in rows)
    by_model = f" The language model agrees on {confirmed:,}." * has_read
    return [f"A merged pull request may have fixed {issues}.{by_model}"] if rows else []
