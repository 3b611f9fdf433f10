"""Turning a tracker's issues and pull requests into examples, each seen as the bot would have seen it on the day."""

import random
import sys
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from ..domain.issue import Repository, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..evaluate.pull_truth import PullTruth
from ..evaluate.readings import END
from ..evaluate.simulator import Simulation, Step
from ..evaluate.timeline import TICK
from ..search.pulls import features
from ..search.pulls.features import Pairs
from ..search.pulls.weights import Question
from ..search.similarity import Columns
from ..search.vectors import Encode
from .trackers import Track, Tracker

UNLINKED = 2000  # for each question, those with no known answer that are drawn from a tracker
WINDOW = timedelta(days=10)  # of merges on each side of a blamed one, in place of two releases
OLD = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Example:
    question: Question
    names: tuple[str, ...]
    values: NDArray[np.float16]  # a row for each feature, and a column for each candidate
    is_right: NDArray[np.bool_]
    worth: float  # to the ranker
    weight: float  # to the judge: the number of cases that it stands for

    @property
    def features(self) -> Columns:
        return dict(zip(self.names, self.values.astype(np.float32), strict=True))


def pull_examples(tracker: Tracker, encode: Encode | None, track: Track = iter) -> list[Example]:
    return list(_Replay(tracker, encode).examples(track))


class _Replay:
    def __init__(self, tracker: Tracker, encode: Encode | None) -> None:
        *_, name, threads, pulls = tracker
        self._threads = {thread.issue.number: thread for thread in threads if thread.issue.created_at}
        self._truth = PullTruth((pull for pull in pulls if pull.created_at), name)
        self._endings = {number: self._truth.ending(thread) for number, thread in self._threads.items()}
        self._simulation = Simulation(Project(Repository(0, name)), encode=encode)
        self._pulls, self._issues = self._simulation.pulls.index, self._simulation.history.index
        self._random = random.Random(0)

    def examples(self, track: Track) -> Iterator[Example]:
        pulls = list(self._truth.pulls.values())
        openings = sorted(it.created_at or END for it in [*pulls, *(each.issue for each in self._threads.values())])
        due = deque(sorted((self._last_moment(thread), number) for number, thread in self._threads.items()))
        steps = track(self._simulation.play(self._threads.values(), pulls))
        for step, following in zip(steps, [*openings[1:], END], strict=True):
            yield from self._of_report(step.final) if isinstance(step, Step) else self._of_pull(step.final)
            while due and (due[0][0] < following or following == END):
                moment, number = due.popleft()
                self._simulation.advance(moment)
                yield from self._of_backlog(self._threads[number])

    def _last_moment(self, thread: Thread) -> datetime:
        """The last at which nobody had said why it ended. For one that a pull request closed, it is that merge."""
        if merges := [self._truth.pulls[number].merged_at or END for number in self._truth.fixes(thread)]:
            return min(merges) + timedelta(minutes=1)
        ending = self._endings[thread.issue.number]
        return ending.moment - TICK if ending else END

    def _weight(self, is_linked: object, among: int) -> float:
        """0 for one that is not drawn."""
        share = min(UNLINKED / among, 1)
        return 1 if is_linked else (self._random.random() < share) / share

    def _of_pull(self, pull: PullRequest) -> Iterator[Example]:
        # One that was never merged may have been meant for any open issue, so it is no counter-example.
        weight = self._weight(pull.closes, len(self._truth.pulls)) if pull.closes or pull.merged_at else 0
        if weight and (pairs := features.addressed(self._pulls.entries[pull.number], self._pulls, self._issues)):
            issues = [each.document for each in pairs.issues]
            named = [each for each in issues if each.number in pull.closes]
            is_old = any(it.created_at and pull.created_at and pull.created_at - it.created_at > OLD for it in named)
            right = [each in named or (not pull.closes and self._ended_with(each.number, pull)) for each in issues]
            if named or not pull.closes:
                yield _example("addressed", pairs, right, bool(named) * (1 + is_old), weight)

    def _ended_with(self, issue: int, pull: PullRequest) -> bool:
        ending = self._endings[issue]
        return bool(ending and pull.number in ending.credited)

    def _of_report(self, thread: Thread) -> Iterator[Example]:
        entry, truth = self._issues.entries[thread.issue.number], self._truth
        # A pull request that cites this later issue was edited afterwards.
        named = {*entry.digest.cited, *self._pulls.citations.citing(thread.issue.number)}
        right = {it for it in truth.cited(thread) | truth.closing(thread) if it in self._pulls.entries} - named
        weight = self._weight(right, len(self._threads))
        if weight and (pairs := features.earlier(entry, self._pulls, self._issues)):
            yield _example("earlier", pairs, _among(pairs, right), 1, weight, ~_among(pairs, named))
        # Few are blamed in so many words, so a merged one that is only cited teaches a little too.
        blamed = truth.blamed(thread)
        merges = {it: at for it in sorted(right) if (at := self._pulls.entries[it].document.merged_at)}
        for number, merged in merges.items():
            if pairs := features.released(entry, self._pulls, merged - WINDOW, merged + WINDOW, ()):
                yield _example("released", pairs, _among(pairs, [number]), 1 if number in blamed else 0.2, 1)

    def _of_backlog(self, thread: Thread) -> Iterator[Example]:
        """One that a pull request closed shows what a fix looks like, but not how often an open issue has one."""
        fixes, ending = self._truth.fixes(thread), self._endings[thread.issue.number]
        right = fixes or (ending.credited if ending else set())
        entry, weight = self._issues.entries.get(thread.issue.number), self._weight(right, len(self._threads) // 2 + 1)
        if entry and weight and (pairs := features.later(entry, self._pulls, self._issues)):
            yield _example("later", pairs, _among(pairs, right), *((0.3, 0) if fixes else (1, weight)))


def _among(pairs: Pairs, numbers: Collection[int]) -> NDArray[np.bool_]:
    return np.array([each.document.number in numbers for each in pairs.pulls])


def _example(
    question: Question,
    pairs: Pairs,
    is_right: Sequence[bool] | NDArray[np.bool_],
    worth: float,
    weight: float,
    kept: NDArray[np.bool_] | slice = slice(None),
) -> Example:
    values = np.array(list(pairs.features.values()), np.float16)[:, kept]
    return Example(question, tuple(map(sys.intern, pairs.features)), values, np.array(is_right)[kept], worth, weight)
