"""`tracetriage check-config`: finds a config file's mistakes before it is pushed."""

import json
from dataclasses import replace
from pathlib import Path

import click

from ..config import cut_values, json_schema, remarks, unknown_problems
from ..domain.errors import UserError
from ..engine import explain, open_case, triage
from ..files.histories import read_reports
from ..files.opening import read_text
from ..files.project import read_project
from ..problems.catalog import catalog_of
from ..text.yaml_document import MAX_CHARACTERS


@click.command()
@click.argument("file", type=Path, default=".github/tracetriage.yml")
@click.option("--json", "as_json", is_flag=True, help="Print the settings as they were understood, with the defaults.")
@click.option("--schema", is_flag=True, help="Print the JSON Schema for editors, and check nothing.")
@click.option("--try", "source", metavar="REPORT", help="Say which rules fire on these reports, and why others don't.")
def command(file: Path, as_json: bool, schema: bool, source: str | None) -> None:
    """Check a config file, and the problem files beside it.

    FILE is .github/tracetriage.yml unless another is given.
    """
    if schema:
        click.echo(json.dumps(json_schema(), indent=2))
        return
    project, text = read_project(file), read_text(file, MAX_CHARACTERS)
    if unknown := unknown_problems(text, catalog_of(project.problem_files).problems):
        raise UserError("\n".join(f"{file}: {message}" for message in unknown))
    if as_json:
        click.echo(json.dumps(project.config.model_dump(), indent=2))
        return
    click.echo(f"{file} is valid.")
    if siblings := project.config.siblings:
        click.echo(f"siblings: {', '.join(siblings)}. Each needs the App installed, which `tracetriage doctor` checks.")
    for name, rule in project.config.all_rules():
        click.echo(f"{name}: {rule.describe()}")
    for remark in (*cut_values(text), *remarks(project.config)):
        click.echo(f"Note: {remark}")
    for report in read_reports(source) if source else ():
        if isinstance(report, UserError):
            raise report
        case = open_case(report.thread, replace(project, repository=report.repository))
        for line in explain(case, triage(case), fully=True):
            click.echo(f"{report.where}: {line}")
