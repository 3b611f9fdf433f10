"""The replies that staff repeat, offered for saving."""

import asyncio

from aiohttp import web

from ...review.repeated import needed, offers
from .guards import REPOSITORY, StaffRequest, staff_page

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/replies")
@staff_page
async def show(staff: StaffRequest) -> web.Response:
    learned, saved = await staff.service.learned.current(staff.repository), (await staff.project()).config.replies
    groups = learned.repeated if learned else ()
    threads = await staff.store.threads.get(staff.repository, needed(groups))
    found = await asyncio.to_thread(offers, groups, threads, saved)
    return await staff.page("replies.html.j2", offers=found, has_learned=learned is not None)
