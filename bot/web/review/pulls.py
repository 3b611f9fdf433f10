"""The open issues that a merged pull request may have fixed, and the issues that open pull requests may address."""

import asyncio
from typing import Any

from aiohttp import web

from ...commands.clicks import Outdated
from ...domain.issue import Issue
from ...domain.job import PullCommentJob
from ...domain.link import version_of
from ...domain.pull import PullRequest
from ...engine.pull_comment import may_comment
from ...read.releases import release_lookup
from ...review.fixed import Row, load_fixed, waiting
from ...review.pulls import load_pulls, numbers_in
from ...review.reports import compare, outline
from .guards import REPOSITORY, Paging, Refusal, StaffRequest, staff_page

UP_NEXT = 5
REPLIES = 2  # the latest
PER_PAGE = 30
RELEASE_SECONDS = 5

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/fixed")
@staff_page
async def show_fixed(staff: StaffRequest) -> web.Response:
    every = await load_fixed(staff.store, staff.repository, staff.queue)
    skips = {(verdict.number, verdict.other) for verdict in staff.recent.skips}
    rows = [row for row in waiting(every) if (row.link.number, row.link.pull) not in skips]
    row = next((each for each in every if each.link.number == staff.number("issue")), None) or next(iter(rows), None)
    details = await _details(staff, row) if row else {}
    answered = [each for each in staff.recent.verdicts if each.kind in ("fixed", "not-fixed", "retest")]
    return await staff.page(
        "fixed.html.j2",
        row=row if details else None,
        following=[each for each in rows if each is not row][:UP_NEXT],
        asked=[each for each in every if each.turn == "asked"],
        left=len(rows),
        skipped=len(waiting(every)) - len(rows),
        done=sum(each.state in ("pending", "standing") for each in answered),
        **details,
    )


async def _details(staff: StaffRequest, row: Row) -> dict[str, Any]:
    """Empty if either was deleted a moment ago."""
    store, link = staff.store, row.link
    thread = (await store.threads.get(staff.repository, [link.number])).get(link.number)
    pull = (await store.pulls.get(staff.repository, [link.pull])).get(link.pull)
    if not (thread and pull):
        return {}
    ours = thread.issue, await store.analyses.get(staff.repository, link.number)
    return {
        "pull": pull,
        "release": await _release(staff, pull),
        "comparison": await asyncio.to_thread(compare, ours, (Issue(pull.title, pull.body), None), link.reasons),
        "replies": await asyncio.to_thread(lambda: [(it, outline(it.body)) for it in thread.comments[-REPLIES:]]),
    }


async def _release(staff: StaffRequest, pull: PullRequest) -> str | None:
    service, lookup = staff.service, release_lookup(pull, await staff.project())
    fix, _ = await service.fixes.find(staff.repository, lookup, service.access.api(staff.installed), RELEASE_SECONDS)
    return version_of(fix)


@routes.post(f"{REPOSITORY}/fixed")
@staff_page
async def answer_fixed(staff: StaffRequest) -> web.Response:
    number, other, choice = staff.number("issue"), staff.number("other"), staff.visitor.form.get("answer")
    pull = (await staff.store.pulls.get(staff.repository, [other])).get(other)
    if pull is None:
        raise Outdated("answered")
    match choice:
        case "fixed" | "retest":
            await staff.answers.on_fix(choice, number, other, await _release(staff, pull))
        case "not-fixed" | "skip":
            await staff.answers.on_fix(choice, number, other)
        case _:
            raise Refusal(400, "That is no answer", "Reload the page.")
    return staff.redirect("/fixed")


@routes.get(f"{REPOSITORY}/pulls")
@staff_page
async def show_pulls(staff: StaffRequest) -> web.Response:
    found, paging = await load_pulls(staff.store, staff.repository), Paging(staff.request, PER_PAGE)
    numbers, more = paging.cut(list(found)[paging.offset :])
    pulls, project = await staff.store.pulls.get(staff.repository, numbers), await staff.project()
    comments = await staff.store.pull_comments.all(staff.repository)
    held = {}
    for number, pull in pulls.items():
        comment, names = comments.get(number), numbers_in(found[number])
        has_comment = bool(comment and comment.comment_id)
        is_wanted = project.config.mode == "review" and may_comment(pull, project, staff.installed, has_comment)
        if is_wanted and not set(names) <= set([*comment.approved, *comment.named] if comment else ()):
            held[number] = names
    return await staff.page(
        "pulls.html.j2",
        pulls=[(pulls[number], found[number]) for number in numbers if number in pulls],
        comments=comments,
        held=held,
        paging=paging,
        more=more,
    )


@routes.post(f"{REPOSITORY}/pulls")
@staff_page
async def answer_pull(staff: StaffRequest) -> web.Response:
    number, other, form = staff.number("issue"), staff.number("other"), staff.visitor.form
    found = (await load_pulls(staff.store, staff.repository)).get(other, [])
    match form.get("answer"):
        case "not-fixed" if any(
            each.link.pull == other for each in await staff.store.links.addressing(staff.repository, number)
        ):
            await staff.answers.give("not-fixed", [number], other)
        case "approve" if found and form.get("names") == " ".join(map(str, numbers_in(found))):
            await staff.store.pull_comments.save(staff.repository, other, approved=numbers_in(found))
            await staff.service.queue.put(PullCommentJob.about(staff.installed, number=other))
        case _:
            raise Outdated("answered")
    return staff.back()
