"""For each question, the candidates and what a ranker sees of them: a named column of numbers for each signal."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from math import exp, inf, log1p, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...domain.issue import Issue
from ...domain.pull import PullRequest
from ..frequencies import Frequencies, Together
from ..index import Entry, Index, Scores
from ..issues.features import EMBEDDING, UNKNOWN_AGE, embedding_similarities
from ..issues.index import IssueIndex, cited_by
from ..issues.retrieval import DAY
from ..similarity import Column, Columns, as_columns, similarities
from .index import PARTIAL, PullIndex

NEWEST = 10  # are candidates whatever they say
NEIGHBOURS = 25  # of the nearest issues by each measure, whose links to pull requests are followed
MAX_LINKED = 40  # candidates
REGULAR = 5  # merged pull requests, from which on their author knows the project

# What a title or a label announces.
_PULL_KINDS = {
    "docs": r"\b(?:docs?|document\w*|readme|typos?|changelog|release.notes?)\b",
    "tests": r"\b(?:tests?|testing|qa|ci|fuzz\w*|bench\w*|snapshots?)\b",
    "fix": r"\b(?:fix\w*|bug\w*|avoid|prevent|handle|correct\w*)\b",
    "addition": r"\b(?:add|adds|support|allow|implement|feat\w*|enhancement|introduce)\b",
    "chore": r"\b(?:refactor\w*|chore|internal|clean.?up|rename|move|bump|backports?)\b|^debug",
    "revert": r"\brevert",
}
_ISSUE_KINDS = {
    "docs": _PULL_KINDS["docs"],
    "tests": _PULL_KINDS["tests"],
    "bug": r"\b(?:bug|crash\w*|regression|fail\w*|error|broken)\b",
    "request": r"\b(?:feat\w*|enhancement|request|support|add|allow)\b",
    "question": r"\b(?:question\w*|how|why)\b|\?",
    "invited": r"good.first|help.wanted|up.for.grabs|\beasy\b",
    "tracking": r"\b(?:track(?:ing|er)|meta|umbrella|epic|roadmap|brainstorm\w*|discussion|design|decision|rfc)\b",
}
_DOCS = re.compile(r"(?:^|/)docs?/|\.(?:mdx?|rst|adoc)$", re.IGNORECASE)
_TESTS = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|bench\w*|snap\w*)(?:$|[/_.-])|^\.(?:github|ci)/", re.IGNORECASE)

Rows = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Pairs:
    """The candidates. One side is the same in all of them: "our" in a feature's name is that side."""

    issues: Sequence[Entry[Issue]]
    pulls: Sequence[Entry[PullRequest]]
    features: Columns
    frequencies: Frequencies


def addressed(pull: Entry[PullRequest], pulls: PullIndex, issues: IssueIndex) -> Pairs | None:
    """With the issues that are open, and were there when it was opened."""
    now, opened = _time(pull.document.created_at, inf), np.array(issues.opened)
    is_open = _existed(issues, now) & (np.array(issues.closed) == inf)
    frequencies, recency = Together(issues.frequencies, pulls.frequencies), _nearness(now, opened, days=7)
    nearest = issues.retrieve(pull, is_open * (1 + recency), frequencies)
    found = _entries(issues, is_open, *nearest, issues.best(is_open * recency, NEWEST), pull.digest.cited)
    if not found:
        return None
    pairs = _pairs(found, [pull] * len(found), _compared(pull, found, issues, frequencies), pulls, frequencies)
    created = [_time(each.document.created_at) for each in found]
    active = [each.digest.discussion.last_reply or moment for each, moment in zip(found, created, strict=True)]
    pairs.features.update(_ages("age", _days(created, now)) | _ages("silent", _days(active, now)))
    return pairs


def earlier(report: Entry[Issue], pulls: PullIndex, issues: IssueIndex) -> Pairs | None:
    """With the pull requests that were there when it was opened."""
    now, opened, closed = _time(report.document.created_at, inf), np.array(pulls.opened), np.array(pulls.closed)
    frequencies, existed = Together(issues.frequencies, pulls.frequencies), _existed(pulls, now)
    votes = _votes(report, pulls, issues, frequencies, now)
    voted = map(_most_voted, votes.values())
    liveliness = 1 + _nearness(now, np.maximum(opened, np.minimum(closed, now)), days=60)
    found = _entries(pulls, existed, *pulls.retrieve(report, existed * liveliness, frequencies), *voted)
    if not found:
        return None
    pairs = _pairs([report] * len(found), found, _compared(report, found, pulls, frequencies), pulls, frequencies)
    documents = [each.document for each in found]
    is_open, is_merged = (np.array([each.status == it for each in documents]) for it in ("open", "merged"))
    age = _days([_time(each.created_at) for each in documents], now)
    ended = _days([_time(each.closed_at) for each in documents], now)
    citing = [issues.citations.citing(each.number) - {report.document.number} for each in documents]
    last_cited = [_time(issues.entries[max(each)].document.created_at) if each else 0 for each in citing]
    pairs.features.update(
        _ages("age", age)
        | {name: values * ~is_open for name, values in _ages("ended", ended).items()}
        | as_columns(**{name: [each.get(it.number, 0) for it in documents] for name, each in votes.items()})
        | as_columns(
            open=is_open,
            abandoned=~is_open & ~is_merged,
            open_age=is_open * np.log1p(age),
            open_text=is_open * pairs.features["text"],
            merged_lately=is_merged * np.exp(-ended / 90),
            citations=np.log1p([len(each) for each in citing]),
            cited_lately=np.exp(-_days(last_cited, now) / 30),
        )
    )
    return pairs


def released(
    report: Entry[Issue], pulls: PullIndex, after: datetime, until: datetime, files: Sequence[str]
) -> Pairs | None:
    """With the pull requests that were merged in that time. `files` are those of its trace."""
    merged = np.array(pulls.merged)
    is_between = (after.timestamp() < merged) & (merged <= until.timestamp())
    between = pulls.best(np.where(is_between, merged, 0), len(merged))  # the last first
    touching = [number for number in between if files and trace_file(pulls.entries[number].document, files)]
    nearest = pulls.retrieve(report, is_between.astype(float))
    found = _entries(pulls, is_between, *nearest, between[:NEWEST], touching[:MAX_LINKED])
    if not found:
        return None
    columns = _compared(report, found, pulls, pulls.frequencies)
    columns |= as_columns(trace_file=np.isin([each.document.number for each in found], touching))
    return _pairs([report] * len(found), found, columns, pulls, pulls.frequencies)


def later(issue: Entry[Issue], pulls: PullIndex, issues: IssueIndex) -> Pairs | None:
    """With the pull requests that were merged after it was opened."""
    number, opened, merged = issue.document.number, _time(issue.document.created_at), np.array(pulls.merged)
    frequencies, is_later = Together(issues.frequencies, pulls.frequencies), merged > opened
    nearest = pulls.retrieve(issue, is_later * (1 + _nearness(opened, merged, days=30)), frequencies)
    votes = _votes(issue, pulls, issues, frequencies, inf)["closes_similar"]  # it may repeat an issue that was fixed
    linked = _most_voted(votes), pulls.citations.citing(number), cited_by(issue.digest)
    found = _entries(pulls, is_later, *nearest, *linked)
    if not found:
        return None
    pairs = _pairs([issue] * len(found), found, _compared(issue, found, pulls, frequencies), pulls, frequencies)
    merges = merged[[each.row for each in found]]
    # Those who go on discussing an issue, or citing it, know that it is still there.
    since = [[login for login, moment in issue.digest.discussion.repliers if moment > merge] for merge in merges]
    citing = [index.opened[index.entries[n].row] for index in (pulls, issues) for n in index.citations.citing(number)]
    pairs.features.update(
        _ages("waited", (merges - opened) / DAY)
        | as_columns(
            closes_similar=[votes.get(each.document.number, 0) for each in found],
            came_first=[_time(each.document.created_at) < opened for each in found],
            closes_other=[any(other != number for other in each.document.closes) for each in found],
            repliers_since=np.log1p([len(each) for each in since]),
            regular_since=[any(pulls.authors[login] >= REGULAR for login in each) for each in since],
            cited_since=np.log1p((np.array(citing) > merges[:, np.newaxis]).sum(axis=1)),
        )
    )
    return pairs


def trace_file(pull: PullRequest, files: Sequence[str]) -> str | None:
    """The first of a trace's files that it changes. A trace has an installed copy's paths, so only the ends agree."""
    for file in files:
        ours = file.replace("\\", "/").split("/")[:-3:-1]  # the name, and then its folder
        for path in pull.files:
            if path.endswith(ours[0]) and all(a == b for a, b in zip(ours, path.split("/")[::-1], strict=False)):
                return path
    return None


def _existed(index: Index[Any], moment: float) -> Rows:
    return (np.array(index.opened) <= moment) & (np.array(index.numbers) < inf)


def _entries(index: Index[Any], allowed: Rows, *lists: Iterable[int]) -> list[Entry[Any]]:
    found = map(index.entries.get, sorted({number for each in lists for number in each}))
    return [entry for entry in found if entry and allowed[entry.row]]


def _compared(query: Entry[Any], found: Sequence[Entry[Any]], index: Index[Any], frequencies: Frequencies) -> Columns:
    columns = similarities(query.digest, [each.digest for each in found], frequencies)
    columns["titles_found"] = np.minimum(columns["our_title_found"], columns["their_title_found"])
    if query.vectors and 2 * sum(bool(each.vectors) for each in found) > len(found):
        columns |= embedding_similarities(query.vectors, [each.vectors for each in found], index, columns["text"])
        columns[f"{EMBEDDING}_and_words"] = columns[f"{EMBEDDING}_opening"].clip(0) * columns["text"]
    return columns


def _votes(
    report: Entry[Issue], pulls: PullIndex, issues: IssueIndex, frequencies: Frequencies, now: float
) -> dict[str, dict[int, float]]:
    """For each kind of link and each pull request, how like the report the nearest issue with that link to it is."""
    is_other = _existed(issues, now) & (np.array(issues.numbers) != report.document.number)
    found = _entries(issues, is_other, *(each[:NEIGHBOURS] for each in issues.retrieve(report, is_other.astype(float))))
    votes = {name: defaultdict[int, float](float) for name in ("closes_similar", "cited_by_similar", "cites_similar")}
    columns = _compared(report, found, issues, frequencies)
    likeness = columns["text"] + columns["description"] + columns.get(f"{EMBEDDING}_opening", 2 * columns["text"])
    for entry, value in zip(found, likeness.tolist(), strict=True):
        number = entry.document.number
        links = pulls.closing.get(number, set()), cited_by(entry.digest), pulls.citations.citing(number)
        for best, linked in zip(votes.values(), links, strict=True):
            for pull in linked:  # one of many links says less
                best[pull] = max(best[pull], value / len(linked) ** 0.25)
    return {name: {it: each[it] for it in each if it in pulls.entries} for name, each in votes.items()}


def _most_voted(votes: dict[int, float]) -> list[int]:
    return sorted(votes, key=lambda number: (-votes[number], number))[:MAX_LINKED]


def _pairs(
    issues: Sequence[Entry[Issue]],
    pulls: Sequence[Entry[PullRequest]],
    columns: Columns,
    index: PullIndex,
    frequencies: Frequencies,
) -> Pairs:
    """With the features that all questions share."""
    rows = [_kinds(*pair) | _people(*pair, index) | _links(*pair, index) for pair in zip(issues, pulls, strict=True)]
    values = np.array([list(row.values()) for row in rows], float).T
    return Pairs(issues, pulls, columns | dict(zip(rows[0], values, strict=True)), frequencies)


@lru_cache(maxsize=4096)
def _issue_kinds(*words: str) -> dict[str, float]:
    return {f"issue_{name}": bool(re.search(it, " ".join(words).lower())) for name, it in _ISSUE_KINDS.items()}


@lru_cache(maxsize=4096)
def _pull_kinds(files: tuple[str, ...], *words: str) -> dict[str, float]:
    kinds = {name: bool(re.search(pattern, " ".join(words).lower())) for name, pattern in _PULL_KINDS.items()}
    if files and all(_DOCS.search(path) or _TESTS.search(path) for path in files):
        kinds["docs" if all(map(_DOCS.search, files)) else "tests"] = True
    return {f"pull_{name}": value for name, value in kinds.items()}


def _kinds(issue: Entry[Issue], pull: Entry[PullRequest]) -> dict[str, float]:
    kinds = _issue_kinds(issue.document.title, *issue.document.labels)
    kinds = kinds | _pull_kinds(pull.document.files, pull.document.title, *pull.document.labels)
    return kinds | {
        "fix_for_bug": kinds["pull_fix"] and kinds["issue_bug"],
        "addition_for_request": kinds["pull_addition"] and kinds["issue_request"],
        "both_docs": kinds["pull_docs"] and kinds["issue_docs"],
        "both_tests": kinds["pull_tests"] and kinds["issue_tests"],
        "only_pull_docs": kinds["pull_docs"] and not kinds["issue_docs"],
        "only_pull_tests": kinds["pull_tests"] and not kinds["issue_tests"],
        "partial": PARTIAL in pull.digest.facts,
    }


def _people(issue: Entry[Issue], entry: Entry[PullRequest], index: PullIndex) -> dict[str, float]:
    pull, said = entry.document, issue.digest.discussion
    replied = dict(said.repliers).get(pull.author or "")
    days = abs(_time(pull.created_at, inf) - replied) / DAY if replied else inf
    merged = index.authors[pull.author] - bool(pull.merged_at and pull.author)
    is_own = pull.author is not None and pull.author == issue.document.author
    took = _time(pull.closed_at) - _time(pull.created_at)
    return {
        "same_author": is_own,
        "regulars_own": is_own and merged >= REGULAR,
        "author_replied": bool(replied),
        "author_replied_last": bool(replied) and said.repliers[-1][0] == pull.author,
        "author_replied_day": exp(-days),
        "author_replied_week": exp(-days / 7),
        "newcomer": merged < REGULAR,
        "regular_took_part": log1p(merged) * (is_own or bool(replied)),
        "reporter_contributes": log1p(index.authors[issue.document.author]),
        "replies": log1p(said.replies),
        "labelled": bool(issue.document.labels),
        "took": log1p(took / DAY) if took > 0 else 0,
    }


def _links(issue: Entry[Issue], pull: Entry[PullRequest], index: PullIndex) -> dict[str, float]:
    number, cited, theirs = issue.document.number, pull.digest.cited, cited_by(issue.digest)
    attempts = {*index.closing.get(number, ()), *index.citations.citing(number)} - {pull.document.number}
    return {
        "mentions": number in cited,
        "mentioned": pull.document.number in issue.digest.discussion.cited,
        "named_in_report": pull.document.number in issue.digest.cited,
        "cite_the_same": not theirs.isdisjoint([*cited, *(it for it in pull.document.closes if it != number)]),
        "attempts": log1p(len(attempts)),
        "follows_attempt": not attempts.isdisjoint(cited),
        "pull_citations": log1p(len(cited) - (number in cited)),
        "issue_citations": log1p(len(theirs)),
    }


def _time(moment: datetime | None, unknown: float = nan) -> float:
    return moment.timestamp() if moment else unknown


def _days(moments: Sequence[float], now: float) -> Column:
    days: Column = np.nan_to_num((now - np.array(moments)) / DAY, nan=UNKNOWN_AGE, posinf=UNKNOWN_AGE).clip(0)
    return days


def _nearness(moment: float, others: Scores, days: float) -> Scores:
    """1 at that moment, a half so many days from it, and 0 where a date is unknown."""
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(1 / (1 + np.abs(moment - others) / (days * DAY)))


def _ages(name: str, days: Column) -> Columns:
    return {name: np.log1p(days), f"{name}_day": np.exp(-days), f"{name}_week": np.exp(-days / 7)}
