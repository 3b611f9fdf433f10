"""Why the bot did what it did on an issue, and Try it, which shows the same for a pasted report."""

import asyncio
from datetime import UTC, datetime
from typing import Any

from aiohttp import web

from ...domain.issue import Issue, Thread
from ...domain.project import Project
from ...domain.verdict import Ruling, ruling_of
from ...engine.asking import saved_key
from ...engine.marker import note_marker, read_marker
from ...engine.output import to_json
from ...features.findings import DUPLICATES, SIBLINGS
from ...github.errors import GitHubError
from ...problems.catalog import catalog_of
from ...read import read_report
from ...read.report import Report
from ...review.effects import describe, describe_all
from ...review.findings import Finding, Opened, load_findings
from ...review.opened import load_details
from ...review.reports import environment_of, error_of, frames_of, stored_report
from ...review.status import Status, comment_status
from ...search.query import MAX_BODY, MAX_TITLE
from ...store.siblings import stored_matches
from ...store.triages import TriageRecord
from ...text.html import preview
from .guards import NUMBER, REPOSITORY, Paging, Refusal, StaffRequest, staff_page
from .siblings import shown_siblings, stored_siblings

PER_PAGE = 30
FILTERS = ("all", "commented", "acted", "held", "refused", "silent")
SHOWN_APART = ("Issue", "Known problem", "Upstream")

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/issues")
@staff_page
async def latest(staff: StaffRequest) -> web.Response:
    if number := staff.number("number"):
        return staff.redirect(f"/issues/{number}")
    chosen, paging = staff.request.query.get("show", ""), Paging(staff.request, PER_PAGE)
    chosen = chosen if chosen in FILTERS else "all"
    outcome = None if chosen == "all" else chosen
    entries, more = paging.cut(await staff.store.triages.log(staff.repository, outcome, paging.offset, PER_PAGE + 1))
    return await staff.page("log.html.j2", entries=entries, filters=FILTERS, chosen=chosen, paging=paging, more=more)


@routes.get(f"{REPOSITORY}/issues/{NUMBER}")
@staff_page
async def explain(staff: StaffRequest) -> web.Response:
    store, repository, number = staff.store, staff.repository, staff.number("number")
    suggestions = [suggestion for suggestion in staff.queue.suggestions if suggestion.number == number]
    issues = await store.issues.get(repository, [number, *(suggestion.other for suggestion in suggestions)])
    if number not in issues:
        raise Refusal(404, f"No issue #{number}", "It is a pull request, was deleted, or has not been imported yet.")
    issue, triage = issues[number], await store.triages.get(repository, number)
    verdicts = [each for each in await store.verdicts.of(repository, [number]) if each.state == "standing"]
    if analysis := await store.analyses.get(repository, number):
        report = stored_report(analysis)
    else:
        report = await asyncio.to_thread(read_report, issue.title, issue.body)
    effects, posted = await store.effects.of(repository, number), await _posted(staff, number, triage)
    project = await staff.project()
    status = comment_status(
        triage, await store.effects.own(repository, number), None if posted is None else bool(posted)
    )
    return await staff.page(
        "why.html.j2",
        issue=issue,
        triage=triage,
        outcome=status,
        posted=preview(posted),
        hands_off=_hands_off(staff, issue, triage, ruling_of(verdicts), status) or await _delay(staff, number, status),
        suggestions=[
            (each, issues[each.other], staff.queue.fate(each)) for each in suggestions if each.other in issues
        ],
        reasons=await store.suggestions.reasons(repository, number),
        verdicts=[verdict for verdict in verdicts if verdict.kind != "skip"],
        sources=[
            *await stored_siblings(staff, project, number),
            *await _sources(staff, project, issue, analysis),
        ],
        effects=effects,
        describe=describe,
        label_reasons=await store.analyses.label_reasons(repository, number),
        label_rules=project.config.labels,
        **findings(project, report, analysis if triage.outcome else None, triage.comment),
    )


def findings(project: Project, report: Report, analysis: dict[str, Any] | None, comment: str | None) -> dict[str, Any]:
    """The values of findings.html.j2."""
    return {
        "analysis": analysis,
        "unread": (analysis or {}).get("unread", ()),
        "comment": preview(comment),
        "problems": catalog_of(project.problem_files).problems,
        "error": error_of(report),
        "frames": frames_of(report),
        "environment": environment_of(report),
    }


async def _sources(
    staff: StaffRequest, project: Project, issue: Issue, analysis: dict[str, Any] | None
) -> list[Finding]:
    """Every other kind of finding that the inbox lists."""
    store, repository = staff.store, staff.repository
    details = await load_details(store, repository, Thread(issue), staff.queue, analysis)
    found = await load_findings(Opened(store, repository, project, staff.queue, details, staff.login))
    return [each for each in found if each.kind not in SHOWN_APART]


def _hands_off(staff: StaffRequest, issue: Issue, triage: TriageRecord, ruling: Ruling, status: Status) -> str | None:
    """Why the bot leaves the issue alone as things stand, if it does."""
    is_new = issue.created_at is not None and issue.created_at > staff.installed.installed_at
    is_untried = not triage.outcome and status.state == "silent"
    reasons = {
        "A maintainer muted the bot here.": ruling.muted,
        "The issue is locked.": issue.locked,
        "The repository is archived.": staff.installed.repository.archived,
        "It was opened before the App was installed, or came from another repository. The bot comments on such "
        "an issue only when asked to.": is_untried and not (triage.is_new or is_new),
        "It was closed before the bot got to it.": issue.state == "closed"
        and (is_untried or status.state == "waiting"),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


async def _posted(staff: StaffRequest, number: int, triage: TriageRecord) -> str | None:
    """The comment as it stands on GitHub: empty if there is none, and None if GitHub does not say."""
    access = staff.service.access
    try:
        own = [each for each in await access.api(staff.installed).comments(number) if await access.wrote(each)]
    except GitHubError:
        return None
    saved = note_marker(saved_key("")).removesuffix(" -->")  # a rule's saved reply may stand in for it
    return "\n\n".join(
        each.body for each in own if each.id == triage.comment_id or read_marker(each.body) or saved in each.body
    )


async def _delay(staff: StaffRequest, number: int, status: Status) -> str | None:
    """What keeps the issue's job from finishing, if anything does."""
    for parked in await staff.store.parked.all():
        if staff.is_about(parked.job, number):
            return f"The bot gave up after {parked.job.attempts} attempts: {parked.error}"
    jobs = await staff.jobs(number)
    if jobs and await staff.store.installations.pause_left(staff.installed.installation):
        return "It waits, as GitHub's rate limit is used up."
    if any(job.attempts for job in jobs):
        return "The bot's last attempt failed, and it will try again."
    return "Its turn has not come yet, or its comment waits for a cap." if jobs and not status.error else None


@routes.get(f"{REPOSITORY}/try")
@staff_page
async def show_try_it(staff: StaffRequest) -> web.Response:
    return await staff.page("try.html.j2", title="", body="", analysis=None, fault=None)


@routes.post(f"{REPOSITORY}/try")
@staff_page
async def try_it(staff: StaffRequest) -> web.Response:
    """Nothing of the report is stored, posted or searched for."""
    title, body = (staff.visitor.form.get(name, "").replace("\r\n", "\n") for name in ("title", "body"))
    if fault := _fault(title, body):
        return await staff.page("try.html.j2", status=400, title=title, body=body, analysis=None, fault=fault)
    projects, api = staff.service.projects, staff.service.access.api(staff.installed)
    installed = await projects.current(staff.installed, api, since=datetime.now(UTC))
    project, report = await projects.stored(installed), Issue(title, body, created_at=datetime.now(UTC))
    case = await staff.service.cases.read(installed, project, Thread(report), Ruling())
    result = await staff.service.analyzer.run_with_own_fixes(case, api)
    analysis = to_json(case, result) | {"unread": case.thread.unread, "label_reasons": result.label_reasons}
    shown = findings(project, case.reading.report, analysis, result.text)
    siblings = await shown_siblings(staff, project, stored_matches(result.found[SIBLINGS]))
    duplicates = result.found[DUPLICATES].duplicates
    return await staff.page(
        "try.html.j2",
        title=title,
        body=body,
        fault=None,
        duplicates=duplicates,
        mode=project.config.mode,
        sources=[*siblings, *await _sources(staff, project, report, analysis)],
        effects=describe_all(result.effects),
        label_rules=project.config.labels,
        installed=installed,
        **shown,
    )


def _fault(title: str, body: str) -> str | None:
    if len(title) > MAX_TITLE or len(body) > MAX_BODY:
        return f"GitHub takes {MAX_TITLE} characters in a title and {MAX_BODY:,} in a report at most."
    return None if (title + body).strip() else "Paste a report first."
