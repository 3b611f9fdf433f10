"""The inbox: the issues that wait for staff, and one of them opened, with the parts of it that load later."""

import asyncio
from dataclasses import replace
from functools import partial

from aiohttp import web

from ...domain.issue import Thread
from ...domain.project import Project
from ...domain.seen import read_seen
from ...read.releases import release_lookup
from ...review.findings import Opened, load_findings, saved_replies
from ...review.opened import IssueDetails, changes_since, load_details, on_screen
from ...text.rendering import rendered
from ..pages import HEADERS, page
from .guards import REPOSITORY, StaffAction, StaffRequest, Visitor, staff_action, staff_page, visitor_page
from .listing import MAX_CHOICES, load_listing
from .siblings import stored_siblings
from .thread import current_thread, posts_of
from .why import findings

RELEASE_SECONDS = 1
IMAGE_POLICY = (
    "default-src 'none'; style-src 'self'; img-src https: http:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'self'"
)

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/inbox")
@staff_page
async def show(staff: StaffRequest) -> web.Response:
    listing = await load_listing(staff)
    return await staff.page("inbox.html.j2", 200, **listing.values, **await _opened_values(staff, listing.number))


async def _opened_values(staff: StaffRequest, number: int) -> dict[str, object]:
    verdicts = await staff.store.verdicts.of(staff.repository, [number])
    thread, is_current = await current_thread(staff, number)
    if thread is None:
        return {"guesses": None, "problems": await staff.problems()}
    project, login = await staff.project(), staff.login
    opened = await _open(staff, project, thread)
    before = read_seen(staff.request.query.get("seen"))  # of an answer that was stopped
    return {
        "guesses": opened.details,
        "found": await load_findings(opened),
        "posts": await posts_of(staff, thread, project.url or ""),
        "markdown": partial(rendered, repository_url=project.url),
        "is_current": is_current,
        "seen": on_screen(thread, verdicts, login, project),
        "changes": before and changes_since(before, thread, verdicts, login),
        "unseen": {each.id for each in before.new_replies(thread, login)} if before else (),
        "sent": [it.review_id for it in verdicts if it.author == login and it.state in ("pending", "standing")],
        "staff": sorted(await staff.store.threads.staff(staff.repository))[:MAX_CHOICES],
        "saved_replies": saved_replies(project, opened.details),
        **findings(project, opened.details.report, opened.details.evidence, None),
    }


async def _open(staff: StaffRequest, project: Project, thread: Thread) -> Opened:
    details = await _with_releases(
        staff, project, await load_details(staff.store, staff.repository, thread, staff.queue)
    )
    siblings = await stored_siblings(staff, project, thread.issue.number, may_close=details.state == "open")
    return Opened(staff.store, staff.repository, project, staff.queue, details, staff.login, siblings)


async def _with_releases(staff: StaffRequest, project: Project, details: IssueDetails) -> IssueDetails:
    """Those of the merged pull requests that may address the issue are looked up now that they are shown."""
    leads = filter(None, (details.pulls.get(each["number"]) for each in details.evidence.get("pulls", ())))
    if not (unknown := [pull for pull in leads if pull.merged_at and not pull.release]):
        return details
    api = staff.service.access.api(staff.installed)
    find = partial(staff.service.fixes.find, staff.repository, api=api, seconds=RELEASE_SECONDS)
    await asyncio.gather(*(find(release_lookup(pull, project)) for pull in unknown))
    return replace(details, pulls=await staff.store.pulls.get(staff.repository, details.pulls))


@routes.get(f"{REPOSITORY}/inbox/finding")
@staff_page
async def show_finding(staff: StaffRequest) -> web.Response:
    """It is found anew, so an address can open only what this maintainer's list has."""
    store, number, project = staff.store, staff.number("issue"), await staff.project()
    own = (await store.threads.get(staff.repository, [number])).get(number)
    found = await load_findings(await _open(staff, project, own)) if own else []
    finding = next((each for each in found if each.key == staff.request.query.get("key")), None)
    posts, url = [], project.url or ""
    if finding and finding.thread:
        repository, other = finding.thread
        url = (finding.url or "").rpartition("/issues/")[0]
        for thread in (await store.threads.get(repository, [other])).values():
            posts = await posts_of(staff, thread, url)
    text = await asyncio.to_thread(rendered, finding.text if finding else "", url)
    return page(staff.request, "review/finding.html.j2", {"finding": finding, "posts": posts, "text": text})


@routes.post(f"{REPOSITORY}/inbox/preview")
@staff_action
async def preview(staff: StaffAction) -> web.Response:
    text = await asyncio.to_thread(rendered, staff.visitor.form.get("text", ""), (await staff.project()).url or "")
    return page(staff.request, "review/finding.html.j2", {"finding": None, "posts": (), "text": text})


@routes.get(f"{REPOSITORY}/inbox/choices")
@staff_action
async def list_choices(staff: StaffAction) -> web.Response:
    """What a field completes to. GitHub is asked as the field opens, so a label that was just made is there."""
    api = staff.service.access.api(staff.installed)
    names = await (api.labels() if staff.request.query.get("of") == "labels" else api.assignable())
    return web.json_response(sorted(names, key=str.lower), headers=HEADERS)


@routes.get("/review/image")
@visitor_page
async def show_image(request: web.Request, _: Visitor) -> web.Response:
    """For a frame that a click opens. Only this page may load from outside, and it has no script and no link."""
    response = page(request, "review/image.html.j2", {"source": request.query.get("src", "")})
    response.headers.update({"Content-Security-Policy": IMAGE_POLICY, "Referrer-Policy": "no-referrer"})
    return response
