"""What the ranker sees of a report and its candidates: a named column of numbers for each signal."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np

from ...read.signature import similarity
from ..digest import Digest
from ..frequencies import Frequencies
from ..index import Index
from ..similarity import Column, Columns, as_columns, similarities
from ..terms import error_term, fault_of, shape, stems
from ..vectors import DIMENSIONS, OPENING, TITLE, Vectors, unit, unpacked
from .index import IssueIndex, cited_by
from .retrieval import DAY, Candidate
from .titles import read_title

CLASS_SIZE = 3  # from this size on, a marked group is known well enough to be matched as a whole
MAX_DISTINCTIVENESS = 5.0
UNKNOWN_AGE = 90.0  # days
# These also get a column "…_relative": their share of the best candidate's value.
_RELATIVE = (
    "text",
    "description",
    "title",
    "rare",
    "class",
    "pair",
    "title_letters",
    "error_words",
    "code_line",
    "replies_text",
    "replies_title",
)
EMBEDDING = "embedding"  # begins the name of each feature that needs sentence vectors


def describe(
    report: Candidate, candidates: Sequence[Candidate], index: IssueIndex, frequencies: Frequencies
) -> Columns:
    """One named column for each feature, with a value for each candidate."""
    digests = [candidate.digest for candidate in candidates]
    columns = similarities(report.digest, digests, frequencies, [each.canonical.number for each in candidates])
    for name in _RELATIVE:
        columns[f"{name}_relative"] = columns[name] / (columns[name].max() + 0.05)
    age = _days(report.issue.created_at, [candidate.issue.created_at for candidate in candidates])
    columns |= _activity(report, candidates, age.clip(0)) | _crash(report.digest, digests, frequencies)
    columns |= _siblings(report, candidates, age)
    columns["confirmed_class"] = columns["class"] * [candidate.group_size >= CLASS_SIZE for candidate in candidates]
    citing = _citing(candidates)
    columns |= _votes("text", columns["text_relative"], citing) | _links(report, candidates)
    columns |= _regulars(report, candidates, index)
    if report.vectors and 2 * sum(bool(candidate.vectors) for candidate in candidates) > len(candidates):
        columns |= embedding_similarities(report.vectors, [each.vectors for each in candidates], index, columns["text"])
        columns |= _votes(EMBEDDING, columns["embedding_opening_relative"], citing)
    return columns


def embedding_similarities(
    query: Vectors, candidates: Sequence[Vectors | None], index: Index[Any], text: Column
) -> Columns:
    known = np.array([each is not None for each in candidates])
    vectors = unit(unpacked([query, *filter(None, candidates)]) - index.embeddings.centre)
    cosines = (vectors[1:].reshape(-1, DIMENSIONS) @ vectors[0].T).reshape(-1, 2, 2)  # one product, not one for each
    pairs = {
        "title": (TITLE, TITLE),
        "opening": (OPENING, OPENING),
        "ours": (OPENING, TITLE),
        "theirs": (TITLE, OPENING),
    }
    columns: Columns = {}
    for name, (theirs, ours) in pairs.items():
        values = np.empty(len(candidates))
        values[known] = cosines[:, theirs, ours]
        if len(cosines) < len(candidates):  # one whose vectors are not made yet stands as high by them as by its words
            values[~known] = np.interp(text[~known], np.sort(text[known]), np.sort(values[known]))
        columns[f"{EMBEDDING}_{name}"] = values
        columns[f"{EMBEDDING}_{name}_relative"] = values.clip(0) / (max(values.max(), 0) + 0.05)
    return columns


def _citing(candidates: Sequence[Candidate]) -> Column:
    """1 where the thread of the column's candidate cites the row's."""
    places = {candidate.issue.number: place for place, candidate in enumerate(candidates)}
    citing = np.zeros((len(candidates), len(candidates)))
    for place, candidate in enumerate(candidates):
        for number in candidate.citing:
            if number in places:
                citing[place, places[number]] = 1
    return citing


def _votes(name: str, similarity: Column, citing: Column) -> Columns:
    """Where the issues that are most like the report were sent."""
    return {
        f"{name}_votes": np.log1p(citing @ similarity**3),
        f"{name}_best_vote": (citing * similarity).max(axis=1),
        f"{name}_sent_on": (citing.T * similarity).max(axis=1),
    }


def _links(report: Candidate, candidates: Sequence[Candidate]) -> Columns:
    cited = set(report.digest.cited)
    return as_columns(
        near_cited=[bool(cited) and not cited.isdisjoint(each.citing | cited_by(each.digest)) for each in candidates],
        points_on=[bool(each.digest.discussion.pointers) for each in candidates],
        is_duplicate=[each.canonical.number != each.issue.number for each in candidates],
    )


def _regulars(report: Candidate, candidates: Sequence[Candidate], index: IssueIndex) -> Columns:
    """Those who open many issues know the tracker: theirs are often tasks that read alike, or tracking issues."""
    author = report.issue.author
    ours = index.authors[author] - (report.issue.number in index.entries) if author else 0
    theirs = [index.authors[each.issue.author] if each.issue.author else 1 for each in candidates]
    return as_columns(our_regular=np.full(len(candidates), np.log1p(ours)), their_regular=np.log(theirs))


def _days(now: datetime | None, moments: Sequence[datetime | None]) -> Column:
    return np.array([(now - it).total_seconds() / DAY if now and it else UNKNOWN_AGE for it in moments])


def _activity(report: Candidate, candidates: Sequence[Candidate], age: Column) -> Columns:
    """How alive each candidate was: most duplicates repeat an issue that is open, recent or often reported."""
    now = report.issue.created_at
    canonical = [candidate.canonical for candidate in candidates]
    closed_for = _days(now, [issue.closed_at for issue in canonical])
    is_closed = np.array([issue.state == "closed" for issue in canonical]) & (closed_for > 0)
    quiet_for = _days(now, [candidate.last_report for candidate in candidates]).clip(0)
    said = [candidate.digest.discussion for candidate in candidates]
    since_reply = ((now.timestamp() if now else np.nan) - np.array([each.last_reply or np.nan for each in said])) / DAY
    silent_for = np.where(since_reply >= 0, since_reply, age)  # a reply after the report says nothing of that day
    cited_ago = _days(now, [each.last_cited or each.issue.created_at for each in candidates]).clip(0)
    return {
        "replies": np.log1p([each.replies for each in said]),
        "silent_for": np.log1p(silent_for),
        "cited_ago": np.log1p(cited_ago),
        "closed": is_closed.astype(float),
        "closed_for": np.log1p(closed_for * is_closed),
        "age": np.log1p(age),
        "same_hour": np.exp(-age * 24),
        "quiet_for": np.log1p(quiet_for),
        "group_size": np.log([candidate.group_size for candidate in candidates]),
        "citations": np.log1p([len(candidate.citing) for candidate in candidates]),
    }


def _crash(ours: Digest, theirs: Sequence[Digest], frequencies: Frequencies) -> Columns:
    frames = set(ours.frames)
    errors = {error_term(error): _distinctiveness(error, frequencies) for error in ours.errors}
    return as_columns(
        trace=[0 if frames.isdisjoint(each.frames) else similarity(ours.frames, each.frames) for each in theirs],
        both_traced=[bool(frames and each.frames) for each in theirs],
        same_signature=[ours.signature is not None and ours.signature == each.signature for each in theirs],
        distinctive_error=[
            max((errors.get(error_term(error), 0) for error in each.errors), default=0) if errors else 0
            for each in theirs
        ],
        same_fault=[bool(ours.errors) and fault_of(ours.errors) == fault_of(each.errors) for each in theirs],
    )


def _distinctiveness(error: str, frequencies: Frequencies) -> float:
    words = np.array(sorted({stem for word in shape(error) for stem in stems(word)}), np.uint32)
    weight = 2 if "assert" in error.lower() else 1  # however plain its words, an assertion names one place in the code
    return min(weight * float((frequencies.rarity(words) ** 2).sum()), MAX_DISTINCTIVENESS)


def _siblings(report: Candidate, candidates: Sequence[Candidate], age: Column) -> Columns:
    """Signs of sibling tasks and recurring chores, which read alike and are no duplicates."""
    ours, theirs = read_title(report.issue.title), [read_title(each.issue.title) for each in candidates]
    same_title = np.array([ours == other for other in theirs])
    author = report.issue.author
    own = np.array([author is not None and author == each.issue.author for each in candidates])
    sibling, never = own & ~same_title, np.zeros(len(candidates))
    return as_columns(
        same_title=same_title,
        own_repeat=own & same_title,
        same_author=sibling,
        same_batch=sibling & (age < 2),
        same_tags=[not ours.tags.isdisjoint(other.tags) for other in theirs] if ours.tags else never,
        other_tags=list(map(ours.has_other_tags, theirs)) if ours.tags else never,
        other_numbers=list(map(ours.swaps_a_number, theirs)),
    )
