"""What the engine would have made of each past issue, measured beside plain TF-IDF against the repository's marks."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import binomtest
from sklearn.feature_extraction.text import TfidfVectorizer

from ...domain.config import CAUTIONS, Caution
from ...domain.issue import Issue
from ...domain.project import Project
from ...engine.lookups import triage_offline
from ...features.case import Case
from ...features.feature import Findings
from ...features.findings import DUPLICATES, LABELS, PROBLEMS, RULES, with_siblings
from ...learning.labels import Validation, all_records, is_stage
from ...learning.records import LabelRecord
from ...search.issues.matching import MAX_RANKED, Duplicate
from ...search.vectors import Encode
from ..simulator import Simulation, Step, with_learning
from ..truth import MarkedGroups
from .past import Past
from .sources import Lead, leads_of
from .trial import Trial

CELLS = 5_000_000  # similarities held at once
HEADLINE_RANK = 3
RANKS = (1, HEADLINE_RANK, MAX_RANKED)
SIGNIFICANT = 0.05

Neighbours = dict[int, float]  # similarity by number, best first
Truth = Mapping[int, Collection[int]]  # for each issue that counts, the earlier issues of its marked group


@dataclass(frozen=True, slots=True)
class Outcome:
    issue: Issue  # as it is today
    ranked: list[int]
    suggestions: tuple[Duplicate, ...]  # likely and related, at the project's caution
    comment: str | None
    reasons: list[str]  # for the comment
    problems: list[str]  # the titles of those that the comment names
    labels: tuple[str, ...] = ()  # the learned ones that it was sure of
    effects: frozenset[str] = frozenset()  # the kinds of write
    validation: Validation | None = None  # with labels, by then
    rules: frozenset[str] = frozenset()  # the names of those that fire
    closed_by: str | None = None  # the rule that closes it
    repository: str = ""  # as far as it was known then
    pointers: frozenset[int] = frozenset()  # the earlier issues that its first replies cite
    linked: frozenset[int] = frozenset()  # those that any reply cites, or that were marked as the same
    leads: Mapping[str, Lead] = field(default_factory=dict)  # by source

    def likely(self, caution: Caution) -> list[int]:
        return [duplicate.issue.number for duplicate in self.suggestions if caution in duplicate.likely_at]


def _rules(case: Case, found: Findings, today: Issue) -> frozenset[str]:
    """Those about a label fire later, when staff add it."""
    labelled = replace(case.thread, issue=replace(case.thread.issue, labels=today.labels))
    later = (each for each in RULES.find(replace(case, thread=labelled), found) if each.rule.when.label)
    return frozenset(each.name for each in (*found[RULES], *later))


def simulation_of(past: Past, encode: Encode | None = None) -> Simulation:
    return Simulation(
        replace(past.project, releases=(), config=past.project.config.model_copy(update={"mode": "comment"})),
        encode=encode,
        releases=past.project.releases,
        siblings=past.siblings,
        discussions=past.discussions,
        docs=past.docs,
    )


def outcomes_of(past: Past, simulation: Simulation | None = None, trial: Trial | None = None) -> Iterator[Outcome]:
    """Oldest issue first."""
    steps = (simulation or simulation_of(past)).play(past.threads, past.pulls)
    groups = MarkedGroups(thread.issue for thread in past.threads)
    closing = {pull.number: pull.closes for pull in past.pulls}
    for step in with_learning(each for each in steps if isinstance(each, Step)):
        is_sampled = bool(trial and trial.wants(step.final.issue.number))
        step = replace(step, case=with_siblings(replace(step.case, has_model=is_sampled), step.siblings))
        result = triage_offline(step.case, step.known)
        if trial and is_sampled:
            trial.note(step, result.found)
        repository = step.case.project.full_name
        earlier, is_ignored = result.found[DUPLICATES], past.project.ignores(step.case.thread.issue)
        yield Outcome(
            issue=step.final.issue,
            ranked=list(earlier.ranked),
            suggestions=() if is_ignored else earlier.duplicates,
            comment=result.comment,
            reasons=list(result.reasons),
            problems=[match.problem.title for match in result.stated[PROBLEMS]],
            labels=() if is_ignored else tuple(guess.label for guess in result.found[LABELS].ranked if guess.sure),
            effects=frozenset(effect.kind for effect in result.effects),
            validation=step.case.learned.validation if step.case.learned else None,
            rules=_rules(step.case, result.found, step.final.issue),
            closed_by=result.close.rule if result.close else None,
            repository=repository,
            pointers=frozenset(groups.pointers(step.final, repository)),
            linked=frozenset(groups.linked(step.final, repository) if earlier.duplicates else ()),
            leads={} if is_ignored else leads_of(step, result, closing),
        )


@dataclass(frozen=True, slots=True)
class Labelling:
    issues: int  # to which it would have added a label
    checked: int  # labels, on issues that people labelled too
    right: int
    unchecked: int  # labels, on issues that nobody labelled
    records: list[LabelRecord]  # as they stand today


def labelling(outcomes: Sequence[Outcome], project: Project) -> Labelling:
    checks = Counter(
        label in each.issue.labels
        for each in outcomes
        if not all(map(is_stage, each.issue.labels))
        for label in each.labels
    )
    validation, added = outcomes[-1].validation, [len(each.labels) for each in outcomes if each.labels]
    records = all_records(validation, project.labels, project.config.labels) if validation else []
    return Labelling(len(added), checks.total(), checks[True], sum(added) - checks.total(), records)


def nearest_earlier(issues: Sequence[Issue]) -> Iterator[Neighbours]:
    """The baseline: TF-IDF cosine, with term weights from the whole history. The issues come oldest first."""
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32)
    try:
        vectors = vectorizer.fit_transform(f"{issue.title}\n{issue.body}" for issue in issues)
    except ValueError:  # not one word in them
        yield from ({} for _ in issues)
        return
    rows = max(CELLS // len(issues), 1)
    for first in range(0, len(issues), rows):
        block = (vectors[: first + rows] @ vectors[first : first + rows].T).T.toarray()
        for row, similarities in enumerate(block, first):
            earlier = similarities[:row]
            best = np.argpartition(earlier, -MAX_RANKED)[-MAX_RANKED:] if row > MAX_RANKED else np.arange(row)
            best = best[np.lexsort((best, -earlier[best]))]
            yield {issues[other].number: float(earlier[other]) for other in best.tolist() if earlier[other] > 0}


class Flag(NamedTuple):
    """An issue that is called a duplicate, of its surest match."""

    confidence: float
    number: int
    is_right: bool  # by the marks


class Pointers(NamedTuple):
    """Issues whose first replies cite an earlier one, and for how many each method had it in its top three."""

    issues: int
    bot: int
    baseline: int


@dataclass(frozen=True, slots=True)
class Flagging:
    """What comes of calling some issues duplicates."""

    issues: int = 0
    right: int = 0  # those whose surest match a mark confirms

    @property
    def precision(self) -> float:
        return self.right / self.issues if self.issues else 0


@dataclass(frozen=True, slots=True)
class Method:
    found: dict[int, set[int]]  # by rank, the duplicates whose original stands that high
    curve: list[Flagging]  # one more issue at each point

    def flagging(self, issues: int) -> Flagging:
        """Its surest flags: this many, or all that it has."""
        return [Flagging(), *self.curve][min(issues, len(self.curve))]


@dataclass(frozen=True, slots=True)
class Scores:
    originals: Truth  # of every issue
    counted: int  # issues that don't name their own original
    left_out: frozenset[int]  # those that do
    duplicates: int  # among those
    bot: Method
    baseline: Method
    cautions: dict[Caution, Flagging]
    linked: dict[Caution, int]  # flagged issues on which people marked or cited the surest match
    pointers: Pointers

    @property
    def standing(self) -> Literal["ahead", "behind", "level"]:
        """A sign test on the duplicates that only one of the two found."""
        ours, theirs = self.bot.found[HEADLINE_RANK], self.baseline.found[HEADLINE_RANK]
        if ours == theirs or binomtest(len(ours - theirs), len(ours ^ theirs)).pvalue > SIGNIFICANT:
            return "level"
        return "ahead" if len(ours) > len(theirs) else "behind"


def score(outcomes: Sequence[Outcome], baseline: Sequence[Neighbours], leaks: Collection[int]) -> Scores:
    """Both sequences are oldest first. An issue that names its own original proves nothing, and is left out."""
    groups = MarkedGroups(each.issue for each in outcomes)
    originals = {each.issue.number: groups.earlier_duplicates(each.issue.number) for each in outcomes}
    ours, theirs = {}, {}
    for outcome, neighbours in zip(outcomes, baseline, strict=True):
        number = outcome.issue.number
        if number not in leaks and not groups.gives_itself_away(outcome.issue, outcome.repository):
            ours[number], theirs[number] = outcome, neighbours

    def flags(pairs: Iterable[tuple[int, int, float]]) -> list[Flag]:
        return [Flag(confidence, number, other in originals[number]) for number, other, confidence in pairs]

    def at(caution: Caution) -> Flagging:
        likely = flags((number, other, 1) for number, each in ours.items() for other in each.likely(caution)[:1])
        return Flagging(len(likely), sum(flag.is_right for flag in likely))

    suggested = flags((n, it.issue.number, it.confidence) for n, each in ours.items() for it in each.suggestions[:1])
    nearest = flags((number, *next(iter(each.items()))) for number, each in theirs.items() if each)
    pointed = {number: each.pointers for number, each in ours.items() if each.pointers}
    return Scores(
        originals=originals,
        counted=len(ours),
        left_out=frozenset(originals.keys() - ours.keys()),
        duplicates=sum(bool(originals[number]) for number in ours),
        bot=Method(found({number: each.ranked for number, each in ours.items()}, originals), curve_of(suggested)),
        baseline=Method(found({number: list(each) for number, each in theirs.items()}, originals), curve_of(nearest)),
        cautions={caution: at(caution) for caution in CAUTIONS},
        linked={it: sum(not each.linked.isdisjoint(each.likely(it)[:1]) for each in ours.values()) for it in CAUTIONS},
        pointers=Pointers(
            len(pointed),
            len(found({number: ours[number].ranked for number in pointed}, pointed)[HEADLINE_RANK]),
            len(found({number: list(theirs[number]) for number in pointed}, pointed)[HEADLINE_RANK]),
        ),
    )


def found(ranked: Mapping[int, Sequence[int]], originals: Truth) -> dict[int, set[int]]:
    return {
        rank: {number for number, others in ranked.items() if any(it in originals[number] for it in others[:rank])}
        for rank in RANKS
    }


def curve_of(flags: Iterable[Flag]) -> list[Flagging]:
    """Surest first."""
    right = accumulate(int(flag.is_right) for flag in sorted(flags, reverse=True))
    return [Flagging(issues, so_far) for issues, so_far in enumerate(right, 1)]
