"""The learned weights: a ranker puts candidates in order, and two judges say how sure a match is."""

import json
import logging
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from ...domain.errors import UserError
from ...domain.resources import MODELS
from ..similarity import Column, Columns
from ..vectors import SENTENCE_MODEL

WEIGHTS_FILE = MODELS / "duplicates" / "weights.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Linear:
    weights: dict[str, float]  # by feature
    bias: float

    def __call__(self, columns: Columns) -> Column:
        table = np.concatenate([columns[name] for name in self.weights]).reshape(len(self.weights), -1)
        scores: Column = np.array(list(self.weights.values())) @ table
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
    sentence_model: str | None  # which made the vectors that `embedding` was fitted to

    def weights_for(self, columns: Columns) -> Weights:
        if self.embedding and self.embedding.ranker.weights.keys() <= columns.keys():
            return self.embedding
        return self.words

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Weights for another sentence model's vectors are left out, as its similarities have another scale."""
        try:
            model = TypeAdapter(cls).validate_python(_upgraded(path.read_text(encoding="utf-8")))
        except ValueError as error:
            raise UserError(f"{path} is not a file of weights from `tracetriage train`") from error
        if model.embedding and model.sentence_model != SENTENCE_MODEL:
            log.warning("Ranking by words alone: %s was fitted to the vectors of %s", path, model.sentence_model)
            return replace(model, embedding=None, sentence_model=None)
        return model


def _upgraded(text: str) -> object:
    """Older files have other names for two families of features, and don't name the only sentence model there was."""
    content = json.loads(text)
    if not isinstance(content, dict) or "meaning" not in content:
        return content
    renamed = json.loads(text.replace('"meaning', '"embedding').replace('"story', '"description'))
    return renamed | {"sentence_model": "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"}


@cache
def shipped_model() -> Model:
    return Model.load(WEIGHTS_FILE)
