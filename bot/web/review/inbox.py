"""The inbox: the issues that wait for staff, one of them opened, and a key for each answer."""

import asyncio
import re
from dataclasses import replace
from functools import partial

from aiohttp import web

from ...commands.clicks import Outdated
from ...read.releases import release_lookup
from ...review.inbox import IssueDetails, load_details
from .guards import REPOSITORY, Refusal, StaffRequest, staff_page, whole_number
from .listing import MAX_CHOICES, load_listing, typed
from .why import findings

RELEASE_SECONDS = 1
_LOGIN = re.compile(r"[\w-]{1,39}", re.ASCII)

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/inbox")
@staff_page
async def show(staff: StaffRequest) -> web.Response:
    listing = await load_listing(staff)
    guesses = await load_details(staff.store, staff.repository, listing.number, staff.queue)
    if guesses:
        guesses = await _with_releases(staff, guesses)
    return await staff.page(
        "inbox.html.j2",
        200,
        **listing.values,
        guesses=guesses,
        staff=sorted(await staff.store.threads.staff(staff.repository))[:MAX_CHOICES],
        saved_replies=(await staff.project()).config.replies,
        **(
            await findings(staff, guesses.report, guesses.evidence, None)
            if guesses
            else {"problems": await staff.problems()}
        ),
    )


async def _with_releases(staff: StaffRequest, details: IssueDetails) -> IssueDetails:
    """Those of the merged pull requests that may address the issue are looked up now that they are shown."""
    leads = filter(None, (details.pulls.get(each["number"]) for each in details.evidence.get("pulls", ())))
    if not (unknown := [pull for pull in leads if pull.merged_at and not pull.release]):
        return details
    project, api = await staff.project(), staff.service.access.api(staff.installed)
    find = partial(staff.service.fixes.find, staff.repository, api=api, seconds=RELEASE_SECONDS)
    await asyncio.gather(*(find(release_lookup(pull, project)) for pull in unknown))
    return replace(details, pulls=await staff.store.pulls.get(staff.repository, details.pulls))


@routes.post(f"{REPOSITORY}/inbox")
@staff_page
async def answer(staff: StaffRequest) -> web.Response:
    """Each answer is one that GitHub lets the triage role give. Those that settle the issue lead to the next."""
    number, form, answers = staff.number("issue"), staff.visitor.form, staff.answers
    issue = await staff.issue(number)
    if issue is None:
        raise Outdated("unknown")
    choice, value = form.get("answer"), typed(form.get("value", ""))
    if issue.locked and choice in ("ask", "reply"):
        staff.require_write("comment on a locked issue")
    match choice:
        case "label" if value:
            await answers.give("label", [number], detail=value)
        case "assign" if _LOGIN.fullmatch(login := value.removeprefix("@")):
            await answers.give("assign", [number], detail=login)
        case "not-duplicate" if await staff.store.issues.living(staff.repository, [_issue_named(value, staff)]):
            await answers.give("not-duplicate", [number], _issue_named(value, staff))
        case "duplicate":
            await answers.close([number], _issue_named(value, staff))
        case "ask":
            await answers.give("ask", [number], detail=value or None)
        case "reply" if value in (await staff.project()).config.replies:
            await answers.give("reply", [number], detail=value)
        case "finish":
            await answers.give("finish", [number])
        case _:
            raise Refusal(400, "That is no answer", "It names no label, login, issue or saved reply. Go back.")
    return staff.back(issue=number if choice in ("label", "assign", "not-duplicate") else staff.number("next"))


def _issue_named(text: str, staff: StaffRequest) -> int:
    """By its number, or by its address in this repository."""
    own = f"{staff.service.settings.github_server_url}/{staff.installed.repository.full_name}/issues/".lower()
    return whole_number(text.lower().removeprefix(own).partition("#")[0] if "/" in text else text)
