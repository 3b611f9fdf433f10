"""`tracetriage train`: rebuild the duplicate model from trackers' own marks."""

from pathlib import Path

import click
import numpy as np

from ..domain.errors import UserError, writing
from ..embeddings import batch_encoder
from ..search.frequencies import BACKGROUND_FILE
from ..search.issues.weights import WEIGHTS_FILE
from ..settings import load_settings
from ..training.background import ORDINARY_FILE, background_shares
from ..training.duplicates import fit_model
from ..training.examples import training_set
from ..training.provenance import write_note
from ..training.trackers import BACKGROUND_NAME, files_in, histories, issues_by_project
from ._options import weights_file, weights_option


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@weights_option
def command(data: tuple[Path, ...], out: Path | None) -> None:
    """Rebuild the duplicate model from histories with marked duplicates.

    DATA is a .jsonl or .jsonl.gz history for each tracker, or a folder of them. A note of the inputs is written beside
    the weights. It takes about a minute for 5,000 issues.
    """
    files, weights = files_in(*data), weights_file(out, WEIGHTS_FILE)
    trackers = {name: threads for name, threads in histories(*data) if any(t.issue.duplicate_of for t in threads)}
    if not trackers:
        raise UserError('found no .jsonl or .jsonl.gz history in which an issue has a "duplicate_of"')
    if out is None and BACKGROUND_NAME in files:  # first, because the replays weigh terms by it
        _write_background(files[BACKGROUND_NAME])
    sets, encode = [], batch_encoder(load_settings(), fetch=True)
    for name, threads in trackers.items():
        click.echo(f"Replaying {name}: {len(threads):,} issues", err=True)
        sets.append(training_set(threads, encode))
    model = fit_model(sets)
    with writing(weights):
        model.save(weights)
    used = {files[name]: len(threads) for name, threads in trackers.items()}
    write_note(weights, used, [BACKGROUND_FILE], model.sentence_model)
    click.echo(f"Wrote {weights}")


def _write_background(path: Path) -> None:
    click.echo(f"Counting common terms in {path.name}", err=True)
    issues = list(issues_by_project(path))
    np.save(BACKGROUND_FILE, background_shares(issues))
    write_note(BACKGROUND_FILE, {path: len(issues)}, [ORDINARY_FILE])
