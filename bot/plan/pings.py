"""Who the comment mentions: three at most in an issue's life, each once."""

from collections.abc import Sequence

from ..issue import Thread
from ..match.citations import already_involved
from ..match.findings import Owner, Reason
from .marker import Done

MAX_PINGS = 3


def new_pings(owners: Sequence[Owner], thread: Thread, done: Done) -> tuple[str, ...]:
    room = MAX_PINGS - len(done.pinged)
    if not owners or room <= 0:
        return ()
    told = already_involved(thread) | {handle.lower() for handle in done.pinged}
    return tuple(owner.handle for owner in owners if owner.handle.lower() not in told)[:room]


def shown_pings(owners: Sequence[Owner], done: Done) -> list[Owner]:
    """A mention stays for as long as the comment does: one that left and came back in an edit would ping again."""
    reasons = {owner.handle.lower(): owner.reason for owner in owners}
    standing = [handle for handle in done.pinged if handle not in done.retired]
    return [Owner(handle, reasons.get(handle.lower(), Reason("for an earlier finding"))) for handle in standing]
