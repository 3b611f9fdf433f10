"""How the bot's suggestions and comments have fared."""

from aiohttp import web

from ...review.queue import score
from .guards import REPOSITORY, StaffRequest, staff_page

LISTED = 8

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/scoreboard")
@staff_page
async def show(staff: StaffRequest) -> web.Response:
    queue, store = staff.queue, staff.store
    tiers = score(queue)
    missed = queue.missed(await store.suggestions.matched(staff.repository))
    disliked = await store.reactions.disliked(staff.repository, LISTED)
    project = await staff.project()
    return await staff.page(
        "scoreboard.html.j2",
        tiers=tiers,
        total=tiers["likely"] + tiers["related"],
        missed_count=len(missed),
        missed={number: queue.canonical(number) for number in missed[:LISTED]},
        thumbs=await store.reactions.totals(staff.repository),
        disliked=disliked,
        issues=await store.issues.get(staff.repository, [*missed[:LISTED], *disliked]),
        records=await staff.service.learned.records(staff.repository, project),
        label_rules=project.config.labels,
        taught=len(queue.duplicates),
    )
