"""A question to the reporter, and the wait for its answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal

from .issue import Change, Comment, Issue, Thread

State = Literal["open", "answered", "withdrawn"]


@dataclass(frozen=True, slots=True)
class Ask:
    """Kept in a hidden line of the comment that asks, so the Action needs no store to know of it."""

    after: int = 0  # in place of `seen`, in earlier releases: the id of the last reply that is no answer
    labels: tuple[str, ...] = ()  # that stand for the wait
    timed: bool = False  # `wait_days` applies to it
    body: str = ""  # in place of `seen`, in earlier releases: a hash of the issue's body
    state: State = "open"  # as the last triage saw it
    at: datetime | None = None  # when it was asked, unless that is when its comment was posted
    seen: str = ""  # a `snapshot` of the thread that it was asked of

    def changes_since(self, thread: Thread, asked_at: datetime | None = None) -> list[Change]:
        """Times alone would miss what was written while the bot was asking, and hashes alone what was undone."""
        later = [each for each in thread.changes or () if asked_at and each.at > asked_at]
        later += (_posting(each) for each in thread.comments if asked_at and _posting(each).at > asked_at)
        return sorted({*later, *self._unseen(thread)}, key=lambda change: change.at)

    def _unseen(self, thread: Thread) -> Iterator[Change]:
        issue, last_edit = thread.issue, {(each.part, each.reply): each for each in thread.changes or ()}
        title, body, *replies = self.seen.split() or ("", self.body)
        unknown = Change("body", issue.updated_at or datetime.now(UTC), issue.author)
        if title not in ("", short_hash(issue.title)):
            yield last_edit.get(("title", None), unknown)
        if body not in ("", short_hash(issue.body)):
            yield last_edit.get(("body", None), unknown)
        if not self.seen:
            yield from (_posting(each) for each in thread.comments if each.id > self.after)
            return
        left = Counter(replies)
        for position, reply in enumerate(thread.comments):
            left[short_hash(reply.body)] -= 1
            if left[short_hash(reply.body)] < 0:
                edit = last_edit.get(("reply", reply.id)) if position < len(replies) else None
                yield edit or _posting(reply)


@dataclass(frozen=True, slots=True)
class Wait:
    asked_at: datetime
    answered_at: datetime | None = None  # None while the issue waits for its reporter
    due_at: datetime | None = None  # when it may be time to remind, to close, or to take the label off


def snapshot(issue: Issue, replies: Sequence[Comment]) -> str:
    """Hashes of the title, the body and each reply. Unlike ids, they outlast a transfer."""
    return " ".join(map(short_hash, [issue.title, issue.body, *(reply.body for reply in replies)]))


def without_snapshot(comment: str) -> str:
    """Without the parts of its marker that differ from one triage to the next."""
    return re.sub(r',?("at":"[^"]+",)?"seen":"[0-9a-f ]*"', "", comment)


def _posting(reply: Comment) -> Change:
    return Change("reply", reply.created_at or datetime.now(UTC), reply.author, reply.author_is_bot, reply.id)


def short_hash(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:8]
