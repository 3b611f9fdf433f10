"""Whether an issue reports a bug, requests something or asks a question."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ..domain.config import Kind
from ..domain.issue import Issue
from ..domain.resources import MODELS
from ..read.report import Report
from ..text.forms import filled_in, without_headings
from .terms import Terms, terms_of

KINDS: tuple[Kind, ...] = ("bug", "request", "question")
SURE = 0.6  # a guess of "request" or "question" with less chance gives way to "bug", if the text reads as a failure

KINDS_FILE = MODELS / "labels" / "kinds.npy"
# The model is linear over TF-IDF. Its first row is the bias, and the rest are sorted by term.
ROW = np.dtype([("term", "<u4"), ("rarity", "<f2"), ("weights", "<f2", len(KINDS))])

# As types, labels and tags in titles name them; the first that fits counts. Forms set "bug" at once, so a label of
# another kind is a correction. But it must be the whole label: "feature-flags" is a part of the product.
_PREFIX = r"(?:(?:type|kind|category|issue|[a-z]) )?"
_WISH = r"(?:feat(?:ure)?|enhancement|improvement|proposal|suggestion|fr|rfc|idea)"
_NAMES: list[tuple[Kind, re.Pattern[str]]] = [
    (
        "question",
        re.compile(rf"{_PREFIX}(?:(?:user |usage )?questions?(?: and help)?|support(?: request)?|help|usage)"),
    ),
    (
        "request",
        re.compile(rf"{_PREFIX}(?:new )?{_WISH}s?(?: request)?"),
    ),
    ("bug", re.compile(r"(?!.*\bnot\b).*\b(?:bugs?|defect|crash|regression)\b.*")),
    ("question", re.compile(rf"{_PREFIX}discussion")),
    ("request", re.compile(rf"{_PREFIX}(?:docs?|documentation|task|epic)(?: request| issue)?")),
]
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
    spellings = [_words(name) for name in names if name]
    return next((kind for kind, pattern in _NAMES if any(map(pattern.fullmatch, spellings))), None)


def kind_of(issue: Issue, report: Report, seems_a_failure: bool = False) -> Kind:
    """What people said outranks the wording. `seems_a_failure` settles it where the model is unsure."""
    tag = _TAG.match(issue.title)
    if said := named_kind([issue.type]) or named_kind(issue.labels) or named_kind([tag and tag[0]]):
        return said
    terms = terms_of(issue)
    kind, chance = likeliest_kind(terms)
    if kind == "question":  # a form's own questions tell which form was used, but are not the reporter's
        terms = terms_of(replace(issue, body=without_headings(filled_in(issue.body))))
        kind, chance = likeliest_kind(terms)
    return "bug" if report.traces or (chance < SURE and (seems_a_failure or failure_odds(terms) > 0)) else kind


@lru_cache(maxsize=10_000)
def kind_named(label: str) -> str | None:
    """Such as "bug" for "Type: Bug" or ":bug: bug", but not for "compiler bug"."""
    return next((kind for kind, pattern in _EXACT_NAMES.items() if pattern.fullmatch(_words(label))), None)


def own_names(labels: Iterable[str]) -> dict[str, str]:
    """For each kind, the first of the labels that names it."""
    return {kind: label for label in reversed(list(labels)) if (kind := kind_named(label))}


def likeliest_kind(terms: Terms, model: NDArray[np.void] | None = None) -> tuple[Kind, float]:
    """The kind that the wording suggests, and its chance."""
    chances = _chances(terms, model)
    return KINDS[int(chances.argmax())], float(chances.max())


def failure_odds(terms: Terms, model: NDArray[np.void] | None = None) -> float:
    """Log-odds of a bug against a request. Questions take no side, as many are about a failure."""
    bug, request, _ = _scores(terms, model)
    return float(bug - request)


def question_chance(terms: Terms) -> float:
    return float(_chances(terms, None)[KINDS.index("question")])


def request_odds(terms: Terms) -> float:
    """Log-odds of a request against a bug or a question, either of which may come from someone who has a problem."""
    bug, request, question = _scores(terms, None)
    return float(request - np.logaddexp(bug, question))


def _words(label: str) -> str:
    """Without punctuation, emoji and their :names:."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<!\w):\w+:", "", label.lower())))


def _chances(terms: Terms, model: NDArray[np.void] | None) -> NDArray[np.float64]:
    scores = _scores(terms, model)
    chances: NDArray[np.float64] = np.exp(scores - np.logaddexp.reduce(scores))
    return chances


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
