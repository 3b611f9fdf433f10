"""Keep the review pages current: suggestions for the backlog, groups of reports, and thumbs on comments.

Like a sweep, each run takes one step and queues the next. It never writes to GitHub.
"""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from .. import triage
from ..github.errors import NotFound
from ..issue import Issue, Thread
from ..job import Job
from ..match.duplicates.digest import DIGEST_VERSION, Digest
from ..match.findings import Duplicate, Verdicts
from ..project import Project
from ..store.repositories import Installed
from ..store.surveys import Unmatched
from .grouping import sum_up
from .membership import job_about
from .service import Service
from .sweep import leave_quota

BATCH = 20
MATCHES_PER_LESSON = 100  # the backlog is matched anew once staff have taught enough to make that worth it
FOLLOW_THUMBS = timedelta(days=90)


async def survey(service: Service, job: Job) -> None:
    installed = await service.store.repositories.get(job.repository)
    if installed is None or installed.progress.imported_at is None:
        return
    if await _match_some(service, installed) or await _count_thumbs(service, installed):
        await service.queue.put(job.model_copy(update={"attempts": 0}))
    else:  # a process may have died between storing a click and queueing its job
        numbers = {decision.number for decision in await service.store.decisions.unsettled(job.repository)}
        await service.queue.put(*(job_about(installed, "decision", number=number) for number in numbers))


async def _match_some(service: Service, installed: Installed) -> bool:
    """Return whether there may be more."""
    surveys, repository = service.store.surveys, installed.repository.id
    last = await surveys.get(repository)
    if last.is_current:
        return False
    if batch := await surveys.unmatched(repository, DIGEST_VERSION, BATCH):
        if not last.has_begun:
            await surveys.start_over(repository, (await surveys.count_lessons(repository))[0])
        await _match(service, installed, batch)
        return True
    lessons, backlog = await surveys.count_lessons(repository)
    if abs(lessons - last.lessons) > backlog // MATCHES_PER_LESSON:
        await surveys.start_over(repository, lessons)
        return True
    await _group(service, repository)
    await surveys.finish(repository, last.revision)
    return False


async def _match(service: Service, installed: Installed, batch: list[Unmatched]) -> None:
    store, repository, numbers = service.store, installed.repository.id, [each.number for each in batch]
    project = (await service.projects.stored(installed)).project
    issues = await store.issues.get(repository, numbers)
    digests = await store.surveys.digests(repository, [DIGEST_VERSION], numbers)
    verdicts = await store.verdicts.standing(repository, numbers)
    for each in batch:
        number = each.number
        if number in issues and number in digests:
            async with service.indexes.current(repository) as history:  # let go after each, so new issues don't wait
                found = await asyncio.to_thread(
                    _duplicates, issues[number], digests[number], replace(project, history=history), verdicts[number]
                )
            await store.suggestions.save_surveyed(repository, each, found)


def _duplicates(issue: Issue, digest: bytes, project: Project, verdicts: Verdicts) -> tuple[Duplicate, ...]:
    if project.ignores(issue):
        return ()
    # The stored digest knows the replies too, where the issue has been triaged.
    reading = replace(triage.read(Thread(issue), project, verdicts), digest=Digest.from_bytes(digest))
    return triage.match(reading, project, verdicts).duplicates


async def _group(service: Service, repository: int) -> None:
    earlier = await service.store.groups.all(repository)
    async with service.indexes.current(repository) as history:
        reports = await asyncio.to_thread(list, history.reports())
        issues = {report.number: issue for report in reports if (issue := history.get(report.number))}
    groups = await asyncio.to_thread(sum_up, reports, issues, earlier)
    if groups != earlier:
        await service.store.groups.replace(repository, groups)


async def _count_thumbs(service: Service, installed: Installed) -> bool:
    """No webhook tells of a reaction. A comment is asked about less often as it ages. Return whether there is more."""
    reactions, repository, api = service.store.reactions, installed.repository.id, service.api(installed)
    now, soonest = datetime.now(UTC), timedelta(seconds=service.settings.catch_up_seconds)
    due = await reactions.due(repository, now - soonest, BATCH)
    for number, comment_id in due.items():
        leave_quota(api)
        try:
            comment = await api.comment(comment_id)
        except NotFound:
            await reactions.save(repository, number, None, None)
            continue
        age = now - (comment.created_at or now)
        await reactions.save(repository, number, comment, now + max(soonest, age / 4) if age < FOLLOW_THUMBS else None)
    return len(due) == BATCH
