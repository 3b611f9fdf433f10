"""`tracetriage analyze`: what the bot would say, with nothing posted."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from .. import triage
from ..analysis import to_json
from ..errors import UserError
from ..history_file import read_history
from ..issue import Thread
from ..local_project import read_project
from ..match.duplicates.history import History
from ..match.upstream.ranking import SearchResult
from ..plan import make_plan
from ..project import Project
from ..report_file import read_reports


@dataclass(frozen=True, slots=True)
class _Case:
    where: str
    reading: triage.Reading
    project: Project
    results: Sequence[SearchResult] = ()


@click.command()
@click.argument("sources", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each report.")
@click.option("--config", type=Path, metavar="FILE", help="A tracetriage.yml to apply.")
@click.option(
    "--history", type=Path, metavar="FILE", help="Earlier issues (.jsonl or .jsonl.gz) to find duplicates in."
)
@click.option(
    "--ask", is_flag=True, help="Answer as to /triage: always print a comment, with the trace as it was read."
)
def command(sources: tuple[str, ...], as_json: bool, config: Path | None, history: Path | None, ask: bool) -> None:
    """Print the comment that a report would get.

    FILE is text or Markdown, a JSON issue or webhook payload, or JSON Lines, gzipped or not. It may also be - for
    standard input, or the address of an issue on GitHub. Nothing is posted.
    """
    project = read_project(config)
    if history:
        project = replace(project, history=_indexed(history, project))
    failed = False
    for case in (case for source in sources for case in _cases(source, project, keep_config=config is not None)):
        if isinstance(case, UserError):
            click.echo(f"Error: {case}", err=True)
            failed = True
        else:
            _show(case, as_json, ask)
    if failed:
        raise SystemExit(1)


def _indexed(path: Path, project: Project) -> History:
    history = History()
    for issue in read_history(path):
        history.put(issue, triage.read(Thread(issue), project).digest)
    return history


def _cases(source: str, project: Project, keep_config: bool) -> Iterator[_Case | UserError]:
    if source.lower().startswith(("https://", "http://")):
        from ..issue_url import fetch_issue  # the HTTP libraries are slow to import, and files need none of them

        try:
            yield _Case(source, *asyncio.run(fetch_issue(source, project, keep_config)))
        except UserError as error:
            yield error
        return
    for filed in read_reports(source):
        if isinstance(filed, UserError):
            yield filed
        else:
            its_project = replace(project, repository=filed.repository)
            yield _Case(filed.where, triage.read(filed.thread, its_project), its_project)


def _show(case: _Case, as_json: bool, asked: bool) -> None:
    findings = triage.match(case.reading, case.project, results=case.results)
    plan = make_plan(case.reading, findings, case.project, asked=asked)
    if as_json:
        click.echo(json.dumps(to_json(case.reading, findings, plan)))
    elif plan.comment is None:
        click.echo(f"{case.where}: no comment. {plan.why}", err=True)
    else:
        click.echo(f"{case.where}: {plan.why}", err=True)
        click.echo(f"{plan.comment}\n".encode())  # as UTF-8, which a Windows pipe is not by default
