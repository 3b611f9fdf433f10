"""The whole store as gzipped JSON Lines: a backup, and the way from one kind of database to the other.

The first line names the schema, each later one holds a row or a waiting job, and the last one counts them.
"""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from sqlalchemy import Column, LargeBinary, func, select, text
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from ..errors import UserError
from ..job import Queue, Waiting
from .database import Database
from .tables import Moment, jobs, metadata

BATCH = 500
TABLES = {table.name: table for table in metadata.sorted_tables if table is not jobs}  # parents first


async def export_store(database: Database, queue: Queue, path: Path) -> int:
    """Return the number of records. The file appears only once it is whole."""
    partial = path.with_name(f"{path.name}.partial")
    partial.touch(mode=0o600)
    waiting = await queue.waiting()  # first, so that a job that ends meanwhile is repeated and not lost
    count = 0
    with gzip.open(partial, "wt", encoding="utf-8", compresslevel=4) as file:
        async with database.snapshot() as connection:
            print(json.dumps({"tracetriage_export": await _schema(connection)}), file=file)
            async for record in _records(connection, waiting):
                print(json.dumps(record, default=_as_text), file=file)
                count += 1
        print(json.dumps({"records": count}), file=file)
    partial.replace(path)
    return count


async def import_store(database: Database, queue: Queue, path: Path) -> int:
    """Fill an empty store, with all of the file or none of it. Return the number of records."""
    waiting: list[Waiting] = []
    count = 0
    try:
        async with database.transaction() as connection:
            if await connection.scalar(select(TABLES["repositories"].c.id).limit(1)) is not None:
                raise UserError("the store is not empty: import into a new database or data folder")
            for name, records in groupby(_read(path, await _schema(connection)), lambda record: record["table"]):
                while rows := [record["row"] for record in islice(records, BATCH)]:
                    count += len(rows)
                    if name == jobs.name:
                        waiting += map(Waiting.model_validate, rows)
                    else:
                        await connection.execute(TABLES[name].insert(), [_from_text(name, row) for row in rows])
            if not database.file:
                await _advance_sequences(connection)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError, IntegrityError) as error:
        raise UserError(f"{path} is not a whole export of tracetriage, so nothing was imported") from error
    for item in waiting:
        await queue.put(item.job, delay=max((item.due_at - datetime.now(UTC)).total_seconds(), 0))
    return count


async def _schema(connection: AsyncConnection) -> str:
    return str(await connection.scalar(text("SELECT version_num FROM alembic_version")))


async def _advance_sequences(connection: AsyncConnection) -> None:
    """PostgreSQL would hand out the imported ids again."""
    for table in TABLES.values():
        if (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            await connection.execute(select(func.setval(sequence, func.max(serial))))


async def _records(connection: AsyncConnection, waiting: list[Waiting]) -> AsyncIterator[dict[str, Any]]:
    for name, table in TABLES.items():
        async with connection.stream(select(table)) as result:
            async for rows in result.mappings().partitions(BATCH):
                for row in rows:
                    yield {"table": name, "row": dict(row)}
    for item in waiting:
        yield {"table": jobs.name, "row": item.model_dump(mode="json")}


def _read(path: Path, schema: str) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        written = json.loads(file.readline())["tracetriage_export"]
        if written != schema:
            raise UserError(f"{path} has format {written}, which a newer release wrote: upgrade tracetriage")
        for count, record in enumerate(map(json.loads, file)):
            if record == {"records": count} and not file.read(1):  # at the end, gzip checks its checksum
                return
            yield record
    raise EOFError


def _as_text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()


def _from_text(table: str, row: dict[str, Any]) -> dict[str, Any]:
    return {name: _value(TABLES[table].c[name], value) for name, value in row.items()}


def _value(column: Column[Any], value: Any) -> Any:
    if value is not None and isinstance(column.type, Moment):
        return datetime.fromisoformat(value)
    return b64decode(value) if value is not None and isinstance(column.type, LargeBinary) else value
