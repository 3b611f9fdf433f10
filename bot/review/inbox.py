"""Which open issues wait for staff, and why."""

from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from ..domain.issue import Repository
from ..domain.seen import Seen, read_seen
from ..domain.verdict import Verdict
from ..domain.wait import Wait
from ..store import Store
from ..store.inbox import OpenIssue
from .queue import ReviewQueue
from .reporters import ReporterReply, load_replies

# "asked" waits for its reporter, and "done" for nobody. "disputed" is closed, and its reporter wrote since.
Turn = Literal["regression", "answered", "disputed", "woken", "new", "asked", "snoozed", "done"]
WAITING: tuple[Turn, ...] = ("regression", "answered", "disputed", "woken", "new")

_NEVER = datetime.min.replace(tzinfo=UTC)


class Entry(NamedTuple):
    issue: OpenIssue
    turn: Turn
    since: datetime | None
    reply: ReporterReply | None = None  # to the bot's suggestion of an earlier issue

    @property
    def number(self) -> int:
        return self.issue.number

    @property
    def rank(self) -> tuple[bool, datetime, int]:
        """Highest first: possible regressions, and then the latest news."""
        return self.turn == "regression", self.since or _NEVER, self.issue.number


async def load_inbox(store: Store, repository: Repository, queue: ReviewQueue) -> list[Entry]:
    """Every open issue that is no duplicate, and the disputed ones."""
    waits, replies = await store.waits.of(repository.id), await load_replies(store, repository)
    regressions = {each.number for each in await store.suggestions.regressions(repository.id)}
    entries = []
    for number, issue in (await store.inbox.open_issues(repository.id)).items():
        handled = queue.handled.get(number)
        handled_at = _handled_at(issue, handled) if handled else None
        if issue.is_closed and _is_disputed(issue, handled_at):
            entry = Entry(issue, "disputed", issue.reporter_replied_at)
        elif issue.is_closed or number in queue.duplicates:
            continue
        else:
            entry = _entry(issue, handled_at, waits.get(number), number in regressions)
            entry = _with_reply(entry, replies.get(number), handled_at)
        entries.append(_snoozed(entry, handled) if handled and handled.kind == "snooze" else entry)
    return entries


def _handled_at(issue: OpenIssue, answer: Verdict) -> datetime:
    """An answer counts as given before a reply that was not on screen, and after one that was, by any clock."""
    seen, replied_at = read_seen(answer.seen), issue.reporter_replied_at
    if not (seen and replied_at):
        return answer.decided_at
    if (issue.reporter_reply or 0) > seen.reply:
        return min(answer.decided_at, replied_at - timedelta(seconds=1))
    return max(answer.decided_at, replied_at)


def _is_disputed(issue: OpenIssue, handled_at: datetime | None) -> bool:
    has_last_word = not issue.by_staff and (issue.reporter_reply or 0) > (issue.staff_reply or 0)
    return has_last_word and (issue.reporter_replied_at or _NEVER) > (handled_at or _NEVER)


def _snoozed(entry: Entry, snooze: Verdict) -> Entry:
    """It wakes on its day, or sooner if somebody else replies, and then waits until it gets an answer here."""
    issue, day = entry.issue, datetime.fromisoformat(f"{snooze.detail}T00:00Z") if snooze.detail else None
    if (issue.last_reply or 0) > (read_seen(snooze.seen) or Seen()).reply and issue.last_replier != snooze.author:
        return entry if entry.turn in WAITING else entry._replace(turn="woken", since=snooze.decided_at)
    return entry._replace(turn="woken" if day and day <= datetime.now(UTC) else "snoozed", since=day or entry.since)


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
        return Entry(issue, "regression" if is_regression else "answered", answered_at)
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
