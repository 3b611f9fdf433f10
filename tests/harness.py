"""The real service, in this process, against the fake GitHub.

The `bot` fixture runs a test once on SQLite and once on PostgreSQL. A module that sets
`pytestmark = sqlite_only` runs it once. `await start_bot(cap_per_person=2)` starts one with other settings.
"""

import asyncio
import shutil
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass
from unittest.mock import patch

import pytest
from sqlalchemy import NullPool, create_engine

from tests.needs import require
from tests.postgres import Postgres, find_programs
from tracetriage.jobs.catch_up import CatchUp
from tracetriage.settings import Settings
from tracetriage.store.opening import migrate
from tracetriage.web.server import serving

sqlite_only = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@dataclass
class Bot:
    github: object
    service: object
    url: str
    stop: object

    @property
    def store(self):
        return self.service.store

    async def settle(self, seconds=60, horizon=None):
        """Wait until every webhook is delivered and every job done. Jobs deferred past `horizon` don't count."""
        patient_until = time.monotonic() + 5
        async with asyncio.timeout(seconds), AsyncExitStack() as pauses:
            while True:
                # On a slow machine, frequent rounds of catching up would keep the queue from ever being empty.
                if patient_until and time.monotonic() > patient_until and self.service.settings.catch_up_seconds < 1:
                    pauses.enter_context(patch.object(CatchUp, "_sync_installations"))
                    patient_until = None
                await self.github.delivered()
                sent = len(self.github.deliveries.attempts)
                waiting = await self.service.queue.waiting()
                await self.github.delivered()
                pending = [item for item in waiting if horizon is None or item.due_at < horizon]
                if not pending and sent == len(self.github.deliveries.attempts):
                    return
                await asyncio.sleep(0.03)

    async def install(self, full_name="acme/widgets", history=(), **options):
        """Create a repository, install the App on it and wait for the import."""
        repo = self.github.create_repository(full_name, **options)
        self.github.seed(repo, history)
        self.github.install(repo)
        await self.settle(seconds=300)
        return repo

    async def open_issue(self, repo, title, body, by="reporter"):
        issue = self.github.open_issue(repo, title, body, by=by)
        await self.settle()
        return issue

    async def say(self, issue, body, by="maintainer"):
        comment = self.github.comment(issue, body, by=by)
        await self.settle()
        return comment


@pytest.fixture(scope="session")
def postgres():
    require(find_programs(), "PostgreSQL")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'data' / 'tracetriage.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """Copying it is quicker than running the migrations for each test."""
    file = tmp_path_factory.mktemp("empty") / "tracetriage.db"
    with create_engine(f"sqlite:///{file}", poolclass=NullPool).begin() as connection:
        migrate(connection)
    return file


@pytest.fixture
def make_settings(github, database, tmp_path, empty_store):
    if database.startswith("sqlite"):
        (tmp_path / "data").mkdir(exist_ok=True)
        shutil.copy(empty_store, tmp_path / "data" / "tracetriage.db")

    def make(**changes):
        values = {name.lower(): value for name, value in github.environment().items()}
        values |= {"database_url": database, "data_dir": tmp_path / "data", "host": "127.0.0.1", "port": 0}
        values |= {"write_interval_seconds": 0, "retry_seconds": 0.02, "upstream_wait_seconds": 10}
        return Settings(_env_file=None, **values | changes)

    return make


@pytest.fixture
async def start_bot(github, make_settings):
    async def run(settings, started, stopping):
        async with serving(settings) as running:
            started.set_result(running)
            await stopping.wait()

    async def start(**changes):
        started, stopping = asyncio.Future(), asyncio.Event()
        task = asyncio.create_task(run(make_settings(**changes), started, stopping))

        async def stop():
            stopping.set()
            await task

        await asyncio.wait([started, task], return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            task.result()
        bots.push_async_callback(stop)
        running = started.result()
        github.webhook_url = f"{running.url}/api/github/webhooks"
        return Bot(github, running.service, running.url, stop)

    async with AsyncExitStack() as bots:
        yield start


@pytest.fixture
async def bot(start_bot):
    return await start_bot()
