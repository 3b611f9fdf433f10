"""The page after set-up: where the App is installed, how far each import is, and who would be pinged."""

from dataclasses import dataclass

from aiohttp import web

from ...doctor.repositories import Audience, audience
from ...domain.config import Labels
from ...domain.job import InstallationJob
from ...domain.project import Installed
from ...github.errors import GitHubError
from ...github.registration import registration_of
from ...jobs.service import Service
from ...learning.labels import LabelRecord
from ...mirror.projects import fetch_codeowners
from ..pages import SERVICE, page
from .session import SETUP, Setup, is_open, is_operator, redirect, refusal

MAX_SHOWN = 30
REFRESH_SECONDS = 3

routes = web.RouteTableDef()


@dataclass(frozen=True)
class Row:
    installed: Installed
    issues: int
    mode: str
    audience: Audience | None  # None until the config has been read
    records: list[LabelRecord]
    label_rules: Labels


@routes.get("/setup/installed")
async def installed(request: web.Request) -> web.Response:
    """GitHub sends everyone here who installs the App. Its `installation_id` could be forged, and is not used."""
    if is_open(request) or not is_operator(request):
        return redirect("/review")
    return redirect("/setup/status")


@routes.get("/setup/status")
async def status(request: web.Request) -> web.Response:
    service, setup = request.app[SERVICE], request.app[SETUP]
    if is_open(request) or not is_operator(request):
        return await refusal(request)
    repositories = await service.store.repositories.all()
    try:
        assert service.access.app
        setup.registration = setup.registration or await registration_of(service.access.app)
        expected = await _look_for_installations(service, repositories)
        rows = [await _row(service, setup, item) for item in repositories[:MAX_SHOWN]]
    except GitHubError as error:
        return page(request, "setup/failed.html.j2", {"error": error, "spent": False, "unsaved": False}, status=502)
    busy = expected or any(not item.progress.imported_at for item in repositories)
    values = {
        "app": setup.registration,
        "settings": service.settings,
        "rows": rows,
        "more": len(repositories) - len(rows),
        "expected": expected,
        "refresh": REFRESH_SECONDS if busy and "still" not in request.query else None,
        "busy": busy,
    }
    return page(request, "setup/status.html.j2", values)


async def _look_for_installations(service: Service, repositories: list[Installed]) -> bool:
    """Whether there is one whose repositories are not known yet. The page need not wait for a webhook or a poll."""
    assert service.access.app
    known = {item.installation for item in repositories}
    new = [item for item in await service.access.app.installations() if item.id not in known and not item.suspended_at]
    await service.queue.put(*(InstallationJob(installation=i.id, happened_at=i.created_at) for i in new))
    return bool(new)


async def _row(service: Service, setup: Setup, installed: Installed) -> Row:
    repository, project = installed.repository, await service.projects.stored(installed)
    config = project.config
    pinged = None
    if installed.config_checked_at:
        if (codeowners := setup.codeowners.get(repository.id)) is None:
            codeowners = setup.codeowners[repository.id] = await fetch_codeowners(service.access.api(installed))
        pinged = audience(config, codeowners, repository)
    issues, records = (
        await service.store.issues.count(repository.id),
        await service.learned.records(repository.id, project),
    )
    return Row(installed, issues, config.mode, pinged, records, config.labels)
