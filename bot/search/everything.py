"""One search over issues, pull requests, discussions and docs, in a repository and its siblings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..domain.issue import Issue, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.section import Section
from .digest import digest_of
from .docs.addresses import located
from .docs.index import DocsIndex
from .docs.ranking import best_sections
from .index import Entry, Index
from .issues.history import History
from .pulls.history import PullHistory
from .query import Query
from .results import LITERAL, Occurrences, Result, rank, scored, search, sought_by
from .similarity import similarities
from .vectors import Encode, unit, unpacked

NUMBERED = ("issue", "pull", "discussion")


class Scan(NamedTuple):
    """A question about the whole texts, which an index can't answer."""

    kind: str
    texts: frozenset[str]
    places: frozenset[str]
    every: bool  # or any


def scans_for(query: Query, kind: str) -> tuple[Scan, ...]:
    """For its words, its phrases and what it excludes."""
    wanted = (query.words, True), (query.phrases, True), (query.excluded, False)
    return tuple(Scan(kind, frozenset(texts), frozenset(query.places), every) for texts, every in wanted)


class Texts:
    """Those of a repository that is held in memory."""

    def __init__(self) -> None:
        self._parts: defaultdict[str, dict[int, dict[str, str]]] = defaultdict(dict)

    def put(self, whole: Thread | PullRequest) -> None:
        document, replies = (whole.issue, whole.comments) if isinstance(whole, Thread) else (whole, ())
        parts = {"title": document.title, "body": document.body, "comments": "\n".join(each.body for each in replies)}
        self._parts[document.kind][document.number] = {place: text.lower() for place, text in parts.items()}

    def scan(self, scan: Scan) -> set[int]:
        texts, test = sorted(map(str.lower, scan.texts), key=len, reverse=True), all if scan.every else any
        return {
            number
            for number, parts in self._parts[scan.kind].items()
            if test(any(text in parts[place] for place in scan.places or parts) for text in texts)
        }


@dataclass(frozen=True)
class Searchable:
    project: Project
    issues: History
    scan: Callable[[Scan], Collection[int]]
    pulls: PullHistory = field(default_factory=PullHistory)
    discussions: History = field(default_factory=History)
    docs: DocsIndex = field(default_factory=DocsIndex)


def search_everything(repositories: Sequence[Searchable], query: Query, encode: Encode | None) -> list[Result[Any]]:
    """Best first."""
    sought = sought_by(query, encode)
    results = [
        replace(result, document=each.project.locate(result.document))
        for each in repositories
        if query.covers(each.project.full_name)
        for result in _found(each, query, sought)
    ]
    if sought and "docs" in query.kinds and not (query.tests or query.places or query.order or query.reference):
        with_docs = (each for each in repositories if len(each.docs) and query.covers(each.project.full_name))
        results += [result for each in with_docs for result in _sections(each, query, sought)]
    return in_order(results, query)


def in_order(results: list[Result[Any]], query: Query) -> list[Result[Any]]:
    return sorted(results, key=lambda result: rank(result, query))


def _found(repository: Searchable, query: Query, sought: Entry[Issue] | None) -> Iterator[Result[Any]]:
    indexes: list[Index[Any]] = [repository.issues.index, repository.pulls.index, repository.discussions.index]
    named = query.reference.number if query.reference else None
    for kind, index in zip(NUMBERED, indexes, strict=True):
        if kind in query.kinds and named in index.entries:
            yield Result(index.entries[named].document, inf)
        if kind in query.kinds and index.entries and (sought or not named):
            words, phrases, excluded = (repository.scan(it) if it.texts else None for it in scans_for(query, kind))
            matched = _matched(repository.issues, sought) if sought and kind == "issue" else ()
            for result in search(index, query, Occurrences(() if query.report else words, phrases), sought, matched):
                if result.document.number != named and result.document.number not in (excluded or ()):
                    yield result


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
            found.append(Result(located(section, repository.project), score + LITERAL * is_literal, is_literal))
    best_first = sorted((each.score for each in found), reverse=True)
    return [replace(each, score=score) for each, score in zip(found, best_first, strict=True)]


def _matched(issues: History, sought: Entry[Issue]) -> list[int]:
    """The ranker of duplicates knows which issues are alive, and which ones staff send people to."""
    newest = max((each for each in issues.index.opened if each < inf), default=None)  # a file may be years old
    now = None if newest is None else datetime.fromtimestamp(newest + 1, UTC)
    as_next = replace(sought.document, created_at=now, number=max(issues.index.entries) + 1)
    return issues.match(as_next, sought.digest, vectors=sought.vectors).ranked
