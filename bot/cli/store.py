"""`tracetriage store`"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import click

from ..domain.errors import UserError
from ..domain.job import Queue
from ..settings import Settings, load_settings
from ..store.backup import Advance, export_store, import_store
from ..store.database import Database, database_url, sqlite_file
from ..store.opening import open_store
from ._progress import shown_progress


@click.group("store")
def command() -> None:
    """Back up the store, or move it to another database."""


@command.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export(file: Path) -> None:
    """Write everything to FILE, as gzipped JSON Lines. The service may be running."""
    settings = load_settings()
    if file.resolve() in [path.resolve() for path in (sqlite_file(database_url(settings)), settings.saved_app) if path]:
        raise UserError(f"{file} is the service's own file, and would be overwritten: name another")
    click.echo(f"Exported {asyncio.run(_run(export_store, settings, file, create=False))} records to {file}.")


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_(file: Path) -> None:
    """Fill an empty store from FILE. Stop the service first."""
    count = asyncio.run(_run(import_store, load_settings(), file, create=True))
    click.echo(f"Imported {count} records from {file}.")


async def _run(
    action: Callable[[Database, Queue, Path, Advance], Awaitable[int]], settings: Settings, file: Path, create: bool
) -> int:
    async with open_store(settings, working=create, must_exist=not create) as (store, queue):
        try:
            with shown_progress() as progress:
                advance = partial(progress.advance, progress.add_task("Copying records", total=None))
                return await action(store.database, queue, file, advance)
        except OSError as error:
            raise UserError(f"{file}: {error.strerror}") from error
