"""Crash groups and known problems.

From these pages a maintainer drafts a problem's file, closes a group's reports, or applies a problem to the backlog.
"""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple
from urllib.parse import urlencode

from aiohttp import web

from ...commands.clicks import Outdated
from ...domain.issue import Issue, Thread
from ...domain.project import Project
from ...domain.verdict import Ruling
from ...engine import open_case, triage
from ...mirror.projects import PROBLEMS_PATH
from ...problems.problem import Problem
from ...read.report import Report
from ...review.drafts import Draft, NoDraft, draft_problem, known_as
from ...search.digest import DIGEST_VERSION
from ...search.terms import fault_of
from ...store.backlog import Group, GroupKind
from ...text.html import preview
from .guards import NUMBER, REPOSITORY, Paging, Refusal, StaffRequest, staff_page, whole_number

PER_PAGE = 20
BARS = 18  # in the chart of a group's reports over time
LINKED = 8  # of a group's reports, the latest
DRAFTED_FROM = 8  # of a group's reports, the latest
LISTED = 20  # of the issues outside the group that a draft matches
MAX_TICKED = 100  # at once; the page then shows the next ones
MAX_CLOSED = 10  # of a group's closed reports, the latest are offered for keeping

routes = web.RouteTableDef()


class Trend(NamedTuple):
    first: date
    last: date
    counts: list[int]  # of reports, in equal stretches of time


def _trend(days: Sequence[date]) -> Trend:
    first, last = min(days), max(days)
    span = (last - first).days + 1
    counts = [0] * min(BARS, span)
    for day in days:
        counts[(day - first).days * len(counts) // span] += 1
    return Trend(first, last, counts)


@routes.get(f"{REPOSITORY}/groups")
@staff_page
async def show(staff: StaffRequest) -> web.Response:
    kind = _kind(staff)
    groups, paging = await staff.store.groups.all(staff.repository), Paging(staff.request, PER_PAGE)
    shown, more = paging.cut([group for group in groups if group.kind == kind][paging.offset :])
    digests = await staff.digests([group.members[0] for group in shown])
    return await staff.page(
        "groups.html.j2",
        kind=kind,
        counts={each: sum(group.kind == each for group in groups) for each in ("crash", "problem")},
        groups=shown,
        digests=digests,
        problems=await staff.problems(),
        known_as=known_as,
        trends={group.key: _trend(group.days) for group in shown if group.days},
        linked=LINKED,
        is_matching=not (await staff.store.backlogs.get(staff.repository)).has_finished,
        paging=paging,
        more=more,
    )


@routes.get(f"{REPOSITORY}/groups/{NUMBER}/draft")
@staff_page
async def show_draft(staff: StaffRequest) -> web.Response:
    group, problems = await _group(staff, "crash"), await staff.problems()
    async with staff.service.indexes.current(staff.repository) as index:  # it has them parsed already
        history = {number: entry.digest for number, entry in index.index.entries.items()}
    if known := known_as(group, history.get(group.members[0]), problems):
        drafted: Draft | NoDraft = NoDraft(f"This crash is already known, as {known.id}.")
    else:
        threads = await staff.store.threads.get(staff.repository, group.members[-DRAFTED_FROM:])
        reports = await asyncio.to_thread(_reports, threads.values(), await staff.project())
        tracking = staff.queue.canonical(group.members[0])
        authors, members = [thread.issue.author for thread in threads.values()], set(group.members)
        drafted = await asyncio.to_thread(draft_problem, reports, authors, members, history, tracking, problems)
    issues = await staff.store.issues.get(staff.repository, drafted.outside[:LISTED])
    values: dict[str, object] = {"outside": [issues[number] for number in drafted.outside if number in issues]}
    if isinstance(drafted, Draft):
        path = f"{PROBLEMS_PATH}/{drafted.file_name}"
        values |= {"path": path, "new_file": urlencode({"filename": path, "value": drafted.text})}
    return await staff.page("draft.html.j2", 200, group=group, draft=drafted, history=history, **values)


def _reports(threads: Iterable[Thread], project: Project) -> list[Report]:
    return [open_case(thread, project).reading.report for thread in threads]


def _kind(staff: StaffRequest) -> GroupKind:
    return "problem" if staff.request.query.get("kind") == "problem" else "crash"


async def _group(staff: StaffRequest, kind: GroupKind) -> Group:
    """The one that has the issue which the address names."""
    number = staff.number("number")
    for group in await staff.store.groups.all(staff.repository):
        if group.kind == kind and number in group.members:
            return group
    raise Refusal(404, "No such group", "The groups have changed since that link was made.")


@routes.get(f"{REPOSITORY}/groups/{NUMBER}/settle")
@staff_page
async def show_settle(staff: StaffRequest) -> web.Response:
    group = await _group(staff, _kind(staff))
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
        ticked=await _repeats(staff, still_open, keep) - regressions if keep and group.kind == "crash" else set(),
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
async def show_apply(staff: StaffRequest) -> web.Response:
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
        apart={number for number in issues if problem and staff.queue.are_apart(number, problem.issue)},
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
    return {number for number in same if not staff.queue.are_apart(number, keep.number)}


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
    thread = (await staff.store.threads.get(staff.repository, [issue.number]))[issue.number]
    project = await staff.project()

    def write() -> str | None:
        return triage(replace(open_case(thread, project, Ruling(known=problem.id)), asked=True, may_ping=False)).comment

    return preview(await asyncio.to_thread(write))
