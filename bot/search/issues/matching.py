"""Puts a report's candidates in order, and picks the few that are worth showing."""

from collections.abc import Set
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
from .confidence import JUDGED, LARGE, best_of_each_group, calibrated, confidence, judge, judged_columns, likely_at
from .index import position
from .reasons import reasons_for
from .retrieval import Candidate, Repeated
from .weights import Model

Tier = Literal["confirmed", "likely", "covered_by", "related"]
Basis = Literal["local", "model", "both"]  # who finds that it matches: the shipped judges, a language model, or both

MAX_RANKED = 10  # that `replay` lists and benchmarks score
SHORTLISTED = 10  # a language model reads the first few, and its opinion of one holds while that stays among these
LONG_SHOT = 2.5  # in log-odds: if the best match falls further short of "related" than this, none has a chance
RUNNER_UP = 1.0  # in log-odds: once the best match is shown, others are if they fall no further short than this
SECOND_LIKELY = 1.0  # in log-odds: what a further match needs beyond the threshold, as a report has one original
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
    same_crash: bool = False  # its stack trace and error are the report's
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
    best_odds: float | None = None  # as the judges gave them, for the repository's record
    shortlist: tuple[Duplicate, ...] = ()  # the best few, each as "related"; empty unless asked for
    has_chance: bool = False  # whether any of those is worth a language model's reading


def choose(
    comparison: Comparison,
    model: Model,
    frequencies: Frequencies,
    *,
    caution: Caution,
    rejected: Set[int],
    excluded: Set[int],
    false_alarms: NDArray[np.float64],
    marked: float,
    doubt: float,
    shortlist: bool = False,
) -> Matches:
    """`rejected` and `excluded` are canonical issues. The excluded are still ranked, behind those that are judged."""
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
    best_odds = float(odds[:JUDGED].max()) if comparison.issues >= RECORDED_FROM else None
    thresholds = calibrated(thresholds, false_alarms, marked)
    if leader is not None:  # it stands for the whole group
        odds[0] = np.logaddexp(odds[:JUDGED].max(), thresholds["high"])
    odds -= doubt

    def related(row: int) -> Duplicate:
        match = best[places[row]]
        repeats = repeated.reports if repeated and places[row] == leader else 0
        reasons = reasons_for(report, match, comparison.candidates, comparison.features, frequencies, repeats)
        same_crash = bool(features["same_signature"][row] and features["same_fault"][row])
        return Duplicate(match.canonical, confidence(odds[row], thresholds), "related", reasons, same_crash=same_crash)

    found: list[Duplicate] = []
    for row in np.argsort(-odds[:JUDGED], kind="stable").tolist():
        if odds[row] >= thresholds["related"] - RUNNER_UP * bool(found and comparison.issues >= RECORDED_FROM):
            final = odds[row] - SECOND_LIKELY * bool(found)
            sure, cautions = confidence(final, thresholds), likely_at(final, thresholds)
            tier: Tier = "likely" if caution in cautions else "related"
            found.append(replace(related(row), confidence=sure, tier=tier, likely_at=cautions))
    has_chance = bool(odds[:JUDGED].max() >= thresholds["related"] - LONG_SHOT)
    return Matches(ranked, tuple(found), best_odds, tuple(map(related, range(len(places) * shortlist))), has_chance)
