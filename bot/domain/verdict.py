"""What staff said about an issue. It outranks every model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import reduce
from typing import Literal

from .document import SiblingKey

OnFix = Literal["fixed", "not-fixed", "retest"]  # their `other` is a pull request; a retest is asked of the reporter
Personal = Literal["comment", "close", "reopen"]  # done under the maintainer's own name; a "reply" is a saved one
OnSibling = Literal["elsewhere", "not-elsewhere"]  # a duplicate in a sibling, or none; their `detail` is its key
Tagging = Literal["label", "unlabel", "assign", "unassign"]
Kind = Literal[
    "duplicate", "not-duplicate", "known", "mute", "unmute", "skip", "ask", "reply", "finish", "snooze",
    Tagging, Personal, OnFix, OnSibling,
]  # fmt: skip
STATE_CHANGES = ("duplicate", "elsewhere", "fixed", "close", "reopen")

# A verdict from the review pages is pending until a job has carried it out, and undoing until one has taken it back.
# One that is undone is kept only while it has an error to show.
State = Literal["standing", "pending", "undoing", "refused", "undone"]

MARK = "github"
REVIEW = "review "


@dataclass(frozen=True, slots=True)
class Verdict:
    """One thing that one person said: "#7 repeats #3", "this is the known problem X", "stay quiet here"."""

    number: int
    source: str  # where it was said: MARK for GitHub's own duplicate mark, REVIEW and an id, or a command's comment
    kind: Kind
    author: str | None
    decided_at: datetime
    other: int | None = None
    problem: str | None = None
    state: State = "standing"
    error: str | None = None  # why it could not be carried out, or taken back
    # The label, the login, the question, the saved reply's name, the fix's release, the close's reason, or the day
    # on which a snooze ends.
    detail: str | None = None
    seen: str | None = None  # the issue as it was on screen, as a `Seen`
    text: str | None = None  # the maintainer's own reply, until GitHub has it
    token: str | None = field(default=None, repr=False)  # theirs, encrypted, until the job has used it

    @property
    def review_id(self) -> int | None:
        return int(self.source.removeprefix(REVIEW)) if self.source.startswith(REVIEW) else None


@dataclass(frozen=True, slots=True)
class Ruling:
    """What the verdicts on one issue add up to."""

    duplicate_of: int | None = None
    not_duplicate_of: frozenset[int] = frozenset()
    never_duplicate: bool = False
    known: str | None = None  # a problem's id, or "none"
    muted: bool = False
    marked: int | None = None  # as its original, on GitHub
    not_in_siblings: frozenset[SiblingKey] = frozenset()  # the matches in other repositories that staff rejected

    @property
    def original(self) -> int | None:
        """What the issue is a duplicate of. A command or a review outranks the mark on GitHub."""
        overruled = self.never_duplicate or self.marked in self.not_duplicate_of
        return self.duplicate_of or (None if overruled else self.marked)


def ruling_of(verdicts: Iterable[Verdict]) -> Ruling:
    """The verdicts come oldest first, and later ones win."""
    return reduce(_after, verdicts, Ruling())


def _after(before: Ruling, verdict: Verdict) -> Ruling:
    other, rejected = verdict.other, before.not_duplicate_of
    match verdict.kind:
        case "duplicate" if verdict.source == MARK:
            return replace(before, marked=other)
        case "duplicate":
            return replace(before, duplicate_of=other, not_duplicate_of=rejected - {other}, never_duplicate=False)
        case "not-duplicate" if other is not None:
            still = None if before.duplicate_of == other else before.duplicate_of
            return replace(before, duplicate_of=still, not_duplicate_of=rejected | {other})
        case "not-duplicate":
            return replace(before, duplicate_of=None, never_duplicate=True)
        case "not-elsewhere" if verdict.detail:
            return replace(before, not_in_siblings=before.not_in_siblings | {SiblingKey.parse(verdict.detail)})
        case "known":
            return replace(before, known=verdict.problem)
        case "mute" | "unmute":
            return replace(before, muted=verdict.kind == "mute")
        case _:
            return before
