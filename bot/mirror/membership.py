"""Jobs that keep the list of repositories, and what is known of each, in step with GitHub."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from ..domain.issue import Repository
from ..domain.job import (
    AddJob,
    ConfigJob,
    DocsJob,
    InstallationJob,
    IssueJob,
    Job,
    PollJob,
    Queue,
    RemoveJob,
    RepositoryJob,
    SyncJob,
    UninstallJob,
)
from ..domain.project import Installed
from ..github.access import Access
from ..github.app import installed_repositories
from ..github.repository import RepositoryApi
from ..settings import Settings
from ..store import Store
from .indexes import Indexes
from .projects import Projects
from .siblings import queue_sibling_redactions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Membership:
    store: Store
    queue: Queue
    access: Access
    projects: Projects
    indexes: Indexes
    settings: Settings

    async def find_or_add(self, job: ConfigJob | IssueJob) -> Installed | None:
        """An event may come before the one that announces its repository, or after the one that removes it."""
        installed = await self.store.repositories.get(job.repository)
        if installed is None or installed.installation != job.installation:
            await self.add(job)
            return await self.store.repositories.get(job.repository)
        return installed

    async def add(self, job: AddJob | ConfigJob | IssueJob) -> None:
        known = await self.store.repositories.get(job.repository)
        moved = known is not None and known.installation != job.installation
        removed = await self.store.repositories.was_removed(job.repository, job.installation)
        if (moved or removed) and not await self._still_installed(job):
            return
        repository = await RepositoryApi(self.access.client(job.installation), job.full_name).repository()
        if repository.id == job.repository:  # else the name has passed to another repository
            await self._register(repository, job.installation, job.happened_at)

    async def remove(self, job: RemoveJob) -> None:
        if not await self._still_installed(job):
            await self._erase(job.repository, job.full_name, job.installation)

    async def update_installation(self, job: InstallationJob) -> None:
        if job.permissions:
            self.access.note_permissions(job.installation, job.permissions)
        known = {item.repository.id: item for item in await self.store.repositories.all(job.installation)}
        listed = {item.id: item for item in await installed_repositories(self.access.client(job.installation))}
        jobs: list[Job] = [RemoveJob.about(item) for key, item in known.items() if key not in listed]
        for repository in (each for each in listed.values() if self.settings.serves(each.owner)):
            stored = known.get(repository.id)
            predated = stored and job.happened_at and job.happened_at < stored.installed_at
            if not stored or stored.repository != repository or predated:
                await self._register(repository, job.installation, job.happened_at)
            else:
                jobs += self._updates(repository, job.installation, sync=not job.poll)
        await self.queue.put(*jobs)

    async def uninstall(self, job: UninstallJob) -> None:
        installation = job.installation
        for installed in await self.store.repositories.all(installation):
            await self._erase(installed.repository.id, installed.repository.full_name, installation)
        self.access.clients.pop(installation, None)

    async def reload_config(self, job: ConfigJob) -> None:
        """Read it at once, so that a good file is on record before the next push can break it."""
        repositories = self.store.repositories
        if job.full_name.endswith("/.github"):  # it holds the defaults of all the others
            others = await repositories.all(job.installation)
            await repositories.expire_config(*(item.repository.id for item in others))
        await repositories.expire_config(job.repository)
        if installed := await self.find_or_add(job):
            await self.projects.current(installed, self.access.api(installed))
            await self.queue.put(DocsJob.about(installed))

    async def _register(self, repository: Repository, installation: int, happened_at: datetime | None) -> None:
        await self.store.repositories.add(repository, installation, happened_at or datetime.now(UTC))
        if repository.private:
            await self.store.searches.forget(repository.full_name)
        if not repository.is_open_to_all:
            await self._take_back_quotes(repository.id)
        await self.queue.put(*self._updates(repository, installation, sync=True))

    async def _take_back_quotes(self, sibling: int) -> None:
        await self.store.sibling_quotes.flag(sibling)
        await queue_sibling_redactions(self.store, self.queue)

    def _updates(self, repository: Repository, installation: int, sync: bool) -> Iterator[Job]:
        if sync:
            yield SyncJob(installation=installation, repository=repository.id, full_name=repository.full_name)
        if self.settings.polling and repository.takes_issues:
            yield PollJob(installation=installation, repository=repository.id, full_name=repository.full_name)

    async def _still_installed(self, job: RepositoryJob) -> bool:
        """By id: its name leads elsewhere after a transfer, or once another repository has taken it."""
        listed = await installed_repositories(self.access.client(job.installation)) if self.access.app else []
        return any(repository.id == job.repository for repository in listed)

    async def _erase(self, repository: int, full_name: str, installation: int) -> None:
        await self.store.repositories.remove(repository, installation)
        await self.store.searches.forget(full_name)
        await self._take_back_quotes(repository)
        await self.store.database.scrub()
        self.indexes.drop(repository)
        log.info("erased all that was stored about %s", full_name)
