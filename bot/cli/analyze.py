"""`tracetriage analyze`: what the bot would say, with nothing posted."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from .. import triage
from ..analysis import to_json
from ..errors import UserError
from ..history_file import read_history
from ..issue import Thread
from ..local_project import read_catalog, read_config
from ..match.duplicates.history import History
from ..plan import make_plan
from ..project import Project
from ..report_file import Filed, read_reports


@click.command()
@click.argument("sources", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each report.")
@click.option("--config", type=Path, metavar="FILE", help="A tracetriage.yml to apply.")
@click.option(
    "--history", type=Path, metavar="FILE", help="Earlier issues (.jsonl or .jsonl.gz) to find duplicates in."
)
def command(sources: tuple[str, ...], as_json: bool, config: Path | None, history: Path | None) -> None:
    """Print the comment that a report would get.

    FILE is text or Markdown, a JSON issue or webhook payload, or JSON Lines, gzipped or not. It may also be - for
    standard input, or the address of an issue on GitHub. Nothing is posted.
    """
    project = Project(config=read_config(config), catalog=read_catalog(config)) if config else Project()
    if history:
        project = replace(project, history=_indexed(history, project))
    failed = False
    for filed in (filed for source in sources for filed in _reports(source)):
        if isinstance(filed, UserError):
            click.echo(f"Error: {filed}", err=True)
            failed = True
        else:
            _show(filed, replace(project, repository=filed.repository), as_json, len(sources) > 1)
    if failed:
        raise SystemExit(1)


def _reports(source: str) -> Iterator[Filed | UserError]:
    return read_reports(source)


def _indexed(path: Path, project: Project) -> History:
    history = History()
    for issue in read_history(path):
        history.put(replace(issue, body=""), triage.read(Thread(issue), project).digest)
    return history


def _show(filed: Filed, project: Project, as_json: bool, several: bool) -> None:
    reading = triage.read(filed.thread, project)
    findings = triage.match(reading, project)
    plan = make_plan(reading, findings, project)
    if as_json:
        click.echo(json.dumps(to_json(reading, findings, plan)))
    elif plan.comment is None:
        click.echo(f"{filed.where}: no comment. {plan.why}", err=True)
    else:
        click.echo(plan.comment)
