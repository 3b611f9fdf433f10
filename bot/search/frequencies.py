"""How rare each term is in one repository, kept current as issues come and go."""

from functools import cache
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from ..domain.resources import MODELS
from .digest import Digest
from .saving import Saved
from .terms import CLUE, WORD, error_term

BACKGROUND_FILE = MODELS / "duplicates" / "background.npy"
BACKGROUND = np.dtype([("term", "<u4"), ("share", "<f4")])
BACKGROUND_ISSUES = 300  # a new repository starts as if it had this many ordinary issues

Hashes = NDArray[np.uint32]
Floats = NDArray[np.float32]

SLOTS = 1 << 22
MAX_LISTED = SLOTS // 32  # many hundred issues; from here on, a table of all slots is worth its speed


def slots(terms: Hashes) -> NDArray[np.int32]:
    """Terms share counters by their low bits, so memory has a bound."""
    return (terms & (SLOTS - 1)).view(np.int32)


def all_terms(digest: Digest) -> Hashes:
    return np.concatenate([np.frombuffer(digest.words, WORD)["term"], np.frombuffer(digest.clues, CLUE)["term"]])


@cache
def _background() -> Floats:
    shares = np.load(BACKGROUND_FILE)
    counts = np.zeros(SLOTS, np.float32)
    counts[slots(shares["term"])] = shares["share"] * BACKGROUND_ISSUES
    return counts


class Frequencies:
    def __init__(self) -> None:
        self.issues = 0
        self._counts = Counts()

    def count(self, digest: Digest, change: int) -> None:
        self.issues += change
        self._counts.add(slots(all_terms(digest)), change)

    def expand(self) -> None:
        """Spend memory on speed from the start, for an index that will be searched thousands of times."""
        self._counts.expand()

    @property
    def nbytes(self) -> int:
        return self._counts.nbytes

    def save(self) -> Saved:
        counts = self._counts[np.arange(SLOTS, dtype=np.int32)]
        used = np.flatnonzero(counts).astype(np.int32)
        return {"issues": self.issues, "slots": used.tobytes(), "counts": counts[used].tobytes()}

    def load(self, saved: Saved) -> None:
        self.issues = saved["issues"]
        self._counts.expand()
        self._counts.add(np.frombuffer(saved["slots"], np.int32), np.frombuffer(saved["counts"], np.float32))

    def holders(self, where: NDArray[np.int32]) -> Floats:
        return self._counts[where]

    def rarity(self, terms: Hashes) -> Floats:
        """Inverse document frequency: 1 for a term that one issue holds, 0 for one that all do."""
        where = slots(terms)
        total = np.float32(self.issues + BACKGROUND_ISSUES + 1)
        holders = np.maximum(self.holders(where) + _background().take(where), 1)
        rarity: Floats = np.log(total / holders) / np.log(total)
        return rarity

    def is_ordinary(self, error: str) -> bool:
        """Whether unrelated projects have this error too."""
        return bool(_background()[error_term(error) & (SLOTS - 1)])

    def is_template(self, lines: Hashes) -> NDArray[np.bool_]:
        """Whether so many issues repeat a line word for word that it says nothing about any of them."""
        return np.logical_and(self.holders(slots(lines)) >= int(2 + sqrt(self.issues) / 8), lines)


class Together(Frequencies):
    """Those of two kinds of document as one, as they are at this moment. Each kind has its own templates."""

    def __init__(self, one: Frequencies, other: Frequencies) -> None:
        self._one, self._other, self.issues = one, other, one.issues + other.issues

    def holders(self, where: NDArray[np.int32]) -> Floats:
        return self._one.holders(where) + self._other.holders(where)

    def is_template(self, lines: Hashes) -> NDArray[np.bool_]:
        return self._one.is_template(lines) | self._other.is_template(lines)


class Pooled(Together):
    """Those of two repositories' issues, which may also share their templates."""

    def is_template(self, lines: Hashes) -> NDArray[np.bool_]:
        return super().is_template(lines) | Frequencies.is_template(self, lines)


class Counts:
    def __init__(self) -> None:
        self._listed: NDArray[np.int32] | None = np.array([SLOTS], np.int32)  # sorted; the last is above every slot
        self._counts = np.zeros(1, np.float32)

    def __getitem__(self, slots: NDArray[np.int32]) -> NDArray[np.float32]:
        if self._listed is None:
            return self._counts.take(slots)
        places = self._listed.searchsorted(slots)
        counts: NDArray[np.float32] = self._counts.take(places) * (self._listed.take(places) == slots)
        return counts

    def add(self, slots: NDArray[np.int32], change: int | Floats) -> None:
        """A slot that is given twice changes once."""
        if self._listed is None:
            self._counts[slots] = self._counts.take(slots) + change
            return
        slots = np.unique(slots)
        places = self._listed.searchsorted(slots)
        is_new = self._listed.take(places) != slots
        self._counts[places[~is_new]] += change
        self._counts = np.insert(self._counts, places[is_new], change)
        self._listed = np.insert(self._listed, places[is_new], slots[is_new])
        if len(self._listed) > MAX_LISTED:
            self.expand()

    def expand(self) -> None:
        if self._listed is not None:
            table = np.zeros(SLOTS, np.float32)
            table[self._listed[:-1]] = self._counts[:-1]
            self._listed, self._counts = None, table

    @property
    def nbytes(self) -> int:
        return self._counts.nbytes * (1 if self._listed is None else 2)
