"""The queue's connections to PostgreSQL. They work again as soon as the database is back."""

from psycopg import AsyncConnection, OperationalError
from psycopg.conninfo import make_conninfo
from psycopg_pool import AsyncConnectionPool

from .database import CONNECT_SECONDS, Database


def create_pool(database: Database) -> AsyncConnectionPool:
    async def check(connection: AsyncConnection) -> None:
        """After a restart all are dead, and finding that out one by one takes longer than a webhook can wait."""
        try:
            await pool.check_connection(connection)
        except OperationalError:
            await pool.drain()
            raise

    _, options = database.engine.dialect.create_connect_args(database.url)
    options.pop("context", None)  # SQLAlchemy's adapters
    pool: AsyncConnectionPool = AsyncConnectionPool(
        make_conninfo(**{"connect_timeout": CONNECT_SECONDS, **options}),
        min_size=1,
        max_size=8,
        open=False,
        check=check,
        timeout=CONNECT_SECONDS,
        reconnect_timeout=1,  # then the next request tries afresh; by default the pauses would grow to minutes
    )
    return pool
