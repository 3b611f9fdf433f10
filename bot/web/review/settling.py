"""One answer about many issues: close a group's reports, or apply a known problem to the backlog."""

import asyncio
from dataclasses import replace

from aiohttp import web

from ...commands.clicks import Outdated
from ...domain.issue import Issue
from ...domain.verdict import Ruling
from ...engine import open_case, triage
from ...problems.problem import Problem
from ...search.digest import DIGEST_VERSION
from ...search.terms import fault_of
from ...text import html
from .guards import NUMBER, REPOSITORY, Refusal, StaffRequest, staff_page, whole_number

MAX_TICKED = 100  # at once; the page then shows the next ones
MAX_CLOSED = 10  # of a group's closed reports, the latest are offered for keeping

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/groups/{NUMBER}/settle")
@staff_page
async def show_group(staff: StaffRequest) -> web.Response:
    kind, number = "problem" if staff.request.query.get("kind") == "problem" else "crash", staff.number("number")
    groups = await staff.store.groups.all(staff.repository)
    group = next((each for each in groups if each.kind == kind and number in each.members), None)
    if group is None:
        raise Refusal(404, "No such group", "The groups have changed since that link was made.")
    originals = dict.fromkeys(map(staff.queue.canonical, group.members))
    issues = await staff.store.issues.get(staff.repository, originals)
    members = [issues[number] for number in sorted(issues)]
    still_open = [issue for issue in members if issue.state == "open"][: MAX_TICKED + 1]
    closed = [issue for issue in members if issue.state == "closed"][-MAX_CLOSED:]
    regressions = {each.number for each in await staff.store.suggestions.regressions(staff.repository)}
    keep = next(iter(still_open), None)
    return await staff.page(
        "settle.html.j2",
        group=group,
        issues=still_open + closed,
        open_count=len(still_open),
        keep=keep,
        regressions=regressions,
        # Reports of one problem, such as running out of memory, seldom share a cause.
        ticked=await _repeats(staff, still_open, keep) - regressions if keep and kind == "crash" else set(),
        facts=await staff.store.inbox.open_issues(staff.repository),
    )


@routes.post(f"{REPOSITORY}/settle")
@staff_page
async def close_ticked(staff: StaffRequest) -> web.Response:
    keep = staff.number("keep")
    await staff.answers.close(_ticked(staff, but=keep), keep)
    return staff.back()


@routes.get(f"{REPOSITORY}/apply")
@staff_page
async def preview(staff: StaffRequest) -> web.Response:
    """Without a problem, it lists those that open issues show."""
    problems, chosen = await staff.problems(), staff.request.query.get("problem", "")
    matching = {key: each for key, each in (await _matching(staff)).items() if key in problems}
    evidence = matching.get(chosen, {})
    issues = await staff.store.issues.get(staff.repository, sorted(evidence, reverse=True)[:MAX_TICKED])
    shown = [issues[number] for number in sorted(issues, reverse=True)]
    problem, posted = problems.get(chosen), await staff.store.triages.posted(staff.repository, issues)
    return await staff.page(
        "apply.html.j2",
        problems=problems,
        matching=matching,
        problem=problem,
        issues=shown,
        evidence=evidence,
        told={number for number, text in posted.items() if problem and problem.title in text},
        comment=problem and shown and await _comment(staff, problem, shown[0]),
        is_matching=bool(await staff.store.backlogs.unmatched(staff.repository, DIGEST_VERSION, 1)),
    )


@routes.post(f"{REPOSITORY}/apply")
@staff_page
async def apply(staff: StaffRequest) -> web.Response:
    """As `/triage known` does on each issue."""
    problem, numbers = staff.visitor.form.get("problem", ""), _ticked(staff)
    if problem not in await staff.problems() or not set(numbers) <= (await _matching(staff)).get(problem, {}).keys():
        raise Outdated("answered")
    await staff.answers.give("known", numbers, problem=problem)
    return staff.back()


async def _repeats(staff: StaffRequest, issues: list[Issue], keep: Issue) -> set[int]:
    """One stack can end in unrelated errors, such as two missing modules, so the error must be the same too."""
    digests = await staff.digests([issue.number for issue in issues])
    faults = {number: fault_of(digest.errors) for number, digest in digests.items()}
    same = (number for number, fault in faults.items() if fault == faults.get(keep.number))
    return {number for number in same if not staff.queue.rejections(frozenset((number, keep.number)))}


def _ticked(staff: StaffRequest, but: int = 0) -> list[int]:
    ticked = {whole_number(name.removeprefix("issue-")) for name in staff.visitor.form if name.startswith("issue-")}
    if not (numbers := sorted(ticked - {but, 0})):
        raise Outdated("unticked")
    if len(numbers) > MAX_TICKED + 1:
        raise Refusal(400, "That is too many", f"One answer covers {MAX_TICKED} issues at most.")
    return numbers


async def _matching(staff: StaffRequest) -> dict[str, dict[int, str]]:
    """For each problem, the open issues that show it and on which staff have not ruled, with the evidence."""
    found: dict[str, dict[int, str]] = {}
    for number, matches in (await staff.store.inbox.matches(staff.repository)).items():
        for match in matches if staff.queue.is_unruled(number) else ():
            found.setdefault(match["id"], {})[number] = match["evidence"] or ""
    return found


async def _comment(staff: StaffRequest, problem: Problem, issue: Issue) -> str:
    """What the issue would be told. It is made without the history, whose index may take seconds to load."""
    thread, project = (
        (await staff.store.threads.get(staff.repository, [issue.number]))[issue.number],
        await staff.project(),
    )

    def write() -> str | None:
        return triage(replace(open_case(thread, project, Ruling(known=problem.id)), asked=True, may_ping=False)).comment

    return html.preview(await asyncio.to_thread(write))
