"""How sure a match is.

Two linear judges, for small and large repositories, give log-odds for the ranker's best few. Those are compared with
thresholds, which start as shipped and then move with how the repository's own past matches turned out.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import exp, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...domain.config import CAUTIONS, Caution
from ..similarity import Column, Columns
from .index import TrackRecord
from .weights import Weights

SMALL, LARGE = 30, 1000  # issues; between the two, both judges have a say
# A threshold is set by the share of reports that pass it, among those whose match nobody bore out.
ALARMS = {"high": 0.002, "medium": 0.007, "low": 0.02, "related": 0.095}
PRIOR_ALARMS = 5  # the shipped threshold counts as much as a past in which this many reports would pass it
MAX_DOWN, MAX_UP = 0.5, 1.0  # in log-odds; where nothing repeats, no share of the matches is right
# Staff mark under half of the true duplicates, so the share of matches that they marked is a low bound on those right.
MARKED: dict[Caution, float] = {"high": 0.45, "medium": 0.22, "low": 0.15}
SPARE_MARKS = 2  # beyond that share, so that a lucky few move no threshold
JUDGED = 3  # the best groups whose confidence is worked out
MAX_LEAD = 8  # in the ranker's score: a match with no rival leads by this much

Thresholds = dict[str, float]  # in log-odds, by the names in ALARMS


def judge(weights: Weights, features: Columns, issues: int) -> tuple[Column, Thresholds]:
    """Log-odds for each row, and the thresholds. Both count from where "likely" starts at medium caution."""
    size, small, large = _size(issues), weights.small, weights.large
    crowding = log(max(issues / SMALL, 1))  # the more issues there are, the more look alike by chance
    odds = (1 - size) * (small.odds(features) - crowding) + size * large.odds(features)
    thresholds = {name: (1 - size) * small.thresholds[name] + size * large.thresholds[name] for name in ALARMS}
    return odds - thresholds["medium"], {name: value - thresholds["medium"] for name, value in thresholds.items()}


def calibrated(thresholds: Thresholds, record: TrackRecord) -> Thresholds:
    """Each threshold moves towards where its share of the repository's false alarms would have passed."""
    moved = dict(thresholds)
    for name, share in ALARMS.items():
        # A match may well be related to a report that people linked to another issue.
        false_alarms = record.odds[~(record.is_linked if name == "related" else record.is_borne_out)]
        if passing := len(false_alarms) * share:
            step = min(max(_quantile(false_alarms, 1 - share) - thresholds[name], -MAX_DOWN), MAX_UP)
            moved[name] += step * passing / (passing + PRIOR_ALARMS)
    return _in_order(moved)


def _quantile(values: Column, share: float) -> float:
    """As `np.quantile`, in a tenth of the time."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def lowered(thresholds: Thresholds, record: TrackRecord) -> Thresholds:
    """Each threshold for "likely" falls as far as staff kept marking the past matches that it held back.

    Only those count, so sure matches can't pay for doubtful ones. A lack of marks says nothing, and moves nothing.
    """
    related = np.flatnonzero(record.odds >= thresholds["related"])
    order = related[np.argsort(-record.odds[related], kind="stable")]
    odds, is_marked, moved = record.odds[order], record.is_marked[order], dict(thresholds)
    for caution, share in MARKED.items():
        held_back = odds < thresholds[caution]
        spare = np.cumsum(is_marked[held_back] - share)
        if spare.max(initial=0) >= SPARE_MARKS:
            moved[caution] = float(odds[held_back][spare.argmax()])
    return _in_order(moved)


def _in_order(thresholds: Thresholds) -> Thresholds:
    return dict(zip(ALARMS, accumulate((thresholds[name] for name in ALARMS), min), strict=True))


def doubt(marks: int, rejections: int) -> float:
    """In log-odds: what staff's rejections take away. The more they have marked, the less each one weighs."""
    return log(1 + rejections / (4 + marks / 10))


def confidence(odds: float, thresholds: Thresholds) -> float:
    """A score, which is 0.8 where "likely" starts at medium caution."""
    return 1 / (1 + exp(thresholds["medium"] - odds) / 4)


def likely_at(odds: float, thresholds: Thresholds) -> tuple[Caution, ...]:
    return tuple(caution for caution in CAUTIONS if odds >= thresholds[caution])


def _size(issues: int) -> float:
    """The large judge's say, from 0 to 1."""
    return float(np.interp(log(issues), [log(SMALL), log(LARGE)], [0, 1]))


def best_of_each_group(scores: Column, groups: NDArray[np.integer[Any]]) -> NDArray[np.intp]:
    """The position of each duplicate group's best candidate, best first."""
    order = np.argsort(-scores, kind="stable")
    _, first = np.unique(groups[order], return_index=True)
    return order[np.sort(first)]


def judged_columns(columns: Columns, scores: Column, order: NDArray[np.intp], places: Sequence[int]) -> Columns:
    """The features of the groups at some places in the order, with how far each stands out from all the others."""
    chosen, ranked = order[list(places)], scores[order]
    rivals = [np.logaddexp.reduce(np.delete(ranked, place), initial=ranked[0] - MAX_LEAD) for place in places]
    judged = {name: values[chosen] for name, values in columns.items()}
    standing = {"score": scores[chosen], "lead": scores[chosen] - np.array(rivals), "is_first": chosen == order[0]}
    # A title that several issues have had, with no error to explain it, is a form's placeholder or says nothing.
    standing["stock_title"] = judged["same_title"] * (1 - judged["same_fault"]) * (columns["same_title"].sum() > 1)
    return judged | {name: values.astype(float) for name, values in (standing | _combinations(judged)).items()}


def _combinations(of: Columns) -> dict[str, NDArray[Any]]:
    """What counts only together, which a linear model can't see for itself."""
    same_error = np.minimum(of["distinctive_error"] / 2, 1) * of["error_words"]
    other_crash = of["both_traced"] * (2 - 5 * of["trace"]).clip(0, 1) * (1 - same_error)
    # Titles that are alike, but for a rare word in each that the other issue never uses.
    other_subject = of["title_letters"] * np.minimum(of["our_title_missing"], of["their_title_missing"]).clip(max=1)
    other_subject *= 1 - of["confirmed_class"]  # a group has more titles than the one that is compared
    refiled = of["own_repeat"] * _ago(of)
    body = np.maximum(of["our_prose_length"], of["our_code_length"])
    alike = 1 + 4 * of["title_letters"] * of["text"]  # what explains a likeness away weighs as much as the likeness
    same_crash = of["same_signature"] * of["trace"] * np.minimum(of["frame_mass"], 1)
    only_words = 1 - np.maximum(same_crash, same_error)  # a post may say nothing, and its reply or log show the fault
    combined = {
        "titles_found": np.minimum(of["our_title_found"], of["their_title_found"]),
        "same_crash": same_crash,
        "same_error": same_error,
        "posted_again": of["same_title"]
        * of["description"] ** 2
        * (1 - of["closed"])
        * (1 - refiled)
        * (1 - other_crash),
        "other_crash": other_crash * alike,
        "other_subject": other_subject,
        "sibling_task": other_subject * of["same_author"],
        "chore": refiled * (1 - of["rare_mass"] / 4).clip(0) * alike,
        "blank": (2 - 2 * body).clip(0, 1) * (3 - 2 * of["title_mass"]).clip(0, 1) * only_words,
        "vague": (1 - 2 * of["rare_mass"]).clip(0) * only_words,
    }
    if "embedding_opening" in of:
        combined["embedding_and_words"] = of["embedding_opening"].clip(0) * np.sqrt(of["description"])
        combined["embedding_both_ways"] = np.minimum(of["embedding_ours"], of["embedding_theirs"])
    return combined


def _ago(of: Columns) -> Column:
    """From 0 for the same moment to 1 for a week or more."""
    return np.minimum(of["age"] / 2, 1)
