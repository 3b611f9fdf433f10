"""Keeps the optional comment on each pull request in line with its links, as the mode and the caps allow."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..domain.issue import Comment
from ..domain.job import Later, PullCommentJob, Queue
from ..domain.project import Installed, Project
from ..domain.pull import PullRequest
from ..domain.record import CommentRecord
from ..engine.marker import read_note_key, read_record
from ..engine.pull_comment import KEY, as_thread, may_comment, write_pull_comment
from ..engine.quotes import Sources, fingerprints, words_in
from ..executor.pulls import write_on_pull
from ..github.access import Access
from ..mirror.projects import Projects, is_silenced
from ..review.pulls import Addressed, load_pulls, numbers_in
from ..settings import Settings
from ..store import Store
from ..store.links import PullComment


@dataclass(frozen=True)
class PullCommenter:
    store: Store
    queue: Queue
    access: Access
    settings: Settings
    projects: Projects

    async def queue_outdated(self, installed: Installed) -> None:
        """A write that GitHub refused is tried again only once a text has changed."""
        repository, project = installed.repository.id, await self.projects.stored(installed)
        due = set(await self.store.pull_comments.due(repository))
        if project.config.pull_requests.comment:
            found, comments = await load_pulls(self.store, repository), await self.store.pull_comments.all(repository)
            numbers = {*found, *(number for number, comment in comments.items() if comment.named)}
            for number, pull in (await self.store.pulls.get(repository, numbers)).items():
                stored = comments.get(number, PullComment())
                planned = numbers_in(_planned(found.get(number, []), stored, project, may_add=True))
                if _may_add(pull, stored, project, installed) and planned != list(stored.named) and not stored.error:
                    due.add(number)
        await self.queue.put(*(PullCommentJob.about(installed, number=number) for number in sorted(due)))

    async def run(self, job: PullCommentJob) -> None:
        store, key = self.store, (job.repository, job.number)
        if not (installed := await store.repositories.get(job.repository)):
            return
        await store.pull_comments.save(*key, is_due=False)
        if not (pull := (await store.pulls.get(job.repository, [job.number])).get(job.number)):
            return
        api, project = self.access.api(installed), await self.projects.stored(installed)
        stored = await store.pull_comments.get(*key)
        may_add = _may_add(pull, stored, project, installed)
        found = _planned((await load_pulls(store, job.repository)).get(job.number, []), stored, project, may_add)
        earlier = await self._own(await api.comments(job.number))
        if earlier is None and (stored.comment_id or not (found and may_add)):  # one that was deleted stays so
            await store.pull_comments.save(*key, named=numbers_in(found))
            return

        record = (earlier and read_record(earlier.body)) or CommentRecord()
        named = job.repository, {*numbers_in(found), *record.named}
        sources = Sources(
            project, as_thread(pull), await store.threads.get(*named), beside=await store.pulls.get(*named)
        )
        removed = sources.removed(record)
        if not (may_add or removed):
            return
        if earlier is None:
            await self._spend(job, pull)
        note = write_pull_comment([(it.own.link, [o.link.pull for o in it.others]) for it in found], sources)
        # Listed before the edit: after a crash, the rewritten comment would no longer tell.
        if is_exposed := bool(removed - fingerprints(words_in(note.text))):
            await store.pull_comments.save(*key, exposure="revision")
        await store.pull_comments.save(*key, named=sorted({*stored.named, *numbers_in(found)}))
        if await write_on_pull(api, store, key, note, earlier):
            await store.pull_comments.save(*key, named=numbers_in(found))
        elif is_exposed:
            await store.pull_comments.save(*key, exposure="comment")

    async def _own(self, comments: Sequence[Comment]) -> Comment | None:
        own = [each for each in comments if read_note_key(each.body) == KEY and await self.access.wrote(each)]
        return next(iter(own), None)

    async def _spend(self, job: PullCommentJob, pull: PullRequest) -> None:
        settings = self.settings
        caps = settings.comment_caps(pull.author)
        if wait := await self.store.caps.spend(job.repository, str(job.number), caps, settings.cap_window_seconds):
            raise Later("the comment is over a cap", wait)


def _may_add(pull: PullRequest, stored: PullComment, project: Project, installed: Installed) -> bool:
    return not is_silenced(installed) and may_comment(pull, project, installed, stored.comment_id is not None)


def _planned(found: Sequence[Addressed], stored: PullComment, project: Project, may_add: bool) -> list[Addressed]:
    """Unless the mode is `comment`, only what it has said already, and what staff approved."""
    if may_add and project.config.mode == "comment":
        return list(found)
    allowed = {*stored.named, *(stored.approved if may_add else ())}
    kept = (Addressed(each.own, [it for it in each.others if it.link.pull in allowed]) for each in found)
    return [each for each in kept if each.own.link.number in allowed and (each.others or not each.own.link.is_named)]
