"""Open issues that a merged pull request may have fixed: finding them, a language model's view, and staff's answers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..domain.issue import Issue
from ..domain.link import Link
from ..domain.lookup import Compare, Compared
from ..domain.opinion import Opinions
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.verdict import Verdict
from ..domain.wait import Wait
from ..search.issues.history import History
from ..search.pulls.history import PullHistory, PullMatch
from ..store import Store
from ..store.links import Listed
from .queue import ReviewQueue

TOPIC = "fixes"  # under which the language model's answer is kept, apart from its answer on earlier issues


def link_of(match: PullMatch) -> Link:
    return Link(match.issue.number, match.pull.number, match.confidence, match.is_shown, reasons=match.reasons)


def possible_fixes(number: int, issues: History, pulls: PullHistory, was_reopened: bool) -> list[Link]:
    """Empty unless one is worth showing. Whoever reopened an issue has already judged those that say they fix it."""
    named = {pull.number for pull in pulls.closing(number) if pull.merged_at}
    found = [] if was_reopened else [Link(number, pull, 1, is_named=True) for pull in sorted(named, reverse=True)]
    matches = pulls.maybe_fixed(number, issues)
    if found or (matches and matches[0].is_shown):
        found += map(link_of, matches)  # the runners-up are for a language model, and for when staff reject the first
    return found


def likeliest(links: Iterable[Link]) -> list[Link]:
    """One for each issue, likeliest first. A runner-up needs a language model's word."""
    best: dict[int, Link] = {}
    for link in sorted(links, key=lambda each: each.rank):
        if link.is_shown or link.opinion == "confirmed":
            best.setdefault(link.number, link)
    return list(best.values())


def comparison_of(issue: Issue, pulls: Iterable[PullRequest], project: Project) -> Compare:
    """The question for a language model."""
    candidates = tuple(Compared(project.locate(pull)) for pull in pulls)
    return Compare(Compared(project.locate(issue)), candidates, True, project.issue_templates)


def judged(link: Link, pull: PullRequest, opinions: Opinions, project: Project) -> Link:
    """A match that the model is unsure of neither confirms nor denies."""
    opinion = opinions.of(pull)
    if opinion and not opinion.is_match:
        return replace(link, opinion="denied")
    is_sure = opinion and opinion.relation == "same" and opinion.is_sure(project.config.caution)
    return replace(link, opinion="confirmed" if is_sure else None)


Turn = Literal["answered", "new", "asked"]  # "asked" waits for the reporter, and the others for staff


@dataclass(frozen=True, slots=True)
class Row:
    link: Link
    issue_title: str
    pull_title: str
    turn: Turn


async def count_fixed(store: Store, repository: int, queue: ReviewQueue) -> int:
    """How many rows wait for staff. Every page shows it, so only the rows that staff have answered are loaded."""
    numbers, answered = await store.links.maybe_fixed(repository), {each.number for each in queue.on_fixes}
    rows = await load_fixed(store, repository, queue, answered) if answered else []
    return len(numbers - answered - queue.duplicates) + len(waiting(rows))


async def load_fixed(
    store: Store, repository: int, queue: ReviewQueue, numbers: Collection[int] | None = None
) -> list[Row]:
    """Those whose reporter has answered come first. A click counts from the moment it is made."""
    said = [each for each in queue.on_fixes if each.state in ("standing", "pending")]
    closed = {(each.number, each.other) for each in said if each.kind == "fixed"}
    settled = queue.duplicates | {each.number for each in queue.pending if each.kind == "fixed"}
    reopening = {each.number for each in queue.on_fixes if (each.kind, each.state) == ("fixed", "undoing")}
    listed: Mapping[tuple[int, int], Listed] = {
        (each.link.number, each.link.pull): each for each in await store.links.merged(repository, reopening, numbers)
    }
    # An issue that a person has reopened since it was closed here is not listed for that pull request again.
    links = likeliest(each.link for pair, each in listed.items() if pair not in closed and pair[0] not in settled)
    asked = {each.number: each for each in said if each.kind == "retest"}
    waits = await store.waits.of(repository) if asked else {}
    rows = []
    for link in links:
        turn, titles = _turn(link, asked.get(link.number), waits.get(link.number)), listed[link.number, link.pull]
        rows.append(Row(link, titles.issue_title, titles.pull_title, turn))
    return sorted(rows, key=lambda row: row.turn != "answered")


def _turn(link: Link, asked: Verdict | None, wait: Wait | None) -> Turn:
    if asked is None:
        return "new"
    if asked.state == "standing" and wait and wait.answered_at:
        return "answered" if asked.other == link.pull else "new"
    return "asked" if asked.other == link.pull or wait else "new"


def waiting(rows: Sequence[Row]) -> list[Row]:
    """For staff."""
    return [row for row in rows if row.turn != "asked"]
