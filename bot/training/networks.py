"""Fitting the networks. They are small enough for plain gradient descent in numpy."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from ..match.duplicates.model import Network
from ..match.duplicates.similarity import Column

Loss = Callable[[Column], tuple[float, Column]]  # from scores to the loss and its gradient


def ranking_loss(lengths: Sequence[int], is_right: NDArray[np.bool_], weights: Column) -> Loss:
    """For lists of candidates laid end to end: how surprised a softmax over each list is by its right answers."""
    lists = np.repeat(np.arange(len(lengths)), lengths)

    def loss(scores: Column) -> tuple[float, Column]:
        odds = np.exp(scores.astype(float).clip(-60, 60))
        total, right = np.bincount(lists, odds), np.bincount(lists, odds * is_right)
        gradient = odds * ((weights / total)[lists] - is_right * (weights / right)[lists])
        return float(weights @ np.log(total / right)), gradient

    return loss


def logistic_loss(is_right: NDArray[np.bool_], weights: Column) -> Loss:
    def loss(scores: Column) -> tuple[float, Column]:
        return float(weights @ (np.logaddexp(0, scores) - is_right * scores)), weights * (expit(scores) - is_right)

    return loss


def fit(
    features: Sequence[str],
    inputs: Column,
    loss: Loss,
    *,
    units: int,
    penalty: float,
    signs: Sequence[int] | None = None,
    steps: int = 120,
) -> Network:
    """`signs` holds each linear weight to one side of zero (1 or -1), or leaves it free (0)."""
    mean, scale = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float) + 0.05
    standard = np.column_stack([(inputs - mean) / scale, np.ones(len(inputs))]).astype(np.float32)
    shape = (standard.shape[1], units + 1)  # the last row is the biases, and the first column is the linear part
    size = shape[0] * shape[1]
    decay = np.full(size + units, penalty)
    decay[size - shape[1]] = 0

    def objective(parameters: Column) -> tuple[float, Column]:
        first, output = parameters[:size].reshape(shape).astype(np.float32), parameters[size:].astype(np.float32)
        layer = standard @ first
        hidden = np.tanh(layer[:, 1:])
        value, slope = loss(layer[:, 0] + hidden @ output)
        slope = slope.astype(np.float32)
        back = np.column_stack([slope, np.outer(slope, output) * (1 - hidden * hidden)])
        gradient = np.concatenate([(standard.T @ back).ravel(), slope @ hidden])
        return value + float(decay @ parameters**2) / 2, gradient + decay * parameters

    bounds: list[tuple[int | None, int | None]] = [(None, None)] * (size + units)
    for row, sign in enumerate(signs or ()):
        bounds[row * shape[1]] = (0 if sign > 0 else None, 0 if sign < 0 else None)
    start = np.random.default_rng(0).normal(0, 0.05, size + units)
    found = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": steps}).x
    first = found[:size].reshape(shape)
    weights = first[:-1] / scale[:, None]
    biases = first[-1] - mean @ weights
    return Network(tuple(features), weights[:, 0], float(biases[0]), weights[:, 1:], biases[1:], found[size:])
