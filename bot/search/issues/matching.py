"""Puts a report's candidates in order, and picks the few that are worth showing."""

from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...domain.config import Caution
from ...domain.issue import Issue
from ...domain.reason import Reason
from ...domain.release import Outlook
from ...read.replies import Answer
from ..frequencies import Frequencies
from ..similarity import Columns
from .confidence import (
    JUDGED,
    LARGE,
    best_of_each_group,
    calibrated,
    confidence,
    judge,
    judged_columns,
    likely_at,
    lowered,
)
from .index import BestMatch, TrackRecord, position
from .reasons import reasons_for, with_referrals
from .retrieval import Candidate, Repeated
from .weights import Model

Tier = Literal["confirmed", "likely", "covered_by", "related"]
Basis = Literal["local", "model", "both"]  # who finds that it matches: the shipped judges, a language model, or both

MAX_RANKED = 10  # that `replay` lists and benchmarks score
SHORTLISTED = 10  # a language model reads the first few, and its opinion of one holds while that stays among these
LONG_SHOT = 2.5  # in log-odds: if the best match falls further short of "related" than this, none has a chance
RUNNER_UP = 1.0  # in log-odds: once the best match is shown, others are if they fall no further short than this
SECOND_LIKELY = 1.0  # in log-odds: what a further match needs beyond the threshold, as a report has one original
MUCH_CITED = 3  # reports that staff sent to one issue
COVERS = 0.5  # in log-odds: how far short of "likely" a much-cited open issue may fall, and still be named
MORE_SPECIFIC = 1.0  # in the small judge's log-odds, which weigh only what two texts share
RECORDED_FROM = LARGE // 4  # issues; in a smaller repository the odds are mostly the small judge's


@dataclass(frozen=True, slots=True)
class Duplicate:
    issue: Issue  # the canonical one; its body may be left out
    confidence: float
    tier: Tier
    reasons: tuple[Reason, ...]
    likely_at: tuple[Caution, ...] = ()  # each caution at which its tier would be "likely"
    answer: Answer | None = None  # how its thread ended
    outlook: Outlook | None = None  # where it was fixed; set once its fix has been looked up
    same_crash: bool = False  # it, or a marked duplicate of it, has the report's innermost frames and error
    basis: Basis = "local"

    @property
    def is_regression(self) -> bool:
        return self.outlook is not None and self.outlook.kind == "regression"

    @property
    def is_sure(self) -> bool:
        """Whether the comment may say more than that it may be the same. Similar words are not enough for that."""
        return self.tier == "confirmed" or (self.tier == "likely" and (self.same_crash or self.basis != "local"))

    @property
    def is_actionable(self) -> bool:
        """Whether a label, a ping or a question may follow from it. A report's text can sway a language model."""
        return self.tier == "likely" and self.basis != "model"


@dataclass(frozen=True, slots=True)
class Comparison:
    report: Candidate
    candidates: list[Candidate]
    features: Columns
    issues: int  # in the history, with the report
    repeated: Repeated | None

    @property
    def groups(self) -> NDArray[np.int64]:
        return np.array([candidate.canonical.number for candidate in self.candidates], np.int64)


@dataclass(frozen=True, slots=True)
class Matches:
    ranked: list[int]
    duplicates: tuple[Duplicate, ...]
    best: BestMatch | None = None  # for the repository's record
    shortlist: tuple[Duplicate, ...] = ()  # the best few, each as "related"; empty unless asked for
    has_chance: bool = False  # whether any of those is worth a language model's reading
    confidence: float = 0  # of the surest, whether or not it is worth showing


def choose(
    comparison: Comparison,
    model: Model,
    frequencies: Frequencies,
    *,
    caution: Caution,
    rejected: Set[int],
    excluded: Set[int],
    record: TrackRecord,
    sent: Callable[[int], int],
    doubt: float,
    shortlist: bool = False,
) -> Matches:
    """`rejected` and `excluded` are canonical issues. The excluded are still ranked, behind those that are judged.

    `sent` counts the earlier reports that staff sent to a canonical issue.
    """
    report, weights = comparison.report, model.weights_for(comparison.features)
    scores = weights.ranker(comparison.features)
    order = best_of_each_group(scores, comparison.groups)
    best = [comparison.candidates[index] for index in order.tolist()]
    allowed = [place for place, match in enumerate(best) if match.canonical.number not in excluded]
    in_order = (best[place] for place in dict.fromkeys([*allowed[:JUDGED], *range(len(best))]))
    ranked = [match.issue.number for match in in_order if match.canonical.number not in rejected]

    now, repeated = position(report.issue), comparison.repeated
    places = [p for p in allowed if best[p].canonical.number not in rejected and position(best[p].canonical) < now]
    leaders = {each.canonical.number for each in comparison.candidates if repeated and each.issue.number == repeated[0]}
    leader = next((place for place in places if best[place].canonical.number in leaders), None)
    places = sorted(places, key=lambda place: place != leader)[: SHORTLISTED if shortlist else JUDGED]
    if not places:
        return Matches(ranked, ())

    features = judged_columns(comparison.features, scores, order, places)
    odds, thresholds = judge(weights, features, comparison.issues)
    issues = [best[place].canonical for place in places[:JUDGED]]
    rows = np.argsort(-odds[:JUDGED], kind="stable").tolist()
    is_large = comparison.issues >= RECORDED_FROM
    surest = BestMatch(issues[rows[0]].number, float(odds[rows[0]])) if is_large else None
    thresholds = calibrated(thresholds, record)
    covers_from = thresholds[caution] - COVERS  # marks that lower "likely" don't lower this a second time
    thresholds = lowered(thresholds, record)

    first, referrals = rows[0] if leader is None else 0, [sent(issue.number) for issue in issues]
    likeness = weights.small.odds(features)
    closer = [row for row in rows if likeness[row] > likeness[first] + MORE_SPECIFIC and referrals[row] < MUCH_CITED]
    closer = [row for row in closer if odds[row] - doubt >= thresholds["related"]]
    is_much_cited = leader is not None or referrals[first] >= MUCH_CITED
    if is_much_cited and closer and odds[closer[0]] - doubt >= thresholds["medium"]:
        first = closer[0]
    elif leader is not None:  # it stands for the whole group
        odds[0] = np.logaddexp(odds[:JUDGED].max(), thresholds["high"])
    odds -= doubt

    def related(row: int) -> Duplicate:
        match = best[places[row]]
        repeats = repeated.reports if repeated and places[row] == leader else 0
        reasons = reasons_for(report, match, comparison.candidates, comparison.features, frequencies, repeats)
        group = (each for each in comparison.candidates if each.canonical.number == match.canonical.number)
        deep = (each.digest for each in group if each.digest.has_deep_stack)
        same_crash = report.digest.has_deep_stack and any(map(report.digest.is_same_crash, deep))
        return Duplicate(match.canonical, confidence(odds[row], thresholds), "related", reasons, same_crash=same_crash)

    found: list[Duplicate] = []
    for row in sorted(rows, key=lambda row: row != first):
        if odds[row] < thresholds["related"] - RUNNER_UP * bool(found and is_large):
            continue
        final = min(odds[row] - SECOND_LIKELY * bool(found), odds[first])
        each = replace(related(row), confidence=confidence(final, thresholds), likely_at=likely_at(final, thresholds))
        is_tracking = issues[row].state == "open" and referrals[row] >= MUCH_CITED
        if caution in each.likely_at:
            each = replace(each, tier="likely")
        elif is_tracking and final >= covers_from and not (found or closer):
            each = replace(each, tier="covered_by", likely_at=(), reasons=with_referrals(each.reasons, referrals[row]))
        found.append(each)
    has_chance = bool(odds[:JUDGED].max() >= thresholds["related"] - LONG_SHOT)
    shortlisted = tuple(map(related, range(len(places) * shortlist)))
    return Matches(ranked, tuple(found), surest, shortlisted, has_chance, confidence(odds[first], thresholds))
