"""What both kinds of run do: place the installation in time, and learn from a thread."""

import logging
from contextlib import suppress
from datetime import datetime

from ..domain.project import Installed
from ..executor.fetched import Fetched
from ..github.errors import NotFound, Refused
from ..github.past import file_changes
from ..github.repository import RepositoryApi
from ..jobs.draining import INSTALLATION
from ..jobs.service import Service
from .workflow import Workflow

log = logging.getLogger(__name__)


async def workflow_changes(api: RepositoryApi, workflow: Workflow) -> list[datetime]:
    """The bot answers from when the workflow for issues exists, whenever the one for the history was added."""
    try:
        return await file_changes(api, workflow.issues_file) if workflow.file else []
    except Refused as error:
        log.warning("the workflow's history can't be read, so issues from before this run count as old: %s", error)
        return []


async def register(service: Service, workflow: Workflow, full_name: str, happened_at: datetime) -> Installed:
    """The cache remembers when the bot was installed. Without one, it has surely run since the workflow last changed.

    The workflow's first commit won't do: the file may have served something else for years.
    """
    api, repositories = RepositoryApi(service.access.client(INSTALLATION), full_name), service.store.repositories
    repository = await api.repository()
    if not await repositories.get(repository.id):
        happened_at = min(max(await workflow_changes(api, workflow), default=happened_at), happened_at)
    await repositories.add(repository, INSTALLATION, happened_at)
    await repositories.expire_config(repository.id)
    installed = await repositories.get(repository.id)
    assert installed
    return await service.projects.current(installed, api)


async def learn_from(service: Service, installed: Installed, number: int) -> Fetched | None:
    """Copy a thread with its mark, and rebuild the verdicts of its commands. New ones are left to its own run."""
    with suppress(NotFound):
        if fetched := await service.fetcher.fetch(installed, number):
            await service.commands.new_invocations(fetched)
            return fetched
    return None
