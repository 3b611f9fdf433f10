"""An issue as a maintainer had it on screen. Their answer carries this, and is checked against the issue of now."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from .issue import Comment, Issue, Thread
from .wait import short_hash


@dataclass(frozen=True, slots=True)
class Seen:
    """It holds hashes and no text. An empty part is not compared: a row of the list has only the first two."""

    reply: int = 0  # the id of the newest comment
    state: str = ""
    answer: int | None = None  # the id of the newest answer on the review pages
    text: str = ""  # the title and the body
    replies: str = ""
    tags: tuple[str, ...] | None = None  # the labels and the assignees
    moving: tuple[str, ...] = ()  # those that the maintainer's own answers were about to change

    def __str__(self) -> str:
        return _SEEN.dump_json(self, exclude_defaults=True).decode()

    def new_replies(self, thread: Thread, login: str) -> list[Comment]:
        return [each for each in _by_others(thread.comments, login) if each.id > self.reply]

    def state_change(self, issue: Issue) -> list[str]:
        """These three return clauses, such as "ann replied"."""
        if self.state in ("", issue.state):
            return []
        if issue.state == "open":
            return ["it was reopened"]
        reason = {"duplicate": "a duplicate", "not_planned": "not planned"}.get(issue.state_reason or "", "completed")
        return [f"{issue.closed_by or 'somebody'} closed it as {reason}"]

    def text_changes(self, thread: Thread, login: str) -> Iterator[str]:
        if authors := dict.fromkeys(each.author or "somebody" for each in self.new_replies(thread, login)):
            yield f"{' and '.join(authors)} replied"
        if self.text not in ("", _text(thread.issue)):
            yield "the report was edited"
        if self.replies not in ("", _replies((each for each in thread.comments if each.id <= self.reply), login)):
            yield "a reply was edited or deleted"

    def tag_changes(self, issue: Issue) -> Iterator[str]:
        if self.tags is None:
            return
        changed = set(self.tags).symmetric_difference(_tags(issue.labels, issue.assignees)) - set(self.moving)
        for what, names in [("labels", issue.labels), ("assignees", issue.assignees)]:
            if any(tag[0] == what[0] for tag in changed):
                yield f"its {what} are now {', '.join(names)}" if names else f"its {what} were removed"


_SEEN = TypeAdapter(Seen)


def seen_by(
    login: str, thread: Thread, answer: int, moves_state: bool, labels: Sequence[str], assignees: Sequence[str]
) -> Seen:
    """The last three say what this maintainer's own answers are about to change."""
    issue = thread.issue
    return Seen(
        reply=max((each.id for each in thread.comments), default=0),
        state="" if moves_state else issue.state,
        answer=answer,
        text=_text(issue),
        replies=_replies(thread.comments, login),
        tags=_tags(issue.labels, issue.assignees),
        moving=_tags(labels, assignees),
    )


def read_seen(text: str | None) -> Seen | None:
    try:
        return _SEEN.validate_json(text or "")
    except ValidationError:
        return None


def _by_others(comments: Iterable[Comment], login: str) -> list[Comment]:
    return [each for each in comments if not each.author_is_bot and each.author != login]


def _text(issue: Issue) -> str:
    return short_hash(f"{issue.title}\n{issue.body}")


def _replies(comments: Iterable[Comment], login: str) -> str:
    return short_hash("\n".join(each.body for each in _by_others(comments, login)))


def _tags(labels: Sequence[str], assignees: Sequence[str]) -> tuple[str, ...]:
    """Each starts with the letter of its kind."""
    return tuple(kind + short_hash(name.lower()) for kind, names in [("l", labels), ("a", assignees)] for name in names)
