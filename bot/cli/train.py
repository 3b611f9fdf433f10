"""`tracetriage train`: rebuild the duplicate model from trackers' own marks."""

import os
from pathlib import Path

import click
import numpy as np

from ..domain.errors import UserError
from ..embeddings.model import batch_encoder
from ..search.frequencies import BACKGROUND_FILE
from ..search.issues.weights import WEIGHTS_FILE
from ..settings import load_settings
from ..training.background import background_shares
from ..training.duplicates import fit_model
from ..training.trackers import BACKGROUND_NAME, files_in, issues_by_project, marked_histories, training_set


@click.command()
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write only the weights, to this file, and leave the shipped model alone.",
)
def command(data_folder: Path, out: Path | None) -> None:
    """Rebuild the duplicate model from histories with marked duplicates.

    DATA_FOLDER holds one .jsonl or .jsonl.gz history for each tracker. It takes about a minute for 1,500 issues.
    """
    weights = out or WEIGHTS_FILE
    if not os.access(weights.parent, os.W_OK):
        raise UserError(f"cannot write to {weights.parent}: name another file with --out")
    trackers = marked_histories(data_folder)
    if out is None and (projects := files_in(data_folder).get(BACKGROUND_NAME)):
        click.echo(f"Counting common terms in {projects.name}", err=True)
        np.save(BACKGROUND_FILE, background_shares(issues_by_project(projects)))
    sets, encode = [], batch_encoder(load_settings(), fetch=True)
    for name, issues in trackers.items():
        click.echo(f"Replaying {name}: {len(issues):,} issues", err=True)
        sets.append(training_set(issues, encode))
    fit_model(sets).save(weights)
    click.echo(f"Wrote {weights}")
