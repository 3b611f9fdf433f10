"""Fits the shipped model of bug, request or question to the labels that other projects' maintainers gave."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ..domain.errors import UserError
from ..domain.issue import Issue
from ..learning.kinds import KINDS, ROW, kind_named
from ..learning.terms import terms_of

MAX_OF_A_KIND = 1000  # the newest of one project
MIN_ISSUES = 5
MIN_PROJECTS = 3  # a term of fewer is their jargon, or their form's


class Sorted(NamedTuple):
    project: str
    terms: list[int]
    kind: str


def sorted_issues(project: str, issues: Iterable[Issue]) -> Iterator[Sorted]:
    """Those whose labels name one kind."""
    taken: Counter[str] = Counter()
    for issue in reversed(list(issues)):
        kinds = {kind for label in issue.labels if (kind := kind_named(label))}
        if len(kinds) == 1 and taken[only := kinds.pop()] < MAX_OF_A_KIND:
            taken[only] += 1
            yield Sorted(project, terms_of(issue).tolist(), only)


def fit_kinds(issues: Sequence[Sorted]) -> NDArray[np.void]:
    counts = Counter(term for issue in issues for term in issue.terms)
    spread = Counter(term for term, _ in {(term, issue.project) for issue in issues for term in issue.terms})
    vocabulary = sorted(term for term, count in counts.items() if count >= MIN_ISSUES and spread[term] >= MIN_PROJECTS)
    if not vocabulary or len({issue.kind for issue in issues}) < len(KINDS):
        raise UserError(f"it takes {MIN_PROJECTS} projects with issues labelled as bugs, features and questions")
    # Each kind weighs the same within a project, or the project's style would stand in for the label.
    sizes = Counter((issue.project, issue.kind) for issue in issues)
    shares = [len(issues) / len(sizes) / max(sizes[issue.project, issue.kind], 100) for issue in issues]
    vectorizer = TfidfVectorizer(analyzer=list, lowercase=False, vocabulary=vocabulary)
    features = vectorizer.fit_transform(issue.terms for issue in issues)
    fitted = LogisticRegression(C=3, max_iter=300).fit(features, [KINDS.index(each.kind) for each in issues], shares)
    rows = zip(vocabulary, vectorizer.idf_, fitted.coef_.T, strict=True)
    return np.array([(0, 0, fitted.intercept_), *rows], ROW)
