"""The queue of suggested duplicates, with a key for each answer; undoing answers; and how suggestions have fared."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping

from aiohttp import web

from ...commands.clicks import Outdated, load_recent
from ...domain.issue import Issue
from ...review.effects import kind_name
from ...review.queue import Pair, score
from ...review.reporters import load_replies
from ...review.reports import Comparison, compare
from .guards import REPOSITORY, Refusal, StaffAction, StaffRequest, staff_action, staff_page

UP_NEXT = 5
LISTED = 8  # on the scoreboard, of the missed duplicates and of the disliked comments

routes = web.RouteTableDef()


@routes.get(REPOSITORY)
@staff_page
async def show(staff: StaffRequest) -> web.Response:
    skips = {(verdict.number, verdict.other) for verdict in staff.recent.skips}
    pairs = [pair for pair in staff.queue.waiting if (pair.number, pair.original) not in skips]
    current = _named_pair(staff) or next(iter(pairs), None)
    following = [pair for pair in pairs[: UP_NEXT + 1] if pair is not current][:UP_NEXT]
    numbers = {number for pair in filter(None, [current, *following]) for number in pair.numbers}
    issues = await staff.store.issues.get(staff.repository, numbers)
    if current and not current.numbers <= issues.keys():  # deleted a moment ago
        current = None
    answered = [each for each in staff.recent.verdicts if each.kind in ("duplicate", "not-duplicate")]
    last = next(iter(staff.recent.last), None)
    replies = await load_replies(staff.store, staff.installed.repository, current.number) if current else {}
    return await staff.page(
        "queue.html.j2",
        pair=current,
        comparison=current and await _compare(staff, current, issues),
        reply=current and replies.get(current.number),
        following=[pair for pair in following if pair.numbers <= issues.keys()],
        issues=issues,
        can_keep_newer=current
        and (issues[current.original].state == "open" or current.original in staff.queue.reopening),
        left=len(pairs),
        skipped=len(staff.queue.waiting) - len(pairs),
        done=sum(each.state in ("pending", "standing") for each in answered),
        last=last,
        origin=staff.request.query.get("from"),
        refused=None,  # for an operator's older template; the frame now shows these two
        outdated=False,
        matched=(await staff.store.backlogs.get(staff.repository)).has_finished,
    )


@routes.post(f"{REPOSITORY}/decide")
@staff_page
async def answer(staff: StaffRequest) -> web.Response:
    pair, choice = _named_pair(staff), staff.visitor.form.get("answer")
    if pair is None:
        raise Outdated("answered")
    match choice:
        case "duplicate":
            await staff.answers.close([pair.number], pair.original)
        case "keep-newer":
            await staff.answers.close([pair.original], pair.number)
        case "not-duplicate":
            await staff.answers.reject([pair.number], pair.original)
        case "skip":
            await staff.answers.give(choice, [pair.number], pair.original)
        case _:
            raise Refusal(400, "That is no answer", "Reload the page.")
    return staff.back(issue=0 if choice == "duplicate" or "back" not in staff.visitor.form else pair.number)


@routes.post(f"{REPOSITORY}/unskip")
@staff_page
async def bring_back_skipped(staff: StaffRequest) -> web.Response:
    await staff.store.verdicts.remove_skips(staff.repository, staff.login)
    return staff.back()


def _named_pair(staff: StaffRequest) -> Pair | None:
    named = {staff.number("issue"), staff.number("other")}
    return next((pair for pair in staff.queue.waiting if pair.numbers == named), None)


async def _compare(staff: StaffRequest, pair: Pair, issues: Mapping[int, Issue]) -> Comparison:
    reasons = (await staff.store.suggestions.reasons(staff.repository, pair.number)).get(pair.suggestion.other, ())
    ours, theirs = [
        (issues[number], await staff.store.analyses.get(staff.repository, number))
        for number in (pair.number, pair.original)
    ]
    return await asyncio.to_thread(compare, ours, theirs, reasons)


@routes.post(f"{REPOSITORY}/undo")
@staff_action
async def undo(staff: StaffAction) -> web.Response:
    """For answers on any page. The form names the answer, so sending it twice undoes one."""
    verdicts = (await load_recent(staff.store, staff.repository, staff.login)).answer(staff.number("decision"))
    if not verdicts:
        return staff.back(notice="gone")
    await staff.answers.undo(verdicts)
    return staff.back(issue=verdicts[0].number, other=verdicts[0].other or 0)


@routes.post(f"{REPOSITORY}/dismiss")
@staff_page
async def dismiss_refusals(staff: StaffRequest) -> web.Response:
    for verdict in staff.recent.refusals:
        if verdict.state in ("refused", "undone"):
            await staff.store.verdicts.remove(staff.repository, verdict)
        else:
            await staff.store.verdicts.move(staff.repository, verdict, verdict.state)
    return staff.back()


@routes.get(f"{REPOSITORY}/scoreboard")
@staff_page
async def show_scoreboard(staff: StaffRequest) -> web.Response:
    queue, store = staff.queue, staff.store
    tiers = score(queue)
    missed = queue.missed(await store.suggestions.matched(staff.repository))
    disliked = await store.reactions.disliked(staff.repository, LISTED)
    project, opinions = await staff.project(), staff.service.opinions
    written: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kind, outcome, count in await store.effects.totals(staff.repository):
        written[kind_name(kind)][outcome] += count
    return await staff.page(
        "scoreboard.html.j2",
        written=sorted(written.items(), key=lambda each: (-each[1].total(), each[0])),
        model=opinions and await opinions.status(staff.installed.repository),
        tiers=tiers,
        total=sum(tiers.values(), Counter()),
        missed_count=len(missed),
        missed={number: queue.canonical(number) for number in missed[:LISTED]},
        thumbs=await store.reactions.totals(staff.repository),
        disliked=disliked,
        issues=await store.issues.get(staff.repository, [*missed[:LISTED], *disliked]),
        records=await staff.service.learned.records(staff.repository, project),
        label_rules=project.config.labels,
        taught=len(queue.duplicates),
    )
