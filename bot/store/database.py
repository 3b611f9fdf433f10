"""Connections, transactions and shared commits, on SQLite or PostgreSQL."""

import asyncio
import os
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any, Generic, TypeVar

from sqlalchemy import (
    URL,
    CursorResult,
    Executable,
    Row,
    Table,
    create_engine,
    event,
    func,
    make_url,
    select,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from ..domain.errors import UserError
from ..settings import Settings

DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+psycopg", "postgres": "postgresql+psycopg"}
# secure_delete overwrites the text of a deleted issue instead of leaving it in free pages.
PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
CONNECT_SECONDS = 5
BATCH = 2000  # rows
_URL_FORMS = "DATABASE_URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME"

AnyRow = Row[*tuple[Any, ...]]
Parameters = list[dict[str, Any]] | None  # the statement is run once for each

T = TypeVar("T")


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create(DRIVERS["sqlite"], database=str(settings.data_dir / "tracetriage.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
        url = url.set(drivername=DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise UserError(_URL_FORMS) from None
    if url.get_backend_name() != "sqlite":
        if "@" in (url.host or ""):
            raise UserError("DATABASE_URL has a second @: in a password, write it as %40")
        return url
    if url.host or url.username or url.port:
        raise UserError(_URL_FORMS)
    if not url.database or url.database == ":memory:":
        raise UserError("DATABASE_URL must name a file: a store in memory would lose acknowledged work")
    return url.set(database=os.path.expanduser(url.database))  # noqa: PTH111 (it never raises)


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.file = sqlite_file(url)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._writing: AbstractAsyncContextManager[object]
        if self.file:
            self.engine = create_async_engine(url, hide_parameters=True, connect_args={"timeout": 30})
            # The async driver visits its thread six times for one statement. A lone one goes once, at half the cost.
            self._direct = create_engine(
                url.set(drivername="sqlite"), hide_parameters=True, connect_args={"timeout": 30}
            )
            for engine in (self.engine.sync_engine, self._direct):
                event.listen(engine, "connect", _set_pragmas)
            self._writing = asyncio.Lock()  # writers queue up in order here; inside SQLite they would poll
        else:
            self.engine = create_async_engine(
                url, hide_parameters=True, pool_pre_ping=True, connect_args={"connect_timeout": CONNECT_SECONDS}
            )
            self._writing = nullcontext()

    def __str__(self) -> str:
        """Where it is, without its password."""
        url = self.url.difference_update_query(["password", "sslpassword"]).set(drivername="postgresql")
        return str(self.file or url)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        async with self._writing, self.engine.begin() as connection:
            yield connection

    @asynccontextmanager
    async def lock(self, name: str) -> AsyncIterator[None]:
        """One holder at a time, in all processes. On SQLite there is only one process."""
        async with self._locks[name]:
            if self.file:
                yield
                return
            async with self.engine.begin() as connection:
                await connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))
                yield

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """A connection whose reads all see the store as it was at the first of them."""
        async with self.engine.connect() as connection:
            await connection.exec_driver_sql(
                "BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    async def change(self, statement: Executable, many: Parameters = None) -> None:
        async with self._writing:
            await self.rows(statement, many)

    async def rows(self, statement: Executable, many: Parameters = None) -> Sequence[AnyRow]:
        if self.file:
            return await asyncio.to_thread(self._run_directly, statement, many)
        async with self.engine.begin() as connection:
            return _fetch(await connection.execute(statement, many))

    def _run_directly(self, statement: Executable, many: Parameters) -> Sequence[AnyRow]:
        with self._direct.begin() as connection:
            return _fetch(connection.execute(statement, many))

    async def aclose(self) -> None:
        if self.file:
            self._direct.dispose()
        await self.engine.dispose()

    async def row(self, statement: Executable) -> AnyRow | None:
        return next(iter(await self.rows(statement)), None)

    async def column(self, query: Executable) -> list[Any]:
        """The first value of each row."""
        return [row[0] for row in await self.rows(query)]

    async def value(self, query: Executable) -> Any:
        """The first value of the first row, or None."""
        return next(iter(await self.column(query)), None)

    async def batches(self, query: Executable) -> AsyncIterator[Sequence[AnyRow]]:
        """For a result that is too large to hold at once."""
        async with self.engine.connect() as connection, connection.stream(query) as result:
            async for rows in result.partitions(BATCH):
                yield rows

    async def scrub(self) -> None:
        """Empty SQLite's log, which still holds what was just deleted."""
        if self.file:
            await self.change(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that offers ON CONFLICT."""
        return sqlite.insert(table) if self.file else postgresql.insert(table)

    async def save(self, table: Table, **values: Any) -> None:
        """Insert a row, or update the one that has its key."""
        await self.change(self.upsert(table, **values))

    def upsert(self, table: Table, **values: Any) -> Executable:
        return self.insert(table).values(values).on_conflict_do_update(index_elements=table.primary_key, set_=values)


class Queries:
    """The base of each part of the store."""

    def __init__(self, database: Database) -> None:
        self._database = database


def _fetch(result: CursorResult[*tuple[Any, ...]]) -> Sequence[AnyRow]:
    return result.all() if result.returns_rows else []


def _set_pragmas(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


class GroupCommit(Generic[T]):
    """What arrives during one commit shares the next, so a flood costs few round trips and disk syncs."""

    def __init__(self, save: Callable[[list[T]], Awaitable[None]]) -> None:
        self._save = save
        self._batch: list[T] = []
        self._saving: asyncio.Task[None] | None = None

    async def add(self, items: Sequence[T]) -> None:
        """Return once the items are saved. If their batch fails, all who added to it get the error."""
        if not items:
            return
        if not self._batch:
            self._saving = asyncio.create_task(self._save_batch(after=self._saving))
        self._batch += items
        assert self._saving
        await asyncio.shield(self._saving)

    async def _save_batch(self, after: asyncio.Task[None] | None) -> None:
        if after:
            await asyncio.wait([after])
        batch, self._batch = self._batch, []
        await self._save(batch)
