"""`tracetriage train-pulls`: rebuild the model that matches pull requests with issues."""

from pathlib import Path

import click

from ..domain.errors import UserError, writing
from ..embeddings import batch_encoder
from ..search.frequencies import BACKGROUND_FILE
from ..search.pulls.weights import WEIGHTS_FILE
from ..search.vectors import SENTENCE_MODEL
from ..settings import load_settings
from ..training.provenance import write_note
from ..training.pull_examples import pull_examples
from ..training.pulls import fit_pull_model
from ..training.trackers import with_pulls
from ._options import weights_file, weights_option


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
    for tracker in with_pulls(*data):
        click.echo(f"Replaying {tracker.name}: {len(tracker.pulls):,} pull requests", err=True)
        examples += pull_examples(tracker, encode)
        used |= dict(zip(tracker.files, (len(tracker.threads), len(tracker.pulls)), strict=True))
    if not used:
        raise UserError("found no history NAME.jsonl with its pull requests in NAME.pulls.jsonl beside it")
    model = fit_pull_model(examples)
    with writing(weights):
        model.save(weights)
    write_note(weights, used, [BACKGROUND_FILE], SENTENCE_MODEL if model.embedding else None)
    click.echo(f"Wrote {weights}")
