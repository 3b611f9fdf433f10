"""The jobs on one issue. Each holds the issue's lock, and each step may be repeated.

The issue job, "bring this issue up to date", copies it, obeys its commands, and triages it if there is cause to.
"""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ..commands import clicks
from ..commands.slash import SlashCommands
from ..domain.job import IssueJob, Later, LinksJob, Queue, RedactJob, ReviewJob
from ..domain.project import Installed
from ..domain.verdict import MARK, State, Verdict
from ..executor import closing
from ..executor.fetched import Fetched, Fetcher
from ..executor.target import Impossible
from ..github.errors import GitHubError
from ..mirror.digests import Digests
from ..mirror.membership import Membership
from ..mirror.vectors import Vectorizer
from ..store import Store
from .follow_up import FollowUp
from .redacting import Redactor
from .triaging import NO_PAST, Past, Triager, ruling_hash

# What a job does for a verdict, and for its undo.
_DOING = {
    "duplicate": ("close #{}", "reopen #{}"),
    "elsewhere": ("close #{}", "reopen #{}"),
    "label": ("label #{}", "take the label off #{}"),
    "assign": ("assign #{}", "unassign #{}"),
    "unlabel": ("take the label off #{}", "label #{}"),
    "unassign": ("unassign #{}", "assign #{}"),
    "comment": ("reply on #{}", "take back the reply on #{}"),
    "close": ("close #{}", "reopen #{}"),
    "reopen": ("reopen #{}", "close #{} again"),
    "ask": ("ask on #{}", "take back the question on #{}"),
    "fixed": ("close #{}", "reopen #{}"),
    "retest": ("ask on #{}", "take back the question on #{}"),
    "reply": ("reply on #{}", "take back the reply on #{}"),
}
_CHANGE = ("change #{}", "change #{}")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class IssueJobs:
    store: Store
    queue: Queue
    membership: Membership
    fetcher: Fetcher
    commands: SlashCommands
    triager: Triager
    redactor: Redactor
    digests: Digests
    follow_up: FollowUp
    vectorizer: Vectorizer

    async def update(self, job: IssueJob, past: Past = NO_PAST) -> None:
        installed = await self.membership.find_or_add(job)
        fetched = await self.fetcher.fetch(installed, job.number) if installed else None
        if not fetched:
            return
        fetched.executor.comment_id = (await self.store.triages.get(*fetched.key)).comment_id
        await self.vectorizer.make_some(*fetched.key)
        found = fetched.executor.own
        if not (fetched.issue.locked or fetched.installed.repository.archived):
            await self._obey_and_triage(fetched, job, past)
        await self.digests.read_some(fetched.installed, job.number)
        await self.redactor.check(fetched, found)
        await queue_followers(self.store, self.queue, fetched)
        await self.follow_up.update(fetched, job.due)
        if await self.store.links.has_any(*fetched.key):
            await self.queue.put(LinksJob.about(fetched.installed))
        if fetched.text_left:
            await self.store.database.scrub()

    async def redact(self, job: RedactJob) -> None:
        """Text has left a thread that this issue's comment names."""
        installed = await self.store.repositories.get(job.repository)
        fetched = await self.fetcher.fetch(installed, job.number) if installed else None
        if not fetched:
            return
        record = await self.store.triages.get(*fetched.key)
        fetched.executor.comment_id = record.comment_id
        await self.redactor.check(fetched, fetched.executor.own)
        if (await self.store.triages.get(*fetched.key)).exposure != "comment":  # else it still shows removed text
            await self.redactor.note_posted(fetched)
        if record.outcome == "held" or (not record.comment_id and fetched.project.config.mode != "comment"):
            # planned anew, and still not posted
            await self.triager.triage(fetched, IssueJob.about(fetched.installed, number=job.number, force=True))

    async def _obey_and_triage(self, fetched: Fetched, job: IssueJob, past: Past) -> None:
        invocations = await self.commands.new_invocations(fetched, job.comment)
        if invocations and (record := await self.store.triages.get(*fetched.key)).ruling is None:
            # So that a verdict among them is seen as a change, even if this job fails and is run again.
            before = ruling_hash(await self.store.verdicts.ruling(*fetched.key))
            await self.store.triages.save(*fetched.key, replace(record, ruling=before))
        requests = await self.commands.obey(fetched, job, invocations)
        by_staff = any(request.by_staff for request in requests)
        await self.triager.triage(fetched, job, past, asked=bool(requests), by_staff=by_staff)
        await self.commands.confirm(fetched, requests)


async def queue_followers(store: Store, queue: Queue, fetched: Fetched) -> None:
    """Those that the bot closed for this issue move with it, and the kept issue's comment stops naming it."""
    if fetched.issue.state == "open" and fetched.issue.state_reason != "reopened":
        return
    repository, number = fetched.key
    closed_for_it = await store.effects.last_closed_for(repository, number)
    followers = {
        verdict.number
        for verdict in await store.verdicts.about(repository, number, closed_for_it)
        if verdict.kind == "duplicate" and verdict.source != MARK and verdict.state in ("standing", "pending")
    }
    await queue.put(*(ReviewJob.about(fetched.installed, number=each) for each in sorted(followers)))
    if kept := (await store.verdicts.ruling(repository, number)).original:
        issue = (await store.issues.get(repository, [kept])).get(kept)
        if issue and issue.state == "open" and number in (await store.triages.get(repository, kept)).named:
            await queue.put(IssueJob.about(fetched.installed, number=kept, force=True))


@dataclass(frozen=True)
class ReviewJobs:
    """Carries out the verdicts that staff gave on the review pages, or takes them back.

    It also moves a duplicate that the bot closed when its original is closed in turn.
    """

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
        named = False
        while waiting := await self._unsettled(job):
            verdict = waiting[0]
            named = (verdict.kind, verdict.state) == ("known", "pending")
            grace = clicks.GRACE_SECONDS - (datetime.now(UTC) - verdict.decided_at).total_seconds()
            if verdict.state == "pending" and verdict.review_id and grace > 0:
                raise Later("the verdict may still be undone", grace)
            if not await self._settle(installed, verdict):
                return
        await self.issues.update(IssueJob.about(installed, number=job.number, named=named))

    async def _unsettled(self, job: ReviewJob) -> list[Verdict]:
        """An undo waits for no other answer's grace."""
        verdicts = await self.store.verdicts.of(job.repository, [job.number])
        return [each for state in ("undoing", "pending") for each in verdicts if each.state == state]

    async def _check_original(self, installed: Installed, number: int) -> None:
        """A close that points at the wrong issue is carried out again, so a stop halfway loses nothing."""
        for verdict in await self.store.verdicts.of(installed.repository.id, [number]):
            if (verdict.kind, verdict.state) == ("duplicate", "standing") and verdict.source != MARK and verdict.other:
                fetched = await self.fetcher.fetch(installed, number)
                if fetched and await closing.is_misdirected(fetched.executor.target, verdict.other, verdict.source):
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
        except clicks.NoteRefused as error:
            done: State = "standing" if verdict.state == "pending" else "undone"
            await self.store.verdicts.move(installed.repository.id, verdict, done, str(error))
        except (Impossible, GitHubError) as error:
            if isinstance(error, GitHubError) and not clicks.is_final(error):
                raise
            log.warning("a verdict of %s was refused: %s", verdict.author, error)
            state: State = "standing" if verdict.state == "undoing" and isinstance(error, GitHubError) else "refused"
            refusal, repository = _refusal(verdict, error), installed.repository.id
            if verdict.state == "pending" and await self.answers.has_replied(repository, verdict):  # so much stands
                verdict, state, refusal = (
                    replace(verdict, kind="comment"),
                    "standing",
                    f"Your reply is posted. {refusal}",
                )
            await self.store.verdicts.move(repository, verdict, state, refusal)
        return True


def _refusal(verdict: Verdict, error: Exception) -> str:
    """A whole sentence, for the pages."""
    what = _DOING.get(verdict.kind, _CHANGE)[verdict.state == "undoing"].format(verdict.number)
    return f"GitHub refused to {what}: {error}" if isinstance(error, GitHubError) else f"Did not {what}: {error}."
