"""One search over issues, pull requests, discussions and docs, in a repository and its siblings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from heapq import merge
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from ..domain.issue import Issue
from ..domain.project import Project
from ..domain.section import Section
from .digest import digest_of
from .docs.addresses import located
from .docs.index import DocsIndex
from .docs.ranking import best_sections
from .index import Entry, Index
from .issues.history import History
from .pulls.history import PullHistory
from .query import Query
from .results import LITERAL, Result, rank, scored, search, sought_by
from .similarity import similarities
from .texts import Texts
from .vectors import Encode, unit, unpacked


@dataclass(frozen=True)
class Searchable:
    project: Project
    issues: History
    texts: Texts
    pulls: PullHistory = field(default_factory=PullHistory)
    discussions: History = field(default_factory=History)
    docs: DocsIndex = field(default_factory=DocsIndex)


def search_everything(repositories: Sequence[Searchable], query: Query, encode: Encode | None) -> list[Result[Any]]:
    """Best first, with their addresses."""
    sought, covered = sought_by(query, encode), (each for each in repositories if query.covers(each.project.full_name))
    return merged([(each.project, search_in(each, query, sought)) for each in covered], query)


def merged(found: Sequence[tuple[Project, list[Result[Any]]]], query: Query) -> list[Result[Any]]:
    """Several repositories' results as one list, with their addresses."""

    def addressed(result: Result[Any], project: Project) -> Result[Any]:
        document = result.document
        is_section = isinstance(document, Section)
        return result._replace(document=located(document, project) if is_section else project.locate(document))

    return _best([[addressed(each, project) for each in results] for project, results in found], query)


def search_in(repository: Searchable, query: Query, sought: Entry[Issue] | None) -> list[Result[Any]]:
    """Best first. The document that a number or an address names comes before all others."""
    indexes: dict[str, Index[Any]] = {
        "issue": repository.issues.index,
        "pull": repository.pulls.index,
        "discussion": repository.discussions.index,
    }
    found: list[list[Result[Any]]] = []
    for kind, index in indexes.items():
        if kind not in query.kinds or not index.entries:
            continue
        if query.reference and (named := index.entries.get(query.reference.number)):
            found.append([Result(named.document, inf)])
        if sought or not query.reference:
            matched = _matched(repository.issues, sought) if sought and kind == "issue" and not query.is_exact else ()
            found.append(search(index, query, partial(repository.texts.having, kind), sought, matched))
    if sought and "docs" in query.kinds and len(repository.docs) and not (query.tests or query.is_exact):
        found.append(_sections(repository, query, sought))
    return _best(found, query)


def _best(lists: Sequence[list[Result[Any]]], query: Query) -> list[Result[Any]]:
    """Each list is in order already."""
    return list(islice(merge(*lists, key=lambda result: rank(result, query)), query.limit))


def _sections(repository: Searchable, query: Query, sought: Entry[Issue]) -> list[Result[Section]]:
    """The ranker of docs chooses and orders them. Their scores are those that issues with their words would have."""
    issues, table = repository.issues.index, repository.docs.table
    sections = [each.section for each in best_sections(sought, repository.docs, issues, repository.project)]
    if not sections:
        return []
    columns = similarities(sought.digest, list(map(digest_of, sections)), issues.frequencies)
    meant = (unpacked([sought.vectors])[0] - issues.embeddings.centre).sum(axis=0) if sought.vectors else None
    rows = [table.sections.index(each) for each in sections]
    meaning = np.zeros(len(rows)) if meant is None else (table.vectors[rows] @ unit(meant)).clip(0).astype(float)
    scores, closeness = scored(columns | {"meaning": meaning})
    found = []
    for section, score, is_close in zip(sections, scores.tolist(), closeness >= 1, strict=True):
        has = f"{section.full_title}\n{section.body}".lower().__contains__
        words, phrases, excluded = (map(has, map(str.lower, it)) for it in (query.words, query.phrases, query.excluded))
        is_literal = not query.report and all(words)
        if (is_literal or is_close) and all(phrases) and not any(excluded):
            found.append(Result(_with_text(section, repository.docs), score + LITERAL * is_literal, is_literal))
    best_first = sorted((each.score for each in found), reverse=True)
    return [each._replace(score=score) for each, score in zip(found, best_first, strict=True)]


def _with_text(section: Section, docs: DocsIndex) -> Section:
    """A bare heading is shown with what stands below it."""
    if section.body:
        return section
    below = "\n\n".join(f"{each.title}\n\n{each.body}".strip() for each in docs.under(section.path, section.anchor))
    return replace(section, body=below)


def _matched(issues: History, sought: Entry[Issue]) -> list[int]:
    """The ranker of duplicates knows which issues are alive, and which ones staff send people to."""
    opened, numbers = np.array(issues.index.opened), np.array(issues.index.numbers)
    dated = opened[opened < inf]
    now = datetime.fromtimestamp(dated.max() + 1, UTC) if len(dated) else None  # a file may be years old
    as_next = replace(sought.document, created_at=now, number=int(numbers[numbers < inf].max()) + 1)
    return issues.match(as_next, sought.digest, vectors=sought.vectors).ranked
