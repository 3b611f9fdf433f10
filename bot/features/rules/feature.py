"""Rules in a triage: which of them fire, and the labels, type, pings, saved replies and close that they give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...domain.config import Rule, When
from ...domain.effect import CloseByRule
from ...domain.reason import Owner, Reason
from ...domain.verdict import Ruling
from ...text.citations import already_involved
from ...text.forms import is_any_of
from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from ..releases.feature import RELEASES
from .conditions import Facts, matching


@dataclass(frozen=True, slots=True)
class Fired:
    name: str
    rule: Rule
    because: tuple[str, ...]  # each condition, with the value of it that matched
    owners: tuple[Owner, ...]
    spared: str | None = None  # why a rule that closes leaves the issue open

    @property
    def close(self) -> CloseByRule | None:
        return CloseByRule(self.rule.close, self.name) if self.rule.close and not self.spared else None


class Rules(Feature[tuple[Fired, ...]]):
    name = "rules"
    nothing = ()
    for_staff = True

    def find(self, case: Case, found: Findings) -> tuple[Fired, ...]:
        facts = facts_of(case, found)
        return tuple(filter(None, (_fire(name, rule, facts) for name, rule in case.project.config.all_rules())))

    def claims(self, finding: tuple[Fired, ...]) -> list[str]:
        return [f"@{owner.handle}" for each in finding for owner in each.owners]

    def only(self, finding: tuple[Fired, ...], is_claimed: Callable[[str], bool]) -> tuple[Fired, ...]:
        return tuple(each for each in finding if any(map(is_claimed, self.claims((each,)))))

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        handles = {owner.handle.lower() for owner in self.pings(case, stated)}
        stands = handles.intersection(map(str.lower, case.done.pinged))
        is_news = handles and case.may_ping and handles - already_involved(case.thread)
        return [Trigger("a rule that pings")] if (stands or is_news) and not case.ruling.original else []

    def pings(self, case: Case, found: Findings) -> list[Owner]:
        return [owner for each in found[self] for owner in each.owners]

    def labels(self, case: Case, stated: Findings) -> list[tuple[str, str]]:
        return [(label, f"The rule “{each.name}” gives it") for each in stated[self] for label in each.rule.labels]

    def replies(self, case: Case, stated: Findings) -> list[str]:
        if case.ruling.original or case.thread.is_staff(case.thread.issue.author):
            return []
        # A reply that goes with a close says so. Under review, a maintainer reads it first.
        is_posted = case.project.config.mode == "comment"
        return [each.rule.reply for each in stated[self] if each.rule.reply and not (each.spared and is_posted)]

    def close(self, case: Case, stated: Findings) -> CloseByRule | None:
        return next((each.close for each in stated[self] if each.close), None)

    def issue_type(self, case: Case, stated: Findings) -> str | None:
        return next((each.rule.type for each in stated[self] if each.rule.type), None)

    def explain(self, case: Case, found: Findings, fully: bool) -> Iterator[str]:
        fired, facts = {each.name: each for each in found[self]}, facts_of(case, found)
        for name, rule in case.project.config.all_rules():
            if name in fired:
                but = f", but it stays open, as {fired[name].spared}" if fired[name].spared else ""
                yield f"{name} fired on {' and '.join(fired[name].because)}, so: {rule.describe_actions()}{but}"
            elif fully and _met(rule.when, facts):
                yield f"{name} did not fire: its `unless` holds, on {' and '.join(_met(rule.unless, facts))}"
            elif fully:
                unmet = (subject for subject, values in rule.when.conditions() if not matching(subject, values, facts))
                yield f"{name} did not fire: no match for {', '.join(unmet)}"

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {
            "rules": [
                {"name": each.name, "because": list(each.because)} | ({"spared": each.spared} if each.spared else {})
                for each in found[self]
            ]
        }


def facts_of(case: Case, found: Findings) -> Facts:
    """A regression is one that the reporter describes, or a fault that an earlier release had fixed."""
    return Facts(case, bool(case.reading.report.environment.regression or found[RELEASES].acts_on_regression))


def _met(conditions: When, facts: Facts) -> list[str]:
    """Each condition with the value of it that matched, or nothing unless all hold."""
    because = []
    for subject, values in conditions.conditions():
        if not (matched := matching(subject, values, facts)):
            return []
        because.append(f"{subject}: {matched[0]}")
    return because


def _fire(name: str, rule: Rule, facts: Facts) -> Fired | None:
    if not (because := _met(rule.when, facts)) or _met(rule.unless, facts):
        return None
    wanted = {label.lower() for label in rule.when.label}
    labels = {label: (by or "").lower() for label, by in facts.labels.items() if label.lower() in wanted}
    reason = Reason("follows the label", tuple(labels)) if labels else Reason("follows", (rule.name or because[0],))
    handles = filter(facts.case.project.can_notify, rule.ping)
    owners = tuple(Owner(handle, reason) for handle in handles if handle.lower() not in labels.values())
    return Fired(name, rule, tuple(because), owners, _why_spared(facts.case) if rule.close else None)


def _why_spared(case: Case) -> str | None:
    issue, config = case.thread.issue, case.project.config
    reasons = {
        f"the mode is {config.mode}": config.mode != "comment",
        "it has been closed before": issue.state == "closed" or issue.state_reason == "reopened",
        "staff opened it": case.thread.is_staff(issue.author),
        "staff have handled it": case.thread.is_handled() or case.ruling != Ruling(),
        "it has a label in labels.keep_open": is_any_of(issue.labels, config.labels.keep_open),
        "it is no longer new": not case.is_new,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


FEATURE = RULES = Rules()
