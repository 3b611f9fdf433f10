"""Decides from how past guesses turned out which labels the bot may add, and how sure of one it must be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal, NamedTuple

from .classifier import LEAST_CHANCE

CONFIRMED = 0.5  # the least share of guesses that staff must give too, counting the issues that they left unlabelled
SLACK = 0.2  # however good the rest are, a guess whose own chance is further below the precision is not added
MIN_RIGHT = 2
LATEST, LATEST_OF_ALL = 10, 40  # guesses, of one label and of all, in which a change of habits shows first

# In standard errors
PASS = 1.28  # a one-sided confidence of 90%
FAULT = 2  # each of many labels is tested, and an unlucky one should not be dropped
PROOF = 2.58  # 99.5%, at some bar: many are tried again and again, so one would pass at 90% by luck

# What staff did. "unlabelled": they gave no label at all. "kept" and "removed" are of a label that a bot had added.
Result = Literal["right", "wrong", "unlabelled", "kept", "removed"]
Reason = Literal["unused", "version", "untried", "inaccurate", "unlabelled", "lately", "unproven"]


class Trial(NamedTuple):
    """A guess for a past issue, and what came of it."""

    number: int
    label: str
    chance: float
    result: Result
    is_recent: bool = True  # among the issues that staff handled last


@dataclass(frozen=True, slots=True)
class LabelRecord:
    """Of the guesses that were at least as sure as `bar`."""

    label: str
    right: int
    guessed: int  # on issues that staff labelled
    bar: float
    earned: bool
    unlabelled: int  # further guesses, on recent issues that staff handled and left without a label
    reason: Reason | None  # why it is not earned


def records_of(trials: Sequence[Trial], precision: float, barred: Mapping[str, Reason]) -> dict[str, LabelRecord]:
    """At the lowest bar that keeps the precision. `trials` are oldest first, and `barred` labels can't earn a place.

    The labels share one bar and are proved together, as one label has too few guesses to tell skill from luck.
    """
    counted, lowest = _counted(trials, precision), round(100 * max(precision - SLACK, LEAST_CHANCE))
    tried = []
    for percent in range(lowest, 100):
        records, pooled = _at(percent / 100, counted, precision, barred)
        tried.append((records, doubt := _doubt(pooled, precision)))
        if not doubt and min(_lead(_labelled(pooled), precision), _lead(_recent(pooled), CONFIRMED)) >= PROOF:
            return next(records for records, doubt in tried if not doubt)
    records, doubt = next((each for each in tried if each[1] != "unproven"), tried[0])
    doubt = doubt or "unproven"
    return {label: replace(each, earned=False, reason=each.reason or doubt) for label, each in records.items()}


def _counted(trials: Sequence[Trial], precision: float) -> list[Trial]:
    """Staff may leave the bot's label because they don't care, so that proves nothing.

    Such issues only make up for removals: together, the two never show more than the precision.
    """
    removed, kept = Counter(each.label for each in trials if each.result == "removed"), Counter[str]()
    counted = []
    for each in reversed(trials):
        if each.result == "kept":
            kept[each.label] += 1
            if not removed[each.label] or kept[each.label] / (kept[each.label] + removed[each.label]) > precision:
                continue
        counted.append(each)
    return counted[::-1]


def _at(
    bar: float, trials: Sequence[Trial], precision: float, barred: Mapping[str, Reason]
) -> tuple[dict[str, LabelRecord], list[Trial]]:
    """Each label's record, and the trials of those that have no fault of their own."""
    sure, by_label = [each for each in trials if each.chance >= bar], defaultdict(list)
    for each in sure:
        by_label[each.label].append(each)
    records = {}
    for label, own in by_label.items():
        labelled, reason = _labelled(own), barred.get(label) or _fault(own, precision)
        records[label] = LabelRecord(
            label, _right(labelled), len(labelled), bar, not reason, len(own) - len(labelled), reason
        )
    return records, [each for each in sure if records[each.label].earned]


def _fault(trials: Sequence[Trial], precision: float) -> Reason | None:
    """What speaks against one label, however well the others do."""
    labelled = _labelled(trials)
    if _lead(labelled, precision) < -FAULT:
        return "inaccurate"
    if _lead(_recent(trials), CONFIRMED) < -FAULT:
        return "unlabelled"
    if _right(labelled) < MIN_RIGHT:
        return "untried"
    return "lately" if 2 * _right(labelled[-LATEST:]) <= len(labelled[-LATEST:]) else None


def _doubt(trials: Sequence[Trial], precision: float) -> Reason | None:
    """What speaks against adding labels with these trials."""
    labelled = _labelled(trials)
    if _lead(labelled, precision) < PASS:
        return "unproven"
    if _lead(_recent(trials), CONFIRMED) < PASS:
        return "unlabelled"
    lately = min(_lead(labelled[-LATEST_OF_ALL:], precision), _lead(trials[-LATEST_OF_ALL:], CONFIRMED))
    return "lately" if lately < -PASS else None


def _lead(trials: Sequence[Trial], share: float) -> float:
    """By how many standard errors they beat the share. Wilson's lower bound for z reaches it if this is z or more."""
    return (_right(trials) - share * len(trials)) / (sqrt(len(trials) * share * (1 - share)) or 1)


def _right(trials: Iterable[Trial]) -> int:
    return sum(each.result in ("right", "kept") for each in trials)


def _labelled(trials: Iterable[Trial]) -> list[Trial]:
    return [each for each in trials if each.result != "unlabelled"]


def _recent(trials: Iterable[Trial]) -> list[Trial]:
    return [each for each in trials if each.is_recent]
