"""What one thread teaches: how the issue looked when it opened, and what people then did with it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from ..domain.issue import LabelEvent, Thread
from ..search.vectors import Vectors
from .replies import StaffReply, staff_replies
from .terms import Terms, terms_of

FORM_LABELS_WITHIN = timedelta(minutes=2)  # an issue form's labels are added by the author, as the issue opens


@dataclass(frozen=True, slots=True)
class Opened:
    number: int
    author: str | None
    labels: frozenset[str]  # those that the form or the author set
    terms: Terms
    vectors: Vectors | None


@dataclass(frozen=True, slots=True)
class Outcome:
    labels: frozenset[str] = frozenset()  # those that it has, without the bot's that staff have not seen
    removed: frozenset[str] = frozenset()  # the bot's that staff took off
    attended: bool = False  # staff have replied, labelled or closed
    people: tuple[str, ...] = ()  # who replied or was assigned, the first to reply first
    staff: frozenset[str] = frozenset()  # lower-case logins, of those people
    kept: frozenset[str] = frozenset()  # the bot's among `labels`, if staff have changed no label since
    attended_at: datetime | None = None
    closed_at: datetime | None = None
    has_label_events: bool = False  # other than the form's


@dataclass(frozen=True, slots=True)
class Sample:
    opened: Opened
    outcome: Outcome
    replies: tuple[StaffReply, ...] = ()


def sample_of(thread: Thread, vectors: Vectors | None, clicked: Collection[str] = ()) -> Sample:
    return Sample(opened_as(thread, form_labels(thread), vectors), outcome_of(thread, clicked), staff_replies(thread))


def opened_as(thread: Thread, labels: Collection[str], vectors: Vectors | None) -> Opened:
    issue = thread.issue
    facts = [f"label {label.lower()}" for label in labels] or ["no label"]
    facts.append("by staff" if thread.is_staff(issue.author) else "by an outsider")
    facts.append(f"by {issue.author}".lower())
    return Opened(issue.number, issue.author, frozenset(labels), terms_of(issue, facts), vectors)


def form_labels(thread: Thread) -> set[str]:
    return {event.label for event in thread.label_events if _is_from_form(event, thread)}


def outcome_of(thread: Thread, clicked: Collection[str] = ()) -> Outcome:
    """`clicked` are labels that a bot wrote because staff told it to."""
    issue = thread.issue
    by_bots = {
        e.label: e.created_at for e in thread.label_events if e.added and e.actor_is_bot and e.label not in clicked
    }
    by_people = [e for e in thread.label_events if not (e.actor_is_bot or _is_from_form(e, thread))]
    answers = [c for c in thread.comments if c.author and not c.author_is_bot and c.author != issue.author]
    visits = [event.created_at for event in by_people]
    visits += [c.created_at for c in answers if c.created_at and thread.is_staff(c.author)]
    visits += [issue.closed_at] if issue.closed_at and _staff_closed(thread) else []
    unseen = {label for label, added_at in by_bots.items() if not any(visit >= added_at for visit in visits)}
    unchecked = {label for label, added_at in by_bots.items() if not any(e.created_at >= added_at for e in by_people)}
    labels = frozenset(issue.labels) - unseen
    taken_off = {event.label for event in by_people if not event.added}
    people = [
        login for login in (*(each.author for each in answers), *issue.assignees) if login and login != issue.author
    ]
    return Outcome(
        labels=labels,
        removed=frozenset(taken_off.intersection(by_bots).difference(issue.labels)),
        attended=bool(visits or clicked),
        people=tuple(dict.fromkeys(people)),
        staff=frozenset(login.lower() for login in people if thread.is_staff(login)),
        kept=labels & unchecked,
        attended_at=min(visits, default=None),
        closed_at=(issue.closed_at or issue.created_at) if issue.state == "closed" else None,
        has_label_events=bool(by_people or by_bots),
    )


def _staff_closed(thread: Thread) -> bool:
    """Only its author and bots can close an issue without being staff."""
    closer = thread.issue.closed_by
    return not closer or thread.is_staff(closer) or not (closer == thread.issue.author or closer.endswith("[bot]"))


def _is_from_form(event: LabelEvent, thread: Thread) -> bool:
    issue = thread.issue
    is_early = issue.created_at is not None and event.created_at - issue.created_at <= FORM_LABELS_WITHIN
    return event.added and is_early and event.actor == issue.author
