"""What the engine would have made of each past issue, and how its learned labels would have fared."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...domain.config import Caution
from ...domain.issue import Issue, Thread
from ...domain.project import Project
from ...engine.lookups import triage_offline
from ...features.case import Case
from ...features.feature import Findings
from ...features.findings import DUPLICATES, LABELS, PROBLEMS, RULES
from ...learning.labels import LabelRecord, Validation, all_records, is_stage
from ...search.issues.matching import Duplicate
from ...search.vectors import Encode
from ..simulator import simulate, with_learning
from ..truth import MarkedGroups
from .past import Past


@dataclass(frozen=True, slots=True)
class Outcome:
    issue: Issue  # as it is today
    ranked: list[int]
    suggestions: tuple[Duplicate, ...]  # likely and related, at the project's caution
    comment: str | None
    reasons: list[str]  # for the comment
    problems: list[str]  # the titles of those that the comment names
    labels: tuple[str, ...] = ()  # the learned ones that it was sure of
    validation: Validation | None = None  # with labels, by then
    rules: frozenset[str] = frozenset()  # the names of those that fire
    repository: str = ""  # as far as it was known then
    pointers: frozenset[int] = frozenset()  # the earlier issues that its first replies cite
    linked: frozenset[int] = frozenset()  # those that any reply cites, or that were marked as the same

    def likely(self, caution: Caution) -> list[int]:
        return [duplicate.issue.number for duplicate in self.suggestions if caution in duplicate.likely_at]


def _rules(case: Case, found: Findings, today: Issue) -> frozenset[str]:
    """Those about a label fire later, when staff add it."""
    labelled = replace(case.thread, issue=replace(case.thread.issue, labels=today.labels))
    later = (each for each in RULES.find(replace(case, thread=labelled), found) if each.rule.when.label)
    return frozenset(each.name for each in (*found[RULES], *later))


def outcomes_of(past: Past, encode: Encode | None = None) -> Iterator[Outcome]:
    """Oldest issue first."""
    groups = MarkedGroups(thread.issue for thread in past.threads)
    known: dict[int, Thread] = {}
    for step in with_learning(simulate(past.threads, past.project, encode=encode)):
        known |= {thread.issue.number: thread for thread in step.changed}
        result = triage_offline(step.case, known)
        repository = step.case.project.full_name
        earlier = result.found[DUPLICATES]
        yield Outcome(
            issue=step.final.issue,
            ranked=list(earlier.ranked),
            suggestions=() if past.project.ignores(step.case.thread.issue) else earlier.duplicates,
            comment=result.comment,
            reasons=list(result.reasons),
            problems=[match.problem.title for match in result.stated[PROBLEMS]],
            labels=tuple(guess.label for guess in result.stated[LABELS].ranked if guess.sure),
            validation=step.case.learned.validation if step.case.learned else None,
            rules=_rules(step.case, result.found, step.final.issue),
            repository=repository,
            pointers=frozenset(groups.pointers(step.final, repository)),
            linked=frozenset(groups.linked(step.final, repository) if earlier.duplicates else ()),
        )


@dataclass(frozen=True, slots=True)
class Labelling:
    issues: int  # to which it would have added a label
    checked: int  # labels, on issues that people labelled too
    right: int
    records: list[LabelRecord]  # as they stand today


def labelling(outcomes: Sequence[Outcome], project: Project) -> Labelling:
    checks = Counter(
        label in each.issue.labels
        for each in outcomes
        if not all(map(is_stage, each.issue.labels))
        for label in each.labels
    )
    precision, validation = project.config.labels.precision, outcomes[-1].validation
    records = all_records(validation, project.labels, precision) if validation else []
    return Labelling(sum(bool(each.labels) for each in outcomes), checks.total(), checks[True], records)
