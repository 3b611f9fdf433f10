"""Runs the features on a case, and decides whether to speak, whom to ping and what to write."""

import logging
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..domain.config import BaseConfig
from ..domain.effect import CloseByRule, Comment, Done, Effect, Label, Note, SetType
from ..domain.issue import Thread
from ..domain.lookup import Lookup
from ..domain.record import CommentRecord
from ..features.case import Case
from ..features.feature import Feature, Findings, Trigger, Values
from ..features.findings import RULES
from ..features.registry import FEATURES
from ..text.commands import Command, parse_commands
from .asking import is_answered, saved_reply, standing_ask
from .comment import (
    FeatureFailed,
    Features,
    blaming,
    from_each,
    new_pings,
    record_comment,
    standing_pings,
    with_reasons,
    write_comment,
)
from .marker import write_marker

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Triage:
    found: Findings
    why: str
    stated: Findings = field(default_factory=Findings)  # the findings that the comment shows
    reasons: tuple[str, ...] = ()  # to comment
    comment: str | None = None  # None: write nothing
    record: CommentRecord = field(default_factory=CommentRecord)  # of the comment
    mentions: tuple[str, ...] = ()  # first pinged by this text
    labels: tuple[str, ...] = ()  # to add now
    label_reasons: dict[str, str] = field(default_factory=dict)  # by the name in lower case
    replies: tuple[Note, ...] = ()  # saved ones, to post now
    type: str | None = None  # to set now
    close: CloseByRule | None = None
    lookups: tuple[Lookup[Any], ...] = ()  # those that the case had no answer to
    analysis: Values = field(default_factory=dict)  # the features' fields in `analyze --json`
    prediction: Values = field(default_factory=dict)  # and in `replay`'s lines

    @property
    def effects(self) -> list[Effect]:
        labels = [Label(self.labels)] if self.labels else []
        types = [SetType(self.type)] if self.type else []
        return [
            *labels,
            *types,
            *self.replies,
            *([Comment(self.comment, self.mentions, self.record)] if self.comment else []),
            *([self.close] if self.close else []),  # last, so that a run that stops half-way is run again
        ]

    @property
    def text(self) -> str | None:
        """All that it would post, as a maintainer is asked to approve it."""
        return "\n\n---\n\n".join(filter(None, [*(reply.text for reply in self.replies), self.comment])) or None


def triage(case: Case) -> Triage:
    features = list(FEATURES)
    while True:
        try:
            return _triage(case, features)
        except FeatureFailed as failure:
            log.error("the feature %s failed, and is left out", failure.feature.name, exc_info=failure.__cause__)
            features.remove(failure.feature)


def is_complete(case: Case) -> bool:
    """Whether the report lacks nothing that the bot would ask for."""
    found = triage(case).found
    return not any(feature.lacks(found) for feature in FEATURES)


def explain(case: Case, result: Triage, fully: bool = False) -> list[str]:
    return [line for feature in FEATURES for line in feature.explain(case, result.found, fully)]


def _triage(case: Case, features: Features) -> Triage:
    # An answer to a command stays an answer through later edits.
    if case.done.commented and was_asked(case.thread, case.project.config):
        case = replace(case, asked=True)
    found = Findings()
    for feature in features:
        with blaming(feature):
            found.by_name[feature.name] = feature.find(case, found)
            found.by_name.update(feature.amendments(found))
    result = decide(case, found, features)
    lookups = from_each(features, lambda feature: feature.lookups(case, found))
    labels = from_each(features, lambda feature: feature.labels(case, found))
    return replace(
        result,
        label_reasons={label.lower(): why for label, why in labels},
        lookups=tuple(lookup for lookup in lookups if lookup not in case.answers),
        analysis=dict(from_each(features, lambda feature: feature.analysis(found, result.stated).items())),
        prediction=dict(from_each(features, lambda feature: feature.prediction(found).items())) | _ruled(case, result),
    )


def _ruled(case: Case, result: Triage) -> Values:
    fired = [each.name for each in result.found[RULES]]
    return {"rules": fired, "close": result.close and result.close.reason} if case.project.config.rules else {}


def decide(case: Case, found: Findings, features: Features = FEATURES) -> Triage:
    thread, done = case.thread, case.done
    if not (case.asked or case.limited_to) and (ignored := case.project.ignores(thread.issue)):
        return Triage(found, f"The issue is ignored: {ignored}.")

    speakers = [feature for feature in features if feature.for_staff or not is_for_staff(case)]
    stated = Findings(dict(from_each(speakers, lambda feature: [(feature.name, _stated(feature, case, found))])))
    triggers = reasons_to_speak(case, stated, features)
    reasons = [trigger.words for trigger in triggers]
    wanted = [] if case.limited_to else from_each(features, lambda feature: feature.labels(case, stated))
    due = _labels_due(case, [label for label, _ in wanted])
    # With no comment there is no marker, so the issue's own events tell of a label that a person removed.
    had = {label.lower() for label in (*thread.issue.labels, *(event.label for event in thread.label_events))}
    labels = tuple(label for label in due if label.lower() not in had)
    replies, issue_type = _replies_due(case, stated, features), _type_due(case, stated, features)
    close = next(filter(None, from_each(features, lambda feature: [feature.close(case, stated)])), None)
    closing = f"A rule closes it {close.words}." if close else ""
    if not (reasons or case.asked or done.commented):
        why = f"{'A rule gives a saved reply.' * bool(replies)} {closing}".strip() or why_silent(case, found, features)
        return Triage(found, why, labels=labels, replies=tuple(replies.values()), type=issue_type, close=close)
    withdrawn = not (reasons or case.asked or case.ruling.original)
    if withdrawn and not case.limited_to and len(features) < len(FEATURES):
        return Triage(found, "A part of the triage failed, so the comment stays as it is.")
    if withdrawn:
        stated = Findings()

    # The work on a duplicate goes on in the original issue, so nobody is called to it.
    callable_owners = from_each(features, lambda feature: feature.pings(case, stated))
    callable_owners = [owner for owner in callable_owners if case.project.can_notify(owner.handle)]
    may_ping = case.may_ping and any(trigger.may_ping for trigger in triggers) and not case.ruling.original
    mentions = new_pings(callable_owners, thread, done) if may_ping else ()
    owners = from_each(features, lambda feature: feature.pings(case, found))
    pings = with_reasons([*standing_pings(thread, done), *mentions], owners)
    requested = all(trigger.is_request for trigger in triggers) if triggers else done.requested
    is_asking = any(from_each(features, lambda feature: [feature.asks(stated)]))
    is_lacking = any(from_each(features, lambda feature: [feature.lacks(found)]))
    case = replace(case, done=replace(done, ask=standing_ask(case, is_asking, is_lacking, labels)))
    marked = replace(case.done | Done(True, mentions, due, replies=tuple(replies)), requested=requested)
    text = write_comment(case, stated, features, pings, withdrawn)
    return Triage(
        found,
        f"{why_spoken(reasons, withdrawn, case)} {closing}".strip(),
        stated,
        tuple(reasons),
        # A label that was already there is recorded too, so that it stays off once a person removes it.
        comment=f"{text}\n\n{write_marker(marked)}",
        record=record_comment(text, case, stated, features),
        mentions=mentions,
        labels=labels,
        replies=tuple(replies.values()),
        type=issue_type,
        close=close,
    )


def _stated(feature: Feature[object], case: Case, found: Findings) -> object:
    record = case.limited_to
    return feature.only(found[feature], partial(record.states, feature.name)) if record else found[feature]


def _labels_due(case: Case, wanted: list[str]) -> tuple[str, ...]:
    applied = {label.lower() for label in case.done.labels}
    return tuple(label for label in case.project.existing(wanted) if label.lower() not in applied)


def _replies_due(case: Case, stated: Findings, features: Features) -> dict[str, Note]:
    names = [] if case.limited_to else from_each(features, lambda feature: feature.replies(case, stated))
    return {name: note for name in names if name not in case.done.replies and (note := saved_reply(case, name))}


def _type_due(case: Case, stated: Findings, features: Features) -> str | None:
    repository = case.project.repository
    if case.limited_to or case.thread.issue.type or (repository and repository.owner_is_person):
        return None
    return next(filter(None, from_each(features, lambda feature: [feature.issue_type(case, stated)])), None)


def was_asked(thread: Thread, config: BaseConfig) -> bool:
    """Under review, only staff can ask for more than the bot would say by itself."""
    replies = thread.author_and_staff_replies()
    counted = (each for each in replies if config.mode != "review" or thread.is_staff(each.author))
    return any(Command("run") in parse_commands(each.body, config.command) for each in counted)


def is_for_staff(case: Case) -> bool:
    """Staff know their own project, and get less unless they ask."""
    return case.thread.is_staff(case.thread.issue.author) and not case.asked and case.ruling.known in (None, "none")


def reasons_to_speak(case: Case, stated: Findings, features: Features) -> list[Trigger]:
    allowed = (None,) if is_for_staff(case) else (None, *case.project.config.speak_for)
    return [trigger for trigger in _triggers(case, stated, features) if trigger.needs in allowed]


def why_spoken(reasons: list[str], withdrawn: bool, case: Case) -> str:
    if reasons:
        return f"Found {', '.join(reasons)}."
    if withdrawn:
        return "The reporter gave what was asked." if is_answered(case) else "What the comment said no longer holds."
    return "Staff marked it as a duplicate." if case.ruling.original else "Someone asked, and nothing was found."


def why_silent(case: Case, found: Findings, features: Features) -> str:
    if case.ruling.original:
        return "Staff have already marked it as a duplicate."
    if is_for_staff(case):
        return "Staff opened it, and it has no likely duplicate."
    if held_back := from_each(features, lambda feature: feature.why_silent(found)):
        return held_back[0]
    if problems := case.reading.problems:
        return f"It has the problem {problems[0].problem.id}, but the bot has nothing to add."
    nothing = "No known problem, likely duplicate or upstream match"
    if weak := [trigger.words for trigger in _triggers(case, found, features)]:
        return f"{nothing}; {' or '.join(weak)} alone is no reason to comment (see speak_for)."
    return f"{nothing}, and no trace."


def _triggers(case: Case, findings: Findings, features: Features) -> list[Trigger]:
    """The strong ones first."""
    triggers = from_each(features, lambda feature: feature.triggers(case, findings))
    return sorted(triggers, key=lambda trigger: trigger.needs is not None)
