"""Which documents have a text as it was typed. An index keeps only a thread's main terms, so it can't tell."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from stringzilla import contains  # five times as quick as `in`

from ..domain.issue import Thread
from ..domain.pull import PullRequest
from .saving import Saved, in_place_of_dict, pack

PLACES = ("title", "body", "comments")
SIGNATURE_BITS = 2**12
OBJECT_BYTES = 200 + SIGNATURE_BITS // 8  # for each document, beside its text

Numbers = NDArray[np.int64]


class Parts(NamedTuple):
    title: str
    body: str
    comments: str
    author: str


class Signatures:
    """A Bloom filter of each text's runs of four bytes. It rules out most texts without reading them."""

    def __init__(self) -> None:
        self.numbers, self.bits = array("q"), bytearray()  # by row
        self._rows: dict[int, int] = {}

    def put(self, number: int, text: bytes) -> None:
        row, size = self._rows.setdefault(number, len(self._rows)), SIGNATURE_BITS // 8
        self.numbers[row : row + 1] = array("q", [number])
        self.bits[row * size : (row + 1) * size] = _signature(text).tobytes()

    def candidates(self, wanted: Collection[bytes]) -> Numbers:
        """The numbers of the texts that may have all of them."""
        table = np.frombuffer(self.bits, np.uint8).reshape(-1, SIGNATURE_BITS // 8)
        rows, needed = np.arange(len(table)), np.bitwise_or.reduce(list(map(_signature, wanted)))
        for column in np.flatnonzero(needed):
            rows = rows[table[rows, column] & needed[column] == needed[column]]
        return np.array(self.numbers)[rows]


def _signature(text: bytes) -> NDArray[np.uint8]:
    runs, bits = np.ndarray(max(len(text) - 3, 0), "<u4", text, strides=(1,)), np.zeros(SIGNATURE_BITS, bool)
    bits[runs * np.uint32(2654435761) // (2**32 // SIGNATURE_BITS)] = True  # Knuth's multiplicative hash
    return np.packbits(bits)


class Texts:
    """One repository's whole texts, in lower case. A document's parts stand end to end, with a zero after each."""

    def __init__(self) -> None:
        self.by_kind: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
        self.signatures: defaultdict[str, Signatures] = defaultdict(Signatures)
        self.nbytes = 0

    def put(self, whole: Thread | PullRequest) -> None:
        document, replies = (whole.issue, whole.comments) if isinstance(whole, Thread) else (whole, ())
        parts = Parts(document.title, document.body, "\n".join(each.body for each in replies), document.author or "")
        self.put_parts(document.kind, document.number, parts)

    def put_parts(self, kind: str, number: int, parts: Parts) -> None:
        texts, text = self.by_kind[kind], b"\0".join(map(_folded, parts))
        self.nbytes += len(text) - len(texts[number]) if number in texts else len(text) + OBJECT_BYTES
        texts[number] = text
        self.signatures[kind].put(number, text)

    def save(self) -> Saved:
        return {
            kind: [pack(self.by_kind[kind]), each.numbers.tobytes(), bytes(each.bits)]
            for kind, each in self.signatures.items()
        }

    def load(self, saved: Saved) -> None:
        """The kinds that it has can then be searched, but not changed."""
        for kind, (texts, numbers, bits) in saved.items():
            self.by_kind[kind] = in_place_of_dict(texts, bytes)
            self.signatures[kind].numbers, self.signatures[kind].bits = array("q", numbers), bytearray(bits)

    def having(self, kind: str, among: Numbers, wanted: Iterable[str], places: Collection[str]) -> list[int]:
        """Those of the numbers that have all the texts. `places` are those of GitHub's `in:`, or none for anywhere."""
        texts, folded = self.by_kind[kind], set(map(_folded, wanted))
        found: list[int] = among[np.isin(among, self.signatures[kind].candidates(folded))].tolist()
        parts = sorted(map(PLACES.index, places))
        for typed in sorted(folded, key=len, reverse=True):  # the longest is the rarest, as a rule
            if places:
                found = [number for number in found if _has_in(parts, texts[number], typed)]
            else:
                found = [number for number in found if contains(texts[number], typed)]
        return found


def _folded(text: str) -> bytes:
    return text.lower().replace("\0", " ").encode(errors="replace")


def _has_in(parts: list[int], text: bytes, typed: bytes) -> bool:
    end = -1
    for part in range(parts[-1] + 1):
        start, end = end + 1, text.index(0, end + 1)
        if part in parts and contains(text, typed, start, end):
            return True
    return False
