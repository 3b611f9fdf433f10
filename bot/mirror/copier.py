"""Copies issues and threads into the store. Whoever fetches one comes through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..domain.issue import Issue, Thread
from ..domain.job import DeleteJob, IssueJob, LearnJob, Queue, RedactJob
from ..domain.project import Installed
from ..domain.verdict import MARK
from ..engine.marker import is_marked
from ..github.access import Access
from ..github.repository import RepositoryApi
from ..store import Store
from .marks import MarkReader

LAG_SECONDS = 60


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

    def mark_reader(self, api: RepositoryApi) -> MarkReader:
        return MarkReader(api, partial(self.access.was_staff, api), self.access.token_login)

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
