"""Which documents have a text as it was typed. An index keeps only a thread's main terms, so it can't tell."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from stringzilla import contains  # five times as quick as `in`

from ..domain.issue import Thread
from ..domain.pull import PullRequest

PLACES = ("title", "body", "comments")
OBJECT_BYTES = 120  # for each document, beside its text


class Parts(NamedTuple):
    title: str
    body: str
    comments: str
    author: str


class Texts:
    """One repository's whole texts, in lower case. A document's parts stand end to end, with a zero after each."""

    def __init__(self) -> None:
        self.by_kind: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
        self.nbytes = 0

    def put(self, whole: Thread | PullRequest) -> None:
        document, replies = (whole.issue, whole.comments) if isinstance(whole, Thread) else (whole, ())
        parts = Parts(document.title, document.body, "\n".join(each.body for each in replies), document.author or "")
        self.put_parts(document.kind, document.number, parts)

    def put_parts(self, kind: str, number: int, parts: Parts) -> None:
        texts, text = self.by_kind[kind], b"\0".join(map(_folded, parts))
        self.nbytes += len(text) - len(texts[number]) if number in texts else len(text) + OBJECT_BYTES
        texts[number] = text

    def having(self, kind: str, among: list[int], wanted: Iterable[str], places: Collection[str]) -> list[int]:
        """Those of the numbers that have all the texts. `places` are those of GitHub's `in:`, or none for anywhere."""
        text_of = self.by_kind[kind].get
        for typed in sorted(set(map(_folded, wanted)), key=len, reverse=True):  # the longest is the rarest, as a rule
            among = [number for number in among if contains(text_of(number, b""), typed)]
            if places:
                among = [number for number in among if _has_in(places, text_of(number, b""), typed)]
        return among


def _folded(text: str) -> bytes:
    return text.lower().replace("\0", " ").encode(errors="replace")


def _has_in(places: Collection[str], text: bytes, typed: bytes) -> bool:
    end = -1
    for place in PLACES:
        start, end = end + 1, text.index(0, end + 1)
        if place in places and contains(text, typed, start, end):
            return True
    return False
