"""`tracetriage train`: rebuild the duplicate model from trackers' own marks."""

from functools import partial
from pathlib import Path

import click
import numpy as np
from rich.progress import Progress

from ..domain.errors import UserError
from ..embeddings import batch_encoder
from ..search.frequencies import BACKGROUND_FILE
from ..search.issues.weights import WEIGHTS_FILE
from ..settings import load_settings
from ..training.background import ORDINARY_FILE, background_shares
from ..training.duplicates import fit_model
from ..training.examples import training_set
from ..training.provenance import write_note
from ..training.trackers import BACKGROUND_NAME, files_in, histories, issues_by_project
from ._progress import shown_progress
from ._training import weights_file, weights_option, write_model


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@weights_option
def command(data: tuple[Path, ...], out: Path | None) -> None:
    """Rebuild the duplicate model from histories with marked duplicates.

    DATA is a .jsonl or .jsonl.gz history for each tracker, or a folder of them. A note of the inputs is written beside
    the weights. It takes about a minute for 5,000 issues.
    """
    files, weights = files_in(*data), weights_file(out, WEIGHTS_FILE)
    with shown_progress() as progress:
        read = progress.track(histories(*data), len(files), description="Reading files")
        trackers = {name: threads for name, threads in read if any(t.issue.duplicate_of for t in threads)}
        if not trackers:
            raise UserError('found no .jsonl or .jsonl.gz history in which an issue has a "duplicate_of"')
        if out is None and BACKGROUND_NAME in files:  # first, because the replays weigh terms by it
            _write_background(files[BACKGROUND_NAME], progress)
        encode = batch_encoder(load_settings(), fetch=True)
        sets = [
            training_set(threads, encode, partial(progress.track, total=len(threads), description=f"Replaying {name}"))
            for name, threads in trackers.items()
        ]
        progress.add_task("Fitting", total=None)
        model = fit_model(sets)
    write_model(model, weights, {files[name]: len(threads) for name, threads in trackers.items()})


def _write_background(path: Path, progress: Progress) -> None:
    issues = list(issues_by_project(path))
    np.save(BACKGROUND_FILE, background_shares(progress.track(issues, description="Counting common terms")))
    write_note(BACKGROUND_FILE, {path: len(issues)}, [ORDINARY_FILE])
