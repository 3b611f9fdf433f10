"""Staff's replies as hashed terms, and the groups of those that say the same thing. No text is kept."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from itertools import pairwise
from math import sqrt
from typing import NamedTuple
from zlib import crc32

import numpy as np
import scipy  # it loads each of its slow parts when that is first used

from ..domain.config import MAX_MARKDOWN
from ..domain.issue import Thread
from ..read.substance import own_text, substance
from ..search.terms import stems, tokens

MIN_WORDS = 5  # without the commonest. A link counts as so many
ALIKE = 0.4  # the cosine from which two replies say the same
MIN_GIVEN = 3
MAX_GROUPS = 150
BLOCK = 500
# A later reply answers the thread or its silence, and no longer the report.
FIRST_REPLIES, FIRST_DAYS = 2, timedelta(days=30)

# An issue, a pull request or a commit.
_POINTER = re.compile(
    r"(?:https?://\S{1,200}/(?:issues|pull|commit)/|(?<!&)#(?=\d))(\w+)\S*|\b(?=[a-f]*\d)([0-9a-f]{7,40})\b"
)
_LINK = re.compile(r"https?://([^\s)>\]]*[\w/])")
_PARTICULAR = re.compile(r"\{\{.{0,100}?\}\}|@[\w/-]+|\bv?\d[\w.]*")
_COMMAND = re.compile(r"^/[\w-]+ +reply +`?([\w-]+)", re.MULTILINE | re.IGNORECASE)

ReplyTerms = frozenset[int]


class StaffReply(NamedTuple):
    number: int
    key: int  # a hash of its text, by which it is found in the thread again
    terms: ReplyTerms
    pointers: frozenset[str]
    day: int
    is_early: bool


@dataclass(frozen=True)
class Group:
    terms: ReplyTerms  # of the reply that the others are like
    replies: tuple[tuple[int, int], ...]  # each one's number and key, newest first
    days: int  # on which it was given, so that one sweep of the backlog counts once


def staff_replies(thread: Thread) -> tuple[StaffReply, ...]:
    """To an outsider's issue."""
    issue = thread.issue
    if thread.is_staff(issue.author):
        return ()
    replies = []
    for place, each in enumerate(it for it in thread.comments if thread.is_staff(it.author) and not it.author_is_bot):
        if terms := reply_terms(each.body):
            pointers = _pointers(own_text(each.body))
            is_late = each.created_at and issue.created_at and each.created_at - issue.created_at > FIRST_DAYS
            day = each.created_at.toordinal() if each.created_at else 0
            is_early = place < FIRST_REPLIES and not is_late
            replies.append(StaffReply(issue.number, key_of(each.body), terms, pointers, day, is_early))
    return tuple(replies)


def key_of(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@lru_cache(maxsize=512)  # a replay meets a reply again whenever its thread changes
def reply_terms(reply: str) -> ReplyTerms:
    """Its words and their pairs, without mentions or numbers. A text too short or long to save has none."""
    text = own_text(reply)
    if command := _COMMAND.search(text):
        return _named(command[1])
    general = _POINTER.sub(" ", substance(text))
    words = [stem for token in tokens(_PARTICULAR.sub(" ", _LINK.sub(" ", general))) for stem in stems(token)[:1]]
    links = [*_LINK.findall(general), *_pointers(text)]
    terms = {*words, *(key_of(f"{part} {link}") for link in links for part in range(MIN_WORDS))}
    if len(terms) < MIN_WORDS or len(text) > MAX_MARKDOWN:
        return frozenset()
    return frozenset(terms.union(key_of(f"{first} {second}") for first, second in pairwise(words)))


def _pointers(text: str) -> frozenset[str]:
    return frozenset(map("".join, _POINTER.findall(text)))


def _named(name: str) -> ReplyTerms:
    return frozenset([key_of(f"reply {name.lower()}")])


def likeness(first: ReplyTerms, second: ReplyTerms) -> float:
    return len(first & second) / sqrt(len(first) * len(second) or 1)


def says(terms: ReplyTerms, name: str, text: str) -> bool:
    """Whether a reply is that saved one, be it typed or given by its command."""
    return terms == _named(name) or likeness(terms, reply_terms(text)) >= ALIKE


def was_given(thread: Thread, name: str, text: str) -> bool:
    return any(says(each.terms, name, text) for each in staff_replies(thread))


def groups_of(replies: Sequence[StaffReply]) -> list[Group]:
    """The most repeated first."""
    groups = [
        Group(
            centre.terms,
            tuple((it.number, it.key) for it in sorted(alike, key=_date, reverse=True)),
            len(set({it.number: it.day for it in alike}.values())),
        )
        for centre, alike in (_stars(replies) if replies else ())
        if not _only_point(alike)
    ]
    return sorted(groups, key=lambda group: -group.days)[:MAX_GROUPS]


def _date(reply: StaffReply) -> tuple[int, int]:
    return reply.day, reply.number


def _stars(replies: Sequence[StaffReply]) -> Iterator[tuple[StaffReply, list[StaffReply]]]:
    """The reply that most others are like, with those; then the same among the rest. So no chain can drift."""
    lengths = np.array([len(each.terms) for each in replies])
    columns = np.unique([term for each in replies for term in each.terms], return_inverse=True)[1]
    starts = np.concatenate([[0], lengths.cumsum()])
    rows = scipy.sparse.csr_array((np.repeat(lengths**-0.5, lengths), columns, starts))
    blocks = [rows[start : start + BLOCK] @ rows.T >= ALIKE for start in range(0, len(replies), BLOCK)]
    alike, left = scipy.sparse.vstack(blocks, "csr"), np.ones(len(replies), np.int32)
    while (sizes := alike @ left * left).max() >= MIN_GIVEN:
        centre = int(sizes.argmax())
        members = [place for place in alike[[centre]].indices.tolist() if left[place]]
        left[members] = 0
        yield replies[centre], [replies[place] for place in members]


def _only_point(alike: Sequence[StaffReply]) -> bool:
    """Whether most name an issue or fix of their own, as in "Fixed by #12", so that no one text can stand for them."""
    cited = Counter(pointer for each in alike for pointer in each.pointers)
    return sum(any(cited[pointer] <= len(alike) / 2 for pointer in each.pointers) for each in alike) > len(alike) / 2
