"""Fits the classifier to example reports and labelled issues, from nothing or onward from the shipped weights."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import cycle, islice

import numpy as np
import scipy  # it loads each of its slow parts when that is first used
from numpy.typing import NDArray

from ..domain.resources import MODELS, read_data
from ..read.report import Report
from .classifier import Classifier
from .mentions import Mention, best_mention
from .problem import Example, Problem
from .signs import Page, Scanner

Answers = Mapping[str, bool]  # by problem, whether a report has it
Sample = tuple[Mention, bool]  # True where the report has the problem

LABELS_FILE = MODELS / "recognition" / "labels.tsv"
# The written files that the shipped weights are made from.
SOURCES = (
    MODELS / "problems",
    LABELS_FILE,
    *(LABELS_FILE.with_name(f"{it}.yml") for it in ("cues", "none", "wordings")),
)
OWN_WEIGHT = 5  # a problem's file gives few examples, and each must be enough to turn the answer
FILLINGS = 3  # how many errors or verbs each wording is filled with
_VERB_FORMS = ("FAIL", "FAILS", "FAILED", "FAILING", "FAILURE")

PENALTY = 0.4  # L2
MIN_SAMPLES = 3  # a rarer feature would only remember its report
SMALLEST_WEIGHT = 0.03  # smaller ones are dropped, to keep the file short


def samples_in(report: Report, answers: Answers, scanner: Scanner) -> Iterator[Sample]:
    page = Page(report)
    for problem, hits in scanner.scan(page).items():
        if problem in answers:
            yield best_mention(problem, page, hits), answers[problem]


def own_samples(problem: Problem, scanner: Scanner) -> list[Sample]:
    return [sample for report, answers in _own_reports(problem) for sample in samples_in(report, answers, scanner)]


def written_samples(problems: Collection[Problem], scanner: Scanner) -> list[Sample]:
    return [sample for report, answers in written_reports(problems) for sample in samples_in(report, answers, scanner)]


def _own_reports(problem: Problem) -> Iterator[tuple[Report, Answers]]:
    for examples, has_it in [(problem.examples, True), (problem.look_alikes, False)]:
        yield from ((Report(example.title, example.text), {problem.id: has_it}) for example in examples)


def written_reports(problems: Collection[Problem]) -> Iterator[tuple[Report, Answers]]:
    """The problems' examples, reports of no problem, and wordings that mean the same for any error."""
    for problem in problems:
        yield from list(_own_reports(problem)) * OWN_WEIGHT
    none = {problem.id: False for problem in problems}
    for example in read_data("recognition/none.yml"):
        yield Report(example["title"], example["text"]), none
    errors = cycle(
        (problem.id, {"ERROR": sign.text})
        for problem in problems
        for sign in problem.signs[:3]
        if sign.text and not sign.when
    )
    wordings = read_data("recognition/wordings.yml")
    verbs = cycle((key, dict(zip(_VERB_FORMS, forms, strict=True))) for key, *forms in wordings["verbs"])
    for verdict in ("reported", "not_reported"):
        for wording in map(Example.model_validate, wordings[verdict]):
            for key, words in islice(errors if "ERROR" in wording.title + wording.text else verbs, FILLINGS):
                yield Report(_filled(wording.title, words), _filled(wording.text, words)), {key: verdict == "reported"}


def _filled(text: str, words: Mapping[str, str]) -> str:
    return re.sub(rf"\b(?:{'|'.join(words)})\b", lambda blank: words[blank[0]], text)


def read_labels() -> dict[str, dict[int, dict[str, bool]]]:
    """By tracker, issue and problem."""
    labels: dict[str, dict[int, dict[str, bool]]] = {}
    for line in LABELS_FILE.read_text(encoding="utf-8").splitlines()[1:]:
        tracker, number, problem, answer = line.split("\t")
        labels.setdefault(tracker, {}).setdefault(int(number), {})[problem] = answer == "yes"
    return labels


def fit(samples: Sequence[Sample], start: Classifier | None = None) -> Classifier:
    """With `start`, the penalty holds the weights near its own, which scikit-learn's model has no way to do."""
    described = [frozenset(mention.features) for mention, _ in samples]
    # Only a repository's own examples may be learned by heart: in the shipped model, a repeat counts once.
    counts = Counter(name for each in (described if start else set(described)) for name in each)
    names = sorted(name for name, count in counts.items() if count >= MIN_SAMPLES)
    start = start or Classifier({})
    column = {name: index for index, name in enumerate(names)}
    cells = [
        (value, row, column[name])
        for row, (mention, _) in enumerate(samples)
        for name, value in mention.features.items()
        if name in column
    ]
    values, rows, columns = zip(*cells, strict=True)
    features = scipy.sparse.csr_array((values, (rows, columns)), shape=(len(samples), len(names)))
    known = np.array([start.odds(mention) for mention, _ in samples])
    answers = np.array([has_it for _, has_it in samples])

    def loss_and_slope(changes: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = known + features @ changes
        loss = (np.logaddexp(0, odds) - answers * odds).sum() + PENALTY / 2 * changes @ changes
        return loss, features.T @ (scipy.special.expit(odds) - answers) + PENALTY * changes

    changes = scipy.optimize.minimize(loss_and_slope, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    changed = {name: start.weights.get(name, 0) + change for name, change in zip(names, changes.tolist(), strict=True)}
    weights = {**start.weights, **changed}
    return Classifier({name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= SMALLEST_WEIGHT})
