"""`tracetriage train-problems`: rebuild the model that decides whether a report has a problem that it mentions."""

from pathlib import Path

import click

from ..domain.errors import UserError, writing
from ..learning.kinds import KINDS_FILE
from ..problems.catalog import THRESHOLD
from ..problems.classifier import WEIGHTS_FILE
from ..problems.problem import shipped_problems
from ..problems.signs import Scanner
from ..problems.training import LABELS_FILE, SOURCES, fit, read_labels, samples_in, written_samples
from ..read import read_report
from ..training.provenance import write_note
from ..training.trackers import files_in, labelled_issues
from ._progress import shown_progress


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=WEIGHTS_FILE,
    help="Write the weights to this file, and leave the shipped model alone.",
)
def command(data: tuple[Path, ...], out: Path) -> None:
    """Rebuild the model that decides on known problems.

    DATA is a .jsonl or .jsonl.gz file for each tracker in models/recognition/labels.tsv, or a folder of them. Each
    tracker is scored by a model that learned from the others. A note of the inputs is written beside the weights.
    """
    scanner, labels = Scanner(shipped_problems().values()), read_labels()
    paths = {name: path for name, path in files_in(*data).items() if name in labels}
    issues, real = {}, {}
    with shown_progress() as progress:
        for name, path in progress.track(paths.items(), description="Reading files"):
            issues[name] = list(labelled_issues(path, labels[name]))
            reports = ((read_report(issue.title, issue.body), answers) for issue, answers in issues[name])
            real[name] = [it for report, answers in reports for it in samples_in(report, answers, scanner)]
    if not any(real.values()):
        raise UserError(f"the data has none of the issues that {LABELS_FILE.name} labels")
    written = written_samples(shipped_problems().values(), scanner)
    for name, tests in real.items():
        model = fit([*written, *(sample for other in real if other != name for sample in real[other])])
        stated = [has_it for mention, has_it in tests if model.confidence(mention) >= THRESHOLD]
        due = sum(has_it for _, has_it in tests)
        click.echo(f"{name}: {sum(stated)} of {len(stated)} stated are right, and {due} of {len(tests)} have it")
    model = fit([*written, *(sample for samples in real.values() for sample in samples)])
    with writing(out):
        model.save(out)
    write_note(out, {paths[name]: len(each) for name, each in issues.items()}, [KINDS_FILE, *SOURCES])
    click.echo(f"Wrote {len(model.weights):,} weights to {out}")
