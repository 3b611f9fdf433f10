"""A history's threads, pull requests and docs as they stood on each day, with who was staff by then."""

import heapq
import logging
import re
from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import count

from ..domain.issue import STAFF_ASSOCIATIONS, Comment, Issue, LabelEvent, Thread
from ..domain.pull import PullRequest
from ..domain.release import Release
from ..files.docs import PageVersion
from ..read.page_choice import past_the_limit
from ..read.pages import PageTooLong, read_page
from ..search.docs.index import MAX_SECTIONS, DocsIndex, section_vectors
from ..search.issues.index import position
from ..search.vectors import Encode
from ..text.citations import closing_references

FORM_LABELS_WITHIN = timedelta(minutes=2)  # an issue form's labels are added by the author, as the issue opens
MIN_ANSWERED = 10  # issues, to count as staff in a history with no roles
MIN_SHARE = 0.02  # of the issues that were opened since their first reply
MIN_LINKED = 5  # issues, to count as the tracker's own repository

TICK = timedelta(microseconds=1)
_ISSUE_LINK = re.compile(r"://[\w.:-]+/([\w.-]+/[\w.-]+)/issues/(\d{1,9})\b")

Event = Comment | LabelEvent | Issue  # the last is the issue as it ended, which is known from its closing on

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Change:
    moment: datetime
    event: Event
    thread: Thread  # with that event


@dataclass(frozen=True, slots=True)
class Opening:
    changes: list[Change]  # to earlier threads since the last opening, oldest first
    thread: Thread  # as it opened
    final: Thread  # as it is today
    repository: str | None  # whose issues these are, as far as the links so far show


class Timeline:
    """An event that has no date never becomes known."""

    def __init__(self) -> None:
        self._known: dict[int, Thread] = {}
        self._staff, self._links, self._order = Staff(), OwnLinks(self._known), count()
        self._waiting: list[tuple[datetime, int, int, Event]] = []

    def until(self, moment: datetime | None) -> list[Change]:
        """What has happened since the last call, oldest first."""
        changes = []
        while self._waiting and moment and self._waiting[0][0] <= moment:
            at, _, number, event = heapq.heappop(self._waiting)
            self._staff.note(event, self._known[number])
            if isinstance(event, Comment):
                self._links.note(event.body)
            self._known[number] = self._staff.named_in(_with(self._known[number], event))
            changes.append(Change(at, event, self._known[number]))
        return changes

    def open(self, final: Thread) -> Opening:
        issue, changes, opened = final.issue, self.until(final.issue.created_at), _as_opened(final)
        self._staff.note_opening(opened.issue)
        self._known[issue.number] = self._staff.named_in(opened)
        self._links.note(issue.body)
        for moment, event in _later_events(final, opened):
            heapq.heappush(self._waiting, (moment, next(self._order), issue.number, event))
        return Opening(changes, self._known[issue.number], final, self._links.repository)


def timeline(threads: Iterable[Thread]) -> Iterator[Opening]:
    """Oldest issue first."""
    return map(Timeline().open, sorted(threads, key=lambda thread: position(thread.issue)))


class PullTimeline:
    """A pull request's labels, files and links count from its closing, and its release from that release's date."""

    def __init__(self, releases: Iterable[Release]) -> None:
        self._dates = {each.tag: each.published_at for each in releases}
        self._waiting: list[tuple[datetime, int, PullRequest]] = []
        self._order = count()

    def until(self, moment: datetime | None) -> Iterator[PullRequest]:
        while self._waiting and moment and self._waiting[0][0] <= moment:
            yield heapq.heappop(self._waiting)[-1]

    def open(self, final: PullRequest, repository: str) -> PullRequest:
        if final.closed_at:
            closed = replace(final, release=None, updated_at=None)
            heapq.heappush(self._waiting, (final.closed_at, next(self._order), closed))
            if released_at := self._dates.get(final.release or ""):
                released = replace(closed, release=final.release)
                heapq.heappush(self._waiting, (max(released_at, final.closed_at), next(self._order), released))
        return PullRequest(
            final.title,
            final.body,
            final.number,
            created_at=final.created_at,
            private=final.private,
            author=final.author,
            author_is_bot=final.author_is_bot,
            base=final.base,
            closes=tuple(sorted(closing_references(final.body, repository))),
        )


class DocsTimeline:
    def __init__(
        self, pages: Iterable[PageVersion], encode: Encode | None, warn: Callable[[str], None] = log.warning
    ) -> None:
        """`pages` are oldest first."""
        self._waiting, self._encode, self._warn = deque(pages), encode, warn
        self._index, self._skipped = DocsIndex(), set[str]()

    def until(self, moment: datetime | None) -> DocsIndex:
        """The one index, with the pages as they were then. Given no moment, as they are last."""
        due = {}
        while self._waiting and not (moment and (since := self._waiting[0].since) and since > moment):
            page = self._waiting.popleft()
            due[page.path] = page
        for path in due:
            self._index.remove(path)
        full = [path for path, page in due.items() if not self._put(page)]
        for sentence in past_the_limit(full, f"{MAX_SECTIONS:,} sections"):
            self._warn(sentence)
        return self._index

    def _put(self, page: PageVersion) -> bool:
        """Return whether there was room for it."""
        try:
            sections = [replace(each, private=page.private) for each in read_page(page.path, page.text or "")]
        except PageTooLong as error:
            if page.path not in self._skipped:
                self._warn(str(error))
            self._skipped.add(page.path)
            return True
        if has_room := len(self._index) + len(sections) <= MAX_SECTIONS:
            self._index.put(page.path, sections, section_vectors(sections, self._encode))
        return has_room


def _as_opened(final: Thread) -> Thread:
    issue = final.issue
    from_form = tuple(
        event
        for event in final.label_events
        if event.added and event.actor == issue.author
        if issue.created_at and event.created_at - issue.created_at <= FORM_LABELS_WITHIN
    )
    opened = Issue(
        title=issue.title,
        body=issue.body,
        number=issue.number,
        id=issue.id,
        author=issue.author,
        author_is_bot=issue.author_is_bot,
        author_association=issue.author_association,
        created_at=issue.created_at,
        private=issue.private,
        labels=tuple(dict.fromkeys(event.label for event in from_form)),
    )
    return Thread(opened, label_events=from_form)


def _later_events(final: Thread, opened: Thread) -> Iterator[tuple[datetime, Event]]:
    """Times may be rounded, so a reply or label from the very moment of an opening counts as later than it."""
    yield from ((reply.created_at + TICK, reply) for reply in final.comments if reply.created_at)
    yield from ((event.created_at + TICK, event) for event in final.label_events if event not in opened.label_events)
    if final.issue.closed_at:
        yield final.issue.closed_at, final.issue


def _with(thread: Thread, event: Event) -> Thread:
    issue = thread.issue
    if isinstance(event, Issue):
        return replace(thread, issue=replace(event, comment_count=issue.comment_count, updated_at=None))
    if isinstance(event, Comment):
        issue = replace(issue, comment_count=issue.comment_count + 1)
        return replace(thread, issue=issue, comments=(*thread.comments, event))
    labels = (*(label for label in issue.labels if label != event.label), *[event.label] * event.added)
    return replace(thread, issue=replace(issue, labels=labels), label_events=(*thread.label_events, event))


class Staff:
    """Members, and those who label others' issues. In a history with no roles, those who answer many issues."""

    def __init__(self) -> None:
        self._logins: set[str] = set()
        self._has_roles = False
        self._issues = 0
        self._answered: defaultdict[str, set[int]] = defaultdict(set)
        self._joined: dict[str, int] = {}

    def note_opening(self, issue: Issue) -> None:
        self._issues += 1
        self._note_role(issue)

    def note(self, event: Event, thread: Thread) -> None:
        if isinstance(event, LabelEvent):
            if event.actor and not event.actor_is_bot and event.actor != thread.issue.author:
                self._logins.add(event.actor.lower())
        elif isinstance(event, Comment) and event.author and not event.author_is_bot:
            self._note_role(event)
            if not self._has_roles and event.author != thread.issue.author:
                self._note_answer(event.author.lower(), thread.issue.number)

    def named_in(self, thread: Thread) -> Thread:
        """The thread, with those of its people who are staff by now."""
        people = [thread.issue.author, *(each.author for each in thread.comments)]
        people += [each.actor for each in thread.label_events]
        return replace(thread, staff=frozenset({login.lower() for login in people if login} & self._logins))

    def _note_role(self, post: Issue | Comment) -> None:
        self._has_roles |= post.author_association is not None
        if post.author and post.author_association in STAFF_ASSOCIATIONS:
            self._logins.add(post.author.lower())

    def _note_answer(self, login: str, number: int) -> None:
        self._answered[login].add(number)
        since = self._issues - self._joined.setdefault(login, self._issues)
        if len(self._answered[login]) >= max(MIN_ANSWERED, MIN_SHARE * since):
            self._logins.add(login)


def with_staff(threads: Sequence[Thread]) -> list[Thread]:
    """As the whole history shows them."""
    staff = Staff()
    for thread in threads:
        staff.note_opening(thread.issue)
        for event in thread.comments + thread.label_events:
            staff.note(event, thread)
    return [staff.named_in(thread) for thread in threads]


class OwnLinks:
    """A tracker's own repository is the one whose links most often lead to an issue that the tracker has."""

    def __init__(self, issues: Container[int]) -> None:
        self.repository: str | None = None
        self._issues = issues
        self._most = MIN_LINKED - 1
        self._linked: defaultdict[str, set[int]] = defaultdict(set)

    def note(self, text: str) -> None:
        for name, number in _ISSUE_LINK.findall(text) if "/issues/" in text else ():
            if int(number) in self._issues:
                linked = self._linked[name.lower()]
                linked.add(int(number))
                if len(linked) > self._most:
                    self.repository, self._most = name, len(linked)
