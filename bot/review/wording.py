"""Turns replies that say the same thing into one text that could go to anybody.

A sentence is kept only if each of its words was also said to another reporter. So nobody's name, path or key stays.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..domain.config import MAX_MARKDOWN
from ..domain.issue import Issue
from ..domain.version import DOTTED
from ..learning.replies import likeness, reply_terms
from ..read.product import is_a_platform
from ..read.substance import is_useful, own_text, pieces
from ..text.masking import masked

SHARED = 0.1  # of the reporters, and at least two, must have been told a word
KEPT = 0.6  # of a reply's words must stay, or the rest is unlikely to make sense
MIN_WORDS = 12  # or half as many in a request, or beside a link. Anything shorter is as quick to type as to pick

_WORD = re.compile(rf"https?://[^\s)>\]]*[\w/]|v?{DOTTED}|[^\W_]+")
_MENTION = re.compile(r"(?<![\w/`])@[A-Za-z0-9][\w/-]*")
_GREETING = re.compile(r"(?i)(?:(?:hi|hey|hello|dear|thanks?\b.{0,30}),? )?")
_GREETED = re.compile(r"(?i)(\b(?:hi|hey|hello|dear|thanks|thank you),? |^(?=[\w-]+,))([^\W\d][\w-]*)(?=[,.!:]|$)")
_VERSION = re.compile(rf"(?<![\w./=-])v?({DOTTED})(?![\w/])")
_LATEST = re.compile(r"\b(?:latest|newest) \w+ \(?$")  # as in "the latest release (2.4)", which needs no number
_UPGRADE = re.compile(r"\b(?:(?:upgrad|updat)\w+(?: \w+)? to|try|latest|newest)\b[^\d.,;]{0,25}$")
_VARIABLE = re.compile(r"(?<!\\)\{\{ (?:reporter|version|latest_release) \}\}")

_NEEDS_FEW_WORDS = re.compile(r"(?i)\b(?:can|could) you\b|://(?!\S+/(?:issues|pull)/\d)")
_MARKS_DUPLICATE = re.compile(r"(?i)\b(?:dupe?|duplicate) of\b")  # the inbox has a key for that


class Given(NamedTuple):
    issue: Issue
    reply: str


@dataclass(frozen=True)
class Wording:
    text: str
    is_template: bool


def common_wording(given: Sequence[Given]) -> Wording | None:
    """Of the replies, newest first, the one that is most like the others once it has been made general."""
    by_reporter: dict[object, set[str]] = {}
    for issue, reply in given:
        text = own_text(reply).lower()
        by_reporter.setdefault(issue.author, set()).update(_words(_MENTION.sub("", text)), _MENTION.findall(text))
    shared = _Shared(Counter(word for words in by_reporter.values() for word in words), len(by_reporter))
    terms = [reply_terms(each.reply) for each in given]
    wordings = filter(None, map(shared.wording, given))
    return max(wordings, key=lambda it: sum(likeness(reply_terms(it.text), each) for each in terms), default=None)


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


@dataclass(frozen=True)
class _Shared:
    told: Counter[str]  # how many reporters were told each word
    reporters: int

    def is_common(self, word: str) -> bool:
        """Two reporters may well share a version, so a word with a digit must have been told to most."""
        if re.search(r"\d", word):
            return self.is_usual(word)
        return self.told[word.lower()] >= max(2, SHARED * self.reporters)

    def is_usual(self, word: str) -> bool:
        return self.told[word.lower()] > self.reporters / 2

    def wording(self, given: Given) -> Wording | None:
        whole = own_text(given.reply)
        escaped = re.sub(r"(?<![$\\])\{\{", r"\\{{", whole)
        general = [(self._general(piece, given.issue), space) for piece, space in pieces(escaped)]
        kept = [self._may_stay(piece) for piece, _ in general]
        for place, (piece, _) in enumerate(general[:-1]):  # what introduces code or a list goes with it
            if piece.endswith(":"):
                kept[place] = kept[place + 1] = kept[place] and kept[place + 1]
        text = "".join(
            piece + space if stays else space.strip(" ") for (piece, space), stays in zip(general, kept, strict=True)
        )
        text = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)[ \t]+$", "", text)).strip()
        if len(_words(text)) < KEPT * len(_words(whole)) or len(text) > MAX_MARKDOWN or not _is_worth_saving(text):
            return None
        return Wording(text, True) if _VARIABLE.search(text) else Wording(text.replace("\\{{", "{{"), False)

    def _general(self, piece: str, issue: Issue) -> str:
        """With variables for the reporter and for versions."""
        piece = _GREETED.sub(self._greeting, _MENTION.sub(lambda match: self._mention(match, issue), piece))
        general = _VERSION.sub(lambda match: self._version(match, issue), piece)
        return re.sub(r" (?=[.,?!](?:\s|$)| \w)| \(\)", "", general) if general != piece else piece

    def _mention(self, match: re.Match[str], issue: Issue) -> str:
        """Somebody who is mentioned to several reporters is none of them."""
        is_greeted = _GREETING.fullmatch(match.string[: match.start()]) and self.told[match[0].lower()] == 1
        return "{{ reporter }}" if is_greeted or match[0].lower() == f"@{issue.author}".lower() else match[0]

    def _greeting(self, match: re.Match[str]) -> str:
        greeting, word = match.groups()
        is_no_name = self.told[word.lower()] == self.reporters if greeting else self.is_usual(word)
        return match[0] if is_no_name else greeting + "{{ reporter }}"

    def _version(self, match: re.Match[str], issue: Issue) -> str:
        before = match.string[: match.start()].lower()
        if _LATEST.search(before):
            return ""
        if is_a_platform(before[-20:].rstrip().rpartition(" ")[2]):
            return match[0]
        if _UPGRADE.search(before):
            return match[0] if self.is_usual(match[0]) else "{{ latest_release }}"
        return "{{ version }}" if match[1] in _VERSION.findall(f"{issue.title}\n{issue.body}") else match[0]

    def _may_stay(self, piece: str) -> bool:
        rest = _VARIABLE.sub("", piece)
        # A mention would ping the same person on every issue.
        return masked(rest) == rest and not _MENTION.search(rest) and all(map(self.is_common, _words(rest)))


def _is_worth_saving(text: str) -> bool:
    prose = [piece for piece, _ in pieces(_VARIABLE.sub("", text)) if not piece.lstrip().startswith("```")]
    is_long = len(" ".join(prose).split()) >= MIN_WORDS / (2 if _NEEDS_FEW_WORDS.search(text) else 1)
    return is_long and is_useful(text) and not _MARKS_DUPLICATE.search(text)
