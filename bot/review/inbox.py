"""Which open issues wait for staff, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from ..domain.issue import Repository
from ..domain.wait import Wait
from ..store import Store
from ..store.inbox import OpenIssue
from .queue import ReviewQueue
from .reporters import ReporterReply, load_replies

# The first three wait for staff. "asked" waits for its reporter, and "done" for nobody.
Turn = Literal["regression", "answered", "new", "asked", "done"]
WAITING: tuple[Turn, ...] = ("regression", "answered", "new")
MAX_WORDS = 10  # of a search

_NEVER = datetime.min.replace(tzinfo=UTC)


class Entry(NamedTuple):
    issue: OpenIssue
    turn: Turn
    since: datetime | None
    reply: ReporterReply | None = None  # to the bot's suggestion of an earlier issue

    @property
    def number(self) -> int:
        return self.issue.number


@dataclass(frozen=True)
class Filter:
    """The fields are the parameters of the inbox's address."""

    q: str = ""
    label: str = ""
    problem: str = ""
    crash: str = ""
    version: str = ""

    @property
    def number(self) -> int | None:
        digits = self.q.removeprefix("#")
        return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else None

    def admits(self, issue: OpenIssue) -> bool:
        """Version 2.4 takes in 2.4.1, and not 2.41."""
        return (
            (not self.label or self.label.lower() in map(str.lower, issue.labels))
            and self.problem in ("", issue.problem)
            and self.crash in ("", issue.crash)
            and (not self.version or f"{issue.version}.".startswith(f"{self.version.removeprefix('v')}."))
        )


async def load_inbox(store: Store, repository: Repository, queue: ReviewQueue) -> list[Entry]:
    """Every open issue that is no duplicate. Possible regressions come first, then the latest news."""
    waits, replies = await store.waits.of(repository.id), await load_replies(store, repository)
    regressions = {each.number for each in await store.suggestions.regressions(repository.id)}
    entries = [
        _entry(issue, queue.handled_at.get(issue.number), waits.get(issue.number), issue.number in regressions)
        for issue in (await store.inbox.open_issues(repository.id)).values()
        if issue.number not in queue.duplicates
    ]
    entries = [_with_reply(each, replies.get(each.number), queue.handled_at.get(each.number)) for each in entries]
    return sorted(
        entries, key=lambda each: (each.turn == "regression", each.since or _NEVER, each.number), reverse=True
    )


async def apply_filter(store: Store, repository: int, entries: Sequence[Entry], wanted: Filter) -> list[Entry]:
    """A number finds that issue, and without its # also the issues that mention it."""
    found = {wanted.number}
    if wanted.q and not (wanted.number and wanted.q.startswith("#")):
        found |= await store.inbox.search(repository, wanted.q.split()[:MAX_WORDS])
    narrowed = [each for each in entries if wanted.admits(each.issue) and (not wanted.q or each.number in found)]
    return sorted(narrowed, key=lambda each: each.number != wanted.number)


def _entry(issue: OpenIssue, handled_at: datetime | None, wait: Wait | None, is_regression: bool) -> Entry:
    """`handled_at` is the last answer on these pages that took the issue out of the inbox."""
    acted_at = max(handled_at or _NEVER, issue.labelled_at or _NEVER)
    is_handled = acted_at > _NEVER or issue.staff_reply is not None
    if is_regression and not is_handled:
        return Entry(issue, "regression", issue.created_at)
    if wait and not wait.answered_at:
        return Entry(issue, "asked", wait.asked_at)
    if is_handled and not issue.by_staff and (issue.reporter_reply or 0) > (issue.staff_reply or 0):
        answered_at = issue.reporter_replied_at
    else:  # an edit can answer a question too
        answered_at = wait.answered_at if wait and not _is_replied_to(issue, wait) else None
    if answered_at and answered_at > acted_at:
        return Entry(issue, "answered", answered_at)
    return Entry(issue, "done" if is_handled or issue.by_staff else "new", issue.created_at)


def _with_reply(entry: Entry, reply: ReporterReply | None, handled_at: datetime | None) -> Entry:
    """An answer to the bot's suggestion is news for staff, even while some other question waits for the reporter."""
    if reply is None:
        return entry
    issue = entry.issue
    seen_at = max(handled_at or _NEVER, issue.labelled_at or _NEVER)
    is_news = reply.id > (issue.staff_reply or 0) and (reply.created_at or _NEVER) > seen_at
    # A question that was asked since then shows that staff have been.
    is_asked_since = entry.turn == "asked" and (entry.since or _NEVER) > (reply.created_at or _NEVER)
    if is_news and entry.turn in ("new", "asked", "done") and not (is_asked_since or issue.by_staff):
        return Entry(issue, "answered", reply.created_at, reply)
    return entry._replace(reply=reply)


def _is_replied_to(issue: OpenIssue, wait: Wait) -> bool:
    return bool(issue.staff_replied_at and wait.answered_at and issue.staff_replied_at >= wait.answered_at)
