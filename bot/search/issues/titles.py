"""Signs in two titles that the issues are siblings: the same job for another platform, part or release."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..digest import MAX_TITLE
from ..terms import stems, tokens

_TAGS = re.compile(r"(?: ?\[[^\]]{1,25}\]|[\w ,./()]{1,20}(?::| -) ){0,3}")
_KINDS_OF_ISSUE = frozenset(
    stem for word in ("bug", "feature", "request", "question", "error", "issue", "crash") for stem in stems(word)
)
_NUMBER = re.compile(r"\d+(?:\.\d+)*")


class Title(NamedTuple):
    words: frozenset[int]
    tags: frozenset[int]  # the words of "Android: " or "[docs]" at its start
    numbers: frozenset[str]

    def has_other_tags(self, other: "Title") -> bool:
        return bool(
            self.tags and other.tags and self.tags.isdisjoint(other.words) and other.tags.isdisjoint(self.words)
        )

    def swaps_a_number(self, other: "Title") -> bool:
        return self.words == other.words and self.numbers != other.numbers


@lru_cache(maxsize=20_000)
def read_title(title: str) -> Title:
    title = title[:MAX_TITLE]
    tags = _TAGS.match(title)
    return Title(
        words_of(title), words_of(tags[0] if tags else "") - _KINDS_OF_ISSUE, frozenset(_NUMBER.findall(title))
    )


def words_of(text: str) -> frozenset[int]:
    return frozenset(stem for token in tokens(text) for stem in stems(token))
