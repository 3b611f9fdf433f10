"""Opens a store: brings its schema up to date, and pairs it with the queue that suits its database."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from ..domain.errors import UserError
from ..domain.job import Queue
from ..settings import Settings
from . import Store
from .database import Database, database_url
from .postgres_queue import PostgresQueue, create_queue_tables
from .sqlite_queue import SqliteQueue

OLDEST_SQLITE = (3, 35)  # the first with RETURNING

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x7472616365  # any number that other users of the database are unlikely to pick


class CannotOpen(UserError):
    pass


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
            raise CannotOpen(f"can't open the database {database}: {cause}") from error
        if database.file:
            yield Store(database), SqliteQueue(database, settings)
        else:
            yield Store(database), await stack.enter_async_context(PostgresQueue(database, settings))


def _only_process(file: Path) -> AbstractContextManager[object]:
    try:
        return FileLock(f"{file.resolve()}.lock").acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"another tracetriage process is using {file}: stop it, or set DATABASE_URL to PostgreSQL to run several"
        ) from None


def formats() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]


def stored_format(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def migrate(connection: Connection, to: str = "head") -> None:
    """All in the caller's one transaction, so that a crash leaves the old schema whole, and one process at a time."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver starts no transaction for DDL
    if (stored := stored_format(connection)) and stored not in formats():
        raise UserError(f"the store has format {stored}, which a newer release wrote: upgrade tracetriage")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, to)
