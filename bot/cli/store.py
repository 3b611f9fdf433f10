"""`tracetriage store`"""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from ..errors import UserError
from ..job import Queue
from ..settings import load_settings
from ..store.backup import export_store, import_store
from ..store.database import Database, database_url
from ..store.opening import open_store


@click.group("store")
def command() -> None:
    """Back up the store, or move it to another database."""


@command.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export(file: Path) -> None:
    """Write everything to FILE, as gzipped JSON Lines. The service may be running."""
    settings = load_settings()
    store = Database(database_url(settings)).file
    if file.resolve() in [path.resolve() for path in (store, settings.saved_app) if path]:
        raise UserError(f"{file} is the service's own file, and would be overwritten: name another")
    click.echo(f"Exported {asyncio.run(_run(export_store, file, create=False))} records to {file}.")


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_(file: Path) -> None:
    """Fill an empty store from FILE. Stop the service first."""
    click.echo(f"Imported {asyncio.run(_run(import_store, file, create=True))} records from {file}.")


async def _run(action: Callable[[Database, Queue, Path], Awaitable[int]], file: Path, create: bool) -> int:
    async with open_store(load_settings(), working=create, must_exist=not create) as (store, queue):
        try:
            return await action(store.database, queue, file)
        except OSError as error:
            raise UserError(f"{file}: {error.strerror}") from error
