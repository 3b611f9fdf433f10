"""Whether an issue reports a bug, requests something or asks a question."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ..domain.config import Kind
from ..domain.issue import Issue
from ..domain.resources import MODELS
from ..read.report import Report
from ..text.forms import filled_in
from .intent import shipped_intent
from .terms import Terms, terms_of

SURE = 0.6

# As types, labels and tags in titles name them. Forms set "bug" first, so a label of another kind is a correction.
_NAMES: dict[Kind, re.Pattern[str]] = {
    "question": re.compile(r"question|discussion|^\W*(?:(?:type|kind)\W+)?(?:support|help|usage)\W*$", re.I),
    "request": re.compile(
        r"feature|enhancement|proposal|suggestion|\b(?:feat|fr|rfc|idea|docs?|documentation|task|epic)\b", re.I
    ),
    "bug": re.compile(r"\b(?:bugs?|defect|crash|regression)\b", re.I),
}
_TAG = re.compile(r"\s*(?:\[[^\]]{1,30}\]|[\w ]{1,20}:)")

KINDS_FILE = MODELS / "labels" / "kinds.npy"
KINDS = ("bug", "request", "question")
# Sorted by term. The first row is the bias.
ROW = np.dtype([("term", "<u4"), ("rarity", "<f2"), ("weights", "<f2", len(KINDS))])

_GROUP = r"(?:(?:type|kind|category|issue|c|t) )?"
_EXACT_NAMES = {
    "bug": re.compile(rf"{_GROUP}(?:bugs?|bug report|defect)"),
    "request": re.compile(rf"{_GROUP}(?:enhancement|(?:new )?feature|feature request|improvement|suggestion)s?"),
    "question": re.compile(rf"{_GROUP}(?:questions?(?: and help)?|support|usage)"),
}


def named_kind(names: Iterable[str | None]) -> Kind | None:
    """The kind that one of these types, labels or tags stands for."""
    names = list(names)
    return next(
        (kind for kind, pattern in _NAMES.items() if any(name and pattern.search(name) for name in names)), None
    )


def kind_of(issue: Issue, report: Report) -> Kind:
    """What people said outranks the wording."""
    tag = _TAG.match(issue.title)
    if said := named_kind([issue.type]) or named_kind(issue.labels) or named_kind([tag and tag[0]]):
        return said
    kind, chance = likeliest_kind(terms_of(issue))
    # Terse reports leave that model unsure. The one that knows only failures from requests then decides.
    is_failure = chance < SURE and shipped_intent().failure_odds(issue.title, filled_in(issue.body)) > 0
    return "bug" if report.traces or is_failure else cast(Kind, kind)


@lru_cache(maxsize=10_000)
def kind_named(label: str) -> str | None:
    """Such as "bug" for "Type: Bug" or ":bug: bug", but not for "compiler bug"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<!\w):\w+:", "", label.lower())))
    return next((kind for kind, pattern in _EXACT_NAMES.items() if pattern.fullmatch(words)), None)


def own_names(labels: Iterable[str]) -> dict[str, str]:
    """For each kind, the first of the labels that names it."""
    return {kind: label for label in reversed(list(labels)) if (kind := kind_named(label))}


def likeliest_kind(terms: Terms, model: NDArray[np.void] | None = None) -> tuple[str, float]:
    """And its chance."""
    model = _shipped() if model is None else model
    rows = model[np.minimum(np.searchsorted(model["term"], terms), len(model) - 1)]
    known = rows[rows["term"] == terms]
    rarity = known["rarity"].astype(float)
    chances = softmax(model["weights"][0] + rarity @ known["weights"] / max(float(np.linalg.norm(rarity)), 1))
    return KINDS[int(chances.argmax())], float(chances.max())


@cache
def _shipped() -> NDArray[np.void]:
    model: NDArray[np.void] = np.load(KINDS_FILE)
    return model
