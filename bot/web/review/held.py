"""Comments that `mode: review` holds back, to be approved or discarded."""

import asyncio
from hashlib import sha256

from aiohttp import web

from ...service.membership import job_about
from .guards import REPOSITORY, Desk, Refusal, desk_page
from .outline import outline
from .preview import preview

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/held")
@desk_page
async def show(desk: Desk) -> web.Response:
    held = await desk.held()
    number = next((number for number in held if number >= desk.number("issue")), next(iter(held), 0))
    triage = await desk.store.triages.get(desk.repository, number)
    issue = (await desk.store.issues.get(desk.repository, [number])).get(number)
    return await desk.page(
        "held.html.j2",
        mode=(await desk.service.projects.stored(desk.installed)).project.config.mode,
        issue=issue,
        triage=triage,
        comment=preview(triage.planned_comment),
        seen=_fingerprint(triage.planned_comment),
        text=issue and await asyncio.to_thread(outline, issue.body),
        approved=desk.number("approved"),
        discarded=desk.number("discarded"),
        outdated="outdated" in desk.request.query,
    )


@routes.post(f"{REPOSITORY}/held")
@desk_page
async def answer(desk: Desk) -> web.Response:
    """An answer is about the very text that the maintainer saw."""
    number, triages, choice = desk.number("issue"), desk.store.triages, desk.visitor.form.get("answer")
    comment = (await triages.get(desk.repository, number)).planned_comment
    if choice == "undo":
        await triages.review(desk.repository, number, None, approved=None, discarded=None)
        return desk.redirect("/held", issue=number)
    if number not in await desk.held() or desk.visitor.form.get("seen") != _fingerprint(comment):
        return desk.redirect("/held", outdated=1, issue=number)
    if choice == "approve":
        await triages.review(desk.repository, number, desk.login, approved=comment, discarded=None)
        await desk.service.queue.put(job_about(desk.installed, "issue", number=number, again=True))
        return desk.redirect("/held", approved=number, issue=number)
    if choice == "discard":
        await triages.review(desk.repository, number, desk.login, approved=None, discarded=comment)
        return desk.redirect("/held", discarded=number, issue=number)
    raise Refusal(400, "That is no answer", "Reload the page.")


def _fingerprint(comment: str | None) -> str:
    return sha256((comment or "").encode(errors="replace")).hexdigest()
