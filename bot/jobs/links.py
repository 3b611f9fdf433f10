"""The links job keeps current which pull requests may fix which issues. It never writes to GitHub."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from ..domain.effect import ReopenCompleted
from ..domain.job import LinksJob, Queue
from ..domain.link import Link
from ..mirror.indexes import Indexes
from ..review.fixed import link_of, possible_fixes
from ..search.digest import DIGEST_VERSION
from ..store import Store
from .pull_comments import PullCommenter

BATCH = 20
MANY = 200  # closed pull requests, as after an import; it is then quicker to begin from the open issues
MAX_GUESSES = 3  # for an open pull request


@dataclass(frozen=True)
class Linker:
    """The index is taken for one match at a time, as a new issue waits for it meanwhile."""

    store: Store
    queue: Queue
    indexes: Indexes
    commenter: PullCommenter

    async def run(self, job: LinksJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if not (installed and installed.progress.imported_at and await self.store.pulls.revision(job.repository)):
            return
        if await self._match_some(job.repository):
            await self.queue.put(LinksJob.about(installed))
        else:
            await self.commenter.queue_outdated(installed)

    async def _match_some(self, repository: int) -> bool:
        """Return whether there may be more."""
        links = self.store.links
        closed = await links.unmatched_pulls(repository, "closed", MANY)
        if len(closed) == MANY:
            await links.start_over(repository)
        elif pulls := await links.unmatched_pulls(repository, "open", BATCH) or dict(list(closed.items())[:BATCH]):
            for number, revision in pulls.items():
                await self._match_pull(repository, number, revision)
        elif issues := await links.unmatched_issues(repository, DIGEST_VERSION, BATCH):
            await self._match_issues(repository, issues)
        else:
            return False
        return True

    async def _match_pull(self, repository: int, number: int, revision: int) -> None:
        async with self.indexes.with_pulls(repository) as (issues, pulls):
            pull = pulls.get(number)
            is_candidate = pull and pull.status != "closed" and not pull.is_draft
            matches = await asyncio.to_thread(pulls.addressed_by, number, issues) if is_candidate else []
        found, maybe_fixed = [], []
        if pull and pull.merged_at:
            maybe_fixed = [*pull.closes, *(each.issue.number for each in matches)]
        elif pull and is_candidate:
            guesses = [link_of(each) for each in matches if each.is_shown and each.issue.number not in pull.closes]
            found = [Link(each, number, 1, is_named=True) for each in pull.closes] + guesses[:MAX_GUESSES]
        await self.store.links.save_for_pull(repository, number, revision, found, maybe_fixed)

    async def _match_issues(self, repository: int, revisions: Mapping[int, int]) -> None:
        for number, issue in (await self.store.issues.get(repository, revisions)).items():
            was_reopened = issue.state_reason == "reopened" and not await self._was_undone(repository, number)
            async with self.indexes.with_pulls(repository) as (issues, pulls):
                is_known = issues.get(number) is not None
                found = await asyncio.to_thread(possible_fixes, number, issues, pulls, was_reopened) if is_known else []
            await self.store.links.save_for_issue(repository, number, revisions[number], found)

    async def _was_undone(self, repository: int, number: int) -> bool:
        """Whether the bot reopened the issue, which says nothing against the fix."""
        log = await self.store.effects.of(repository, number)
        return any((each.kind, each.outcome) == (ReopenCompleted.kind, "done") for each in log)
