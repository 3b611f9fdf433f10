"""Plays a history forward, so that each issue is seen with only what was known when it was opened."""

from collections import ChainMap, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import inf
from typing import Any, TypeVar

from ..domain.discussion import Discussion
from ..domain.issue import Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.release import Release
from ..embeddings import encoded
from ..features.case import Case
from ..files.docs import PageVersion
from ..files.documents import document_of
from ..files.siblings import SiblingFile
from ..learning.model import RECENT, Learned, learn, learn_people
from ..learning.replies import staff_replies
from ..learning.samples import Opened, Sample, outcome_of, sample_of
from ..search.discussions import discussion_digest
from ..search.issues.history import History
from ..search.issues.index import position
from ..search.issues.weights import Model
from ..search.pulls.history import PullHistory
from ..search.pulls.index import pull_digest, with_files
from ..search.siblings import Sibling
from ..search.vectors import Encode, Vectors
from .readings import END, Readings, Update, released_by
from .timeline import TICK, DocsTimeline, PullTimeline

# Issues between one fit and the next. The service learns every hour, which a replay can't afford with many labels.
MIN_GAP, GAP_SHARE = 30, 0.05  # the share is of the labelled issues that a fit takes in
PEOPLE_GAP = 60  # who is active changes sooner than what a label means


@dataclass(frozen=True, slots=True)
class Step:
    final: Thread  # as it is today
    case: Case  # as it was when it opened; its history moves on with the next step
    changed: tuple[Thread, ...]  # the earlier threads that changed since the last step, as they are known now
    known: Mapping[int, Thread]  # all threads so far, likewise; it moves on with the next step
    known_pulls: Mapping[int, PullRequest]  # likewise, with their bodies
    siblings: Sequence[Sibling] = ()  # likewise


@dataclass(frozen=True, slots=True)
class PullStep:
    """The opening of a pull request. All but `final` move on with the next step."""

    final: PullRequest
    pulls: PullHistory  # with this one
    history: History

    @property
    def prediction(self) -> dict[str, list[int]]:
        matches = self.pulls.addressed_by(self.final.number, self.history)
        return {
            "addresses": [match.issue.number for match in matches],
            "addresses_shown": [match.issue.number for match in matches if match.is_shown],
        }


def simulate(
    threads: Iterable[Thread],
    project: Project,
    model: Model | None = None,
    encode: Encode | None = None,
    pulls: Sequence[PullRequest] = (),
    releases: Sequence[Release] = (),
    docs: Sequence[PageVersion] = (),
) -> Iterator[Step]:
    """Only the issues' steps."""
    steps = Simulation(project, model, encode, releases, docs=docs).play(threads, pulls)
    return (step for step in steps if isinstance(step, Step))


class Simulation:
    """Replies and labels count from their dates, and a state or mark from the closing."""

    def __init__(
        self,
        project: Project,
        model: Model | None = None,
        encode: Encode | None = None,
        releases: Sequence[Release] = (),
        pulls: PullHistory | None = None,
        siblings: Sequence[SiblingFile] = (),
        docs: Sequence[PageVersion] = (),
        discussions: Iterable[Discussion] = (),
    ) -> None:
        """`pulls` is an empty one, where it is to have other weights than the shipped."""
        self.project, self._encode = project, encode
        self.history, self.pulls = History(model), PullHistory() if pulls is None else pulls
        self.history.frequencies.expand()
        self.pulls.frequencies.expand()
        self.known: dict[int, Thread] = {}
        self.known_pulls: dict[int, PullRequest] = {}
        self._pull_timeline, self._releases = PullTimeline(releases), releases
        self._readings = Readings((), project, releases)
        self._docs = DocsTimeline(docs, encode)
        self.discussions = History(model)
        self._unanswered = sorted(discussions, key=_answered, reverse=True)
        self._changed: dict[int, Thread] = {}  # since the last issue opened
        self._siblings = [_SiblingSimulation(each, model, encode) for each in siblings]

    def play(self, threads: Iterable[Thread], pulls: Sequence[PullRequest] = ()) -> Iterator[Step | PullStep]:
        """In the order of their openings."""
        order = _in_order(threads, pulls)
        self._readings = Readings((it for it in order if isinstance(it, Thread)), self.project, self._releases)
        return map(self._open, order, encoded(self._encode, map(document_of, order)))

    def advance(self, moment: datetime | None) -> None:
        """Let all that had happened by then become known."""
        self._apply(self._readings.until(moment))
        for pull in self._pull_timeline.until(moment):
            self.known_pulls[pull.number], opened = pull, self.pulls.index.entries[pull.number]
            self.pulls.put(pull, with_files(opened.digest, pull), opened.vectors)
        while self._unanswered and moment and _answered(self._unanswered[-1]) <= moment.timestamp():
            each = self._unanswered.pop()
            digest = discussion_digest(each, self.project.full_name)
            self.discussions.put(each, digest, self._encode(each) if self._encode else None)
        self.project = released_by(moment, self.project, self._releases)

    def _open(self, final: Thread | PullRequest, vectors: Vectors | None) -> Step | PullStep:
        return self._open_issue(final, vectors) if isinstance(final, Thread) else self._open_pull(final, vectors)

    def _open_issue(self, final: Thread, vectors: Vectors | None) -> Step:
        self.advance(final.issue.created_at and final.issue.created_at - TICK)
        self._apply(self._readings.until(END))
        thread, case = self._readings.open()
        issue, self.project, self.known[thread.issue.number] = thread.issue, case.project, thread
        self.history.put(issue, case.reading.digest, vectors)
        changed, self._changed = tuple(self._changed.values()), {}
        pulls, docs = self.pulls if self.known_pulls else None, self._docs.until(issue.created_at)
        case = replace(
            case, history=self.history, vectors=vectors, discussions=self.discussions, pulls=pulls, docs=docs
        )
        siblings = [each.before(issue.created_at) for each in self._siblings]
        return Step(final, case, changed, self.known, self.known_pulls, siblings)

    def _open_pull(self, final: PullRequest, vectors: Vectors | None) -> PullStep:
        # Times may be rounded, and a pull request that closes an issue within the minute was opened first.
        self.advance(final.created_at and final.created_at - TICK)
        pull = self.known_pulls[final.number] = self._pull_timeline.open(final, self.project.full_name)
        self.pulls.put(pull, pull_digest(pull, self.project.full_name), vectors)
        return PullStep(final, self.pulls, self.history)

    def _apply(self, updates: Iterable[Update]) -> None:
        for number, (_, thread, digest) in {each.thread.issue.number: each for each in updates}.items():
            self.history.put(thread.issue, digest)
            self.known[number] = self._changed[number] = thread


class _SiblingSimulation:
    def __init__(self, file: SiblingFile, model: Model | None, encode: Encode | None) -> None:
        self._simulation = Simulation(file.project, model, encode)
        self._steps = self._simulation.play(file.threads, file.pulls)
        self._openings = deque(_position(each)[0] for each in _in_order(file.threads, file.pulls))

    def before(self, moment: datetime | None) -> Sibling:
        """Times may be rounded, so what opened at that very moment counts as later. An undated report is last."""
        simulation = self._simulation
        while self._openings and (moment is None or self._openings[0] < moment.timestamp()):
            self._openings.popleft()
            next(self._steps)
        simulation.advance(moment and moment - TICK)
        texts = ChainMap[int, Any](simulation.known, simulation.known_pulls)
        return Sibling(simulation.project, simulation.history, simulation.pulls, texts)


def _in_order(threads: Iterable[Thread], pulls: Iterable[PullRequest]) -> list[Thread | PullRequest]:
    both: list[Thread | PullRequest] = [*threads, *pulls]
    return sorted(both, key=_position)


def _position(opened: Thread | PullRequest) -> tuple[float, float]:
    return position(document_of(opened))


def _answered(discussion: Discussion) -> float:
    return discussion.answered_at.timestamp() if discussion.answered_at else inf


class Learner:
    def __init__(self) -> None:
        self._samples: dict[int, Sample] = {}
        self._learned = learn([])
        self._seen = self._learned_at = 0

    def before_next(self, changed: Iterable[Thread], with_replies: bool = False) -> Learned:
        """Given the earlier threads that changed since the last issue opened."""
        for thread in changed:
            if sample := self._samples.get(thread.issue.number):
                replies = staff_replies(thread) if with_replies else ()
                self._samples[thread.issue.number] = Sample(sample.opened, outcome_of(thread), replies)
        gap = max(MIN_GAP, GAP_SHARE * self._learned.validation.issues)
        if self._seen - self._learned_at >= min(self._seen / 10, gap):
            self._learned, self._learned_at = learn(list(self._samples.values())), self._seen
        elif (self._seen - self._learned_at) % PEOPLE_GAP == 0:
            people, staff = learn_people(list(self._samples.values()))
            self._learned = replace(self._learned, people=people, staff=staff)
        return self._learned

    def add(self, opened: Opened, thread: Thread) -> None:
        self._samples[opened.number] = Sample(opened, outcome_of(thread))
        self._seen += 1
        if len(self._samples) > RECENT:
            del self._samples[next(iter(self._samples))]


S = TypeVar("S", bound=Step | PullStep)


def with_learning(steps: Iterable[S]) -> Iterator[S]:
    learner = Learner()
    for step in steps:
        if not isinstance(step, Step):
            yield step
            continue
        learned = learner.before_next(step.changed, with_replies=bool(step.case.project.config.replies))
        yield replace(step, case=replace(step.case, learned=learned))
        learner.add(step.case.opened(), step.case.thread)


def learn_from(threads: Sequence[Thread], encode: Encode | None) -> Learned:
    """From a whole history, as it is today."""
    recent = sorted(threads, key=lambda thread: position(thread.issue))[-RECENT:]
    return learn(list(map(sample_of, recent, encoded(encode, map(document_of, recent)))))
