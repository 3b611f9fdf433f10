"""TF-IDF similarities between one document and its candidates, with the term weights of this moment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .digest import Digest
from .frequencies import Frequencies
from .terms import CLUE, KIND_SHIFT, REPLY, WORD, Kind, stacked

Column = NDArray[np.floating[Any]]
Columns = dict[str, Column]
_TINY = 1e-6
_CLUE_KINDS = [kind for kind in Kind if kind != Kind.WORD]


def as_columns(**columns: ArrayLike) -> Columns:
    return {name: np.array(values, float) for name, values in columns.items()}


class _Stack:
    """The terms of several issues, end to end. The first issue is the one that the others are compared with."""

    def __init__(self, arrays: Sequence[bytes], dtype: np.dtype[np.void], frequencies: Frequencies) -> None:
        self.entries, self.rows = stacked(arrays, dtype)
        self.terms = np.ascontiguousarray(self.entries["term"])
        self.size = len(arrays)
        self.rarity = frequencies.rarity(self.terms)
        if dtype != REPLY:
            self.rarity *= ~frequencies.is_template(self.entries["line"])
        own = self.terms[: len(arrays[0]) // dtype.itemsize]
        sieve = np.zeros(1 << 16, np.bool_)  # searching for every term would take most of the time
        sieve[own.astype(np.uint16)] = True
        maybe = np.flatnonzero(sieve.take(self.terms.astype(np.uint16)))
        found = np.searchsorted(own, self.terms[maybe]).clip(max=len(own) - 1)
        shared = own[found] == self.terms[maybe]
        self.theirs, self.ours = maybe[shared], found[shared]  # the entries of each term in common

    def total(self, values: Column) -> Column:
        return np.bincount(self.rows, values, self.size) + _TINY

    def shared(self, ours: Column, theirs: Column) -> Column:
        return np.bincount(self.rows[self.theirs], ours[self.ours] * theirs[self.theirs], self.size).astype(float)

    def unit(self, weights: Column) -> Column:
        unit: Column = weights / np.sqrt(self.total(weights * weights))[self.rows]
        return unit


def _text_weights(stack: _Stack) -> Column:
    title, prose, code = (stack.entries[field].astype(np.float32) for field in ("title", "prose", "code"))
    weights: Column = np.log1p(4 * title + prose + 0.5 * code) * stack.rarity
    return weights


def text_similarity(query: Digest, candidates: Sequence[Digest], frequencies: Frequencies) -> Column:
    """Only the column "text" of `similarities`."""
    stack = _Stack([digest.words for digest in (query, *candidates)], WORD, frequencies)
    unit = stack.unit(_text_weights(stack))
    return stack.shared(unit, unit)[1:]


def _word_similarities(digests: Sequence[Digest], groups: NDArray[np.intp], frequencies: Frequencies) -> Columns:
    """Each column has a value for every digest, the first included. `groups` numbers their duplicate groups."""
    stack = _Stack([digest.words for digest in digests], WORD, frequencies)
    title, prose, code = (stack.entries[field].astype(np.float32) for field in ("title", "prose", "code"))
    rarity, text = stack.rarity, _text_weights(stack)
    in_title = np.minimum(title, 1) * rarity
    weights = {
        "text": text,
        "description": np.log1p(3 * title + prose) * rarity,
        "title": in_title,
        "code": np.log1p(code) * rarity,
        "rare": text * rarity,
    }
    unit = {name: stack.unit(values) for name, values in weights.items()}
    columns = {name: stack.shared(values, values) for name, values in unit.items()}
    columns["title_to_text"] = stack.shared(unit["title"], unit["text"])
    columns["text_to_title"] = stack.shared(unit["text"], unit["title"])

    anywhere = np.ones_like(rarity)
    title_mass = stack.total(in_title * rarity)
    ours_found, theirs_found = stack.shared(in_title, rarity), stack.shared(rarity, in_title)
    columns["our_title_found"] = ours_found / title_mass[0]
    columns["their_title_found"] = theirs_found / title_mass
    columns["our_title_missing"] = np.sqrt(np.maximum(title_mass[0] - ours_found, 0))
    columns["their_title_missing"] = np.sqrt(np.maximum(title_mass - theirs_found, 0))
    columns["title_mass"] = np.sqrt(stack.shared(in_title, in_title))
    columns["description_mass"] = np.log1p(stack.shared(weights["description"], weights["description"]))
    columns["rare_mass"] = np.log1p(stack.shared(rarity**3, anywhere))
    for name, values in {"prose_length": np.minimum(prose, 1), "code_length": np.minimum(code, 1)}.items():
        columns[f"their_{name}"] = np.log1p(stack.total(values * rarity))
        columns[f"our_{name}"] = np.full(stack.size, columns[f"their_{name}"][0])
    columns["class"] = _class_similarity(stack, unit["text"], columns["text"], groups)
    return columns


def _class_similarity(stack: _Stack, unit: Column, cosines: Column, groups: NDArray[np.intp]) -> Column:
    """The cosine with the centroid of each duplicate group, in which what its reports share outweighs their wording."""
    sizes = np.bincount(groups)
    entries = np.flatnonzero((sizes[groups] > 1)[stack.rows])
    keys, inverse = np.unique(groups[stack.rows[entries]] << 32 | stack.terms[entries], return_inverse=True)
    lengths = np.sqrt(np.bincount(keys >> 32, np.bincount(inverse, unit[entries]) ** 2, len(sizes)) + _TINY)
    similarity: Column = (np.bincount(groups, cosines) / np.where(sizes > 1, lengths, 1))[groups]
    return similarity


def _reply_similarities(digests: Sequence[Digest], frequencies: Frequencies) -> Columns:
    """Between the first issue's post and the replies to each of the others, where a bug is told again in new words."""
    words = np.frombuffer(digests[0].words, WORD)
    words = words[~frequencies.is_template(words["line"])]
    own = np.zeros(len(words), REPLY)
    own["term"] = words["term"]
    stack = _Stack([own.tobytes(), *(digest.discussion.words for digest in digests[1:])], REPLY, frequencies)
    theirs = stack.unit(np.log1p(stack.entries["count"].astype(np.float32)) * stack.rarity)
    rarity = stack.rarity[: len(own)]
    title = np.minimum(words["title"], 1) * rarity
    text = np.log1p(4.0 * words["title"] + words["prose"] + 0.5 * words["code"]) * rarity
    return {
        "replies_text": stack.shared(text / (np.linalg.norm(text) + _TINY), theirs),
        "replies_title": stack.shared(title / (np.linalg.norm(title) + _TINY), theirs),
        "replies_title_found": stack.shared(title, stack.rarity) / (title @ rarity + _TINY),
        "replies_rare_mass": np.log1p(stack.shared(rarity**3, np.ones_like(theirs))),
    }


def _clue_similarities(digests: Sequence[Digest], frequencies: Frequencies) -> Columns:
    """For each kind of clue: the cosine, the weight in common, and the weight that both have apart."""
    stack = _Stack([digest.clues for digest in digests], CLUE, frequencies)
    kinds = len(_CLUE_KINDS)
    cells = stack.rows * kinds + (stack.terms >> KIND_SHIFT)
    rarity = stack.rarity
    mass = np.bincount(cells, rarity * rarity, stack.size * kinds).reshape(-1, kinds)
    products = rarity[stack.ours] * rarity[stack.theirs]
    shared = np.bincount(cells[stack.theirs], products, stack.size * kinds).reshape(-1, kinds)
    cosine = shared / np.sqrt(mass * mass[0] + _TINY)
    unshared = np.sqrt(np.log1p(np.minimum(mass, mass[0]) - shared + _TINY))
    columns: Columns = {}
    for kind in _CLUE_KINDS:
        name = kind.name.lower()
        columns[name] = cosine[:, kind]
        columns[f"{name}_mass"] = np.log1p(shared[:, kind])
        columns[f"{name}_unshared"] = unshared[:, kind]
    return columns


def similarities(
    query: Digest, candidates: Sequence[Digest], frequencies: Frequencies, groups: Sequence[int] = ()
) -> Columns:
    """A named column for each way to compare, with a value for each candidate. `groups` names each one's group."""
    digests = [query, *candidates]
    _, numbered = np.unique([-1, *(groups or range(len(candidates)))], return_inverse=True)
    columns = _word_similarities(digests, numbered, frequencies) | _clue_similarities(digests, frequencies)
    return {name: values[1:] for name, values in (columns | _reply_similarities(digests, frequencies)).items()}
