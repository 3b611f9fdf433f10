"""The job that carries out the review queue's decisions about one issue, or takes them back.

It holds the issue's lock, and each step may be repeated.
"""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote

from ..github.errors import Forbidden, GitHubError, NotFound, ReadOnly
from ..github.repository import RepositoryApi
from ..issue import Comment
from ..job import Job, Later
from ..plan.quoting import code
from ..plan.rendering import render
from ..store.decisions import Decision, DecisionKind
from ..store.repositories import Installed
from .issue_job import update_issue
from .membership import job_about
from .service import Service

GRACE_SECONDS = 5.0  # a slip that is undone within this time reaches nobody
INVALID = 422

log = logging.getLogger(__name__)


async def decide(
    service: Service, installed: Installed, number: int, other: int, kind: DecisionKind, author: str
) -> None:
    await service.store.decisions.add(installed.repository.id, number, other, kind, author)
    if kind != "skip":
        await service.queue.put(job_about(installed, "decision", number=number), delay=GRACE_SECONDS)


async def undo(service: Service, installed: Installed, decision: Decision) -> None:
    if decision.kind == "skip":
        await service.store.decisions.remove(decision)
    else:
        await service.store.decisions.undo(decision)
        await service.queue.put(job_about(installed, "decision", number=decision.number))


async def carry_out_decisions(service: Service, job: Job) -> None:
    installed, decisions = await service.store.repositories.get(job.repository), service.store.decisions
    while installed and (waiting := await decisions.unsettled(job.repository, job.number)):
        decision = waiting[0]
        try:
            await (_take_back if decision.undone else _carry_out)(service, installed, decision)
        except GitHubError as error:
            if not (isinstance(error, Forbidden | NotFound) or error.status == INVALID):
                raise
            log.warning("GitHub refused a decision of %s: %s", decision.author, error)
            await (decisions.fail_undo if decision.undone else decisions.settle)(decision, str(error))


async def _carry_out(service: Service, installed: Installed, decision: Decision) -> None:
    if (grace := GRACE_SECONDS - (datetime.now(UTC) - decision.decided_at).total_seconds()) > 0:
        raise Later("the decision may still be undone", grace)
    if decision.kind == "duplicate":
        await _close(service, installed, decision)
    await service.store.verdicts.save(installed.repository.id, decision.number, decision.verdict)
    await update_issue(service, job_about(installed, "issue", number=decision.number))
    await service.store.decisions.settle(decision)


async def _close(service: Service, installed: Installed, decision: Decision) -> None:
    api = service.api(installed)
    if (await api.issue(decision.number)).state == "open":
        original = await api.issue(decision.other)
        await service.store.decisions.start_closing(decision)
        await api.close_as_duplicate(decision.number, original)
    elif not decision.closing:  # somebody else was quicker
        return
    if not await _note(service, api, decision):
        with suppress(ReadOnly):  # a locked issue can be closed, but takes no comment
            await api.create_comment(decision.number, _note_text(service, decision))


async def _take_back(service: Service, installed: Installed, decision: Decision) -> None:
    api, repository = service.api(installed), installed.repository.id
    if decision.closing:
        if (await api.issue(decision.number)).state_reason == "duplicate":
            await api.reopen(decision.number)
        if note := await _note(service, api, decision):
            with suppress(ReadOnly):
                await api.update_comment(note.id, _note_text(service, decision))
    await service.store.verdicts.withdraw(repository, decision.number, decision.verdict.source)
    await update_issue(service, job_about(installed, "issue", number=decision.number))
    await service.store.decisions.remove(decision)


async def _note(service: Service, api: RepositoryApi, decision: Decision) -> Comment | None:
    comments = await api.comments(decision.number)
    return next((each for each in comments if service.access.wrote(each) and _marker(decision) in each.body), None)


def _note_text(service: Service, decision: Decision) -> str:
    """The maintainer is linked and not mentioned: fifty decisions would subscribe them to fifty threads."""
    settings = service.settings
    who = f"[{code(decision.author)}]({settings.github_server_url}/{quote(decision.author, safe='')})"
    values = {"maintainer": who, "original": decision.other, "undone": decision.undone}
    return f"{render('web/review/closed.md.j2', settings.templates_dir, **values)}\n\n{_marker(decision)}"


def _marker(decision: Decision) -> str:
    return f"<!-- tracetriage-decision {decision.id} {decision.decided_at:%Y%m%dT%H%M%S} -->"
