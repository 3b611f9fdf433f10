"""Kernel ridge regression scores each label or person, and logistic regression turns the scores into chances."""

from dataclasses import dataclass

import numpy as np
import scipy  # it loads each of its slow parts when that is first used
from numpy.typing import NDArray

from .similarity import Floats, Similarity

FADING = 4000  # issues, after which a similarity counts for 1/e of itself
HABIT, HABIT_FADING = 0.1, 400  # issues are a little alike just for being close in time, as staff's habits change
NEIGHBOURS = 15

CANDIDATES = 6
CONFIDENCE_PENALTY = 1 / 3
MAX_STEPS, TOLERANCE = 30, 1e-3
OWN_BIAS = 0.15  # the scale of each name's own column: the smaller, the more guesses it takes to stand out
HORIZONS = np.array([[40], [200], [1000], [300], [400], [400]], np.float32)  # in issues, of the trends below

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Scores:
    """By issue and name."""

    ridge: Floats
    neighbours: Floats  # the share of the most similar issues that got it


def fit_ridge(similarity: Similarity, got: NDArray[np.bool_], penalty: float) -> tuple[Floats, Scores]:
    """The weights, and each issue's scores as the issues before it alone would have given them.

    The second come free: with the issues in order of time, the Cholesky factor of the first n is a corner of the whole.
    """
    count, targets = len(got), got.astype(np.float32)
    kernel, neighbours = np.zeros((count, count), np.float32), np.zeros_like(targets)
    for rows, block in similarity.blocks():
        ages = np.arange(rows.start, rows.stop, dtype="f4")[:, np.newaxis] - np.arange(rows.stop, dtype="f4")
        kernel[rows, : rows.stop] = _faded(block, ages)
        neighbours[rows] = _vote(block * (ages > 0), got)
    kernel[np.diag_indices(count)] += penalty
    factor = scipy.linalg.cholesky(kernel.T, overwrite_a=True, check_finite=False)  # transposed: in place
    surprises = scipy.linalg.solve_triangular(factor, targets, trans="T", check_finite=False)
    foreseen = targets - np.diag(factor)[:, np.newaxis] * surprises
    return scipy.linalg.solve_triangular(factor, surprises, check_finite=False), Scores(foreseen, neighbours)


def score(alike: Floats, weights: Floats, got: NDArray[np.bool_]) -> Scores:
    """Of a new issue, given its similarity to each past one."""
    row = alike[np.newaxis]
    return Scores(_faded(row, np.arange(len(alike), 0, -1, dtype="f4")) @ weights, _vote(row, got))


def _faded(alike: Floats, ages: Floats) -> Floats:
    faded = alike * np.exp(-np.abs(ages) / FADING) + HABIT * np.exp(-np.abs(ages) / HABIT_FADING)
    return np.asarray(faded, np.float32)


def _vote(alike: Floats, got: NDArray[np.bool_]) -> Floats:
    count = min(NEIGHBOURS, alike.shape[1])
    nearest = np.argpartition(alike, -count)[:, -count:]
    votes = np.take_along_axis(alike, nearest, 1).clip(0) ** 3
    shares: Floats = np.einsum("ik,ikn->in", votes, got[nearest]) / (votes.sum(axis=1, keepdims=True) + 1e-3)
    return shares


@dataclass(frozen=True)
class Candidates:
    """Each issue's best-scoring names."""

    names: NDArray[np.intp]  # by issue and place
    open: Flags  # false for a name that the issue had from the start
    features: Floats  # by issue, place and feature

    def chances(self, weights: Floats) -> Floats:
        """`weights` are the features', then each name's own."""
        shared, own = np.split(weights, [self.features.shape[2]])
        odds = self.features @ shared + own[self.names]
        chances: Floats = np.exp(-np.logaddexp(0, -odds)) * self.open  # SciPy's `expit` is slow to import
        return chances


def trends(scores: Scores, got: Flags, given: Flags) -> Floats:
    """Moving averages for each name, before each issue and after the last."""
    added, sure = got & ~given, scores.ridge.clip(0, 1) * ~given
    series = np.stack([added, added, got, given, sure**2 * added, sure**3], axis=1, dtype=np.float32)
    averages = np.zeros((len(got) + 1, *series.shape[1:]), np.float32)
    for place, values in enumerate(series):
        averages[place + 1] = averages[place] + (values - averages[place]) / np.minimum(HORIZONS, place + 1)
    return averages


def candidates(scores: Scores, trend: Floats, given: Flags, named: Flags, labelled: Flags) -> Candidates:
    """`named` says that the title has the name in it, and `labelled` that the issue opened with a label."""
    ridge = np.where(given, -1, scores.ridge)
    names = np.argsort(-ridge, kind="stable")[:, :CANDIDATES]
    best, votes, in_title = (np.take_along_axis(each, names, 1) for each in (ridge, scores.neighbours, named))
    *rates, right, expected = np.log(np.take_along_axis(trend, names[:, np.newaxis], 2) + 0.002).swapaxes(0, 1)
    rival = np.repeat(best[:, :1], best.shape[1], axis=1)
    rival[:, 0] = best[:, 1:].max(axis=1, initial=0)
    root = np.sqrt(best.clip(0))
    columns = [np.ones_like(best), best, root, rival, votes, in_title, right - expected, *(r / 4 + 1 for r in rates)]
    plain = np.stack(columns, axis=2, dtype=np.float32)
    # Staff treat an issue that came with labels differently, and a high score changes what the rest means.
    features = np.concatenate([plain, plain * labelled[:, np.newaxis, np.newaxis], plain * root[..., np.newaxis]], 2)
    return Candidates(names, ~np.take_along_axis(given, names, 1), features)


def fit_confidence(past: Candidates, got: Flags, first: int) -> Floats | None:
    """From the issues at `first` and after. None where the guesses were all right or all wrong."""
    counted = past.open & (np.arange(len(got)) >= first)[:, np.newaxis]
    right = np.take_along_axis(got, past.names, 1)[counted]
    if right.all() or not right.any():
        return None
    own = np.eye(got.shape[1], dtype=np.float32)[past.names[counted]] * OWN_BIAS
    weights = _logistic_regression(np.hstack([past.features[counted], own]), right)
    weights[-got.shape[1] :] *= OWN_BIAS
    return weights


def _logistic_regression(features: Floats, right: Flags) -> Floats:
    """By Newton's method. Importing scikit-learn for it would take longer than a hundred fits."""
    weights, penalty = np.zeros(features.shape[1], np.float32), CONFIDENCE_PENALTY * np.eye(features.shape[1])
    for _ in range(MAX_STEPS):
        chances = scipy.special.expit(features @ weights)
        gradient = (chances - right) @ features + CONFIDENCE_PENALTY * weights
        if np.abs(gradient).max() < TOLERANCE * len(right):
            break
        scaled = features * np.sqrt(chances * (1 - chances))[:, np.newaxis]
        weights -= np.linalg.solve(scaled.T @ scaled + penalty, gradient)
    return weights
