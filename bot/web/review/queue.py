"""The queue: one suggested duplicate at a time, with a key for each answer."""

import asyncio
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from aiohttp import web

from ...issue import Issue
from ...service.answers import Pair
from ...service.decisions import decide, undo
from ...store.decisions import Decision
from .comparison import Comparison, compare
from .guards import REPOSITORY, Desk, Refusal, desk_page

UNDO_WINDOW = timedelta(hours=12)
UP_NEXT = 5

routes = web.RouteTableDef()


@routes.get(REPOSITORY)
@desk_page
async def show(desk: Desk) -> web.Response:
    decisions = await _own_decisions(desk)
    skips = {(decision.number, decision.other) for decision in decisions if decision.kind == "skip"}
    pairs = [pair for pair in desk.answers.waiting if (pair.number, pair.original) not in skips]
    current = _named_pair(desk) or next(iter(pairs), None)
    following = [pair for pair in pairs[: UP_NEXT + 1] if pair is not current][:UP_NEXT]
    numbers = {number for pair in filter(None, [current, *following]) for number in pair.numbers}
    issues = await desk.store.issues.get(desk.repository, numbers)
    if current and not current.numbers <= issues.keys():  # deleted a moment ago
        current = None
    recent = [decision for decision in decisions if decision.decided_at > datetime.now(UTC) - UNDO_WINDOW]
    failed = [decision for decision in recent if decision.error]
    return await desk.page(
        "queue.html.j2",
        pair=current,
        comparison=current and await _compare(desk, current, issues),
        following=[pair for pair in following if pair.numbers <= issues.keys()],
        issues=issues,
        can_keep_newer=current
        and (issues[current.original].state == "open" or current.original in desk.answers.reopening),
        left=len(pairs),
        skipped=len(desk.answers.waiting) - len(pairs),
        done=sum(decision.kind != "skip" and not decision.error for decision in recent),
        last=recent[-1] if recent else None,
        refused=next((each for each in failed if current and {each.number, each.other} == current.numbers), None),
        outdated="outdated" in desk.request.query,
        surveyed=(await desk.store.surveys.get(desk.repository)).has_finished,
    )


@routes.post(f"{REPOSITORY}/decide")
@desk_page
async def answer(desk: Desk) -> web.Response:
    pair, choice = _named_pair(desk), desk.visitor.form.get("answer")
    if pair is None:
        return desk.redirect(outdated=1)
    if choice == "duplicate":
        await decide(desk.service, desk.installed, pair.number, pair.original, "duplicate", desk.login)
    elif choice == "keep-newer":
        await decide(desk.service, desk.installed, pair.original, pair.number, "duplicate", desk.login)
    elif choice == "not-duplicate":
        await decide(desk.service, desk.installed, pair.number, pair.original, "not-duplicate", desk.login)
    elif choice == "skip":
        await decide(desk.service, desk.installed, pair.number, pair.original, "skip", desk.login)
    else:
        raise Refusal(400, "That is no answer", "Reload the page.")
    return desk.redirect()


@routes.post(f"{REPOSITORY}/undo")
@desk_page
async def take_back(desk: Desk) -> web.Response:
    """The form names the decision, so sending it twice undoes one."""
    for decision in await _own_decisions(desk):
        if decision.id == desk.number("decision"):
            await undo(desk.service, desk.installed, decision)
            return desk.redirect(issue=decision.number, other=decision.other)
    return desk.redirect()


@routes.post(f"{REPOSITORY}/unskip")
@desk_page
async def bring_back_skipped(desk: Desk) -> web.Response:
    await desk.store.decisions.forget_skips(desk.repository, desk.login)
    return desk.redirect()


def _named_pair(desk: Desk) -> Pair | None:
    named = {desk.number("issue"), desk.number("other")}
    return next((pair for pair in desk.answers.waiting if pair.numbers == named), None)


async def _own_decisions(desk: Desk) -> list[Decision]:
    return await desk.store.decisions.by(desk.repository, desk.login, since=datetime.now(UTC) - UNDO_WINDOW)


async def _compare(desk: Desk, pair: Pair, issues: Mapping[int, Issue]) -> Comparison:
    reasons = (await desk.store.suggestions.reasons(desk.repository, pair.number)).get(pair.suggestion.other, ())
    ours, theirs = [
        (issues[number], (await desk.store.triages.get(desk.repository, number)).analysis)
        for number in (pair.number, pair.original)
    ]
    return await asyncio.to_thread(compare, ours, theirs, reasons)
