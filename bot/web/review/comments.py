"""Comments that need a maintainer.

Held ones are kept back by `mode: review`, to be approved or discarded. Exposed ones are where text that left a thread
can still be read, and only a person can delete it there.
"""

import asyncio

from aiohttp import web

from ...domain.job import IssueJob
from ...review.reports import outline
from ...review.status import comment_status
from ...store.triages import fingerprint
from ...text.html import preview
from .guards import REPOSITORY, Refusal, StaffRequest, staff_page

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/held")
@staff_page
async def show_held(staff: StaffRequest) -> web.Response:
    held = await staff.held()
    number = next((number for number in held if number >= staff.number("issue")), next(iter(held), 0))
    triage = await staff.store.triages.get(staff.repository, number)
    issue = await staff.issue(number)
    approved = staff.number("approved")
    record = await staff.store.triages.get(staff.repository, approved)
    return await staff.page(
        "held.html.j2",
        mode=(await staff.project()).config.mode,
        issue=issue,
        triage=triage,
        comment=preview(triage.comment),
        seen=fingerprint(triage.comment or ""),
        text=issue and await asyncio.to_thread(outline, issue.body),
        approved=approved,
        outcome=comment_status(record, await staff.store.effects.own(staff.repository, approved)),
        is_posting=approved and bool(await staff.jobs(approved)),
        discarded=staff.number("discarded"),
        outdated="outdated" in staff.request.query,
    )


@routes.post(f"{REPOSITORY}/held")
@staff_page
async def answer_held(staff: StaffRequest) -> web.Response:
    """An answer is about the very text that the maintainer saw."""
    number, triages, choice = staff.number("issue"), staff.store.triages, staff.visitor.form.get("answer")
    comment = (await triages.get(staff.repository, number)).comment or ""
    if choice == "undo":
        await triages.review(staff.repository, number, None, comment, staff.login)
        return staff.redirect("/held", issue=number)
    if number not in await staff.held() or staff.visitor.form.get("seen") != fingerprint(comment):
        return staff.redirect("/held", outdated=1, issue=number)
    if choice == "approve":
        await triages.review(staff.repository, number, "approved", comment, staff.login)
        await staff.service.queue.put(IssueJob.about(staff.installed, number=number, force=True))
        return staff.redirect("/held", approved=number, issue=number)
    if choice == "discard":
        await triages.review(staff.repository, number, "discarded", comment, staff.login)
        return staff.redirect("/held", discarded=number, issue=number)
    raise Refusal(400, "That is no answer", "Reload the page.")


@routes.get(f"{REPOSITORY}/exposed")
@staff_page
async def show_exposed(staff: StaffRequest) -> web.Response:
    exposed = await staff.store.triages.exposed(staff.repository)
    on_pulls = await staff.store.pull_comments.exposed(staff.repository)
    issues = await staff.store.issues.get(staff.repository, exposed)
    pulls = await staff.store.pulls.get(staff.repository, on_pulls)
    return await staff.page("exposed.html.j2", exposed={**exposed, **on_pulls}, issues={**issues, **pulls})


@routes.post(f"{REPOSITORY}/exposed")
@staff_page
async def dismiss_exposed(staff: StaffRequest) -> web.Response:
    """GitHub has no call that tells whether a revision was deleted, so the maintainer's word is taken."""
    staff.require_write("delete a comment or its revisions")
    await staff.store.triages.expose(staff.repository, staff.number("issue"), None)
    if staff.number("issue") in await staff.store.pull_comments.exposed(staff.repository):
        await staff.store.pull_comments.save(staff.repository, staff.number("issue"), exposure=None)
    return staff.redirect("/exposed")
