"""What the ranker sees of a report and each section: their texts, and how staff answered earlier reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...domain.issue import Issue
from ...domain.project import Project
from ..frequencies import Frequencies
from ..index import Entry
from ..issues.index import IssueIndex, position
from ..similarity import Column, Columns, text_similarity, text_weights
from ..terms import CLUE, KIND_SHIFT, REPLY, WORD, Kind
from ..vectors import OPENING, unit, unpacked
from .table import Bag, Table

MAX_LINKING = 2000  # the latest issues on which staff gave a link
HALF_LIFE = 150  # of a link's part in a section's popularity, in later issues that were sent to the docs
MAX_NEAR = 15  # the nearest issues, whose replies are read
_TINY = 1e-6


class Neighbour(NamedTuple):
    """An earlier issue."""

    entry: Entry[Issue]
    text: float  # its cosine with the report
    closeness: float  # by words and vectors together
    sent_to: list[int]  # the rows of the sections that staff linked on it
    answered_with: list[int]  # those of them that were in the first replies


@dataclass(frozen=True, slots=True)
class Described:
    columns: Columns  # with a value for each section
    neighbours: list[Neighbour]  # closest first
    linked: list[int]  # the rows that the given links lead to


def describe(
    report: Entry[Issue], table: Table, issues: IssueIndex, project: Project, links: Sequence[str]
) -> Described:
    """`links` are those in the report's own thread."""
    now, frequencies = position(report.document), issues.frequencies
    linking = sorted((place, number) for number, place in issues.linking.items() if place < now)[-MAX_LINKING:]
    given = {number: issues.entries[number].digest.discussion.links for _, number in linking}
    rows = table.links.follow({*links, *(link for each in given.values() for link in each)}, project)
    sent = {number: to for number, each in given.items() if (to := list({rows[it] for it in each if it in rows}))}
    neighbours = _neighbours(report, issues, sent, rows)
    columns = _by_words(report, table, frequencies) | _by_links(table, list(sent.values()), neighbours)
    columns["replies"] = table.text @ _replies(neighbours[:MAX_NEAR], frequencies)
    known = table.has_vectors
    if report.vectors and 2 * known.sum() > (~table.is_foreign).sum():
        cosines, words = table.vectors @ unpacked([report.vectors])[0, OPENING], columns["words"]
        # A section that has no vector stands as high by it as by its words.
        columns["embedding"] = np.where(
            known, cosines, np.interp(words, np.sort(words[known]), np.sort(cosines[known]))
        )
    return Described(columns, neighbours, [rows[link] for link in links if link in rows])


def _unit(bag: Bag) -> Bag:
    return Bag(bag.terms, bag.weights / (np.linalg.norm(bag.weights) + _TINY))


def _by_words(report: Entry[Issue], table: Table, frequencies: Frequencies) -> Columns:
    """A word counts by how rare it is among the issues, and among the sections."""
    words, clues = np.frombuffer(report.digest.words, WORD), np.frombuffer(report.digest.clues, CLUE)
    pairs = clues[clues["term"] >> KIND_SHIFT == Kind.PAIR]
    of_words, of_pairs = (
        frequencies.rarity(it["term"]) * ~frequencies.is_template(it["line"]) for it in (words, pairs)
    )
    text = _unit(Bag(words["term"], text_weights(words) * of_words))
    return {
        "words": table.bm25 @ text,
        "heading": table.headings @ text,
        "page": (table.page_text @ text)[table.pages],
        "pairs": np.log1p(table.pairs @ Bag(pairs["term"], of_pairs)),
        "length": np.log1p(table.lengths),
    }


def _neighbours(
    report: Entry[Issue], issues: IssueIndex, sent: dict[int, list[int]], rows: dict[str, int]
) -> list[Neighbour]:
    """The nearest of all earlier issues, and the nearest of those that staff sent to the docs."""
    (moment, number), opened = position(report.document), np.array(issues.opened)
    is_earlier = (opened < moment) | ((opened == moment) & (np.array(issues.numbers) < number))
    was_sent = np.zeros(len(opened))
    was_sent[[issues.entries[each].row for each in sent]] = 1
    found = [*issues.retrieve(report, is_earlier.astype(float)), *(issues.retrieve(report, was_sent) if sent else ())]
    entries = [issues.entries[each] for each in sorted({each for nearest in found for each in nearest})]
    if not entries:
        return []
    closeness = text = text_similarity(report.digest, [each.digest for each in entries], issues.frequencies)
    if report.vectors:
        both = unpacked([report.vectors, *(each.vectors or report.vectors for each in entries)])
        vectors = unit(unit(both - issues.embeddings.centre).sum(axis=1))
        cosines = np.where([bool(each.vectors) for each in entries], vectors[1:] @ vectors[0], 1.5 * text)
        closeness = (1.5 * text + cosines.clip(0)) / 2
    neighbours = []
    for entry, by_text, by_both in zip(entries, text.tolist(), closeness.tolist(), strict=True):
        said = entry.digest.discussion
        first = [rows[link] for link in said.links[: said.first_links] if link in rows]
        neighbours.append(Neighbour(entry, by_text, by_both, sent.get(entry.document.number, []), first))
    return sorted(neighbours, key=lambda each: -each.closeness)


def _replies(neighbours: Sequence[Neighbour], frequencies: Frequencies) -> Bag:
    """Replies name the remedy in the docs' own words, which the reporter does not know."""
    terms = [np.zeros(0, np.uint32)]
    weights: list[Column] = [np.zeros(0)]
    for each in neighbours:
        words = np.frombuffer(each.entry.digest.discussion.words, REPLY)
        bag = _unit(Bag(words["term"], np.log1p(words["count"].astype(float)) * frequencies.rarity(words["term"])))
        terms.append(bag.terms)
        weights.append(bag.weights * each.closeness**2)
    distinct, places = np.unique(np.concatenate(terms), return_inverse=True)
    return _unit(Bag(distinct, np.bincount(places, np.concatenate(weights)).astype(float)))


def _by_links(table: Table, sent: Sequence[list[int]], neighbours: Sequence[Neighbour]) -> Columns:
    """`sent` has the rows that each earlier issue was sent to, oldest first."""
    size = len(table.sections)
    ages = np.repeat(np.arange(len(sent))[::-1], list(map(len, sent))) if sent else np.zeros(0)
    popularity = np.bincount(np.array([row for rows in sent for row in rows], int), 0.5 ** (ages / HALF_LIFE), size)
    nearest: Column = np.zeros(size)
    votes = np.zeros(table.page_text.size)
    linking = [each for each in neighbours if each.sent_to]
    for each in linking:
        nearest[each.sent_to] = nearest[each.sent_to].clip(each.text)
        votes[table.pages[each.sent_to]] += (each.closeness / (linking[0].closeness + 0.05)) ** 4
    return {"popularity": np.log1p(popularity), "nearest_sent": nearest, "page_votes": np.log1p(3 * votes)[table.pages]}
