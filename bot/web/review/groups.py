"""Crash groups and known problems, and the problem file that a crash group can become."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple
from urllib.parse import urlencode

from aiohttp import web

from ...domain.issue import Thread
from ...domain.project import Project
from ...engine import open_case
from ...mirror.projects import PROBLEMS_PATH
from ...read.report import Report
from ...review.drafts import Draft, NoDraft, draft_problem, known_as
from ...store.backlog import Group
from .guards import NUMBER, REPOSITORY, Paging, Refusal, StaffRequest, staff_page

PER_PAGE = 20
BARS = 18
LINKED = 8  # of a group's reports, the latest

routes = web.RouteTableDef()

DRAFTED_FROM = 8  # of a group's reports, the latest
LISTED = 20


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
    kind = "problem" if staff.request.query.get("kind") == "problem" else "crash"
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
        paging=paging,
        more=more,
    )


@routes.get(f"{REPOSITORY}/groups/{NUMBER}/draft")
@staff_page
async def show_draft(staff: StaffRequest) -> web.Response:
    group, problems = await _crash_of(staff, staff.number("number")), await staff.problems()
    history = await staff.digests()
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


async def _crash_of(staff: StaffRequest, number: int) -> Group:
    for group in await staff.store.groups.all(staff.repository):
        if group.kind == "crash" and number in group.members:
            return group
    raise Refusal(404, "No such group", "The groups have changed since that link was made.")
