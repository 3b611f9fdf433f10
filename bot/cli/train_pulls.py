"""`tracetriage train-pulls`: rebuild the model that matches pull requests with issues."""

from functools import partial
from pathlib import Path

import click

from ..domain.errors import UserError
from ..embeddings import batch_encoder
from ..search.pulls.weights import WEIGHTS_FILE
from ..settings import load_settings
from ..training.pull_examples import pull_examples
from ..training.pulls import fit_pull_model
from ..training.trackers import with_pulls
from ._progress import shown_progress
from ._training import weights_file, weights_option, write_model


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@weights_option
def command(data: tuple[Path, ...], out: Path | None) -> None:
    """Rebuild the model that matches pull requests with issues.

    DATA is a .jsonl or .jsonl.gz history for each tracker, or a folder of them. The pull requests of NAME.jsonl are in
    NAME.pulls.jsonl beside it. A note of the inputs is written beside the weights.
    """
    weights = weights_file(out, WEIGHTS_FILE)
    used: dict[Path, int] = {}
    examples, encode = [], batch_encoder(load_settings(), fetch=True)
    with shown_progress() as progress:
        for tracker in with_pulls(*data):
            counts = len(tracker.threads), len(tracker.pulls)
            track = partial(progress.track, total=sum(counts), description=f"Replaying {tracker.name}")
            examples += pull_examples(tracker, encode, track)
            used |= dict(zip(tracker.files, counts, strict=True))
        if not used:
            raise UserError("found no history NAME.jsonl with its pull requests in NAME.pulls.jsonl beside it")
        progress.add_task("Fitting", total=None)
        model = fit_pull_model(examples)
    write_model(model, weights, used)
