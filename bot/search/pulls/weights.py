"""The learned weights: for each question, a ranker puts the candidates in order and a judge says how sure each is."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import TypeAdapter

from ...domain.resources import MODELS
from ..issues.weights import Linear
from ..similarity import Column, Columns

WEIGHTS_FILE = MODELS / "pulls" / "weights.json"
MAX_LEAD = 3.0  # in log-odds; among a few candidates, any will stand out

Question = Literal["addressed", "earlier", "later", "released"]  # each is a function in features.py


def with_scores(ranker: Linear, columns: Columns) -> Columns:
    """What a judge sees: each candidate's score too, and its lead over the best of the others."""
    scores = ranker(columns)
    second, first = np.sort(np.append(scores, -np.inf))[-2:]
    return columns | {"score": scores, "lead": np.minimum(scores - np.where(scores == first, second, first), MAX_LEAD)}


@dataclass(frozen=True, slots=True)
class Weights:
    ranker: Linear
    judge: Linear

    def __call__(self, columns: Columns) -> tuple[Column, Column]:
        """Each candidate's score, and the chance that it is right."""
        judged = with_scores(self.ranker, columns)
        return judged["score"], 1 / (1 + np.exp(-self.judge(judged).clip(-30, 30)))


@dataclass(frozen=True, slots=True)
class PullModel:
    words: dict[Question, Weights]
    embedding: dict[Question, Weights]  # for documents that have sentence vectors; empty if training had none

    def weights_for(self, question: Question, columns: Columns) -> Weights:
        weights = self.embedding.get(question)
        return weights if weights and weights.ranker.weights.keys() <= columns.keys() else self.words[question]

    @classmethod
    def load(cls, path: Path) -> "PullModel":
        return TypeAdapter(cls).validate_json(path.read_bytes())


@cache
def shipped_model() -> PullModel:
    return PullModel.load(WEIGHTS_FILE)
