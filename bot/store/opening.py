"""Open a store: bring its schema up to date, and pair it with the queue that suits its database."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy.exc import DBAPIError

from ..domain.errors import UserError
from ..domain.job import Queue
from ..settings import Settings
from . import Store
from .database import Database, database_url
from .migrating import migrate, stored_format
from .postgres_queue import PostgresQueue, create_queue_tables
from .sqlite_queue import SqliteQueue

OLDEST_SQLITE = (3, 35)  # the first with RETURNING


@asynccontextmanager
async def open_store(
    settings: Settings, working: bool = False, must_exist: bool = False
) -> AsyncIterator[tuple[Store, Queue]]:
    """`working` is for the process that runs jobs. On SQLite there may be only one, and it creates the file.

    `must_exist` refuses a database that holds no store, where otherwise its tables would be created.
    """
    database = Database(database_url(settings))
    if database.file and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UserError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and the store needs 3.35 or later: "
            "use a newer Python or the container, or set DATABASE_URL to PostgreSQL"
        )
    if database.file and not working and not database.file.exists():
        raise UserError(f"there is no store at {database.file}: run this where the service runs, or set DATA_DIR")
    async with AsyncExitStack() as stack:
        try:
            if database.file:
                database.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if working:
                    stack.enter_context(_only_process(database.file))
                    database.file.touch(mode=0o600)  # it may come to hold private issues
            stack.push_async_callback(database.aclose)
            async with database.transaction() as connection:
                if must_exist and not await connection.run_sync(stored_format):
                    raise UserError(f"there is no store in {database}: check DATABASE_URL")
                await connection.run_sync(migrate)
                if not database.file:
                    await connection.run_sync(create_queue_tables)
        except (OSError, DBAPIError) as error:
            cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
            raise UserError(f"can't open the database {database}: {cause}") from error
        if database.file:
            yield Store(database), SqliteQueue(database, settings)
        else:
            yield Store(database), await stack.enter_async_context(PostgresQueue(database, settings))


@contextmanager
def _only_process(file: Path) -> Iterator[None]:
    lock = FileLock(f"{file.resolve()}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"another tracetriage process is using {file}: stop it, or set DATABASE_URL to PostgreSQL to run several"
        ) from None
    try:
        yield
    finally:
        lock.release()
