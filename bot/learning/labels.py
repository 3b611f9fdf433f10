"""Learns a repository's labels, and tries its guesses on past issues."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..domain.config import Labels
from ..text.deferred import deferred
from .classifier import LEAST_CHANCE, Classifier, Example, first_tested, fit_classifier
from .kinds import kind_named, likeliest_kind, own_names
from .records import LabelRecord, Reason, Result, Trial, records_of
from .samples import Outcome, Sample

_STAGES = (
    # Waiting for someone
    r"needs?|needed|requires?|required|a?wait\w*|pending|blocked|block(er|ing)|on hold|more info\w*|no response|stale"
    r"|inactive|frozen|locked",
    # How far it has come
    r"(un)?triaged?|(un)?confirmed|(un)?verified|reproduced|investigat\w+|assessed"
    r"|in progress|wip|in review|ready|done|fixed|has (pr|fix|patch)|fix submitted|resolved|answered|closed"
    r"|released|backport\w*|rollup|final comment",
    # What was decided
    r"wontfix|won ?t (fix|do)|not planned|invalid|duplicate|accepted|approved|declined|rejected|postponed|deferred"
    r"|by design|as (intended|designed)|not a bug|can(no| )?t reproduce|worksforme|spam|wish\w*|icebox|backlog|roadmap"
    r"|planned|writeup",
    # How urgent it is, and who should do it
    r"priority|prio|p\d|severity|urgent|critical|wanted|welcome|good first|first timers?|beginner|easy|up for grabs"
    r"|hacktoberfest|bounty|effort|difficulty",
)
_STAGE = deferred(rf"\b({'|'.join(_STAGES)})\b")
# Whole groups of labels. The letters stand for blocker, effort, priority and status.
_GROUP = deferred(r"[BEPS]-|(?i:stat|status|state|stage|lifecycle|resolution|review) ?[:/_-]")

WINDOW = 3000  # of the newest labelled issues
PENALTY = 1.5
IN_USE = 150  # a label that none of so many new issues got is out of use, whatever its record
HANDLED = 500  # of the issues that staff handled last, which show how often they label at all
YOUNG = 200  # with fewer, the shipped model helps out

_VERSION = deferred(r"\d\.[\dx]")  # the next release makes such a label wrong for the same kind of report


@lru_cache(maxsize=10_000)
def is_stage(label: str) -> bool:
    """Whether it records a stage of work or a decision. No report's text settles those, so they are never guessed."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label).lower())
    return bool(_GROUP.match(label) or _STAGE.search(" ".join(words)))


@dataclass(frozen=True, slots=True)
class Validation:
    """How guessing has gone. It is small, so pages can load it without the classifier."""

    issues: int  # that it learned from
    labels: tuple[str, ...]  # the most used first
    current: frozenset[str]  # those that people still use
    trials: tuple[Trial, ...]
    shipped_trials: tuple[Trial, ...]  # while it is young

    @property
    def is_young(self) -> bool:
        return self.issues < YOUNG

    def records(self, rules: Labels, *, shipped: bool = False) -> dict[str, LabelRecord]:
        """Labels that the config lists are proved by themselves, as no others will be added beside them."""
        trials, barred = self.shipped_trials if shipped else self.trials, dict[str, Reason]()
        for label in {each.label for each in trials}:
            if _VERSION.search(label):
                barred[label] = "version"
            elif label not in self.current:
                barred[label] = "unused"
        records = records_of(trials, rules.precision, barred)
        if isinstance(rules.learned, bool):
            return records
        listed = records_of([each for each in trials if rules.adds(each.label)], rules.precision, barred)
        return {label: each for label, each in records.items() if not rules.adds(label)} | listed


def all_records(validation: Validation, existing: Collection[str] | None, rules: Labels) -> list[LabelRecord]:
    """Those that have earned their place first, then those most often right."""
    records = validation.records(rules)
    for label, shipped in validation.records(rules, shipped=True).items():
        if label not in records or (shipped.earned and not records[label].earned):
            records[label] = shipped
    kept = (each for each in records.values() if existing is None or each.label in existing)
    return sorted(kept, key=lambda each: (not each.earned, -each.right, each.label))


def learn_labels(samples: Sequence[Sample]) -> tuple[Classifier | None, Validation]:
    """An issue that nobody labelled teaches nothing, as any label might have suited it. But guesses are tried on it."""
    taught = [each for each in samples if _topics(each.outcome.labels | each.outcome.removed)][-WINDOW:]
    examples = [Example(each.opened, _topics(each.outcome.labels), each.opened.labels) for each in taught]
    classifier, predictions = fit_classifier(examples, PENALTY)
    labels = tuple(label for label, _ in Counter(name for each in examples for name in sorted(each.got)).most_common())
    recent = _handled(samples)[-HANDLED:]
    unlabelled = [each for each in recent if not _topics(each.outcome.labels | each.outcome.removed)]
    guesses = [(each.number, each.name, each.chance) for each in predictions]
    if classifier:
        first = examples[first_tested(len(examples))].opened.number
        guesses += [
            (each.opened.number, guess.name, guess.chance)
            for each in unlabelled
            if each.opened.number > first
            for guess in classifier.guess(each.opened, each.opened.labels)
        ]
    shipped = _trials(_shipped_guesses(taught + unlabelled, labels), samples, recent) if len(taught) < YOUNG else ()
    shipped = tuple(each for each in shipped if kind_named(each.label))
    current = frozenset(label for each in samples[-IN_USE:] for label in each.outcome.labels - each.outcome.kept)
    return classifier, Validation(len(taught), labels, current, _trials(guesses, samples, recent), shipped)


def _topics(labels: Iterable[str]) -> set[str]:
    return {label for label in labels if not is_stage(label)}


def _handled(samples: Sequence[Sample]) -> list[Sample]:
    """In the order in which they were closed or staff came to them.

    A history without label events shows an issue's labels only once it is closed, so there a reply says nothing.
    """
    is_dated = any(each.outcome.has_label_events for each in samples)
    times = (((each.outcome.attended_at if is_dated else None) or each.outcome.closed_at) for each in samples)
    return [samples[place] for _, place in sorted((time, place) for place, time in enumerate(times) if time)]


def _shipped_guesses(samples: Iterable[Sample], labels: Sequence[str]) -> Iterator[tuple[int, str, float]]:
    names = own_names(labels)
    for each in samples:
        if not any(map(kind_named, each.opened.labels)):
            kind, chance = likeliest_kind(each.opened.terms)
            if kind in names:
                yield each.opened.number, names[kind], chance


def _trials(
    guesses: Iterable[tuple[int, str, float]], samples: Sequence[Sample], recent: Sequence[Sample]
) -> tuple[Trial, ...]:
    """Oldest issue first. A label that a bot added is tried at every bar, whatever today's model would guess."""
    outcomes = {each.opened.number: each.outcome for each in samples}
    chances = {(number, label): chance for number, label, chance in guesses if chance >= LEAST_CHANCE}
    if chances:
        first = min(chances)[0]
        added = ((number, _topics(each.kept | each.removed)) for number, each in outcomes.items() if number >= first)
        chances |= {(number, label): 1 for number, labels in added for label in labels}
    numbers = {each.opened.number for each in recent}
    return tuple(
        Trial(number, label, chance, _result(label, outcomes[number]), number in numbers)
        for (number, label), chance in sorted(chances.items())
    )


def _result(label: str, outcome: Outcome) -> Result:
    if label in outcome.removed:
        return "removed"
    if label in outcome.labels:
        return "kept" if label in outcome.kept else "right"
    return "wrong" if _topics(outcome.labels - outcome.kept | outcome.removed) else "unlabelled"
