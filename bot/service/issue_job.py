"""The job "bring this issue up to date": copy it, obey its commands, and triage it if there is cause to."""

from dataclasses import replace

from ..github.errors import Gone
from ..job import Job
from ..store.repositories import Installed
from .digests import digest_some
from .marks import current_mark
from .membership import find_or_add, job_about
from .obeying import confirm_requests, obey_commands
from .service import Service
from .triaging import triage_issue
from .visit import Visit


async def update_issue(service: Service, job: Job) -> None:
    installed = await find_or_add(service, job)
    visit = installed and await _fetch(service, job, installed)
    if not visit:
        return
    await _copy_mark(visit)
    if not (visit.issue.locked or visit.installed.repository.archived):
        requests = await obey_commands(visit)
        await triage_issue(visit, asked=bool(requests))
        await confirm_requests(visit, requests)
    await digest_some(service, visit.installed, job.number)


async def delete_issue(service: Service, job: Job) -> None:
    if installed := await service.store.repositories.get(job.repository):
        await service.store.issues.delete(job.repository, job.number)
        naming_it = await service.store.suggestions.erase(job.repository, job.number)
        await service.queue.put(*(job_about(installed, "issue", number=number, again=True) for number in naming_it))
        await service.store.searches.forget(installed.repository.full_name)
        await service.store.database.scrub()


async def _fetch(service: Service, job: Job, installed: Installed) -> Visit | None:
    api, issues = service.api(installed), service.store.issues
    try:
        issue = await api.issue(job.number)
    except Gone:
        await delete_issue(service, job)
        return None
    await issues.save(job.repository, [issue])
    stored = (await issues.get(job.repository, [job.number])).get(job.number)
    if stored is None:  # its deletion was announced first
        return None
    comments = await api.comments(job.number)
    configured = await service.projects.configured(installed, api)
    issue = replace(issue, duplicate_of=stored.duplicate_of)
    return Visit(service, job, installed, api, configured.project, configured.error, issue, comments)


async def _copy_mark(visit: Visit) -> None:
    store, issue = visit.service.store, visit.issue
    repository, number = visit.key
    mark = await current_mark(visit.service, visit.api, issue, visit.comments)
    if mark != issue.duplicate_of:
        await store.issues.save_marks(repository, {number: mark})
    if issue.state == "open" and (await store.verdicts.standing(repository, [number]))[number].duplicate_of:
        await store.verdicts.withdraw_duplicate(repository, number)  # a person has reopened it
