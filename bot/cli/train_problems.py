"""`tracetriage train-problems`: rebuild the model that decides whether a report has a problem that it mentions."""

from collections.abc import Iterator
from pathlib import Path

import click

from ..domain.errors import UserError, writing
from ..files.histories import read_lines
from ..problems.catalog import THRESHOLD
from ..problems.classifier import WEIGHTS_FILE
from ..problems.problem import shipped_problems
from ..problems.signs import Scanner
from ..problems.training import LABELS_FILE, Sample, fit, read_labels, samples_in, written_samples
from ..read import read_report
from ..training.trackers import files_in


@click.command()
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=WEIGHTS_FILE,
    help="Write the weights to this file, and leave the shipped model alone.",
)
def command(data_folder: Path, out: Path) -> None:
    """Rebuild the model that decides on known problems.

    DATA_FOLDER holds a .jsonl or .jsonl.gz file for each tracker in models/recognition/labels.tsv. Each tracker is
    scored by a model that learned from the others.
    """
    scanner, labels = Scanner(shipped_problems().values()), read_labels()
    paths = {name: path for name, path in files_in(data_folder).items() if name in labels}
    real = {name: list(_samples(path, labels[name], scanner)) for name, path in paths.items()}
    if not any(real.values()):
        raise UserError(f"{data_folder} has none of the issues that {LABELS_FILE.name} labels")
    written = written_samples(shipped_problems().values(), scanner)
    for name, tests in real.items():
        model = fit([*written, *(sample for other in real if other != name for sample in real[other])])
        stated = [has_it for mention, has_it in tests if model.confidence(mention) >= THRESHOLD]
        due = sum(has_it for _, has_it in tests)
        click.echo(f"{name}: {sum(stated)} of {len(stated)} stated are right, and {due} of {len(tests)} have it")
    model = fit([*written, *(sample for samples in real.values() for sample in samples)])
    with writing(out):
        model.save(out)
    click.echo(f"Wrote {len(model.weights):,} weights to {out}")


def _samples(path: Path, labels: dict[int, dict[str, bool]], scanner: Scanner) -> Iterator[Sample]:
    for place, (_, line) in enumerate(read_lines(path), 1):
        issue = line.to_issue()
        if answers := labels.get(issue.number or place):
            yield from samples_in(read_report(issue.title, issue.body), answers, scanner)
