"""The replies that staff repeat, each offered as a saved reply with the config to paste."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import yaml

from ..domain.config import MAX_MARKDOWN
from ..domain.issue import Issue, Thread
from ..learning.replies import MIN_GIVEN, Group, groups_of, key_of, reply_terms, says, staff_replies
from ..read.substance import substance
from ..search.terms import stems
from .wording import Given, Wording, common_wording

READ = 30  # of a group's replies, the newest
SHOWN = 30
NAME_WORDS = 2


@dataclass(frozen=True)
class Offer:
    name: str
    wording: Wording
    issues: Sequence[Issue]  # the latest that it answered
    count: int  # of all that it answered
    days: int
    is_saved: bool  # the config has one like it, under that name

    @property
    def config(self) -> str:
        reply = {"template": self.wording.text} if self.wording.is_template else self.wording.text
        return yaml.dump({"replies": {self.name: reply}}, Dumper=_Dumper, allow_unicode=True, width=MAX_MARKDOWN)


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        """The text as a block, which needs no escapes and so is easy to edit."""
        return super().represent_scalar(tag, value, "|" if " " in value else style)


def needed(groups: Iterable[Group]) -> set[int]:
    """The threads that `offers` reads."""
    return {number for group in groups for number, _ in group.replies[:READ]}


def offers(groups: Iterable[Group], threads: Mapping[int, Thread], saved: Mapping[str, str]) -> list[Offer]:
    """The words are read from the threads as they are now, so none outlives its source."""
    found: list[Offer] = []
    for group in groups:
        given = [
            Given(threads[number].issue, comment.body)
            for number, key in dict.fromkeys(group.replies[:READ])
            if number in threads
            for comment in threads[number].comments
            if key_of(comment.body) == key
        ]
        wording = common_wording(given) if len({each.issue.author for each in given}) >= MIN_GIVEN else None
        if not wording or _name_of(wording, {each.name: each.wording.text for each in found}):
            continue
        known = _name_of(wording, saved)
        name = known or _new_name(wording.text, {*saved, *(each.name for each in found)})
        issues = list({each.issue.number: each.issue for each in given}.values())
        found.append(Offer(name, wording, issues, len(dict(group.replies)), group.days, bool(known)))
    return found[:SHOWN]


def offers_in(threads: Sequence[Thread], saved: Mapping[str, str]) -> list[Offer]:
    groups = groups_of([reply for thread in threads for reply in staff_replies(thread)])
    return offers(groups, {thread.issue.number: thread for thread in threads}, saved)


def _name_of(wording: Wording, replies: Mapping[str, str]) -> str | None:
    return next((name for name, text in replies.items() if says(reply_terms(wording.text), name, text)), None)


def _new_name(text: str, taken: Collection[str]) -> str:
    """Its longest words, which tend to be those that tell it from others."""
    prose = re.sub(r"\{\{.*?\}\}|https?://\S+|\bplease\b", "", substance(text).lower())
    words = [word for word in dict.fromkeys(re.findall(r"[^\W\d_]{2,20}", prose)) if stems(word)]
    longest = sorted(words, key=len, reverse=True)[:NAME_WORDS]
    name = "-".join(word for word in words if word in longest) or "reply"
    return f"{name}-{len(taken) + 1}" if name in taken else name
