"""What every job works with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from ..github.app import GitHubApp
from ..github.connection import Connection
from ..github.repository import RepositoryApi
from ..job import Queue
from ..settings import Settings
from ..store import Store
from ..store.opening import open_store
from ..store.repositories import Installed
from .access import Access, TokenIdentity
from .cache import Cache
from .indexes import Indexes
from .metrics import Metrics
from .projects import Projects
from .side_process import SideProcess
from .upstream import Upstream

ROLE_SECONDS = 300


class Service:
    def __init__(
        self, settings: Settings, store: Store, queue: Queue, connection: Connection, upstream: Upstream
    ) -> None:
        self.settings = settings
        self.store = store
        self.queue = queue
        self.connection = connection
        self.upstream = upstream
        self.projects = Projects(store, settings)
        self.indexes = Indexes(store)
        self.side_process = SideProcess()
        self.metrics = Metrics()
        self.signed_in = asyncio.Event()  # jobs wait for it
        self.missed_an_event = asyncio.Event()
        self.access: Access
        self._roles: Cache[tuple[str, str], bool] = Cache(ROLE_SECONDS, size=10_000)

    def sign_in(self, identity: GitHubApp | TokenIdentity) -> None:
        self.access = Access(self.connection, identity, self.store.installations, self.settings.write_interval_seconds)
        self.signed_in.set()

    def api(self, installed: Installed) -> RepositoryApi:
        return RepositoryApi(self.access.client(installed.installation), installed.repository.full_name)

    async def was_staff(self, api: RepositoryApi, login: str) -> bool:
        """Their role a few minutes ago at most: good enough to weigh what they wrote, not to obey them."""
        return await self._roles.get((api.full_name, login.lower()), lambda: api.is_staff(login))


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Service]:
    async with (
        open_store(settings, working=True) as (store, queue),
        Connection(settings.github_api_url, settings.github_api_version, settings.github_timeout_seconds) as connection,
        Connection(settings.upstream_api_url or settings.github_api_url, settings.github_api_version) as elsewhere,
    ):
        service = Service(settings, store, queue, connection, Upstream(store.searches, elsewhere, settings))
        async with aclosing(service.side_process):
            yield service
