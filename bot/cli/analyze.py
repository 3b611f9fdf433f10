"""`tracetriage analyze`: what the bot would say, with nothing posted."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import click

from ..domain.errors import UserError
from ..domain.project import Project
from ..engine import Triage, explain, open_case
from ..engine.lookups import triage_offline
from ..engine.output import to_json
from ..features.case import Case
from ..features.findings import LANGUAGE_MODEL
from ..files.histories import read_reports
from ..files.project import named_repository, read_project
from ._options import docs_option, pulls_option, releases_option, sibling_option


@click.command()
@click.argument("sources", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each report.")
@click.option("--config", type=Path, metavar="FILE", help="A tracetriage.yml to apply.")
@click.option(
    "--history", type=Path, metavar="FILE", help="Earlier issues (JSON, JSON Lines or CSV) to find duplicates in."
)
@click.option(
    "--ask", is_flag=True, help="Answer as to /triage: always print a comment, with the trace as it was read."
)
@click.option("--repository", metavar="OWNER/NAME", help="Whose issues these are. No request is made.")
@pulls_option
@releases_option
@docs_option
@sibling_option
def command(
    sources: tuple[str, ...],
    as_json: bool,
    config: Path | None,
    history: Path | None,
    ask: bool,
    repository: str | None,
    pulls: Path | None,
    releases: Path | None,
    docs: Path | None,
    siblings: tuple[str, ...],
) -> None:
    """Print the comment that a report would get.

    FILE is text or Markdown, or issues as JSON, JSON Lines or CSV, gzipped or not. It may also be - for standard
    input, or the address of an issue on GitHub. Nothing is posted.
    """
    project = replace(read_project(config), repository=named_repository(repository))
    failed = False
    with _triager(project, history, pulls, releases, docs, siblings) as (project, run):
        for found in (found for source in sources for found in _cases(source, project, keep_config=config is not None)):
            if isinstance(found, UserError):
                click.echo(f"Error: {found}", err=True)
                failed = True
            else:
                _show(found[0], *run(replace(found[1], asked=ask)), as_json)
    if failed:
        raise SystemExit(1)


@contextmanager
def _triager(
    project: Project,
    history: Path | None,
    pulls: Path | None,
    releases: Path | None,
    docs: Path | None,
    siblings: tuple[str, ...],
) -> Iterator[tuple[Project, Callable[[Case], tuple[Case, Triage]]]]:
    """The project with what the files say of it, and a function that triages a case with them."""
    if not (history or pulls or releases or docs or siblings):
        yield project, lambda case: (case, triage_offline(case, {}))
        return
    # A report alone needs none of these, and they are slow to import.
    from ..embeddings import batch_encoder
    from ..llm import optional_reader
    from ..settings import load_settings
    from ..tools.files import read_library
    from ._library import in_user_cache, user_cache
    from ._progress import passing_status

    settings = load_settings() if history or pulls or docs or siblings else None
    encode = None
    if settings:  # a folder of its own might get committed, so it makes none
        encode = batch_encoder(settings if settings.data_dir.exists() else in_user_cache(settings), fetch=False)
    with passing_status() as say:
        library = read_library(project, encode, history, pulls, releases, docs, siblings, user_cache(), say)
        with optional_reader(settings) if settings else nullcontext() as reader:

            def run(case: Case) -> tuple[Case, Triage]:
                case, threads = library.with_sources(replace(case, has_model=reader is not None)), library.threads
                return case, reader.triage(case, threads, library.pulls) if reader else triage_offline(case, threads)

            yield library.project, run


def _cases(source: str, project: Project, keep_config: bool) -> Iterator[tuple[str, Case] | UserError]:
    if source.lower().startswith(("https://", "http://")):
        from ..mirror.remote import fetch_case  # the HTTP libraries are slow to import, and files need none of them

        try:
            yield source, asyncio.run(fetch_case(source, project, keep_config))
        except UserError as error:
            yield error
        return
    for report in read_reports(source):
        if isinstance(report, UserError):
            yield report
        else:
            repository = report.repository or project.repository or report.linked
            yield report.where, open_case(report.thread, replace(project, repository=repository))


def _show(where: str, case: Case, result: Triage, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(to_json(case, result)))
        if fault := LANGUAGE_MODEL.fault(result.found):
            click.echo(f"{where}: {fault}", err=True)
        return
    for line in [result.why if result.text else f"no comment. {result.why}", *explain(case, result)]:
        click.echo(f"{where}: {line}", err=True)
    if result.text:
        click.echo(f"{result.text}\n".encode())  # as UTF-8, which a Windows pipe is not by default
