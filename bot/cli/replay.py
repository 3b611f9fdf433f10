"""`tracetriage replay`: predictions for a whole history, for scoring against its own marks."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from ..domain.config import CAUTIONS, Caution
from ..domain.errors import UserError, writing
from ..embeddings import batch_encoder
from ..engine import triage
from ..evaluate.simulator import PullStep, Simulation, with_learning
from ..features.findings import LANGUAGE_MODEL, with_siblings
from ..files.docs import read_docs, with_generator
from ..files.histories import read_history
from ..files.project import named_repository, read_project
from ..files.pulls import read_pulls, read_releases
from ..files.siblings import read_siblings, sibling_paths
from ..llm import optional_reader
from ..search.issues.weights import Model
from ..settings import load_settings
from ..settings.addresses import addresses_from_environment
from ._options import docs_option, pulls_option, releases_option, sibling_option
from ._progress import shown_progress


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
    help="How sure a likely duplicate must be: as in the config, or medium.",
)
@click.option("--config", type=Path, metavar="FILE", help="A tracetriage.yml to apply, with its rules and replies.")
@click.option(
    "--weights",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A weights.json from `tracetriage train`, in place of the shipped one.",
)
@click.option("--repository", metavar="OWNER/NAME", help="Whose issues these are, if the file does not say.")
@pulls_option
@releases_option
@docs_option
@sibling_option
def command(
    history: Path,
    out: Path,
    caution: Caution | None,
    config: Path | None,
    weights: Path | None,
    repository: str | None,
    pulls: Path | None,
    releases: Path | None,
    docs: Path | None,
    siblings: tuple[str, ...],
) -> None:
    """Triage each issue of a history file, oldest first, and print the predictions.

    HISTORY (.jsonl or .jsonl.gz) has one issue on each line. Each is seen with only what was known when it opened.
    With --pulls, each pull request gets a line too.
    """
    server_url = addresses_from_environment().server_url
    project = replace(read_project(config), repository=named_repository(repository), server_url=server_url)
    if caution:
        project = replace(project, config=project.config.model_copy(update={"caution": caution}))
    file = read_history(history)
    if not file.threads:
        raise UserError(f"{history} holds no issues")
    project = file.placed(project)
    requests = read_pulls(pulls, file.threads, project.full_name) if pulls else []
    published = read_releases(releases) if releases else ()
    others = read_siblings(siblings, project)
    pages = read_docs(docs, project.config.docs) if docs else []
    project = with_generator(project, docs, pages)
    inputs = {"history": history, "config": config, "pull requests": pulls, "releases": releases, "docs": docs}
    for name, path in [*inputs.items(), *((f"history of {name}", path) for name, path in sibling_paths(siblings))]:
        if path and out.exists() and path.exists() and out.samefile(path):
            raise UserError(f"--out would overwrite the {name}, {path}")
    model = Model.load(weights) if weights else None
    settings = load_settings()
    simulation = Simulation(project, model, batch_encoder(settings, fetch=True), published, siblings=others, docs=pages)
    steps = with_learning(simulation.play(file.threads, requests))
    faults = Counter[str | None]()
    with (
        writing(out),
        click.open_file(out, "w", encoding="utf-8") as predictions,
        optional_reader(settings) as reader,
        shown_progress(bars=not predictions.isatty()) as progress,
    ):
        for step in progress.track(steps, len(file.threads) + len(requests), description="Replaying"):
            if isinstance(step, PullStep):
                predictions.write(json.dumps({"number": step.final.number, **step.prediction}) + "\n")
                continue
            case = with_siblings(replace(step.case, has_model=reader is not None), step.siblings)
            result = reader.triage(case, step.known, step.known_pulls, fixes=False) if reader else triage(case)
            predictions.write(json.dumps({"number": step.final.issue.number, **result.prediction}) + "\n")
            if (fault := LANGUAGE_MODEL.fault(result.found)) and not faults[fault]:
                progress.console.print(f"#{step.final.issue.number}: {fault}")
            faults[fault] += 1
    if unread := faults.total() - faults[None]:
        click.echo(f"Issues that were predicted without the language model: {unread:,}.", err=True)
