"""The inbox: the issues that wait for staff, one of them opened, and a key for each answer."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from functools import partial
from typing import get_args

from aiohttp import web

from ...commands.clicks import Outdated
from ...read.releases import release_lookup
from ...review.inbox import WAITING, Entry, Filter, IssueDetails, Turn, apply_filter, load_details, load_inbox
from .guards import REPOSITORY, Refusal, StaffRequest, staff_page, whole_number
from .why import findings

PER_PAGE = 50
MAX_CHOICES = 300  # in one filter, or in the list of labels
MAX_TYPED = 1000
RELEASE_SECONDS = 1
VIEWS: dict[str, tuple[Turn, ...]] = {"": WAITING, "all": get_args(Turn)}
VIEWS |= {turn: (turn,) for turn in get_args(Turn)}
_LOGIN = re.compile(r"[\w-]{1,39}", re.ASCII)

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/inbox")
@staff_page
async def show(staff: StaffRequest) -> web.Response:
    query = staff.request.query
    wanted = Filter(**{field.name: _typed(query.get(field.name, "")) for field in fields(Filter)})
    view = query.get("show", "") if query.get("show") in VIEWS else ""
    everything = await load_inbox(staff.store, staff.installed.repository, staff.queue)
    narrowed = await apply_filter(staff.store, staff.repository, everything, wanted)
    entries = [each for each in narrowed if each.turn in VIEWS[view] or each.number == wanted.number]

    # The list is paged by the opened issue, so the keys walk through all of it.
    numbers = [entry.number for entry in entries]
    number = staff.number("issue") or next(iter(numbers), 0)
    place = numbers.index(number) if number in numbers else -1
    start = max(place, 0) // PER_PAGE * PER_PAGE
    guesses = await load_details(staff.store, staff.repository, number, staff.queue)
    if guesses:
        guesses = await _with_releases(staff, guesses)
    kept = {name: value for name, value in (asdict(wanted) | {"show": view}).items() if value}
    address = staff.request.rel_url.with_path(f"{staff.base}/inbox").with_query(kept)
    return await staff.page(
        "inbox.html.j2",
        wanted=wanted,
        view=view,
        counts={name: sum(each.turn in turns for each in narrowed) for name, turns in VIEWS.items()},
        choices=_choices([each for each in everything if each.turn in VIEWS[view]]),
        all_labels=_commonest(label for each in everything for label in each.issue.labels),
        entries=entries[start : start + PER_PAGE],
        before=entries[start - 1] if start else None,
        after=entries[start + PER_PAGE : start + PER_PAGE + 1],
        previous=numbers[place - 1] if place > 0 else 0,
        following=next(iter(numbers[place + 1 :]), 0),
        link=lambda **changes: address.update_query(changes),
        is_opened="issue" in query,
        suggested={pair.number for pair in staff.queue.waiting if pair.suggestion.tier == "likely"},
        covered={pair.number for pair in staff.queue.waiting if pair.suggestion.tier == "covered_by"},
        entry=next((each for each in everything if each.number == number), None),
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
    choice, value = form.get("answer"), _typed(form.get("value", ""))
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


def _typed(text: str) -> str:
    return " ".join(text.replace("\0", "").split())[:MAX_TYPED]


def _issue_named(text: str, staff: StaffRequest) -> int:
    """By its number, or by its address in this repository."""
    own = f"{staff.service.settings.github_server_url}/{staff.installed.repository.full_name}/issues/".lower()
    return whole_number(text.lower().removeprefix(own).partition("#")[0] if "/" in text else text)


def _choices(entries: Sequence[Entry]) -> dict[str, list[tuple[str, int]]]:
    """What each filter offers, with the number of issues."""
    return {
        "label": _commonest(label for each in entries for label in each.issue.labels),
        "problem": _commonest(each.issue.problem for each in entries),
        "version": _commonest(each.issue.version for each in entries),
    }


def _commonest(values: Iterable[str | None]) -> list[tuple[str, int]]:
    return Counter(filter(None, values)).most_common(MAX_CHOICES)
