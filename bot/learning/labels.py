"""Learns a repository's labels, and which of them have been right often enough for the bot to add them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from .classifier import LEAST_CHANCE, Classifier, Example, Prediction, fit_classifier
from .kinds import kind_named, likeliest_kind, own_names
from .samples import Sample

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
_STAGE = re.compile(rf"\b({'|'.join(_STAGES)})\b")
# Whole groups of labels. The letters stand for blocker, effort, priority and status.
_GROUP = re.compile(r"[BEPS]-|(?i:stat|status|state|stage|lifecycle|resolution|review) ?[:/_-]")

MIN_RIGHT = 3  # fewer could be luck
TRUST = 0.5  # the weight of the guesses' own confidence, beside 1 for their record
LATEST = 10  # guesses: if most of them were wrong, staff's habits have changed

WINDOW = 3000  # of the newest labelled issues
PENALTY = 1.5
IN_USE = 150  # a label that none of so many new issues got is out of use, whatever its record
YOUNG = 200  # with fewer, the shipped model helps out

_VERSION = re.compile(r"\d\.[\dx]")  # the next release makes such a label wrong for the same kind of report

SHIPPED_BAR = 0.75


@lru_cache(maxsize=10_000)
def is_stage(label: str) -> bool:
    """Whether it records a stage of work or a decision. No report's text settles those, so they are never guessed."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label).lower())
    return bool(_GROUP.match(label) or _STAGE.search(" ".join(words)))


@dataclass(frozen=True, slots=True)
class LabelRecord:
    """Of the guesses that were at least as sure as `bar`."""

    label: str
    right: int
    guessed: int
    bar: float
    earned: bool


def records_of(predictions: Iterable[Prediction], precision: float, current: Container[str]) -> dict[str, LabelRecord]:
    """Those that have earned their place first, then those most often right. Only a `current` one can earn it."""
    by_label = defaultdict(list)
    for prediction in sorted(predictions, key=lambda prediction: (-prediction.chance, prediction.right)):
        by_label[prediction.name].append(prediction)
    tried = (_record(label, own, precision) for label, own in by_label.items())
    records = (each if each.label in current else replace(each, earned=False) for each in tried)
    return {each.label: each for each in sorted(records, key=lambda each: (not each.earned, -each.right, each.label))}


def _record(label: str, predictions: list[Prediction], precision: float) -> LabelRecord:
    """The lowest bar that keeps the precision. `predictions` are the surest first.

    Among so many bars, one often passes by luck, so the confidence of the guesses must bear the record out.
    """
    rights = list(accumulate(int(prediction.right) for prediction in predictions))
    expected = list(accumulate(prediction.chance for prediction in predictions))
    for guessed in range(len(predictions), 0, -1):
        right, needed = rights[guessed - 1], precision * guessed
        if right >= max(MIN_RIGHT, needed) and (right + TRUST * expected[guessed - 1]) / (1 + TRUST) >= needed:
            bar = LEAST_CHANCE if guessed == len(predictions) else predictions[guessed - 1].chance
            latest = sorted(predictions[:guessed], key=lambda prediction: prediction.number)[-LATEST:]
            return LabelRecord(label, right, guessed, bar, earned=2 * sum(each.right for each in latest) >= len(latest))
    return LabelRecord(label, rights[-1], len(predictions), LEAST_CHANCE, earned=False)


@dataclass(frozen=True, slots=True)
class Validation:
    """How guessing has gone. It is small, so pages can load it without the classifier."""

    issues: int  # that it learned from
    labels: tuple[str, ...]  # the most used first
    current: frozenset[str]  # those that are in use and name no version
    predictions: tuple[Prediction, ...]
    shipped_predictions: tuple[Prediction, ...]  # while it is young

    @property
    def is_young(self) -> bool:
        return self.issues < YOUNG


def learn_labels(samples: Sequence[Sample]) -> tuple[Classifier | None, Validation]:
    """An issue that nobody labelled teaches nothing: any label might have suited it."""
    topics = ((each, {label for label in each.outcome.labels if not is_stage(label)}) for each in samples)
    taught = [(each, got) for each, got in topics if got or not all(map(is_stage, each.outcome.removed))][-WINDOW:]
    examples = [Example(each.opened, got, each.opened.labels) for each, got in taught]
    classifier, predictions = fit_classifier(examples, PENALTY)
    labels = tuple(label for label, _ in Counter(label for _, got in taught for label in sorted(got)).most_common())
    removals = [
        Prediction(each.opened.number, label, 1, False) for each, _ in taught for label in sorted(each.outcome.removed)
    ]
    shipped = _with(removals, _shipped_predictions(examples, labels)) if len(examples) < YOUNG else ()
    in_use = {label for each in samples[-IN_USE:] for label in each.outcome.labels}
    current = frozenset(label for label in in_use if not _VERSION.search(label))
    return classifier, Validation(len(examples), labels, current, _with(removals, predictions), shipped)


def _with(removals: list[Prediction], predictions: list[Prediction]) -> tuple[Prediction, ...]:
    """A label that staff took off counts against it, even if today's model would not have guessed it."""
    return tuple(
        {(each.number, each.name): each for each in predictions + removals if not is_stage(each.name)}.values()
    )


def _shipped_predictions(examples: list[Example], labels: Sequence[str]) -> list[Prediction]:
    names = own_names(labels)
    return [
        Prediction(opened.number, names.get(kind, kind), chance, kind in map(kind_named, got))
        for opened, got, given in examples
        if not any(map(kind_named, given))
        for kind, chance in [likeliest_kind(opened.terms)]
    ]


def all_records(validation: Validation, existing: Collection[str] | None, precision: float) -> list[LabelRecord]:
    """Those that have earned their place come first."""
    records = records_of(validation.predictions, precision, validation.current)
    for shipped in shipped_records(validation, existing, precision).values():
        if shipped.earned and not (shipped.label in records and records[shipped.label].earned):
            records[shipped.label] = shipped
    kept = (record for record in records.values() if existing is None or record.label in existing)
    return sorted(kept, key=lambda record: not record.earned)


def shipped_records(
    validation: Validation, existing: Collection[str] | None, precision: float
) -> dict[str, LabelRecord]:
    """By kind. The shipped model earned its place on other trackers, and keeps it until staff here disagree."""
    if not validation.is_young:
        return {}
    used = (label for label in validation.labels if existing is None or label in existing)
    bar, records = max(SHIPPED_BAR, precision), {}
    for kind, label in own_names([*used, *sorted(existing or ())]).items():
        outcomes = [
            each.right
            for each in validation.shipped_predictions
            if kind_named(each.name) == kind and each.chance >= bar
        ]
        records[kind] = LabelRecord(
            label, sum(outcomes), len(outcomes), bar, sum(outcomes) >= precision * len(outcomes)
        )
    return records
