"""Plays a history forward, so that each issue is seen with only what was known when it was opened."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..domain.issue import Comment, Repository, Thread
from ..domain.project import Project
from ..engine import open_case
from ..engine.reading import brings_fault
from ..features.case import Case
from ..learning.model import RECENT, Learned, learn, learn_people
from ..learning.samples import Opened, Sample, outcome_of, sample_of
from ..read.replies import answer_of
from ..search.digest import Digest, with_reply
from ..search.issues.history import History
from ..search.issues.index import position
from ..search.issues.weights import Model
from ..search.vectors import Encode, Vectors
from .timeline import Change, timeline

# Issues between one fit and the next. The service learns every hour, which a replay can't afford with many labels.
MIN_GAP, GAP_SHARE = 30, 0.05  # the share is of the labelled issues that a fit takes in
PEOPLE_GAP = 30  # who is active changes sooner than what a label means


@dataclass(frozen=True, slots=True)
class Step:
    final: Thread  # as it is today
    case: Case  # as it was when it opened; its history moves on with the next step
    changed: tuple[Thread, ...]  # the earlier threads that changed since the last step, as they are known now
    known: Mapping[int, Thread]  # all threads so far, likewise; it moves on with the next step


def simulate(
    threads: Iterable[Thread], project: Project, model: Model | None = None, encode: Encode | None = None
) -> Iterator[Step]:
    """Oldest issue first. Replies and labels count from their dates, and a state or mark from the closing."""
    history, named = History(model), project.repository is not None
    digests: dict[int, Digest] = {}
    known: dict[int, Thread] = {}
    for opening in timeline(threads):
        if opening.repository and not named:
            project = replace(project, repository=Repository(0, opening.repository))
        changed = {}
        for change in opening.changes:
            number = change.thread.issue.number
            changed[number], digests[number] = change.thread, _digest_after(change, digests[number], project)
        for number, thread in changed.items():
            history.put(thread.issue, digests[number])
        issue = opening.thread.issue
        case = replace(open_case(opening.thread, project), history=history, vectors=encode(issue) if encode else None)
        digests[issue.number] = case.reading.digest
        history.put(issue, case.reading.digest, case.vectors)
        known |= changed | {issue.number: opening.thread}
        yield Step(opening.final, case, tuple(changed.values()), known)


def _digest_after(change: Change, digest: Digest, project: Project) -> Digest:
    """For matching, the same as reading the whole thread again, which few replies make necessary."""
    thread, discussion = change.thread, digest.discussion
    if isinstance(change.event, Comment):
        if brings_fault(thread, project.config.command):
            return open_case(thread, project).reading.digest
        discussion = with_reply(discussion, change.event, thread, project.full_name)
    if thread.issue.state == "closed":  # an open issue's answer is never shown
        discussion = replace(discussion, answer=answer_of(thread))
    return replace(digest, discussion=discussion)


class Learner:
    def __init__(self) -> None:
        self._samples: dict[int, Sample] = {}
        self._learned = learn([])
        self._seen = self._learned_at = 0

    def before_next(self, changed: Iterable[Thread]) -> Learned:
        """Given the earlier threads that changed since the last issue opened."""
        for thread in changed:
            if sample := self._samples.get(thread.issue.number):
                self._samples[thread.issue.number] = Sample(sample.opened, outcome_of(thread))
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


def with_learning(steps: Iterable[Step]) -> Iterator[Step]:
    learner = Learner()
    for step in steps:
        yield replace(step, case=replace(step.case, learned=learner.before_next(step.changed)))
        learner.add(step.case.opened(), step.case.thread)


def learn_from(threads: Sequence[Thread], encode: Encode | None) -> Learned:
    """From a whole history, as it is today."""

    def vectors(thread: Thread) -> Vectors | None:
        return encode(thread.issue) if encode else None

    recent = sorted(threads, key=lambda thread: position(thread.issue))[-RECENT:]
    return learn([sample_of(thread, vectors(thread)) for thread in recent])
