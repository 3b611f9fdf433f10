"""The right answers for pull requests: those that closed an issue, or that people cited, credited or blamed on it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from ..domain.issue import Thread
from ..domain.pull import PullRequest
from ..text.citations import own_citations

LAST_REPLIES = 2  # of a closed issue, which may say what fixed it
WITH_CLOSING = timedelta(hours=1)

_BLAME = re.compile(
    r"\b(?:regress\w*|introduced|caused by|broken? (?:in|by|with)|bisect\w*|culprit|due to|side.effect|suspect\w*"
    r"|suspicious|(?:bug|comes?|came|failing|oversight) (?:in )?(?:from|with)|problem is)\b"
    r"(?:(?!fix)[^.\n#]){0,40}?(#\d+|https://\S+)"
    r"|(#\d+|https://\S+) (?:is at fault|is the (?:cause|culprit)|looks suspicious|broke|caused|introduced)",
    re.IGNORECASE,
)


class Ending(NamedTuple):
    moment: datetime  # of the closing, or of the replies that came with it
    credited: set[int]  # pull requests that were merged while it was open, and that those replies cite


class PullTruth:
    def __init__(self, pulls: Iterable[PullRequest], repository: str) -> None:
        self.pulls, self._repository = {pull.number: pull for pull in pulls}, repository
        self._closing: defaultdict[int, set[int]] = defaultdict(set)
        for pull in self.pulls.values():
            for issue in pull.closes:
                self._closing[issue].add(pull.number)

    def closing(self, thread: Thread) -> set[int]:
        return self._closing.get(thread.issue.number, set())

    def fixes(self, thread: Thread) -> set[int]:
        return {number for number in self.closing(thread) if self.pulls[number].merged_at}

    def cited(self, thread: Thread, replies: int | None = None) -> set[int]:
        """By other people's replies, and not by the report."""
        return self._cited(self._answers(thread)[:replies]) - self._cited([thread.issue.title, thread.issue.body])

    def blamed(self, thread: Thread) -> set[int]:
        """As in "a regression from #12". Each was merged before the report."""
        named = [before or after for text in self._answers(thread) for before, after in _BLAME.findall(text)]
        return self._merged(self._cited(named) & self.cited(thread), None, thread.issue.created_at)

    def ending(self, thread: Thread) -> Ending | None:
        opened, closed = thread.issue.created_at, thread.issue.closed_at
        if not closed:
            return None
        replies = [(it.created_at, it.body) for it in thread.comments if it.created_at and not it.author_is_bot]
        moments, credited = [closed], set()
        for moment, text in [each for each in replies if each[0] <= closed + WITH_CLOSING][-LAST_REPLIES:]:
            merged = self._merged(self._cited([text]), opened, moment)
            credited |= merged
            moments += [moment] if merged or moment >= closed - WITH_CLOSING else []
        return Ending(min(moments), credited)

    def _answers(self, thread: Thread) -> list[str]:
        return [each.body for each in thread.comments if not each.author_is_bot and each.author != thread.issue.author]

    def _cited(self, texts: Sequence[str]) -> set[int]:
        return {number for number in own_citations(texts, self._repository) if number in self.pulls}

    def _merged(self, numbers: Iterable[int], after: datetime | None, until: datetime | None) -> set[int]:
        dates = ((number, self.pulls[number].merged_at) for number in numbers)
        return {number for number, at in dates if at and until and at <= until and not (after and at <= after)}
