"""Fits the docs ranker: a softmax over a repository's sections, whose right answers are the links in a thread.

An issue whose first replies link any page is left out, as a replay is scored on those links.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..domain.errors import UserError
from ..evaluate.simulator import Step
from ..search.digest import FIRST_REPLIES
from ..search.docs.features import describe
from ..search.docs.ranking import DocsModel
from ..search.docs.table import Table
from ..search.index import Entry
from ..search.issues.weights import Linear
from ..search.similarity import Columns
from ..text.citations import linked_pages
from .duplicates import FREE, fit, ranking_loss

MIN_EXAMPLES = 5
OF_REPLY = 4  # a reply's link counts for this many of a reporter's, who chose it by the words that they knew
# Stock answers come in first replies, so the examples lack them, and would give staff's habits too little weight.
LEAST = {"popularity": 0.7, "nearest_sent": 7, "page_votes": 0.4}


class Example(NamedTuple):
    by_words: Columns
    with_vectors: Columns  # the same, where the report or the docs have none
    is_right: NDArray[np.bool_]  # by section
    worth: float


def docs_examples(steps: Iterable[Step]) -> Iterator[Example]:
    for step in steps:
        case, issue = step.case, step.final.issue
        replies = [each for each in step.final.comments if each.author != issue.author and not each.author_is_bot]
        is_scored = any(linked_pages(each.body, anywhere=True) for each in replies[:FIRST_REPLIES])
        later = [link for each in replies[FIRST_REPLIES:] for link in linked_pages(each.body)]
        own = linked_pages(issue.body)
        if is_scored or not (case.docs and case.history and (later or own)):
            continue
        report, table, issues = Entry(case.thread.issue, case.reading.digest), case.docs.table, case.history.index
        rows = table.links.follow([*later, *own], case.project)
        replied, reported = ([rows[link] for link in links if link in rows] for links in (later, own))
        if replied or reported:
            both = (
                describe(it, table, issues, case.project, ()) for it in (report, replace(report, vectors=case.vectors))
            )
            by_words, with_vectors = (each.columns for each in both)
            yield Example(by_words, with_vectors, _meant(replied or reported, table), OF_REPLY if replied else 1)


def _meant(rows: Sequence[int], table: Table) -> NDArray[np.bool_]:
    """A link to the top of a page may mean any of its sections."""
    whole = [table.pages[row] for row in rows if not table.sections[row].parents]
    return np.isin(np.arange(len(table.pages)), rows) | np.isin(table.pages, whole)


def fit_docs_model(examples: Sequence[Example]) -> DocsModel:
    if len(examples) < MIN_EXAMPLES:
        raise UserError(f"training needs {MIN_EXAMPLES} issues that link the docs, and found {len(examples)}")
    embedded = [each for each in examples if "embedding" in each.with_vectors]
    embedding = _fit([each.with_vectors for each in embedded], embedded) if len(embedded) >= MIN_EXAMPLES else None
    return DocsModel(_fit([each.by_words for each in examples], examples), embedding)


def _fit(columns: Sequence[Columns], examples: Sequence[Example]) -> Linear:
    worth, is_right = np.array([each.worth for each in examples]), [each.is_right for each in examples]
    loss = ranking_loss(list(map(len, is_right)), np.concatenate(is_right), worth / worth.sum())
    bounds = {name: FREE if name == "length" else (LEAST.get(name, 0), inf) for name in columns[0]}
    return fit(bounds, {name: np.concatenate([each[name] for each in columns]) for name in bounds}, loss, penalty=0.02)
