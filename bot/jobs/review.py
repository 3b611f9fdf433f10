"""The review job: carries out the verdicts that staff gave on the review pages, or takes them back.

It also moves a duplicate that the bot closed when its original is closed in turn. It holds the issue's lock, and each
step may be repeated.
"""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime

from ..commands import clicks
from ..domain.job import IssueJob, Later, ReviewJob
from ..domain.project import Installed
from ..domain.verdict import MARK, State, Verdict
from ..executor import Impossible
from ..executor.fetched import Fetcher
from ..github.errors import Forbidden, GitHubError, NotFound
from ..store import Store
from .issue import IssueJobs

INVALID = 422
# What a job does for a verdict, and for its undo.
_DOING = {
    "duplicate": ("close #{}", "reopen #{}"),
    "label": ("label #{}", "take the label off #{}"),
    "assign": ("assign #{}", "unassign #{}"),
    "ask": ("ask on #{}", "take back the question on #{}"),
    "reply": ("reply on #{}", "take back the reply on #{}"),
}
_CHANGE = ("change #{}", "change #{}")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReviewJobs:
    store: Store
    answers: clicks.Clicks
    fetcher: Fetcher
    issues: IssueJobs

    async def run(self, job: ReviewJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None:
            return
        if not await self._unsettled(job):
            await self._check_original(installed, job.number)
        while waiting := await self._unsettled(job):
            verdict = waiting[0]
            grace = clicks.GRACE_SECONDS - (datetime.now(UTC) - verdict.decided_at).total_seconds()
            if verdict.state == "pending" and verdict.review_id and grace > 0:
                raise Later("the verdict may still be undone", grace)
            if not await self._settle(installed, verdict):
                return
        await self.issues.update(IssueJob.about(installed, number=job.number))

    async def _unsettled(self, job: ReviewJob) -> list[Verdict]:
        """An undo waits for no other answer's grace."""
        verdicts = await self.store.verdicts.of(job.repository, [job.number])
        return [each for state in ("undoing", "pending") for each in verdicts if each.state == state]

    async def _check_original(self, installed: Installed, number: int) -> None:
        """A close that points at the wrong issue is carried out again, so a stop halfway loses nothing."""
        for verdict in await self.store.verdicts.of(installed.repository.id, [number]):
            if (verdict.kind, verdict.state) == ("duplicate", "standing") and verdict.source != MARK and verdict.other:
                fetched = await self.fetcher.fetch(installed, number)
                if fetched and await fetched.executor.is_misdirected(verdict.other, verdict.source):
                    await self.store.verdicts.move(fetched.repository, verdict, "pending")

    async def _settle(self, installed: Installed, verdict: Verdict) -> bool:
        """Return whether the issue still exists."""
        try:
            if not (fetched := await self.fetcher.fetch(installed, verdict.number)):
                return False
            if verdict.state == "pending":
                await self.answers.carry_out(fetched, verdict)
                await self.store.verdicts.move(fetched.repository, verdict, "standing")
            else:
                await self.answers.take_back(fetched, verdict)
                await self.store.verdicts.remove(fetched.repository, verdict)
        except (Impossible, GitHubError) as error:
            if isinstance(error, GitHubError) and not _is_final(error):
                raise
            log.warning("a verdict of %s was refused: %s", verdict.author, error)
            state: State = "standing" if verdict.state == "undoing" and isinstance(error, GitHubError) else "refused"
            await self.store.verdicts.move(installed.repository.id, verdict, state, _refusal(verdict, error))
        return True


def _is_final(error: GitHubError) -> bool:
    return isinstance(error, Forbidden | NotFound) or error.status == INVALID


def _refusal(verdict: Verdict, error: Exception) -> str:
    """A whole sentence, for the pages."""
    what = _DOING.get(verdict.kind, _CHANGE)[verdict.state == "undoing"].format(verdict.number)
    return f"GitHub refused to {what}: {error}" if isinstance(error, GitHubError) else f"Did not {what}: {error}."
