"""Open a store: bring its schema up to date, and pair it with the queue that suits its database."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from ..errors import UserError
from ..job import Queue
from ..settings import Settings
from . import Store
from .database import Database, database_url
from .postgres_lanes import create_queue_tables
from .postgres_queue import PostgresQueue
from .sqlite_queue import SqliteQueue

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x7472616365  # any number that other users of the database are unlikely to pick


@asynccontextmanager
async def open_store(
    settings: Settings, working: bool = False, must_exist: bool = False
) -> AsyncIterator[tuple[Store, Queue]]:
    """`working` is for the process that runs jobs. On SQLite there may be only one, and it creates the file.

    `must_exist` refuses a database that holds no store, where otherwise its tables would be created.
    """
    database = Database(database_url(settings))
    if database.file and not working and not database.file.exists():
        raise UserError(f"there is no store at {database.file}: run this where the service runs, or set DATA_DIR")
    async with AsyncExitStack() as stack:
        try:
            if database.file:
                database.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if working:
                    stack.enter_context(_only_process(database.file))
                    database.file.touch(mode=0o600)  # it may come to hold private issues
            stack.push_async_callback(database.close)
            async with database.transaction() as connection:
                if must_exist and not await connection.run_sync(_stored_format):
                    raise UserError(f"there is no store in {database}: check DATABASE_URL")
                await connection.run_sync(_migrate)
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


def _stored_format(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _migrate(connection: Connection) -> None:
    """All in one transaction, so that a crash leaves the old schema whole, and one process at a time."""
    on_postgres = connection.dialect.name == "postgresql"
    if on_postgres:
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver starts no transaction for DDL
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    stored = _stored_format(connection)
    if stored and stored not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
        raise UserError(f"the store has format {stored}, which a newer release wrote: upgrade tracetriage")
    command.upgrade(config, "head")
    if on_postgres:
        create_queue_tables(connection)
