"""What a comment says, as data: its findings, and where each text that it quotes came from.

The record travels in a hidden line of the comment, so it holds fingerprints, and no text but a docs link's target.
"""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from .document import Reference, SiblingKey
from .issue import Thread
from .section import Section

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # in these scripts, each character counts as a word
WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")

# Where in an issue a quote came from. "report" is what only reading brings out, such as an attached log's error.
Part = Literal["title", "thread", "commands", "report", "unknown"]


@dataclass(frozen=True, slots=True)
class Quote:
    """Somebody's text that a comment may show, whole or in part."""

    text: str
    source: Reference | None = None  # None for the issue that the comment is on
    part: Part = "thread"
    sibling: int = 0  # the id of the source's repository, if that is another


@dataclass(frozen=True, slots=True)
class RecordedQuote:
    words: tuple[str, ...]  # the fingerprints of those that the comment shows
    number: int = 0  # of the source; 0 for the issue that the comment is on
    part: Part = "thread"
    sibling: int = 0  # the id of the source's repository, if that is another


@dataclass(frozen=True, slots=True)
class CommentRecord:
    claims: tuple[str, ...] = ()  # see `claim_key`
    quotes: tuple[RecordedQuote, ...] = ()
    attachments: int = 0  # how many had been read
    opinions: str = ""  # the language model's answer, which an Action can keep nowhere else
    unrecorded_text: str = ""  # for a comment that has no record: it is taken to claim whatever it names
    sections: tuple[tuple[str, str], ...] = ()  # of the docs, which it links; see `section_mark`

    @property
    def named(self) -> tuple[int, ...]:
        """The other issues, the pull requests and the discussions that it quotes."""
        return tuple(sorted({quote.number for quote in self.quotes if not quote.sibling} - {0}))

    @property
    def named_in_siblings(self) -> tuple[SiblingKey, ...]:
        return tuple(sorted({SiblingKey(quote.sibling, quote.number) for quote in self.quotes if quote.sibling}))

    def rests_on_more(self, thread: Thread) -> bool:
        """Whether it may rest on an attachment that could not be downloaded this time, which is no change."""
        return thread.download_failed and (bool(self.unrecorded_text) or len(thread.attachments) < self.attachments)

    def states(self, feature: str, claim: str) -> bool:
        is_named = re.search(rf"{re.escape(claim)}(?!\w)", self.unrecorded_text, re.IGNORECASE)
        return bool(is_named) or claim_key(feature, claim) in self.claims


def claim_key(feature: str, claim: str) -> str:
    return fingerprint(f"{feature} {claim}")


def section_mark(section: Section) -> tuple[str, str]:
    """Its key, and a fingerprint of the title that a comment shows."""
    return section.key, fingerprint(section.full_title)


def fingerprint(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:6]
