"""Jobs that keep the list of repositories, and what is known of each, in step with GitHub."""

import logging
from datetime import UTC, datetime

from ..github.app import installed_repositories
from ..github.repository import RepositoryApi
from ..issue import Repository
from ..job import Job, Kind
from ..store.repositories import Installed
from .service import Service

log = logging.getLogger(__name__)


def job_about(installed: Installed, kind: Kind, **details: object) -> Job:
    repository = installed.repository
    where = {"installation": installed.installation, "repository": repository.id, "full_name": repository.full_name}
    return Job.model_validate({"kind": kind, **where, **details})


async def find_or_add(service: Service, job: Job) -> Installed | None:
    """An event may come before the one that announces its repository, or after the one that removes it."""
    installed = await service.store.repositories.get(job.repository)
    if installed is None or installed.installation != job.installation:
        await add_repository(service, job)
        return await service.store.repositories.get(job.repository)
    return installed


async def add_repository(service: Service, job: Job) -> None:
    removed = await service.store.repositories.was_removed(job.repository, job.installation)
    if removed and not await _still_installed(service, job):
        return
    repository = await RepositoryApi(service.access.client(job.installation), job.full_name).repository()
    if repository.id == job.repository:  # else the name has passed to another repository
        await _register(service, job, repository)


async def remove_repository(service: Service, job: Job) -> None:
    if not await _still_installed(service, job):
        await _erase(service, job.repository, job.full_name, job.installation)


async def update_installation(service: Service, job: Job) -> None:
    known = await service.store.repositories.all(job.installation)
    listed = {item.id: item for item in await installed_repositories(service.access.client(job.installation))}
    for repository in listed.values():
        await _register(service, job, repository)
    await service.queue.put(*(job_about(item, "remove") for item in known if item.repository.id not in listed))


async def uninstall(service: Service, job: Job) -> None:
    for installed in await service.store.repositories.all(job.installation):
        await _erase(service, installed.repository.id, installed.repository.full_name, job.installation)
    service.access.clients.pop(job.installation, None)


async def reload_config(service: Service, job: Job) -> None:
    """Read it at once, so that a good file is on record before the next push can break it."""
    repositories = service.store.repositories
    if job.full_name.endswith("/.github"):  # it holds the defaults of all the others
        await repositories.expire_config(*(item.repository.id for item in await repositories.all(job.installation)))
    await repositories.expire_config(job.repository)
    if installed := await find_or_add(service, job):
        await service.projects.configured(installed, service.api(installed))


async def _register(service: Service, job: Job, repository: Repository) -> None:
    await service.store.repositories.add(repository, job.installation, job.happened_at or datetime.now(UTC))
    if repository.private:
        await service.store.searches.forget(repository.full_name)
    await service.queue.put(
        Job(kind="sweep", installation=job.installation, repository=repository.id, full_name=repository.full_name)
    )


async def _still_installed(service: Service, job: Job) -> bool:
    installation = await service.access.app.installation_of(job.full_name) if service.access.app else None
    return installation is not None and installation.id == job.installation


async def _erase(service: Service, repository: int, full_name: str, installation: int) -> None:
    await service.store.repositories.remove(repository, installation)
    await service.store.searches.forget(full_name)
    await service.store.database.scrub()
    service.indexes.drop(repository)
    log.info("erased all that was stored about %s", full_name)
