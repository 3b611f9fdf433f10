"""Fits the shipped model of bug, request or question to the labels that other projects' maintainers gave."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ..domain.errors import UserError
from ..files.histories import read_history
from ..learning.kinds import KINDS, ROW, kind_named
from ..learning.terms import Terms, terms_of
from .trackers import BACKGROUND_NAME, labelled_lines

MAX_OF_A_KIND = 1000  # the newest of one project
MIN_ISSUES = 5  # a rarer term is left out
MIN_PROJECTS = 3  # a term of fewer is their jargon, or their form's
# Each issue is also learned from its title alone, at this weight. In the trackers, bug reports are long and requests
# short, so the model would otherwise take a terse report for a request.
TITLE_ALONE = 0.3


class Example(NamedTuple):
    project: str
    kind: str
    terms: Terms
    title_alone: Terms  # its terms if it had no body


def examples_in(name: str, path: Path) -> list[Example]:
    """The issues whose labels name exactly one kind."""
    if name == BACKGROUND_NAME:
        issues = [(line.repo, replace(line.issue, labels=(line.label,))) for line in labelled_lines(path)]
    else:
        issues = [(name, issue) for issue in read_history(path).issues]
    examples, taken = [], Counter[tuple[str, str]]()
    for project, issue in reversed(issues):
        kinds = [kind for kind in KINDS if kind in map(kind_named, issue.labels)]
        if len(kinds) == 1 and taken[project, kinds[0]] < MAX_OF_A_KIND:
            taken[project, kinds[0]] += 1
            examples.append(Example(project, kinds[0], terms_of(issue), terms_of(replace(issue, body=""))))
    return examples


def fit_kinds(examples: Sequence[Example]) -> NDArray[np.void]:
    """Logistic regression over TF-IDF, as rows of `ROW`."""
    whole, titles = [each.terms.tolist() for each in examples], [each.title_alone.tolist() for each in examples]
    counts = Counter(term for terms in whole for term in terms)
    uses = {(term, each.project) for each, terms in zip(examples, whole, strict=True) for term in terms}
    spread = Counter(term for term, _ in uses)
    vocabulary = sorted(term for term, count in counts.items() if count >= MIN_ISSUES and spread[term] >= MIN_PROJECTS)
    if not vocabulary or len({each.kind for each in examples}) < len(KINDS):
        raise UserError(f"it takes {MIN_PROJECTS} projects with issues labelled as bugs, features and questions")
    # Each kind weighs the same within a project, or the project's style would stand in for the label.
    sizes = Counter((each.project, each.kind) for each in examples)
    weights = np.array([len(examples) / len(sizes) / max(sizes[each.project, each.kind], 100) for each in examples])
    vectorizer = TfidfVectorizer(analyzer=list, lowercase=False, vocabulary=vocabulary).fit(whole)
    answers = [KINDS.index(each.kind) for each in examples]
    fitted = LogisticRegression(C=3, max_iter=300).fit(
        vectorizer.transform(whole + titles), answers + answers, np.concatenate([weights, TITLE_ALONE * weights])
    )
    rows = zip(vocabulary, vectorizer.idf_, fitted.coef_.T, strict=True)
    return np.array([(0, 0, fitted.intercept_), *rows], ROW)
