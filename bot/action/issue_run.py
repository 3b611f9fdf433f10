"""The run for an issue's event. It can't save the cache, so it spends few requests on catching up."""

import logging
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from ..commands import parse_commands
from ..github.errors import GitHubError, Gone, NotFound, Refused
from ..github.past import IssuePast, issue_past, latest_issues
from ..issue import Comment
from ..job import Job
from ..match.citations import cited_issues
from ..plan.marker import read_marker
from ..service.digests import digest_some
from ..service.issue_job import delete_issue
from ..service.membership import job_about
from ..service.runner import run_job
from ..service.service import Service
from ..service.sweep import OVERLAP
from ..service.vanished import vanished_issues
from ..store.repositories import Installed
from ..store.triages import Triage
from .steps import drain, learn_from, patiently, register, was_answered
from .workflow import Workflow

PAGES = 10  # of the latest issues, where the cache lacks them
THREADS = 15  # other issues whose marks are fetched
DELETED = 0  # stands for the id of a comment that is no more

log = logging.getLogger(__name__)


async def triage_one(service: Service, workflow: Workflow, job: Job) -> str:
    happened_at = job.happened_at or datetime.now(UTC)
    installed = await patiently(service, partial(register, service, workflow, job.full_name, happened_at))
    try:
        await patiently(service, partial(_restore_record, service, installed, job))
    except Gone:
        return f"Nothing to do: #{job.number} is gone."
    await patiently(service, partial(_catch_up, service, installed, job.number))

    def is_ours(queued: Job) -> bool:
        return (queued.kind, queued.number) == ("issue", job.number)

    async def handle(queued: Job) -> None:
        if is_ours(queued):
            await run_job(service, queued)

    await service.queue.put(job)
    if await drain(service, handle, lambda queued: is_ours(queued) and not queued.patient):
        raise GitHubError(f"#{job.number} was not triaged, as the token's rate limit is used up")
    record = await service.store.triages.get(job.repository, job.number)
    summary = f"#{job.number}: {record.outcome}. {record.why}" if record.outcome else f"#{job.number}: not triaged."
    if not installed.progress.imported_at:
        summary += " The cache has no full history yet, so only the latest issues were compared."
    return summary + (f" The config is broken: {installed.config_error}" if installed.config_error else "")


async def _restore_record(service: Service, installed: Installed, job: Job) -> None:
    """Put into the store what the service would remember of this issue, and its comment's marker does not say."""
    api, store = service.api(installed), service.store
    await store.issues.save(job.repository, [await api.issue(job.number)])
    comments = await api.comments(job.number)
    own = [comment.body for comment in comments if service.access.wrote(comment) and read_marker(comment.body)]
    past = await _past(service, installed, job)
    record = Triage(labels=past.removed_labels)
    if not own and past.deleted_authors & {None, str(service.access.login).removesuffix("[bot]")}:
        record = replace(record, comment_id=DELETED, pinged=past.mentioned)
    if await _has_new_verdict(service, installed, comments):
        record = replace(record, basis="before the verdict")  # so that it reaches the comment of a closed issue too
    await store.triages.save(job.repository, job.number, record)
    await _fetch_named(service, installed, own)


async def _past(service: Service, installed: Installed, job: Job) -> IssuePast:
    try:
        return await issue_past(service.api(installed), job.number)
    except Refused as error:
        log.warning("the timeline can't be read, so only a new issue or a command gets a first comment: %s", error)
        return IssuePast(frozenset([] if job.opened else [None]), (), ())


async def _has_new_verdict(service: Service, installed: Installed, comments: list[Comment]) -> bool:
    word = (await service.projects.stored(installed)).project.config.command
    for comment in comments:
        names = {command.name for command in parse_commands(comment.body, word)}
        if (
            names & {"duplicate", "not-duplicate", "known"}
            and comment.author
            and not await was_answered(service, installed, comment)
            and await service.was_staff(service.api(installed), comment.author)
        ):
            return True
    return False


async def _fetch_named(service: Service, installed: Installed, own: list[str]) -> None:
    """A duplicate that the comment names must not be withdrawn just because this run's history is shorter."""
    repository, issues = installed.repository, service.store.issues
    named = {number for name, number in cited_issues(own, repository.full_name) if name == repository.full_name.lower()}
    for number in sorted(named - (await issues.get(repository.id, named)).keys())[:THREADS]:
        try:
            await issues.save(repository.id, [await service.api(installed).issue(number)])
        except NotFound:
            log.info("#%d, which the comment names, is gone", number)


async def _catch_up(service: Service, installed: Installed, own_number: int) -> None:
    repository, progress, issues = installed.repository.id, installed.progress, service.store.issues
    since = progress.swept_until - OVERLAP if progress.swept_until else None
    latest = await latest_issues(service.api(installed), since, PAGES)
    await issues.save(repository, latest)
    stored = await issues.get(repository, [issue.number for issue in latest if issue.number != own_number])
    remarked = [issue for issue in stored.values() if (issue.state_reason == "duplicate") != bool(issue.duplicate_of)]
    for issue in sorted(remarked, key=lambda issue: -issue.number)[:THREADS]:
        await learn_from(service, installed, issue)
    if progress.swept_until:
        for number in await vanished_issues(service, installed, PAGES):
            await delete_issue(service, job_about(installed, "delete", number=number))
    while await digest_some(service, installed):
        pass
