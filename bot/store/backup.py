"""The whole store as gzipped JSON Lines: a backup, and the way from one kind of database to the other.

The first line names the format, each later one holds a row or a waiting job, and the last one counts them.
"""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import aclosing
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import JSON, URL, Column, DateTime, LargeBinary, MetaData, Table, func, select
from sqlalchemy.exc import StatementError
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.errors import UserError
from ..domain.job import Queue, Waiting
from .database import DRIVERS, Database
from .opening import formats, migrate, stored_format
from .tables import Moment, jobs, metadata

BATCH = 500
TABLES = {table.name: table for table in metadata.sorted_tables if table is not jobs}  # parents first
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError, StatementError)

Row = dict[str, Any]
Advance = Callable[[int], object]  # is told how many more records are done


async def export_store(database: Database, queue: Queue, path: Path, advance: Advance = lambda _: None) -> int:
    """Return the number of records. The file appears only once it is whole."""
    waiting = await queue.waiting()  # a job that ends meanwhile is repeated, not lost
    return await _export(database, waiting, path, advance)


async def import_store(database: Database, queue: Queue, path: Path, advance: Advance = lambda _: None) -> int:
    """Fill an empty store, with all of the file or none of it. Return the number of records."""
    if await database.row(select(TABLES["repositories"].c.id).limit(1)):
        raise UserError("the store is not empty: import into a new database or data folder")
    try:
        with TemporaryDirectory(dir=database.file and database.file.parent) as folder:
            current = await _in_current_format(path, Path(folder))
            async with database.transaction() as connection:
                count, job_rows = await _load(connection, TABLES, current, advance)
                waiting = [Waiting.model_validate(row) for row in job_rows]
                if not database.file:
                    await _advance_sequences(connection)
    except _DAMAGE as error:
        raise UserError(f"{path} is not a whole export of tracetriage, so nothing was imported") from error
    for item in waiting:
        await queue.put(item.job, delay=max((item.due_at - datetime.now(UTC)).total_seconds(), 0))
    return count


async def _in_current_format(path: Path, folder: Path) -> Path:
    """An older export is loaded into a scratch store of its own format, which is migrated like any other."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        written = json.loads(file.readline())["tracetriage_export"]
    if written == formats()[0]:
        return path
    if written not in formats():
        raise UserError(f"{path} has format {written}, which a newer release wrote: upgrade tracetriage")
    async with aclosing(Database(URL.create(DRIVERS["sqlite"], database=str(folder / "old.db")))) as scratch:
        async with scratch.transaction() as connection:
            await connection.run_sync(migrate, written)
            tables = await _reflect(connection)
            _, job_rows = await _load(connection, tables, path)
            for row in job_rows:  # only a queue that runs them needs their places
                placeless = {"lane": "", "key": "", "lock": "", **row}
                await connection.execute(tables[jobs.name].insert(), _from_text(tables[jobs.name], placeless))
        async with scratch.transaction() as connection:
            await connection.run_sync(migrate)
        rows = await scratch.rows(select(jobs).order_by(jobs.c.id))
        await _export(scratch, [Waiting(job=row.job, due_at=row.due_at) for row in rows], folder / "current.gz")
    return folder / "current.gz"


async def _reflect(connection: AsyncConnection) -> Mapping[str, Table]:
    found = MetaData()
    await connection.run_sync(found.reflect)
    for column in (column for table in found.tables.values() for column in table.columns):
        if isinstance(column.type, JSON):
            column.type.none_as_null = True
    return found.tables


async def _export(database: Database, waiting: list[Waiting], path: Path, advance: Advance = lambda _: None) -> int:
    partial, count = path.with_name(f"{path.name}.partial"), 0
    partial.touch(mode=0o600)
    with gzip.open(partial, "wt", encoding="utf-8", compresslevel=4) as file:
        async with database.snapshot() as connection:
            print(json.dumps({"tracetriage_export": await connection.run_sync(stored_format)}), file=file)
            async for record in _records(connection, waiting):
                print(json.dumps(record, default=_as_text), file=file)
                count += 1
                advance(1)
        print(json.dumps({"records": count}), file=file)
    partial.replace(path)
    return count


async def _records(connection: AsyncConnection, waiting: list[Waiting]) -> AsyncIterator[Row]:
    for name, table in TABLES.items():
        async with connection.stream(select(table)) as result:
            async for rows in result.mappings().partitions(BATCH):
                for row in rows:
                    yield {"table": name, "row": dict(row)}
    for item in waiting:
        yield {"table": jobs.name, "row": item.model_dump(mode="json")}


async def _load(
    connection: AsyncConnection, tables: Mapping[str, Table], path: Path, advance: Advance = lambda _: None
) -> tuple[int, list[Row]]:
    """Insert the file's rows. Return how many records it has, and its waiting jobs."""
    count, job_rows = 0, []
    for name, records in groupby(_read(path), lambda record: record["table"]):
        while rows := [record["row"] for record in islice(records, BATCH)]:
            count += len(rows)
            advance(len(rows))
            if name == jobs.name:
                job_rows += rows
            else:
                await connection.execute(tables[name].insert(), [_from_text(tables[name], row) for row in rows])
    return count, job_rows


async def _advance_sequences(connection: AsyncConnection) -> None:
    """PostgreSQL would hand out the imported ids again."""
    for table in TABLES.values():
        if (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            await connection.execute(select(func.setval(sequence, func.max(serial))))


def _read(path: Path) -> Iterator[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for count, record in enumerate(map(json.loads, islice(file, 1, None))):
            if record == {"records": count} and not file.read(1):  # at the end, gzip checks its checksum
                return
            yield record
    raise EOFError


def _as_text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()


def _from_text(table: Table, row: Row) -> Row:
    return {name: _value(table.c[name], value) for name, value in row.items()}


def _value(column: Column[Any], value: Any) -> Any:
    if value is not None and isinstance(column.type, Moment | DateTime):
        return datetime.fromisoformat(value).astimezone(UTC)
    return b64decode(value) if value is not None and isinstance(column.type, LargeBinary) else value
