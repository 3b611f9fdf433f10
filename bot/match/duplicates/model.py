"""The two small networks: one puts candidates in order, the other says how sure a match is."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...resources import MODELS
from .similarity import Column, Columns

WEIGHTS_FILE = "weights.json"
JUDGED = 3  # the best groups whose confidence is worked out


@dataclass(frozen=True, slots=True)
class Network:
    """A linear model plus one hidden layer, over named features."""

    features: tuple[str, ...]
    linear: Column
    bias: float
    hidden: Column  # a row for each feature
    hidden_bias: Column
    output: Column

    def __call__(self, columns: Columns) -> Column:
        inputs = np.array([columns[name] for name in self.features]).T
        scores: Column = inputs @ self.linear + np.tanh(inputs @ self.hidden + self.hidden_bias) @ self.output
        return scores + self.bias

    def to_json(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name).astype(float).round(4).tolist() for name in _ARRAYS}
        return {"features": self.features, "bias": round(self.bias, 4), **arrays}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Network":
        return cls(tuple(data["features"]), bias=data["bias"], **{name: np.array(data[name]) for name in _ARRAYS})


_ARRAYS = ("linear", "hidden", "hidden_bias", "output")


@dataclass(frozen=True, slots=True)
class Model:
    ranker: Network
    judge: Network  # gives log-odds
    thresholds: dict[str, float]  # the log-odds for "likely" at each caution, and for "related"

    def save(self, path: Path) -> None:
        data = {"thresholds": self.thresholds, "ranker": self.ranker.to_json(), "judge": self.judge.to_json()}
        path.write_text(json.dumps(data) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Model":
        data = json.loads(path.read_text(encoding="utf-8"))
        return cls(Network.from_json(data["ranker"]), Network.from_json(data["judge"]), data["thresholds"])


@cache
def shipped_model() -> Model:
    return Model.load(MODELS / "duplicates" / WEIGHTS_FILE)


def best_of_each_group(scores: Column, groups: NDArray[np.integer[Any]]) -> NDArray[np.intp]:
    """The position of each duplicate group's best candidate, best first."""
    order = np.argsort(-scores, kind="stable")
    _, first = np.unique(groups[order], return_index=True)
    return order[np.sort(first)]


def judged_columns(columns: Columns, scores: Column, order: NDArray[np.intp]) -> Columns:
    """The features of the best few groups, with how far each stands out from the others."""
    best, ranked = order[:JUDGED], scores[order]
    rivals = np.array(
        [np.logaddexp.reduce(np.delete(ranked, place), initial=ranked[0] - 8) for place in range(len(best))]
    )
    return {name: values[best] for name, values in columns.items()} | {
        "score": scores[best],
        "lead": scores[best] - rivals,
        "is_first": (best == order[0]).astype(float),
    }
