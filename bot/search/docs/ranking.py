"""Which sections a report is best sent to, and whether staff have made a habit of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from pydantic import TypeAdapter

from ...domain.issue import Issue
from ...domain.project import Project
from ...domain.resources import MODELS
from ...domain.section import Section
from ..index import Entry
from ..issues.index import IssueIndex, position
from ..issues.weights import Linear
from ..similarity import Column, Columns
from .features import MAX_NEAR, Described, Neighbour, describe
from .index import DocsIndex
from .table import Table, is_foreign

WEIGHTS_FILE = MODELS / "docs" / "weights.json"
MAX_MATCHES, MAX_OF_PAGE = 10, 3
PAGE_SHARE = 0.4  # how much a section gains from the scores of its whole page
OF_HISTORY = -2.5  # for release notes, which mention every fault and feature, and are seldom the answer

NEAR_IDENTICAL = 0.3  # the cosine of two reports' words
MIN_REPORTERS = 3
MIN_SHARE = 2 / 3


@dataclass(frozen=True, slots=True)
class DocsModel:
    words: Linear
    embedding: Linear | None  # for a report and sections that have sentence vectors; None if training had none

    def scores(self, columns: Columns) -> Column:
        return (self.embedding if self.embedding and "embedding" in columns else self.words)(columns)


@cache
def shipped_model() -> DocsModel:
    return TypeAdapter(DocsModel).validate_json(WEIGHTS_FILE.read_bytes())


@dataclass(frozen=True, slots=True)
class SectionMatch:
    section: Section
    score: float
    sent: tuple[int, ...] = ()  # the most similar issues on which staff linked it
    answered: tuple[int, ...] = ()  # near-identical ones, if staff are in the habit of answering those with it


def best_sections(
    report: Entry[Issue], docs: DocsIndex, issues: IssueIndex, project: Project, links: Sequence[str] = ()
) -> list[SectionMatch]:
    """Best first, without those that `links` lead to."""
    table = docs.table
    described = describe(report, table, issues, project, links)
    scores = shipped_model().scores(described.columns) + OF_HISTORY * table.is_history
    matches = []
    for row in islice(_in_order(report.document, table, described, scores), MAX_MATCHES):
        sent = tuple(each.entry.document.number for each in described.neighbours[:MAX_NEAR] if row in each.sent_to)
        matches.append(SectionMatch(table.sections[row], float(scores[row]), sent, _habit(row, described.neighbours)))
    return matches


def _in_order(report: Issue, table: Table, described: Described, scores: Column) -> Iterator[int]:
    columns = described.columns
    is_fit = columns["words"] + columns["nearest_sent"] > 0
    if table.is_foreign.any() and not (table.is_foreign.all() or is_foreign(f"{report.title}\n{report.body}")):
        is_fit &= ~table.is_foreign  # a translation shares its code and names with any report
    by_page = np.log(np.bincount(table.pages, np.exp(scores - scores.max())) + 1e-30)
    rows = np.flatnonzero(is_fit)
    seen, taken = {_identity(table.sections[row]) for row in described.linked}, np.zeros(len(by_page))
    for row in rows[np.argsort(-(scores + PAGE_SHARE * by_page[table.pages])[rows], kind="stable")].tolist():
        if (identity := _identity(table.sections[row])) not in seen and taken[table.pages[row]] < MAX_OF_PAGE:
            seen.add(identity)
            taken[table.pages[row]] += 1
            yield row


def _identity(section: Section) -> tuple[str, ...]:
    """The same for its copies in older versions of the docs, and in translations that have not got to it."""
    return section.path.rpartition("/")[2], section.anchor, section.full_title


def _habit(row: int, neighbours: Sequence[Neighbour]) -> tuple[int, ...]:
    """It holds if most of the near-identical reports that got a reply were answered with it, the latest among them."""
    replied = [each for each in neighbours if each.text >= NEAR_IDENTICAL and each.entry.digest.discussion.replies]
    replied.sort(key=lambda each: position(each.entry.document))
    answered = [each.entry.document for each in replied if row in each.answered_with]
    holds = len({each.author for each in answered}) >= MIN_REPORTERS and len(answered) >= MIN_SHARE * len(replied)
    return tuple(each.number for each in answered) if holds and row in replied[-1].answered_with else ()
