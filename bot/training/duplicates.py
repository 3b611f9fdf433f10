"""Fits the duplicate model to trackers' examples.

The ranker is a softmax over each report's candidates. The judges are logistic regressions over the ranker's best few,
one for small repositories and one for large. A weight may be held to a range where the marks are too few to set it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from ..domain.errors import UserError
from ..search.issues.confidence import ALARMS, JUDGED, best_of_each_group, judged_columns
from ..search.issues.features import EMBEDDING
from ..search.issues.weights import Judge, Linear, Model, Weights
from ..search.similarity import Column, Columns
from ..search.vectors import SENTENCE_MODEL
from .examples import Example, TrainingSet

Bounds = dict[str, tuple[float, float]]  # by feature, the range of its weight
Loss = Callable[[Column], tuple[float, Column]]  # from scores to the loss and its gradient
Examples = Sequence[Sequence[Example]]  # by tracker

MIN_DUPLICATES = 10
POINTER = 0.4  # what a reply's pointer to an issue is worth beside a mark: many lead to one that is only related
LINKED = 0.4  # the share of true duplicates that people ever link
SMALL_ALARMS = {"high": 0.005, "medium": 0.012, "low": 0.04, "related": 0.15}  # as `ALARMS`, for the small judge
FREE = (-inf, inf)

# What two issues have in common, which can only speak for a match.
_SHARED = (
    "text description title title_to_text text_to_title our_title_found their_title_found titles_found title_letters "
    "rare_mass error_words error_words_mass distinctive_error trace frame_mass confirmed_class "
    "embedding_title embedding_opening embedding_ours embedding_theirs embedding_and_words embedding_both_ways"
)
# What only one of them has, which can only speak against it.
_APART = "our_title_missing their_title_missing error_unshared frame_unshared name_unshared same_batch"
# How alive the earlier issue is, where its neighbours were sent, and how much there is to compare.
_CONTEXT = (
    "replies silent_for cited_ago citations age quiet_for same_hour their_regular points_on near_cited "
    "text_votes embedding_votes embedding_best_vote replies_text replies_rare_mass "
    "our_prose_length our_code_length their_prose_length"
)


def _signs(rising: str, falling: str) -> Bounds:
    return dict.fromkeys(rising.split(), (0, inf)) | dict.fromkeys(falling.split(), (-inf, 0))


def _at_least(**weights: float) -> Bounds:
    """Each weight is at least this far from zero, on the same side."""
    return {name: (weight, inf) if weight > 0 else (-inf, weight) for name, weight in weights.items()}


# The ranker takes every feature. Few marked duplicates have traces, too few to learn these weights' signs from.
RANKER = _signs("trace same_signature same_fault frame frame_mass error error_mass distinctive_error", "")
# Marks say little of these: traces are rare among them, nobody marks an issue that was posted twice and closed by
# its author, sibling tasks cite each other, and spam is marked as a duplicate of spam.
# So their weights have a least size, in log-odds.
_FLOORS = _at_least(
    same_crash=3, posted_again=1, other_crash=-3, other_numbers=-2, other_tags=-0.5, chore=-1.5, blank=-3
)
_FLOORS |= _at_least(other_subject=-3, sibling_task=-3, stock_title=-3, vague=-2)

SMALL_JUDGE = (
    _signs(f"{_SHARED} class pair description_mass code_line", _APART) | _FLOORS | _at_least(same_error=2, same_crash=5)
)
# Its other weights are smaller, so these two floors would drown them, and it ranks linked pairs better with less.
LARGE_JUDGE = _FLOORS | _at_least(same_crash=1.5, vague=-1) | dict.fromkeys(_CONTEXT.split(), FREE)
LARGE_JUDGE |= _signs(
    f"{_SHARED} score lead is_first group_size version name code_name same_error same_fault replies_title_found",
    f"{_APART} pair prose_line closed closed_for same_author our_regular",
)


def ranking_loss(lengths: Sequence[int], is_right: NDArray[np.bool_], weights: Column) -> Loss:
    """For lists of candidates laid end to end: how surprised a softmax over each list is by its right answers."""
    lists = np.repeat(np.arange(len(lengths)), lengths)

    def loss(scores: Column) -> tuple[float, Column]:
        odds = np.exp(scores.astype(float).clip(-60, 60))
        total, right = np.bincount(lists, odds), np.bincount(lists, odds * is_right)
        gradient = odds * ((weights / total)[lists] - is_right * (weights / right)[lists])
        return float(weights @ np.log(total / right)), gradient

    return loss


def logistic_loss(truth: Column, counts: Column, offsets: Column, linked: float) -> Loss:
    """Only the share `linked` of the right pairs is known to be right, so a sure match that is not costs little."""
    weights = counts / truth.sum()

    def loss(scores: Column) -> tuple[float, Column]:
        right = expit(scores + offsets).clip(1e-9, 1 - 1e-9)
        known = linked * right
        value = -weights @ (truth * np.log(known) + (1 - truth) * np.log1p(-known))
        return float(value), weights * (1 - right) * ((1 - truth) * known / (1 - known) - truth)

    return loss


def fit(bounds: Mapping[str, tuple[float, float]], columns: Columns, loss: Loss, penalty: float) -> Linear:
    """`bounds` names the features, and gives the range of each one's weight."""
    inputs = np.array([columns[name] for name in bounds], np.float32).T
    mean, scale = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float) + 0.05
    standard = ((inputs - mean) / scale).astype(np.float32)

    def objective(parameters: Column) -> tuple[float, Column]:
        weights, bias = parameters[:-1], parameters[-1]
        value, slope = loss(standard @ weights.astype(np.float32) + bias)
        gradient = np.append(slope.astype(np.float32) @ standard + penalty * weights, slope.sum())
        return value + penalty * float(weights @ weights) / 2, gradient

    scaled = [(low * size, high * size) for (low, high), size in zip(bounds.values(), scale, strict=True)]
    found = minimize(
        objective, np.zeros(len(scaled) + 1), jac=True, method="L-BFGS-B", bounds=[*scaled, (None, None)]
    ).x
    weights = found[:-1] / scale
    return Linear(
        dict(zip(bounds, weights.round(4).tolist(), strict=True)), round(float(found[-1] - mean @ weights), 4)
    )


def fit_model(trackers: Sequence[TrainingSet]) -> Model:
    if (solvable := _solvable(trackers)) < MIN_DUPLICATES:
        raise UserError(
            f"training needs {MIN_DUPLICATES} marked duplicates of similar, earlier issues, and found {solvable}"
        )
    with_vectors = [TrainingSet(_with_vectors(each.large), _with_vectors(each.small)) for each in trackers]
    words = _fit_weights(trackers, lambda name: not name.startswith(EMBEDDING))
    if _solvable(with_vectors) < MIN_DUPLICATES:
        return Model(words, embedding=None, sentence_model=None)
    return Model(words, _fit_weights(with_vectors, lambda _: True), SENTENCE_MODEL)


def _solvable(trackers: Sequence[TrainingSet]) -> int:
    """How many marked duplicates have their original among the candidates."""
    return sum(bool(example.is_marked.any()) for each in trackers for example in each.large)


def _with_vectors(examples: Iterable[Example]) -> list[Example]:
    return [example for example in examples if example.names[-1].startswith(EMBEDDING)]


def _fit_weights(trackers: Sequence[TrainingSet], is_used: Callable[[str], bool]) -> Weights:
    large, small = [each.large for each in trackers if each.large], [each.small for each in trackers if each.small]
    ranker = fit_ranker(large, [name for name in large[0][0].names if is_used(name)])
    small_inputs = {name: bounds for name, bounds in SMALL_JUDGE.items() if is_used(name)}
    large_inputs = {name: bounds for name, bounds in LARGE_JUDGE.items() if is_used(name)}
    return Weights(
        ranker,
        fit_judge(small_inputs, ranker, small, SMALL_ALARMS, linked=1, penalty=0.05),
        fit_judge(large_inputs, ranker, large, ALARMS, linked=LINKED, penalty=0.2),
    )


def fit_ranker(trackers: Examples, names: Sequence[str]) -> Linear:
    solvable = [[example for example in each if example.is_right.any()] for each in trackers]
    examples = [example for each in solvable for example in each]
    worth = [np.array([1 if example.is_duplicate else POINTER for example in each]) for each in solvable if each]
    # A tracker's say grows with the square root of its marks, so that the largest does not drown the rest.
    weights = np.concatenate([each / np.sqrt(each.sum()) for each in worth])
    is_right = np.concatenate([example.is_right[~example.is_cited] for example in examples])
    loss = ranking_loss([int((~example.is_cited).sum()) for example in examples], is_right, weights / weights.sum())
    # The features that need vectors come last, so the others are the first rows of every example.
    values = np.hstack([example.values[: len(names), ~example.is_cited] for example in examples])
    return fit(dict.fromkeys(names, FREE) | RANKER, dict(zip(names, values, strict=True)), loss, penalty=0.02)


class Shortlist(NamedTuple):
    """The matches that a judge gets to see, for all of a tracker's reports, end to end."""

    features: Columns
    truth: Column
    report: NDArray[np.intp]  # the position of each one's example


def shortlist(ranker: Linear, examples: Sequence[Example], names: Iterable[str]) -> Shortlist:
    blocks, truth = [], []
    for example in examples:
        features = example.features
        scores = ranker(features)
        order = best_of_each_group(scores, example.groups)
        places = np.flatnonzero(~example.is_cited[order])[:JUDGED]
        judged = judged_columns(features, scores, order, places.tolist())
        blocks.append(np.array([judged[name] for name in names], np.float32))
        truth.append(np.maximum(example.is_marked, POINTER * example.is_pointed_to)[order[places]])
    report = np.repeat(np.arange(len(blocks)), [len(each) for each in truth])
    return Shortlist(dict(zip(names, np.hstack(blocks), strict=True)), np.concatenate(truth), report)


def fit_judge(
    inputs: Bounds, ranker: Linear, trackers: Examples, alarms: dict[str, float], linked: float, penalty: float
) -> Judge:
    """Each threshold lets its share of `alarms` pass, of the unlinked reports in the median tracker."""
    lists = [shortlist(ranker, examples, inputs) for examples in trackers]
    weights = [np.array([example.weight for example in examples]) for examples in trackers]
    # Some trackers link far more than others, which says nothing about any one pair.
    rates = np.log([(each.truth.sum() + 1) / weight.sum() for each, weight in zip(lists, weights, strict=True)])
    loss = logistic_loss(
        np.concatenate([each.truth for each in lists]),
        np.concatenate([weight[each.report] for each, weight in zip(lists, weights, strict=True)]),
        np.repeat(rates - rates.mean(), [len(each.truth) for each in lists]),
        linked,
    )
    odds = fit(
        inputs, {name: np.concatenate([each.features[name] for each in lists]) for name in inputs}, loss, penalty
    )
    levels = [1 - share for share in alarms.values()]
    each_tracker = [np.quantile(_false_alarms(odds, *pair), levels) for pair in zip(lists, trackers, strict=True)]
    return Judge(odds, dict(zip(alarms, np.median(each_tracker, axis=0).round(4).tolist(), strict=True)))


def _false_alarms(odds: Linear, matches: Shortlist, examples: Sequence[Example]) -> Column:
    """The best log-odds of each report that nobody linked to an earlier issue."""
    best = np.full(len(examples), -100.0)
    np.maximum.at(best, matches.report, odds(matches.features))
    unlinked = best[[not example.is_linked for example in examples]]
    return unlinked if len(unlinked) else best
