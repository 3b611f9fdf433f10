"""Decide whether an issue is due for triage and, if it is, fetch what read, match and plan need."""

import asyncio
import logging
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256

from .. import triage
from ..analysis import to_json
from ..issue import Thread
from ..match.duplicates.digest import DIGEST_VERSION
from ..match.findings import Verdicts
from ..plan import make_plan
from ..store.triages import Triage
from ..thread_fetching import thread_of, with_attachments
from .applying import apply_plan, done_so_far, own_comment
from .upstream import Gathered
from .visit import Visit

PATIENT_SECONDS = 20
LATE_ATTEMPTS = 3

log = logging.getLogger(__name__)


async def triage_issue(visit: Visit, asked: bool) -> None:
    """`asked` says that a command asks for the comment."""
    store, job, issue = visit.service.store, visit.job, visit.issue
    record = await store.triages.get(*visit.key)
    verdicts = (await store.verdicts.standing(visit.key[0], [issue.number]))[issue.number]
    if not record.is_new and (job.opened or (issue.created_at and issue.created_at > visit.installed.installed_at)):
        record = replace(record, is_new=True)
        await store.triages.save(*visit.key, record)
    if not asked and not _is_followed(visit, record, verdicts):
        return
    thread = await thread_of(issue, visit.comments, partial(visit.service.was_staff, visit.api))
    evidence = triage.evidence(thread, visit.project.config.command)
    basis = f"{_hash(verdicts)}:{_hash(issue.title, issue.state, issue.labels, evidence)}"
    # A new verdict always reaches an existing comment; other changes do only while the issue is open.
    overruled = own_comment(visit, record) is not None and not (record.basis or basis).startswith(_hash(verdicts))
    changed = issue.state == "open" and not verdicts.duplicate_of and (job.again or basis != record.basis)
    if asked or overruled or changed:
        record = replace(record, basis=basis, triaged_at=datetime.now(UTC))
        await _run(visit, thread, record, verdicts, asked, overruled)


def _is_followed(visit: Visit, record: Triage, verdicts: Verdicts) -> bool:
    """Whether the bot looks at the issue without being asked. A comment that a person deleted stays deleted."""
    if verdicts.muted:
        return False
    return own_comment(visit, record) is not None or (record.is_new and record.comment_id is None)


async def _run(visit: Visit, thread: Thread, record: Triage, verdicts: Verdicts, asked: bool, overruled: bool) -> None:
    service, repository = visit.service, visit.installed.repository
    project = await service.projects.with_layout(visit.project, visit.api)
    thread = await with_attachments(thread, project)
    reading = await asyncio.to_thread(triage.read, thread, project, verdicts)
    await service.store.issues.save_digests(repository.id, DIGEST_VERSION, [(visit.issue, reading.digest.to_bytes())])

    wait = PATIENT_SECONDS if visit.job.patient else service.settings.upstream_wait_seconds
    searched = await service.upstream.gather(visit.api.client, triage.searches(reading, project), wait)
    async with service.indexes.current(repository.id) as history:
        matching = replace(project, history=history)
        findings = await asyncio.to_thread(triage.match, reading, matching, verdicts, searched.results)
    done = done_so_far(visit, record)
    plan = await asyncio.to_thread(make_plan, reading, findings, project, done, verdicts, asked)

    record = await apply_plan(
        visit, plan, replace(record, analysis=to_json(reading, findings, plan)), asked or overruled
    )
    await service.store.suggestions.save(*visit.key, findings.duplicates)
    await _search_again_later(visit, searched)
    await service.store.triages.save(*visit.key, record)
    service.metrics.outcomes.labels(record.outcome).inc()
    log.info("%s: %s", record.outcome, record.why)


async def _search_again_later(visit: Visit, searched: Gathered) -> None:
    """Late results arrive by an edit."""
    attempts = visit.job.attempts + 1 if visit.job.patient else 0
    if searched.retry_in is not None and attempts < LATE_ATTEMPTS:
        later = visit.job.model_copy(update={"again": True, "patient": True, "attempts": attempts})
        await visit.service.queue.put(later, delay=searched.retry_in * 2**attempts)


def _hash(*values: object) -> str:
    return sha256(repr(values).encode()).hexdigest()[:16]
