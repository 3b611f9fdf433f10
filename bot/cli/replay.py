"""`tracetriage replay`: predictions for a whole history, for scoring against its own marks."""

import json
from collections import Counter
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from ..config import Config
from ..domain.config import CAUTIONS, Caution
from ..domain.errors import UserError, writing
from ..domain.project import Project
from ..embeddings import batch_encoder
from ..engine import triage
from ..evaluate.simulator import simulate, with_learning
from ..features.findings import LANGUAGE_MODEL
from ..files.histories import read_history
from ..files.project import named_repository
from ..llm import optional_reader
from ..search.issues.weights import Model
from ..settings import load_settings


@click.command()
@click.argument("history", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path, allow_dash=True),
    default="-",
    help="Where to write the predictions. Standard output by default.",
)
@click.option(
    "--caution",
    type=click.Choice(CAUTIONS[::-1]),
    default="medium",
    show_default=True,
    help="How sure a likely duplicate must be.",
)
@click.option(
    "--weights",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A weights.json from `tracetriage train`, in place of the shipped one.",
)
@click.option("--repository", metavar="OWNER/NAME", help="Whose issues these are, if the file does not say.")
def command(history: Path, out: Path, caution: Caution, weights: Path | None, repository: str | None) -> None:
    """Triage each issue of a history file, oldest first, and print the predictions.

    HISTORY (.jsonl or .jsonl.gz) has one issue on each line. Each is seen with only what was known when it opened.
    """
    project = Project(named_repository(repository), Config.model_validate({"caution": caution}))
    file = read_history(history)
    if not file.threads:
        raise UserError(f"{history} holds no issues")
    if out.exists() and out.samefile(history):
        raise UserError(f"--out would overwrite the history, {history}")
    model = Model.load(weights) if weights else None
    settings = load_settings()
    steps = with_learning(simulate(file.threads, file.placed(project), model, batch_encoder(settings, fetch=True)))
    console = Console(stderr=True)
    quiet = not console.is_terminal or str(out) == "-"
    faults = Counter[str | None]()
    with writing(out), click.open_file(out, "w", encoding="utf-8") as predictions, optional_reader(settings) as reader:
        for step in track(steps, "Replaying", len(file.threads), console=console, disable=quiet):
            result = reader.triage(step.case, step.known, fixes=False) if reader else triage(step.case)
            predictions.write(json.dumps({"number": step.final.issue.number, **result.prediction}) + "\n")
            if (fault := LANGUAGE_MODEL.fault(result.found)) and not faults[fault]:
                click.echo(f"#{step.final.issue.number}: {fault}", err=True)
            faults[fault] += 1
    if unread := faults.total() - faults[None]:
        click.echo(f"Issues that were predicted without the language model: {unread:,}.", err=True)
