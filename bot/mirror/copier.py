"""Copies issues, threads, marks, pull requests and discussions into the store, for whoever has fetched one."""

import logging
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

from ..domain.discussion import Discussion
from ..domain.issue import Comment, Issue, Thread
from ..domain.job import DeleteJob, IssueJob, LearnJob, LinksJob, PullJob, Queue, RedactJob
from ..domain.project import Installed
from ..domain.pull import PullRequest
from ..domain.verdict import MARK, Verdict
from ..engine.marker import is_marked
from ..github.access import Access, IsStaff, TokenRoles
from ..github.client import PER_PAGE
from ..github.discussions import fetch_discussion
from ..github.errors import Refused, Unavailable
from ..github.marks import Mark, mark_of, mark_page, marked_in
from ..github.pulls import fetch_pull
from ..github.repository import RepositoryApi
from ..store import Store
from ..store.documents import D, Documents
from .siblings import queue_sibling_redactions

LAG_SECONDS = 60
COMMENTS = "comments since "  # starts a cursor that walks comments, where there is no GraphQL

IssueSource = Callable[[Collection[int]], Awaitable[Mapping[int, Issue]]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class VerdictPage:
    marks: list[Verdict]
    cursor: str | None  # None on the last page
    from_comments: bool = False


@dataclass(frozen=True)
class MarkReader:
    """The marks that staff made on GitHub. An author's own mark, or another bot's, teaches nothing."""

    api: RepositoryApi
    is_staff: IsStaff
    own_login: str | None = None  # this bot marks only when staff tell it to

    async def page(self, cursor: str | None, issues_of: IssueSource, retry_outage: bool = False) -> VerdictPage:
        """Without `retry_outage`, it gives up on a GraphQL that does not answer."""
        if cursor and cursor.startswith(COMMENTS):
            return await self._comment_page(datetime.fromisoformat(cursor.removeprefix(COMMENTS)), issues_of)
        try:
            page = await mark_page(self.api, cursor)
        except (Refused, Unavailable) as error:
            if retry_outage and isinstance(error, Unavailable):
                raise
            log.info("GraphQL gives no marks, so they are read from maintainers' comments: %s", error)
            return await self._comment_page(None, issues_of)
        issues = await issues_of([mark.number for mark in page.marks])
        marks = [await self._by_staff(mark, issues[mark.number]) for mark in page.marks if mark.number in issues]
        return VerdictPage(list(filter(None, marks)), page.cursor)

    async def current(self, thread: Thread, stored: Verdict | None) -> Verdict | None:
        """One issue's mark. GraphQL is asked only if there may be one."""
        issue = thread.issue
        said = [await self._said_in(comment, issue) for comment in thread.comments]
        commented = next(filter(None, reversed(said)), None)
        if not (commented or stored or issue.state_reason == "duplicate"):
            return None
        try:
            mark = await mark_of(self.api, issue.number)
        except Refused:
            return None if issue.state_reason == "reopened" else commented or stored
        return await self._by_staff(mark, issue) if mark else None

    async def _comment_page(self, since: datetime | None, issues_of: IssueSource) -> VerdictPage:
        page = await self.api.comment_page(since)
        issues = await issues_of({number for number, _ in page})
        said = [await self._said_in(comment, issues[number]) for number, comment in page if number in issues]
        marks = list({mark.number: mark for mark in said if mark}.values())
        latest = max((comment.updated_at for _, comment in page if comment.updated_at), default=None)
        if latest is None or len(page) < PER_PAGE:
            return VerdictPage(marks, None, from_comments=True)
        # Each page starts from a time, as deep pages are refused. One that gets no further moves on by a second.
        following = latest + timedelta(seconds=latest == since)
        return VerdictPage(marks, f"{COMMENTS}{following:%Y-%m-%dT%H:%M:%SZ}", from_comments=True)

    async def _said_in(self, comment: Comment, issue: Issue) -> Verdict | None:
        original = marked_in(comment.body)
        if not original or not comment.author or comment.author_is_bot or issue.state_reason == "reopened":
            return None
        is_staff = await self.is_staff(comment.author)
        if is_staff is None:  # then the close is the sign that staff agreed
            is_staff = issue.state == "closed" and comment.author != issue.author
        return _verdict(Mark(issue.number, original, comment.author), issue) if is_staff else None

    async def _by_staff(self, mark: Mark, issue: Issue) -> Verdict | None:
        """Only staff can mark someone else's issue, and they may have left since."""
        if mark.by and mark.by.endswith("[bot]"):
            counts = mark.by == self.own_login
        else:
            counts = mark.by is None or mark.by != issue.author or bool(await self.is_staff(mark.by))
        return _verdict(mark, issue) if counts else None


def _verdict(mark: Mark, issue: Issue) -> Verdict:
    when = issue.closed_at or issue.updated_at or datetime.now(UTC)
    return Verdict(mark.number, MARK, "duplicate", mark.by, when, mark.original)


@dataclass(frozen=True)
class Copier:
    store: Store
    queue: Queue
    access: Access

    async def issues(self, installed: Installed, issues: Sequence[Issue]) -> bool:
        """Return whether any text left the copy."""
        if text_left := await self.store.issues.save(installed.repository.id, issues):
            await self.queue_redactions(installed)
        return text_left

    async def pulls(self, installed: Installed, pulls: Sequence[PullRequest]) -> bool:
        """Return whether any text left the copy."""
        return await self._save(self.store.pulls, installed, pulls)

    async def queue_changed_pulls(self, installed: Installed, pulls: Sequence[PullRequest]) -> None:
        """Before they are stored, as nothing sees them as changed afterwards."""
        stored = await self.store.pulls.get(installed.repository.id, [pull.number for pull in pulls])
        await self.queue.put(
            *(
                PullJob.about(installed, number=pull.number)
                for pull in pulls
                if pull.number not in stored or _listed(pull) != _listed(stored[pull.number])
            )
        )

    async def fetch_pull(self, installed: Installed, number: int) -> bool:
        """Copy it, or erase it if the bot can no longer see it. Return whether any text left the copy."""
        if pull := await fetch_pull(self.access.api(installed), number, await self.access.may_read_pulls(installed)):
            return await self.pulls(installed, [pull])
        return await self._erase(self.store.pulls, installed, number)

    async def discussions(self, installed: Installed, discussions: Sequence[Discussion]) -> bool:
        """Return whether any text left the copy."""
        return await self._save(self.store.discussions, installed, discussions)

    async def fetch_discussion(self, installed: Installed, number: int) -> bool:
        """Copy it, or erase it if it has no answer that the bot can see. Return whether any text left the copy."""
        may_read = await self.access.may_read_discussions(installed)
        if may_read and (discussion := await fetch_discussion(self.access.api(installed), number)):
            return await self.discussions(installed, [discussion])
        return await self._erase(self.store.discussions, installed, number)

    async def restore(self, installed: Installed, issue: Issue) -> None:
        """GitHub shows an issue that was erased here. It may only be lagging, so it is asked again later."""
        await self.queue.put(IssueJob.about(installed, number=issue.number), delay=LAG_SECONDS)
        await self.store.issues.forget_deletion(installed.repository.id, issue.number)
        await self.issues(installed, [issue])

    async def replies(self, installed: Installed, api: RepositoryApi, thread: Thread) -> bool:
        """With the duplicate mark, which a reply may have made. Return whether any text left the copy."""
        if text_left := await self.store.threads.save_replies(installed.repository.id, without_own_comments(thread)):
            await self.queue_redactions(installed)
        await self._mark(installed.repository.id, api, thread)
        return text_left

    async def threads(self, installed: Installed, threads: Sequence[Thread], read_at: int) -> None:
        if await self.store.threads.save(installed.repository.id, list(map(without_own_comments, threads)), read_at):
            await self.queue_redactions(installed)

    async def delete(self, job: DeleteJob) -> None:
        if installed := await self.store.repositories.get(job.repository):
            await self.store.issues.delete(job.repository, job.number)
            await self.store.searches.forget(installed.repository.full_name)
            await self.store.learned.outdate(job.repository)
            await self.queue.put(LearnJob.about(installed))
            await self.queue_redactions(installed)
            await self.store.database.scrub()

    async def queue_redactions(self, installed: Installed) -> None:
        """For the comments that the store flagged when text left a thread that they name."""
        if numbers := await self.store.triages.to_redact(installed.repository.id):
            await self.queue.put(*(RedactJob.about(installed, number=number) for number in numbers))
            await self.store.triages.unflag(installed.repository.id, numbers)
        if await self.store.pull_comments.due(installed.repository.id):
            await self.queue.put(LinksJob.about(installed))
        await queue_sibling_redactions(self.store, self.queue)

    def mark_reader(self, api: RepositoryApi) -> MarkReader:
        if self.access.token and self.access.token.is_person:
            return MarkReader(api, TokenRoles(api).is_staff)
        return MarkReader(api, partial(self.access.was_staff, api), self.access.token_login)

    async def _save(self, documents: Documents[D], installed: Installed, fetched: Sequence[D]) -> bool:
        if text_left := await documents.save(installed.repository.id, fetched):
            await self.queue_redactions(installed)
        return text_left

    async def _erase(self, documents: Documents[D], installed: Installed, number: int) -> bool:
        if was_stored := bool(await documents.get(installed.repository.id, [number])):
            await documents.delete(installed.repository.id, number)
            await self.queue_redactions(installed)
        return was_stored

    async def _mark(self, repository: int, api: RepositoryApi, thread: Thread) -> None:
        issue, verdicts = thread.issue, self.store.verdicts
        standing = [each for each in await verdicts.of(repository, [issue.number]) if each.state == "standing"]
        stored = next((verdict for verdict in standing if verdict.source == MARK), None)
        mark = await self.mark_reader(api).current(thread, stored)
        is_new = (mark and mark.other) != (stored and stored.other)
        if is_new:
            await verdicts.save_marks(repository, [issue.number], [mark] if mark else [])
        # A person has reopened it, and may have closed it for another issue before the bot looked.
        closed_anew = is_new and mark and issue.state_reason == "duplicate" and mark.author != self.access.token_login
        said = any(each.kind == "duplicate" and each.source != MARK for each in standing)
        if said and (issue.state == "open" or closed_anew):
            await verdicts.remove_duplicate(repository, issue.number)


def without_own_comments(thread: Thread) -> Thread:
    """They quote other threads, and the bot must not learn from itself."""
    others = (comment for comment in thread.comments if not (comment.author_is_bot and is_marked(comment.body)))
    return replace(thread, comments=tuple(others))


def _listed(pull: PullRequest) -> object:
    """What the list of issues shows of it. A push changes only the time."""
    return pull.updated_at, pull.title, pull.body, pull.status, pull.is_draft, pull.labels
