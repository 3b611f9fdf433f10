"""`tracetriage train-kinds`: rebuild the model that tells bugs, requests and questions apart."""

from pathlib import Path

import click
import numpy as np

from ..domain.errors import writing
from ..learning.kinds import KINDS_FILE, failure_odds, likeliest_kind
from ..training.kinds import Example, examples_in, fit_kinds
from ..training.provenance import write_note
from ..training.trackers import files_in
from ._progress import shown_progress

SURE = 0.75  # the chance from which a guess is also scored apart


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=KINDS_FILE,
    help="Write the model to this file, and leave the shipped one alone.",
)
@click.option("--test", is_flag=True, help="Also test on each project a model that has not seen it.")
def command(data: tuple[Path, ...], out: Path, test: bool) -> None:
    """Rebuild the model that tells bugs, requests and questions apart.

    DATA is a .jsonl or .jsonl.gz file for each tracker, or a folder of them, with labels such as "bug" and "question".
    A note of the inputs is written beside the model.
    """
    with shown_progress() as progress:
        files = progress.track(files_in(*data).items(), description="Reading files")
        by_file = {path: examples_in(name, path) for name, path in files}
        examples = [example for each in by_file.values() for example in each]
        progress.add_task("Fitting", total=None)
        model = fit_kinds(examples)
    with writing(out), out.open("wb") as file:
        np.save(file, model)
    write_note(out, {path: len(each) for path, each in by_file.items() if each})
    click.echo(f"Wrote {len(model):,} terms from {len(examples):,} issues to {out}")
    if test:
        for project in sorted({each.project for each in examples}):
            click.echo(f"{project}: {_held_out_score(project, examples)}")


def _held_out_score(project: str, examples: list[Example]) -> str:
    name = project.rpartition("/")[2]  # a project may be in two files, as NAME and as OWNER/NAME
    model = fit_kinds([each for each in examples if each.project.rpartition("/")[2] != name])
    tests = [each for each in examples if each.project == project]
    guesses = [(likeliest_kind(each.terms, model), each.kind) for each in tests]
    right = [kind == truth for (kind, _), truth in guesses]
    sure = [kind == truth for (kind, chance), truth in guesses if chance >= SURE]
    told = [(failure_odds(each.terms, model) > 0) == (each.kind == "bug") for each in tests if each.kind != "question"]
    return (
        f"{sum(right)} of {len(right)} right, and {sum(sure)} of the {len(sure)} that it is sure of; "
        f"bug or request, {sum(told)} of {len(told)}"
    )
