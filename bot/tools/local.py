"""A person's own copy of a repository, in their cache folder. The service's jobs keep it current, and write nothing."""

import asyncio
import logging
import os
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, datetime
from math import inf
from pathlib import Path
from typing import Any

from filelock import AsyncFileLock
from pydantic import BaseModel, SecretStr
from sqlalchemy.exc import DatabaseError

from ..domain.errors import UserError, writing
from ..domain.job import Job, SyncJob, VectorsJob
from ..domain.project import Installed
from ..github.access import TokenIdentity
from ..github.errors import GitHubError, NoPermission, NotFound, Refused, Unauthorized
from ..github.repository import RepositoryApi
from ..jobs.draining import COPYING, INSTALLATION, JobFailed, describe, drain, erase_deleted
from ..jobs.service import Service, open_service
from ..mirror.deletions import with_fewer_replies
from ..settings import Settings
from ..settings.folders import make_private, repository_folder
from ..store.docs import DocsListing
from ..store.opening import CannotOpen
from . import Arguments, Missing, Tool
from .stored import Readable, StoredLibrary

FRESH_SECONDS = 60  # for which a running server does not ask GitHub again
RECOUNT_SECONDS = 3600  # after which every issue's replies are counted again
NEWEST_PAGES, ALL_PAGES = 2, 1000  # of 100 issues whose replies are counted
BEHIND = "The local copy may be out of date or not whole yet, and a later search goes on:"

log = logging.getLogger(__name__)


class LocalCopy:
    def __init__(self, service: Service, name: str, folder: Path, progress: Callable[[str], None]) -> None:
        self._service, self._name, self._folder, self._progress = service, name, folder, progress
        self._updated_at, self._turn = -inf, asyncio.Lock()
        self._warning: str | None = None

    async def call(self, tool: Tool, arguments: Arguments) -> BaseModel:
        with _naming_damage(self._folder):
            return await (await self._library(arguments.repository)).call(tool, arguments)

    async def _library(self, repository: str | None) -> StoredLibrary:
        if repository and repository.lower() != self._name.lower():
            raise Missing(f"This server has {self._name}, and not {repository}.")
        service = self._service
        async with self._turn, AsyncFileLock(self._folder / "update.lock"):
            # Another process may have erased the copy.
            if time.monotonic() - self._updated_at >= FRESH_SECONDS or not await service.store.repositories.all():
                self._warning = None
                if cause := await self._try_to_update():
                    self._warning = f"{BEHIND} {cause}"
                    log.warning("%s", self._warning)
                self._updated_at = time.monotonic()
                self._progress("")
            (installed,) = await service.store.repositories.all()
        home = Readable(await service.projects.stored(installed), installed)
        return StoredLibrary(service, home, warning=self._warning)

    async def _try_to_update(self) -> str | None:
        """Return why it stopped short, if it did."""
        self._progress(f"Asking GitHub about {self._name}")
        try:
            return None if await self._update(await self._register()) else "GitHub's rate limit is near."
        except Unauthorized as error:
            raise UserError("GitHub does not accept GITHUB_TOKEN: it is wrong or has expired") from error
        except JobFailed as error:
            raise UserError(f"{error}. The local copy may be damaged: delete {self._folder}") from error
        except GitHubError as error:
            if isinstance(error, Refused) or not await self._service.store.repositories.all():
                raise UserError(f"cannot copy {self._name}: {error}") from error
            return str(error)

    async def _register(self) -> Installed:
        """A copy goes when the token no longer reads its issues, or the name has passed to another."""
        store, api = self._service.store, RepositoryApi(self._service.access.client(INSTALLATION), self._name)
        try:
            now = await api.repository()
            if now.private and now.has_issues:  # a fine-grained token may see it, and not its issues
                await api.get("issues", {"per_page": 1})
        except (NotFound, NoPermission):
            now = None
        for each in await store.repositories.all():
            if not (now and now.has_issues and now.id == each.repository.id):
                await store.repositories.remove(each.repository.id, INSTALLATION)
                await store.database.scrub()
        if not (now and now.has_issues):
            raise Missing(f"{self._name} does not exist, or its issues are switched off or hidden from GITHUB_TOKEN")
        if (await store.docs.listing(now.id)).found_empty_at:  # perhaps by a token that could not read the files
            await store.docs.save_listing(now.id, DocsListing())
        await store.repositories.add(now, INSTALLATION, datetime.now(UTC))
        (installed,) = await store.repositories.all()
        return await self._service.projects.current(installed, api)

    async def _update(self, installed: Installed) -> bool:
        """Return whether it is done."""
        service = self._service

        async def handle(job: Job) -> None:
            if isinstance(job, COPYING | VectorsJob):
                self._progress(await describe(service.store, job))
                await service.run_job(job)

        if installed.progress.synced_until:
            await erase_deleted(service, installed)
        await self._find_deleted_replies(installed)
        await service.queue.put(SyncJob.about(installed))
        left = await drain(service, handle, lambda job: isinstance(job, COPYING))
        if not left and not installed.progress.synced_until:
            # Calibrating waits for the replies, and would otherwise be left to the second search.
            await service.queue.put(VectorsJob.about(installed))
            await drain(service, handle, lambda _: False)
        await service.store.database.scrub()
        return not left

    async def _find_deleted_replies(self, installed: Installed) -> None:
        service, repository, mark = self._service, installed.repository.id, self._folder / "counted"
        is_due = not mark.exists() or time.time() - mark.stat().st_mtime > RECOUNT_SECONDS
        if installed.progress.synced_until:
            pages, api = ALL_PAGES if is_due else NEWEST_PAGES, service.access.api(installed)
            for number in (await with_fewer_replies(service.store.issues, api, repository, pages))[0]:
                await service.copier.issues(installed, [await api.issue(number)])  # its new count makes it stale
        if is_due:
            mark.touch()


@asynccontextmanager
async def local_copy(name: str, settings: Settings, progress: Callable[[str], None]) -> AsyncIterator[LocalCopy]:
    if not (token := (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip()):
        raise UserError(f"to copy {name}, set GITHUB_TOKEN, such as to $(gh auth token); or give a --history")
    if not (token.isascii() and token.isprintable()):
        raise UserError("GITHUB_TOKEN holds a character that no token has")
    if sys.platform == "win32":
        raise UserError("a local copy needs WSL on Windows: give a --history, which `backtest --save-history` makes")
    folder = repository_folder("repositories", settings.github_api_url, name)
    with writing(folder):
        make_private(folder)
        (folder / "copy.db").touch(mode=0o600)
    # Of the settings that a service on this machine may have, only these apply.
    kept = {"github_api_url", "github_server_url", "github_api_version", "data_dir", "sentence_model", "retry_seconds"}
    own: dict[str, Any] = {"database_url": SecretStr(f"sqlite:///{folder / 'copy.db'}"), "max_attempts": 4}
    settings = Settings.model_construct(**settings.model_dump(include=kept) | own)
    with _naming_damage(folder):
        async with open_service(settings, is_only=False) as service:
            service.access.sign_in(TokenIdentity(token, "", is_person=True))
            yield LocalCopy(service, name, folder, progress)


@contextmanager
def _naming_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except* (CannotOpen, DatabaseError) as errors:
        raise UserError(f"the local copy is damaged: delete {folder}, and it is fetched again") from errors
