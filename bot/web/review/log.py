"""Why: what the bot did on each issue and on what evidence, or why it did nothing."""

import asyncio
from typing import Any

from aiohttp import web

from ...issue import Issue
from ...match.findings import Verdicts
from ...read import read_report
from ...read.report import Report
from ...read.signature import main_trace, significant_frames
from ...store.triages import Triage
from .evidence import environment_of, error_of, stored_report
from .guards import NUMBER, REPOSITORY, Desk, Refusal, desk_page
from .paging import Paging
from .preview import preview

PER_PAGE = 30
FILTERS = {
    "all": ("commented", "updated", "unchanged", "held", "silent"),
    "commented": ("commented", "updated", "unchanged"),
    "held": ("held",),
    "silent": ("silent",),
}

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/issues")
@desk_page
async def latest(desk: Desk) -> web.Response:
    if number := desk.number("number"):
        return desk.redirect(f"/issues/{number}")
    chosen, paging = desk.request.query.get("show", ""), Paging(desk.request, PER_PAGE)
    chosen = chosen if chosen in FILTERS else "all"
    entries, more = paging.cut(
        await desk.store.triages.log(desk.repository, FILTERS[chosen], paging.offset, PER_PAGE + 1)
    )
    return await desk.page("log.html.j2", entries=entries, filters=FILTERS, chosen=chosen, paging=paging, more=more)


@routes.get(f"{REPOSITORY}/issues/{NUMBER}")
@desk_page
async def explain(desk: Desk) -> web.Response:
    store, repository, number = desk.store, desk.repository, desk.number("number")
    suggestions = [suggestion for suggestion in desk.answers.suggestions if suggestion.number == number]
    issues = await store.issues.get(repository, [number, *(suggestion.other for suggestion in suggestions)])
    if number not in issues:
        raise Refusal(404, f"No issue #{number}", "It is a pull request, was deleted, or has not been imported yet.")
    issue, triage = issues[number], await store.triages.get(repository, number)
    verdicts = (await store.verdicts.standing(repository, [number]))[number]
    if triage.analysis:
        report = stored_report(triage.analysis)
    else:
        report = await asyncio.to_thread(read_report, issue.title, issue.body)
    return await desk.page(
        "why.html.j2",
        issue=issue,
        triage=triage,
        hands_off=_hands_off(desk, issue, triage, verdicts),
        suggestions=[
            (each, issues[each.other], desk.answers.answer(each)) for each in suggestions if each.other in issues
        ],
        reasons=await store.suggestions.reasons(repository, number),
        canonical=desk.answers.canonical,
        verdicts=(await store.verdicts.logs(repository, [number]))[number],
        **await findings(desk, report, triage.analysis),
    )


async def findings(desk: Desk, report: Report, analysis: dict[str, Any] | None) -> dict[str, Any]:
    """The values of findings.html.j2."""
    trace = main_trace(report.traces)
    return {
        "analysis": analysis,
        "comment": preview(analysis["comment"] if analysis else None),
        "problems": (await desk.service.projects.stored(desk.installed)).project.catalog.problems,
        "error": error_of(report),
        "frames": significant_frames(trace) if trace else (),
        "environment": environment_of(report),
    }


def _hands_off(desk: Desk, issue: Issue, triage: Triage, verdicts: Verdicts) -> str | None:
    """Why the bot leaves the issue alone as things stand, if it does."""
    reasons = {
        "A maintainer muted the bot here.": verdicts.muted,
        "The issue is locked.": issue.locked,
        "The repository is archived.": desk.installed.repository.archived,
        "It was opened before the App was installed, or came from another repository. The bot comments on such "
        "an issue only when asked to.": not (triage.is_new or triage.outcome),
        "It was closed before the bot got to it.": issue.state == "closed" and not triage.outcome,
        "Its turn has not come yet, or its comment is waiting for a rate limit.": not triage.outcome,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)
