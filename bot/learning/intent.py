"""Tells the wording of a failure report from that of a request, with weights learned from trackers' own labels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import hypot
from pathlib import Path

from ..domain.resources import MODELS

INTENT_FILE = MODELS / "recognition" / "intent.tsv"
OPENING = 600  # characters of a body that are read
_BIAS = "(bias)"

_WORD = re.compile(r"(?<![\w/\\.@-])[a-z]{1,20}(?:'[a-z]{1,2})?(?![\w/\\(@]|\.\w)|\?")


def terms_of(title: str, body: str) -> set[str]:
    """Plain words and pairs of them. The title's count twice, and its first word tells an order from a statement."""
    heading, text = (_WORD.findall(part[:OPENING].lower().replace("’", "'")) for part in (title, body))
    pairs = (f"{first} {second}" for words in (heading, text) for first, second in pairwise(words))
    return {*heading, *text, *pairs, *(f"title:{word}" for word in heading), *(f"first:{word}" for word in heading[:1])}


@dataclass(frozen=True, slots=True)
class Intent:
    """A linear model over TF-IDF."""

    terms: Mapping[str, tuple[float, float]]  # each term's IDF and weight
    bias: float

    def failure_odds(self, title: str, body: str) -> float:
        """Log odds: above zero for a failure, below it for a request."""
        known = [self.terms[term] for term in sorted(terms_of(title, body)) if term in self.terms]
        length = hypot(*(idf for idf, _ in known))
        return self.bias + sum(idf * weight / length for idf, weight in known)

    def save(self, path: Path) -> None:
        rows = {_BIAS: (0.0, self.bias), **self.terms}
        lines = (f"{term}\t{idf:.1f}\t{weight:.2f}\n" for term, (idf, weight) in rows.items())
        path.write_text("".join(lines), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Intent":
        rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
        terms = {term: (float(idf), float(weight)) for term, idf, weight in rows}
        _, bias = terms.pop(_BIAS)
        return cls(terms, bias)


@cache
def shipped_intent() -> Intent:
    return Intent.load(INTENT_FILE)
