"""Whether an issue reports a bug, requests something or asks a question."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ..domain.config import Kind
from ..domain.issue import Issue
from ..domain.resources import MODELS
from ..read.report import Report
from .terms import Terms, terms_of

KINDS: tuple[Kind, ...] = ("bug", "request", "question")
SURE = 0.6  # a guess of "request" or "question" with less chance gives way to "bug", if the text reads as a failure

KINDS_FILE = MODELS / "labels" / "kinds.npy"
# The model is linear over TF-IDF. Its first row is the bias, and the rest are sorted by term.
ROW = np.dtype([("term", "<u4"), ("rarity", "<f2"), ("weights", "<f2", len(KINDS))])

# As types, labels and tags in titles name them. Forms set "bug" first, so a label of another kind is a correction.
_NAMES: dict[Kind, re.Pattern[str]] = {
    "question": re.compile(r"question|discussion|^\W*(?:(?:type|kind)\W+)?(?:support|help|usage)\W*$", re.I),
    "request": re.compile(
        r"feature|enhancement|proposal|suggestion|\b(?:feat|fr|rfc|idea|docs?|documentation|task|epic)\b", re.I
    ),
    "bug": re.compile(r"\b(?:bugs?|defect|crash|regression)\b", re.I),
}
_TAG = re.compile(r"\s*(?:\[[^\]]{1,30}\]|[\w ]{1,20}:)")

# Labels that mean a kind and nothing more, so that the bot may add them and learn from them.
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
    terms = terms_of(issue)
    kind, chance = likeliest_kind(terms)
    return "bug" if report.traces or (chance < SURE and failure_odds(terms) > 0) else kind


@lru_cache(maxsize=10_000)
def kind_named(label: str) -> str | None:
    """Such as "bug" for "Type: Bug" or ":bug: bug", but not for "compiler bug"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<!\w):\w+:", "", label.lower())))
    return next((kind for kind, pattern in _EXACT_NAMES.items() if pattern.fullmatch(words)), None)


def own_names(labels: Iterable[str]) -> dict[str, str]:
    """For each kind, the first of the labels that names it."""
    return {kind: label for label in reversed(list(labels)) if (kind := kind_named(label))}


def likeliest_kind(terms: Terms, model: NDArray[np.void] | None = None) -> tuple[Kind, float]:
    """The kind that the wording suggests, and its chance."""
    chances = softmax(_scores(terms, model))
    return KINDS[int(chances.argmax())], float(chances.max())


def failure_odds(terms: Terms, model: NDArray[np.void] | None = None) -> float:
    """Log-odds of a bug against a request. Questions take no side, as many are about a failure."""
    bug, request, _ = _scores(terms, model)
    return float(bug - request)


def request_odds(terms: Terms) -> float:
    """Log-odds of a request against a bug or a question, either of which may come from someone who has a problem."""
    bug, request, question = _scores(terms, None)
    return float(request - np.logaddexp(bug, question))


def _scores(terms: Terms, model: NDArray[np.void] | None) -> NDArray[np.float64]:
    model = _shipped() if model is None else model
    rows = model[np.minimum(np.searchsorted(model["term"], terms), len(model) - 1)]
    known = rows[rows["term"] == terms]
    rarity = known["rarity"].astype(float)
    scores: NDArray[np.float64] = model["weights"][0] + rarity @ known["weights"] / max(np.linalg.norm(rarity), 1)
    return scores


@cache
def _shipped() -> NDArray[np.void]:
    model: NDArray[np.void] = np.load(KINDS_FILE)
    return model
