"""What has become of the bot's writes on an issue, from what the executor logged and never from what was planned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..store.effects import Logged
from ..store.triages import TriageRecord
from .effects import describe

State = Literal["commented", "deleted", "refused", "held", "discarded", "acted", "silent", "waiting"]


@dataclass(frozen=True)
class Status:
    state: State
    error: str | None = None


def comment_status(record: TriageRecord, effects: Sequence[Logged], is_posted: bool | None = None) -> Status:
    """`effects` are the bot's own last ones of each kind, and `is_posted` is GitHub's word, where it was asked."""
    refusals = (f"Could not {describe(each.kind, each.detail)}: {each.error}" for each in effects if each.error)
    error = " ".join(f"{each.rstrip('.')}." for each in refusals) or None
    if is_posted is None:
        is_posted = bool(record.comment_id or record.outcome == "commented") and record.outcome != "deleted"
    if is_posted:
        return Status("commented", error)
    if record.comment_id or record.outcome == "commented":
        return Status("deleted")
    if error:
        return Status("refused", error)
    if record.outcome == "held":
        answer = record.review_of(record.comment)
        return Status("held" if answer is None else "waiting" if answer == "approved" else "discarded")
    return Status("acted" if any(each.outcome == "done" for each in effects) else "silent")
