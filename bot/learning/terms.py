"""The terms of an issue as it was opened. Replies are left out, or learning would read staff's answer off them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..domain.issue import Issue
from ..search.terms import stems, tokens

MAX_TITLE = 300
MAX_BODY = 8000
OPENING = 1200  # characters of the body in which pairs of words count too
MAX_LINES = 200
TITLE, BODY, FACTS, LAYOUT = range(4)  # the parts, which are weighed apart
PART_SHIFT = 30  # a term's top two bits are its part

Terms = NDArray[np.uint32]

_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FIELD = re.compile(r"^#{2,4} (.{1,100})\n+(.{1,60})\n*(?=\n#|\Z)", re.MULTILINE)
_PATH = re.compile(r"(?<![\w.-])[\w.-]{1,60}(?:[/\\][\w.-]{1,60})+\.[a-z]{1,5}\b")
_PLAIN_WORD = re.compile(r"[^\W\d]+|\?")


def terms_of(issue: Issue, facts: Iterable[str] = ()) -> Terms:
    """Sorted hashes. `facts` are what is known beside the text, such as the labels that the form set."""
    return _distinct(
        [_text_terms(issue.title[:MAX_TITLE], issue.body[: 4 * MAX_BODY]), _tagged({FACTS: _hashes(facts)})]
    )


@lru_cache(maxsize=8)  # several features ask for those of the issue in hand
def _text_terms(title: str, written: str) -> Terms:
    body = _HIDDEN.sub("", written.replace("\r\n", "\n"))[:MAX_BODY].strip()
    return _tagged(
        {
            TITLE: [*_stems(title), *_hashes(_wording(title))],
            BODY: [*_stems(body), *_hashes([*_wording(body[:OPENING]), *_fields(body), *_paths(body)])],
            LAYOUT: _hashes(_layout(written[:MAX_BODY])),
        }
    )


def title_terms(words: str) -> Terms:
    """Those that a title with these words has."""
    return _tagged({TITLE: list(_stems(words))})


def _tagged(parts: dict[int, list[int]]) -> Terms:
    tagged = (np.array(terms, np.int64) % (1 << PART_SHIFT) | part << PART_SHIFT for part, terms in parts.items())
    return _distinct([each.astype(np.uint32) for each in tagged])


def _distinct(parts: list[Terms]) -> Terms:
    """Sorted. `np.unique` goes through a hash table, which takes several times as long."""
    terms = np.sort(np.concatenate(parts))
    return np.concatenate([terms[:1], terms[1:][terms[1:] != terms[:-1]]])


def _stems(text: str) -> Iterator[int]:
    return chain.from_iterable(map(stems, set(tokens(text))))


def _hashes(texts: Iterable[str]) -> list[int]:
    return [crc32(text.encode("utf-8", "replace")) for text in texts]


def _wording(text: str) -> Iterator[str]:
    """Pairs of words as they stand: "how do" and "should be" say what kind of issue it is."""
    return map(" ".join, pairwise(["", *_PLAIN_WORD.findall(text.lower()), ""]))


def _layout(body: str) -> list[str]:
    """How its lines begin, hidden ones too. That tells which template was used, and how much of it was kept."""
    openings = (" ".join(line.lower().split()[:5]) for line in body.splitlines()[:MAX_LINES])
    return [opening for opening in openings if opening] or ["no body"]


def _fields(body: str) -> Iterator[str]:
    """A form's short answers, such as those of its drop-down lists."""
    return (f"{name}={value}".lower() for name, value in _FIELD.findall(body))


def _paths(body: str) -> Iterator[str]:
    """The files that traces and logs name, each with the folders nearest to it."""
    for path in set(_PATH.findall(body)):
        yield from map("/".join, pairwise(re.split(r"[/\\]", path)[-4:]))
