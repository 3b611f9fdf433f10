"""The run for an issue's event. It can't save the cache, so it spends few requests on catching up."""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from ..domain.effect import Done
from ..domain.job import DeleteJob, IssueJob, Job, Later
from ..domain.project import Installed
from ..domain.pull import PullRequest
from ..engine.marker import read_marker
from ..engine.quotes import record_of
from ..github.errors import GitHubError, Gone, Refused, TooHeavy
from ..github.past import issue_past, latest_issues
from ..github.pulls import detailed_page
from ..github.repository import RepositoryApi
from ..jobs.draining import drain, retrying
from ..jobs.service import Service
from ..jobs.triaging import Past
from ..mirror.deletions import deleted_issues
from ..mirror.sync import OVERLAP
from .opinions import prepare_call
from .redacting import copy_and_index, redact_others, replace_history
from .steps import learn_from, register
from .workflow import Workflow

PAGES = 10  # of the latest issues, where the cache lacks them
DOCS_STEPS = 3  # each copies up to 50 pages
THREADS = 15  # other issues whose marks are fetched

log = logging.getLogger(__name__)


async def triage_one(service: Service, workflow: Workflow, job: IssueJob | DeleteJob) -> str:
    retry = retrying(service.settings)
    happened_at = job.happened_at if isinstance(job, IssueJob) else None
    installed = await retry(partial(register, service, workflow, job.full_name, happened_at or datetime.now(UTC)))
    api, before = service.access.api(installed), await _texts(service, installed, [job.number])
    summary, text_left = None, False
    try:
        text_left = await retry(partial(_catch_up, service, installed, job.number))
        summary = await _triage(service, workflow, installed, job) if isinstance(job, IssueJob) else None
        if summary is None:
            await service.copier.delete(DeleteJob.about(installed, number=job.number))
    finally:
        own_text_left = _has_left(before, await _texts(service, installed, [job.number]))
        # A deleted issue may also be in an entry that is being saved just now.
        if text_left or own_text_left or isinstance(job, DeleteJob):
            await retry(partial(replace_history, api, workflow, installed.repository.default_branch))
    if own_text_left or workflow.takes_text_back:
        since = installed.progress.synced_until and installed.progress.synced_until - OVERLAP
        await retry(partial(redact_others, service, installed, job.number, since))
    return summary or f"#{job.number} is gone."


async def _texts(service: Service, installed: Installed, numbers: list[int]) -> dict[int, list[str]]:
    threads = await service.store.threads.get(installed.repository.id, numbers)
    pulls = await service.store.pulls.get(installed.repository.id, numbers)
    return {number: [pull.title, pull.body] for number, pull in pulls.items()} | {
        number: [thread.issue.title, thread.issue.body, *(reply.body for reply in thread.comments)]
        for number, thread in threads.items()
    }


def _has_left(before: dict[int, list[str]], after: dict[int, list[str]]) -> bool:
    """An edit that only adds takes nothing back."""
    now = {number: "\n".join(texts) for number, texts in after.items()}
    return any(text not in now.get(number, "") for number, texts in before.items() for text in texts)


async def _triage(service: Service, workflow: Workflow, installed: Installed, job: IssueJob) -> str | None:
    """None if the issue is gone."""
    retry, api = retrying(service.settings), service.access.api(installed)
    try:
        comments = await retry(partial(api.comments, job.number))
    except Gone:
        return None
    own = [each.body for each in comments if await service.access.wrote(each)]
    past = await retry(partial(_past, api, job, workflow.login, commented=any(map(read_marker, own))))
    project = await service.projects.stored(installed)
    named = {number for body in filter(read_marker, own) for number in record_of(body, project).named}
    await retry(partial(copy_and_index, service, installed, named))
    await retry(partial(prepare_call, service, workflow, installed, job, own))

    def is_ours(queued: Job) -> bool:
        return isinstance(queued, IssueJob) and queued.number == job.number

    async def update(queued: Job) -> None:
        assert isinstance(queued, IssueJob)
        await service.issues.update(queued, past)

    async def handle(queued: Job) -> None:
        if is_ours(queued):
            await service.runner.run(update, queued)

    await service.queue.put(job)
    if await drain(service, handle, lambda queued: is_ours(queued) and not queued.is_bulk):
        raise GitHubError(f"#{job.number} was not triaged, as the token's rate limit is used up")
    record = await service.store.triages.get(job.repository, job.number)
    summary = f"#{job.number}: {record.outcome}. {record.why}" if record.outcome else f"#{job.number}: not triaged."
    if not installed.progress.imported_at:
        summary += " The cache has no full history yet, so only the latest issues were compared."
    if project.config.siblings:
        summary += " `siblings` has no effect in the Action, whose cache holds only this repository."
    return summary + (f" The config is broken: {installed.config_error}" if installed.config_error else "")


async def _past(api: RepositoryApi, job: IssueJob, login: str, commented: bool) -> Past:
    """What the service would remember of this issue, and its comment's marker does not say."""
    try:
        timeline = await issue_past(api, job.number)
    except Refused as error:
        log.warning("the timeline can't be read, so only a new issue or a command gets a first comment: %s", error)
        return Past(comment_deleted=not job.opened, may_be_triaged=not job.opened)
    deleted = not commented and bool(timeline.deleted_authors & {None, login.removesuffix("[bot]")})
    done = Done(pinged=timeline.mentioned if deleted else (), labels=timeline.removed_labels)
    return Past(done, deleted, may_be_triaged=not job.opened)


async def _catch_up(service: Service, installed: Installed, own_number: int) -> bool:
    """Return whether the cache holds text that is gone from GitHub, whose own run may have been lost."""
    repository, progress, store = installed.repository.id, installed.progress, service.store
    api = service.access.api(installed)
    page = await latest_issues(api, progress.synced_until - OVERLAP if progress.synced_until else None, PAGES)
    latest, numbers = page.issues, [each.number for each in (*page.issues, *page.pulls)]
    before = await _texts(service, installed, numbers)
    await service.copier.issues(installed, latest)
    await _copy_pulls(service, installed, page.pulls)
    rulings = await store.verdicts.rulings(repository, numbers)
    remarked = {
        each.number for each in latest if (each.state_reason == "duplicate") != bool(rulings[each.number].marked)
    }
    for number in sorted(remarked - {own_number}, reverse=True)[:THREADS]:
        await learn_from(service, installed, number)
    deleted = await deleted_issues(store.issues, api, repository, PAGES) if progress.synced_until else []
    for number in deleted:
        await service.copier.delete(DeleteJob.about(installed, number=number))
    await service.vectorizer.make_some(repository)
    await _copy_other_sources(service, installed)
    for documents in (store.pulls, store.discussions):
        await service.vectorizer.make_some_for(documents, repository)
    await service.vectorizer.make_some_for_docs(repository)
    return bool(deleted) or _has_left(before, await _texts(service, installed, numbers))


async def _copy_other_sources(service: Service, installed: Installed) -> None:
    """The docs and discussions that changed last. The issue is triaged even if GitHub does not give them."""
    try:
        await service.discussions.walk_on(installed)
        await service.docs.list_anew(installed)
        for _ in range(DOCS_STEPS):
            await service.docs.copy_some(installed)
    except (GitHubError, Later) as error:
        log.warning("docs and discussions are searched as the cache has them: %s", error)


async def _copy_pulls(service: Service, installed: Installed, listed: list[PullRequest]) -> None:
    """One more request brings the files and merge commits of the newest, if the cache lacks any."""
    await service.copier.pulls(installed, listed)
    stored = await service.store.pulls.get(installed.repository.id, [pull.number for pull in listed])
    if any(pull.base is None or (pull.merged_at and not pull.merge_commit) for pull in stored.values()):
        with suppress(Refused, TooHeavy):
            await service.copier.pulls(installed, (await detailed_page(service.access.api(installed), None)).pulls)
