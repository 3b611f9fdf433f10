"""How the bot's suggestions and comments have fared."""

from collections import Counter

from aiohttp import web

from .guards import REPOSITORY, Desk, desk_page

LISTED = 8

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/scoreboard")
@desk_page
async def show(desk: Desk) -> web.Response:
    answers, store = desk.answers, desk.store
    tiers: dict[str, Counter[str]] = {"likely": Counter(), "related": Counter()}
    for suggestion in answers.suggestions:
        tiers[suggestion.tier][answers.answer(suggestion)] += 1
    missed = answers.missed(await store.suggestions.matched(desk.repository))
    disliked = await store.reactions.disliked(desk.repository, LISTED)
    return await desk.page(
        "scoreboard.html.j2",
        tiers=tiers,
        total=tiers["likely"] + tiers["related"],
        missed_count=len(missed),
        missed={number: answers.canonical(number) for number in missed[:LISTED]},
        thumbs=await store.reactions.totals(desk.repository),
        disliked=disliked,
        issues=await store.issues.get(desk.repository, [*missed[:LISTED], *disliked]),
        taught=len(answers.duplicates),
    )
