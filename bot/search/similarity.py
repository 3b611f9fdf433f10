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
        self._starts = np.searchsorted(self.rows, np.arange(len(arrays) + 1))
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
        self._sharing = self.rows[self.theirs]

    def total(self, values: Column) -> Column:
        """For each issue."""
        totals, has_terms = np.full(self.size, _TINY), self._starts[:-1] < self._starts[1:]
        totals[has_terms] += np.add.reduceat(values, self._starts[:-1][has_terms])
        return totals

    def length(self, weights: Column) -> Column:
        return np.sqrt(self.total(weights * weights))

    def shared(self, ours: Column, theirs: Column) -> Column:
        return np.bincount(self._sharing, ours.take(self.ours) * theirs.take(self.theirs), self.size).astype(float)


def text_weights(words: NDArray[np.void]) -> Column:
    """Before rarity. `words` are of the type WORD."""
    weights: Column = np.log1p(np.float32(4) * words["title"] + words["prose"] + np.float32(0.5) * words["code"])
    return weights


def text_similarity(query: Digest, candidates: Sequence[Digest], frequencies: Frequencies) -> Column:
    """Only the column "text" of `similarities`."""
    stack = _Stack([digest.words for digest in (query, *candidates)], WORD, frequencies)
    text = text_weights(stack.entries) * stack.rarity
    lengths = stack.length(text)
    cosines: Column = stack.shared(text, text) / lengths[0] / lengths
    return cosines[1:]


def _word_similarities(digests: Sequence[Digest], groups: NDArray[np.intp], frequencies: Frequencies) -> Columns:
    """Each column has a value for every digest, the first included. `groups` numbers their duplicate groups."""
    stack = _Stack([digest.words for digest in digests], WORD, frequencies)
    title, prose, code = (stack.entries[field].astype(np.float32) for field in ("title", "prose", "code"))
    rarity, text = stack.rarity, text_weights(stack.entries) * stack.rarity
    in_title = np.minimum(title, 1) * rarity
    weights = {
        "text": text,
        "description": np.log1p(3 * title + prose) * rarity,
        "title": in_title,
        "code": np.log1p(code) * rarity,
        "rare": text * rarity,
    }
    lengths = {name: stack.length(values) for name, values in weights.items()}
    products = {name: stack.shared(values, values) for name, values in weights.items()}
    columns = {name: products[name] / lengths[name][0] / lengths[name] for name in weights}
    columns["title_to_text"] = stack.shared(in_title, text) / lengths["title"][0] / lengths["text"]
    columns["text_to_title"] = stack.shared(text, in_title) / lengths["text"][0] / lengths["title"]

    title_mass = stack.total(in_title * rarity)
    ours_found, theirs_found = stack.shared(in_title, rarity), stack.shared(rarity, in_title)
    columns["our_title_found"] = ours_found / title_mass[0]
    columns["their_title_found"] = theirs_found / title_mass
    columns["our_title_missing"] = np.sqrt(np.maximum(title_mass[0] - ours_found, 0))
    columns["their_title_missing"] = np.sqrt(np.maximum(title_mass - theirs_found, 0))
    columns["title_mass"] = np.sqrt(products["title"])
    columns["description_mass"] = np.log1p(products["description"])
    columns["rare_mass"] = np.log1p(stack.shared(rarity * rarity * rarity, np.ones_like(rarity)))
    for name, values in {"prose_length": np.minimum(prose, 1), "code_length": np.minimum(code, 1)}.items():
        columns[f"their_{name}"] = np.log1p(stack.total(values * rarity))
        columns[f"our_{name}"] = np.full(stack.size, columns[f"their_{name}"][0])
    columns["class"] = _class_similarity(stack, text / lengths["text"][stack.rows], columns["text"], groups)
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
    theirs = np.log1p(stack.entries["count"].astype(np.float32)) * stack.rarity
    rarity, lengths = stack.rarity[: len(own)], stack.length(theirs)
    title = np.minimum(words["title"], 1) * rarity
    text = text_weights(words) * rarity
    return {
        "replies_text": stack.shared(text / (np.linalg.norm(text) + _TINY), theirs) / lengths,
        "replies_title": stack.shared(title / (np.linalg.norm(title) + _TINY), theirs) / lengths,
        "replies_title_found": stack.shared(title, stack.rarity) / (title @ rarity + _TINY),
        "replies_rare_mass": np.log1p(stack.shared(rarity * rarity, stack.rarity)),
    }


def _clue_similarities(digests: Sequence[Digest], frequencies: Frequencies) -> Columns:
    """For each kind of clue: the cosine, the weight in common, and the weight that both have apart."""
    stack = _Stack([digest.clues for digest in digests], CLUE, frequencies)
    kinds = len(_CLUE_KINDS)
    cells = stack.rows * kinds + (stack.terms >> KIND_SHIFT)
    rarity = stack.rarity
    starts, mass = np.flatnonzero(np.diff(cells, prepend=-1)), np.zeros((stack.size, kinds))
    mass.flat[cells[starts]] = np.add.reduceat(rarity * rarity, starts)
    products = rarity[stack.ours] * rarity[stack.theirs]
    shared = np.bincount(cells[stack.theirs], products, stack.size * kinds).reshape(-1, kinds)
    cosine = shared / np.sqrt(mass * mass[0] + _TINY)
    unshared = np.sqrt(np.log1p((np.minimum(mass, mass[0]) - shared).clip(0) + _TINY))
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
