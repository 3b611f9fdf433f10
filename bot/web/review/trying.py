"""Try it: paste a report and see the comment that it would get. Nothing is stored, posted or searched for."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from aiohttp import web

from ... import triage
from ...analysis import to_json
from ...issue import Issue, Thread
from ...plan import make_plan
from .guards import REPOSITORY, Desk, desk_page
from .log import findings

MAX_TITLE = 256  # both are GitHub's own limits
MAX_BODY = 65_536

routes = web.RouteTableDef()


@routes.get(f"{REPOSITORY}/try")
@desk_page
async def blank(desk: Desk) -> web.Response:
    return await desk.page("try.html.j2", title="", body="", analysis=None, fault=None)


@routes.post(f"{REPOSITORY}/try")
@desk_page
async def attempt(desk: Desk) -> web.Response:
    title, body = (desk.visitor.form.get(name, "").replace("\r\n", "\n") for name in ("title", "body"))
    if fault := _fault(title, body):
        return await desk.page("try.html.j2", status=400, title=title, body=body, analysis=None, fault=fault)
    service, api = desk.service, desk.service.api(desk.installed)
    project = await service.projects.with_layout((await service.projects.configured(desk.installed, api)).project, api)
    reading = await asyncio.to_thread(triage.read, Thread(Issue(title, body, created_at=datetime.now(UTC))), project)
    async with service.indexes.current(desk.repository) as history:
        found = await asyncio.to_thread(triage.match, reading, replace(project, history=history))
    plan = await asyncio.to_thread(make_plan, reading, found, project)
    shown = await findings(desk, reading.report, to_json(reading, found, plan))
    return await desk.page("try.html.j2", title=title, body=body, fault=None, duplicates=found.duplicates, **shown)


def _fault(title: str, body: str) -> str | None:
    if len(title) > MAX_TITLE or len(body) > MAX_BODY:
        return f"GitHub takes {MAX_TITLE} characters in a title and {MAX_BODY:,} in a report at most."
    return None if (title + body).strip() else "Paste a report first."
