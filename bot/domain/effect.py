"""Every write to GitHub, as a value. Only the executor carries one out, and it logs its kind and detail."""

from dataclasses import dataclass, field
from typing import ClassVar

from .config import CloseReason
from .document import Reference
from .record import CommentRecord
from .wait import Ask


@dataclass(frozen=True, slots=True)
class Comment:
    """The issue's one triage comment should read so. Its text ends in the marker."""

    kind: ClassVar = "comment"
    text: str
    mentions: tuple[str, ...] = ()  # first pinged by this text
    record: CommentRecord = field(default_factory=CommentRecord)


@dataclass(frozen=True, slots=True)
class Note:
    """A separate, short comment. The same key never gets a second one."""

    kind: ClassVar = "note"
    key: str
    text: str
    is_final: bool = False  # it is not edited later, and once deleted it comes back only if staff say so
    record: CommentRecord | None = None  # where it may quote somebody


@dataclass(frozen=True, slots=True)
class Label:
    kind: ClassVar = "label"
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Unlabel:
    kind: ClassVar = "unlabel"
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SetType:
    """Once, and only on an issue that has never had one."""

    kind: ClassVar = "type"
    name: str


@dataclass(frozen=True, slots=True)
class CloseNotPlanned:
    kind: ClassVar = "dismiss"


@dataclass(frozen=True, slots=True)
class ReopenNotPlanned:
    """Takes back a CloseNotPlanned."""

    kind: ClassVar = "revive"


@dataclass(frozen=True, slots=True)
class CloseCompleted:
    kind: ClassVar = "complete"


@dataclass(frozen=True, slots=True)
class ReopenCompleted:
    """Takes back a CloseCompleted."""

    kind: ClassVar = "resume"


@dataclass(frozen=True, slots=True)
class CloseByRule:
    """Only an issue that has never been closed, and that staff have not come to since it was triaged."""

    kind: ClassVar = "rule close"
    reason: CloseReason
    rule: str  # its name

    @property
    def words(self) -> str:
        return f"as {self.reason.replace('_', ' ')} ({self.rule})"


@dataclass(frozen=True, slots=True)
class CloseElsewhere:
    """As a duplicate of an issue in another repository."""

    kind: ClassVar = "close elsewhere"
    original: Reference | None  # None: GitHub is not told which


@dataclass(frozen=True, slots=True)
class Close:
    """As a duplicate."""

    kind: ClassVar = "close"
    original: int


@dataclass(frozen=True, slots=True)
class Reopen:
    """Takes back a Close."""

    kind: ClassVar = "reopen"


@dataclass(frozen=True, slots=True)
class React:
    kind: ClassVar = "react"
    comment: int
    content: str


@dataclass(frozen=True, slots=True)
class Assign:
    kind: ClassVar = "assign"
    login: str


@dataclass(frozen=True, slots=True)
class Unassign:
    kind: ClassVar = "unassign"
    login: str


@dataclass(frozen=True, slots=True)
class DeleteComment:
    """Deletes a comment of the bot's own."""

    kind: ClassVar = "retract"
    comment: int


@dataclass(frozen=True, slots=True)
class Person:
    """A maintainer who has signed in. The effects that name one are carried out under their name."""

    login: str
    token: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    kind: ClassVar = "own reply"
    by: Person
    text: str
    after: int = 0  # the id of the newest comment that they had seen
    comment: int | None = None  # its id, once it is posted


@dataclass(frozen=True, slots=True)
class DeleteReply:
    kind: ClassVar = "own retract"
    by: Person
    comment: int


@dataclass(frozen=True, slots=True)
class CloseAs:
    kind: ClassVar = "own close"
    by: Person
    reason: str  # GitHub's, or "#12" for a duplicate of that issue


@dataclass(frozen=True, slots=True)
class ReopenAs:
    kind: ClassVar = "own reopen"
    by: Person
    reason: str  # for which it was closed, which an undo needs


PersonalEffect = Reply | DeleteReply | CloseAs | ReopenAs
Effect = (
    (Comment | Note | DeleteComment | React)
    | CloseByRule
    | (Label | Unlabel | SetType | Assign | Unassign)
    | (Close | CloseElsewhere | Reopen | CloseNotPlanned | ReopenNotPlanned | CloseCompleted | ReopenCompleted)
    | PersonalEffect
)


def detail_of(effect: Effect) -> str:
    """As the log has it. The executor reads it back, so it must stay the same across releases."""
    match effect:
        case Comment(mentions=names) | Label(names) | Unlabel(names):
            return ", ".join(names)
        case Note(key=text) | SetType(text) | React(content=text) | Assign(text) | Unassign(text):
            return text
        case Close(original):
            return f"#{original}"
        case CloseByRule():
            return effect.words
        case CloseElsewhere(reference):
            return str(reference or "")
        case CloseAs(reason=text) | ReopenAs(reason=text):
            return text
        case DeleteComment(comment) | DeleteReply(comment=comment):
            return str(comment)
        case Reply():
            return str(effect.comment or "")
        case Reopen() | CloseNotPlanned() | ReopenNotPlanned() | CloseCompleted() | ReopenCompleted():
            return ""


@dataclass(frozen=True, slots=True)
class Done:
    """What the bot has done on an issue so far. It pings each person and adds each label once."""

    commented: bool = False  # the bot's comment stands on the issue
    pinged: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    requested: bool = False  # all that the comment did was to ask the reporter for something
    replies: tuple[str, ...] = ()  # the names of the saved replies that it gave
    ask: Ask | None = None  # what the comment asked of the reporter

    def __or__(self, other: "Done") -> "Done":
        return Done(
            self.commented or other.commented,
            tuple(dict.fromkeys(self.pinged + other.pinged)),
            tuple(dict.fromkeys(self.labels + other.labels)),
            self.requested or other.requested,
            tuple(dict.fromkeys(self.replies + other.replies)),
            self.ask or other.ask,
        )
