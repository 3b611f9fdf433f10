"""The issue job, "bring this issue up to date": copy it, obey its commands, and triage it if there is cause to."""

from dataclasses import dataclass, replace

from ..commands.slash import SlashCommands
from ..domain.job import IssueJob, Queue, RedactJob, ReviewJob
from ..domain.verdict import MARK
from ..executor.fetched import Fetched, Fetcher
from ..mirror.digests import Digests
from ..mirror.membership import Membership
from ..mirror.vectors import Vectorizer
from ..store import Store
from .follow_up import FollowUp
from .redacting import Redactor
from .triaging import NO_PAST, Past, Triager, ruling_hash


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
