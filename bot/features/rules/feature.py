"""Rules in a triage: which of them fire, and the labels, type, pings and saved replies that they give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...domain.config import Rule
from ...domain.reason import Owner, Reason
from ...text.citations import already_involved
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

    def labels(self, case: Case, stated: Findings) -> list[str]:
        return [label for each in stated[self] for label in each.rule.labels]

    def replies(self, case: Case, stated: Findings) -> list[str]:
        if case.ruling.original or case.thread.is_staff(case.thread.issue.author):
            return []
        return [each.rule.reply for each in stated[self] if each.rule.reply]

    def issue_type(self, case: Case, stated: Findings) -> str | None:
        return next((each.rule.type for each in stated[self] if each.rule.type), None)

    def explain(self, case: Case, found: Findings, fully: bool) -> Iterator[str]:
        fired, facts = {each.name: each for each in found[self]}, facts_of(case, found)
        for name, rule in case.project.config.all_rules():
            if name in fired:
                yield f"{name} fired on {' and '.join(fired[name].because)}, so: {rule.describe_actions()}"
            elif fully:
                unmet = (subject for subject, values in rule.when.conditions() if not matching(subject, values, facts))
                yield f"{name} did not fire: no match for {', '.join(unmet)}"

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"rules": [{"name": each.name, "because": list(each.because)} for each in found[self]]}


def facts_of(case: Case, found: Findings) -> Facts:
    """A regression is one that the reporter describes, or a fault that an earlier release had fixed."""
    return Facts(case, bool(case.reading.report.environment.regression or found[RELEASES].acts_on_regression))


def _fire(name: str, rule: Rule, facts: Facts) -> Fired | None:
    because = []
    for subject, values in rule.when.conditions():
        if not (matched := matching(subject, values, facts)):
            return None
        because.append(f"{subject}: {matched[0]}")
    wanted = {label.lower() for label in rule.when.label}
    labels = {label: (by or "").lower() for label, by in facts.labels.items() if label.lower() in wanted}
    reason = Reason("follows the label", tuple(labels)) if labels else Reason("follows", (rule.name or because[0],))
    handles = filter(facts.case.project.can_notify, rule.ping)
    owners = tuple(Owner(handle, reason) for handle in handles if handle.lower() not in labels.values())
    return Fired(name, rule, tuple(because), owners)


FEATURE = RULES = Rules()
