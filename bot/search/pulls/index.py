"""One repository's pull requests, with the issues that they name and the people who wrote them."""

import re
import sys
from array import array
from collections import Counter, defaultdict
from dataclasses import replace
from math import nan

import numpy as np

from ...domain.pull import PullRequest
from ...read.report import Report
from ...text.citations import own_citations
from ..digest import MAX_WORDS, Digest, Discussion, digest
from ..index import Index
from ..issues.index import Citations
from ..saving import Saved, as_sets, listed
from ..terms import REPLY, stems, tokens
from ..vectors import HIDDEN, Vectors

MAX_BODY = 4000  # characters; the rest is mostly logs, benchmarks and a dependency's changelog
MAX_FILES = 100
PARTIAL = "partial"  # a digest's one fact: it says that it is a step of some larger work

_PARTIAL = re.compile(
    r"\b(?:part of|partial\w*|towards?|follow.?up|first step|prepar\w+|prerequisite|split (?:off|out|from)|extracted"
    r"|piece of|builds? on|stacked|helps with|investigat\w+|(?:following|extends|relate[sd](?: to)?):?\s+(?:#|http))"
    r"|(?:\bnot|n't) (?:\w+ ){0,2}(?:fix|close|solve|resolve)\b",
    re.IGNORECASE,
)


def pull_digest(pull: PullRequest, repository: str = "") -> Digest:
    """No traces are parsed, which makes it quick."""
    body = HIDDEN.sub("", pull.body)[:MAX_BODY]
    cited = own_citations([pull.title, body], repository) - {pull.number}
    read = digest(replace(pull, body=body), Report(pull.title, body), None, cited)
    facts = (PARTIAL,) if _PARTIAL.search(f"{pull.title} {body}") else ()
    return with_files(replace(read, facts=facts), pull)


def with_files(read: Digest, pull: PullRequest) -> Digest:
    """The words of its files stand where an issue has its replies'."""
    paths = Counter(stem for path in pull.files[:MAX_FILES] for token in tokens(path) for stem in stems(token))
    words = np.array(sorted((term, 1) for term, _ in paths.most_common(MAX_WORDS)), REPLY).tobytes()
    return replace(read, discussion=Discussion(words=words))


class PullIndex(Index[PullRequest]):
    kind = PullRequest

    def __init__(self) -> None:
        super().__init__()
        self.closing: defaultdict[int, set[int]] = defaultdict(set)  # by issue
        self.citations = Citations()
        self.authors: Counter[str | None] = Counter()  # the merged pull requests of each
        self.merged = array("d")  # by row; NaN if it is not

    def put(self, document: PullRequest, digest: Digest, vectors: Vectors | None = None) -> None:
        self._unlink(document.number)
        # Many change the same few files.
        super().put(replace(document, files=tuple(map(sys.intern, document.files))), digest, vectors)
        row = self.entries[document.number].row
        self.merged[row : row + 1] = array("d", [document.merged_at.timestamp() if document.merged_at else nan])
        self.citations.add(document.number, digest)
        self.authors[document.author] += bool(document.merged_at and document.author)
        for issue in document.closes:
            self.closing[issue].add(document.number)

    def remove(self, key: int) -> None:
        self._unlink(key)
        super().remove(key)

    def save(self) -> Saved:
        return super().save() | {
            "closing": listed(self.closing),
            "citations": self.citations.save(),
            "authors": list(self.authors.items()),
            "merged": self.merged.tobytes(),
        }

    def load(self, saved: Saved) -> None:
        super().load(saved)
        self.citations.load(saved["citations"])
        self.closing, self.authors = as_sets(saved["closing"]), Counter(dict(saved["authors"]))
        self.merged = array("d", saved["merged"])

    def _unlink(self, number: int) -> None:
        if entry := self.entries.get(number):
            pull, self.merged[entry.row] = entry.document, nan
            self.citations.remove(number, entry.digest)
            self.authors[pull.author] -= bool(pull.merged_at and pull.author)
            for issue in pull.closes:
                self.closing[issue].discard(number)
