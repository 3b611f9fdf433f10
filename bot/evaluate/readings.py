"""A history's threads, read as each opened and again after each change to it."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from ..domain.issue import Comment, Repository, Thread
from ..domain.project import Project
from ..domain.release import Release
from ..engine import open_case
from ..engine.reading import brings_fault, digest_of_faults
from ..features.case import Case
from ..read.replies import answer_of
from ..search.digest import Digest, with_reply
from .timeline import TICK, Change, Timeline

END = datetime.max.replace(tzinfo=UTC)
# Openings and changes. Reading many in a row keeps its code in the processor's cache, which saves a quarter.
AHEAD = 500


class Update(NamedTuple):
    moment: datetime
    thread: Thread
    digest: Digest


class Opened(NamedTuple):
    thread: Thread  # as written; the case has a cleaned title
    case: Case


class Readings:
    """It reads ahead, but each reading has only what was known at its own moment."""

    def __init__(self, threads: Iterable[Thread], project: Project, releases: Sequence[Release]) -> None:
        """`threads` are oldest first."""
        self._project, self._releases = project, releases
        self._digests: dict[int, Digest] = {}
        self._unread, self._read = self._read_all(threads), deque[Update | Opened]()

    def until(self, moment: datetime | None) -> Iterator[Update]:
        """What has happened by then, as far as the next opening."""
        while moment and isinstance(following := self._following(), Update) and following.moment <= moment:
            self._read.popleft()
            yield following

    def open(self) -> Opened:
        """The next issue, once the updates before it have been taken."""
        opening = self._following()
        assert isinstance(opening, Opened)
        self._read.popleft()
        return opening

    def _following(self) -> Update | Opened | None:
        if not self._read:
            self._read += islice(self._unread, AHEAD)
        return self._read[0] if self._read else None

    def _read_all(self, threads: Iterable[Thread]) -> Iterator[Update | Opened]:
        timeline, is_named = Timeline(), self._project.repository is not None
        for final in threads:
            before = final.issue.created_at and final.issue.created_at - TICK
            yield from map(self._update, timeline.until(before))
            self._project, opening = released_by(before, self._project, self._releases), timeline.open(final)
            if opening.repository and not is_named:
                self._project = replace(self._project, repository=Repository(0, opening.repository))
            yield from map(self._update, opening.changes)
            case = open_case(opening.thread, self._project)
            self._digests[final.issue.number] = case.reading.digest
            yield Opened(opening.thread, case)
        yield from map(self._update, timeline.until(END))

    def _update(self, change: Change) -> Update:
        number = change.thread.issue.number
        self._digests[number] = _digest_after(change, self._digests[number], self._project)
        return Update(change.moment, change.thread, self._digests[number])


def released_by(moment: datetime | None, project: Project, releases: Sequence[Release]) -> Project:
    if not (releases and moment):
        return project
    return replace(project, releases=tuple(it for it in releases if it.published_at and it.published_at <= moment))


def _digest_after(change: Change, digest: Digest, project: Project) -> Digest:
    """For matching, the same as reading the whole thread again, which few replies make necessary."""
    thread, discussion = change.thread, digest.discussion
    if isinstance(change.event, Comment):
        if brings_fault(thread, project.config.command):
            return replace(digest_of_faults(thread, project), facts=digest.facts)
        discussion = with_reply(discussion, change.event, thread, project.full_name)
    if thread.issue.state == "closed":  # an open issue's answer is never shown
        discussion = replace(discussion, answer=answer_of(thread))
    return replace(digest, discussion=discussion)
