"""The learned weights: a ranker puts candidates in order, and two judges say how sure a match is."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from ...domain.errors import UserError
from ...domain.resources import MODELS
from ..similarity import Column, Columns

WEIGHTS_FILE = MODELS / "duplicates" / "weights.json"


@dataclass(frozen=True, slots=True)
class Linear:
    weights: dict[str, float]  # by feature
    bias: float

    def __call__(self, columns: Columns) -> Column:
        scores: Column = np.array(list(self.weights.values())) @ np.array([columns[name] for name in self.weights])
        return scores + self.bias


@dataclass(frozen=True, slots=True)
class Judge:
    odds: Linear
    thresholds: dict[str, float]  # for "likely" at each caution, and for "related"


@dataclass(frozen=True, slots=True)
class Weights:
    ranker: Linear
    small: Judge  # for a young repository: it weighs only what the two texts share
    large: Judge  # it also asks how far the match stands out, and how alive the issue is


@dataclass(frozen=True, slots=True)
class Model:
    words: Weights
    embedding: Weights | None  # for issues that have sentence vectors; None if training had none

    def weights_for(self, columns: Columns) -> Weights:
        return (
            self.embedding if self.embedding and self.embedding.ranker.weights.keys() <= columns.keys() else self.words
        )

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            return TypeAdapter(cls).validate_json(path.read_bytes())
        except ValidationError as error:
            raise UserError(f"{path} is not a file of weights from this release's `tracetriage train`") from error


@cache
def shipped_model() -> Model:
    return Model.load(WEIGHTS_FILE)
