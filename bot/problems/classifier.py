"""The linear model that decides whether a report suffers from a problem that it mentions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import tanh
from pathlib import Path

from ..domain.resources import MODELS
from .mentions import Mention

WEIGHTS_FILE = MODELS / "recognition" / "weights.tsv"


@dataclass(frozen=True, slots=True)
class Classifier:
    """One model serves every problem, so a repository's new sign inherits what denials and requests look like."""

    weights: Mapping[str, float]

    def odds(self, mention: Mention) -> float:
        return sum(self.weights.get(name, 0.0) * value for name, value in mention.features.items())

    def confidence(self, mention: Mention) -> float:
        """Wording cannot outweigh a doubt: only the program's own output can."""
        odds = self.odds(mention) - mention.margin
        return (1 + tanh((min(odds, 0) if mention.doubts and not mention.is_pasted else odds) / 2)) / 2

    def save(self, path: Path) -> None:
        path.write_text("".join(f"{name}\t{self.weights[name]:.2f}\n" for name in sorted(self.weights)), "utf-8")

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
        return cls({name: float(weight) for name, weight in rows})


@cache
def shipped_classifier() -> Classifier:
    return Classifier.load(WEIGHTS_FILE)
