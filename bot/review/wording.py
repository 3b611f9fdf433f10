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
from ..learning.replies import likeness, own_text, reply_terms
from ..text.masking import masked

SHARED = 0.1  # of the reporters, and at least two, must have been told a word
KEPT = 0.6  # of a reply's words must stay, or the rest is unlikely to make sense
MIN_WORDS = 10

# A block of code, a sentence or a line, each with the space after it.
_PIECES = re.compile(
    r"""( ^\ *```(?s:.*?)(?:^\ *```|\Z)
        | (?:`[^`\n]*`|.)+? (?: (?<=[.!?])(?<!^\d\.)(?<!e\.g\.)(?<!i\.e\.)(?=\ ) | $ )
    ) (\s*)""",
    re.MULTILINE | re.VERBOSE,
)
_WORD = re.compile(rf"https?://[^\s)>\]]*[\w/]|v?{DOTTED}|[^\W_]+")
_MENTION = re.compile(r"(?<![\w/`])@[A-Za-z0-9][\w/-]*")
_GREETED = re.compile(r"(?i)(\b(?:hi|hey|hello|dear|thanks|thank you),? |^(?=\S+,))([^\W\d][\w-]*)(?=[,.!:]|$)")
_VERSION = re.compile(rf"(?<![\w./=-])v?({DOTTED})(?![\w/])")
_UPGRADE = re.compile(r"(?i)\b(?:(?:upgrad|updat)\w+(?: \w+)? to|try|latest|newest)\b[^\d.,;]{0,25}$")
_VARIABLE = re.compile(r"(?<!\\)\{\{ (?:reporter|version|latest_release) \}\}")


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
        by_reporter.setdefault(issue.author, set()).update(_words(_MENTION.sub("", own_text(reply))))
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
        pieces = [(self._general(piece, given.issue), space) for piece, space in _PIECES.findall(escaped)]
        kept = [self._may_stay(piece) for piece, _ in pieces]
        for place, (piece, _) in enumerate(pieces[:-1]):  # what introduces code or a list goes with it
            if piece.endswith(":"):
                kept[place] = kept[place + 1] = kept[place] and kept[place + 1]
        text = "".join(
            piece + space if stays else space.strip(" ") for (piece, space), stays in zip(pieces, kept, strict=True)
        )
        text = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)[ \t]+$", "", text)).strip()
        words = len(_words(_VARIABLE.sub("", text)))
        if words < max(MIN_WORDS, KEPT * len(_words(whole))) or len(text) > MAX_MARKDOWN:
            return None
        return Wording(text, True) if _VARIABLE.search(text) else Wording(text.replace("\\{{", "{{"), False)

    def _general(self, piece: str, issue: Issue) -> str:
        """With variables for the reporter and for versions."""

        def version(match: re.Match[str]) -> str:
            is_theirs = match[1] in _VERSION.findall(f"{issue.title}\n{issue.body}")
            if is_theirs:
                return "{{ version }}"
            return "{{ latest_release }}" if _UPGRADE.search(match.string[: match.start()]) else match[0]

        piece = _MENTION.sub(lambda match: "{{ reporter }}" if _is_addressed(match, issue) else match[0], piece)
        piece = _GREETED.sub(lambda match: match[0] if self.is_usual(match[2]) else match[1] + "{{ reporter }}", piece)
        return _VERSION.sub(lambda match: match[0] if self.is_usual(match[0]) else version(match), piece)

    def _may_stay(self, piece: str) -> bool:
        rest = _VARIABLE.sub("", piece)
        return masked(rest) == rest and not _MENTION.search(rest) and all(map(self.is_common, _words(rest)))


def _is_addressed(mention: re.Match[str], issue: Issue) -> bool:
    """Any other mention would ping the same person on every issue."""
    is_greeting = re.fullmatch(r"(?i)(?:(?:hi|hey|hello|dear|thanks?\b.{0,30}),? )?", mention.string[: mention.start()])
    return bool(is_greeting) or mention[0][1:].lower() == (issue.author or "").lower()
