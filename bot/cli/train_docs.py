"""`tracetriage train-docs`: rebuild the model that ranks sections of the docs."""

from pathlib import Path

import click

from ..domain.errors import UserError
from ..domain.project import Project
from ..embeddings import batch_encoder
from ..evaluate.simulator import simulate
from ..files.docs import read_docs
from ..files.histories import read_history
from ..search.docs.ranking import WEIGHTS_FILE
from ..settings import load_settings
from ..training.docs import Example, docs_examples, fit_docs_model
from ..training.trackers import with_file_beside
from ._progress import shown_progress
from ._training import weights_file, weights_option, write_model


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@weights_option
def command(data: tuple[Path, ...], out: Path | None) -> None:
    """Rebuild the model that ranks sections of the docs.

    DATA is a .jsonl or .jsonl.gz history for each tracker, or a folder of them. The docs of NAME.jsonl are in
    NAME.docs.jsonl beside it. A note of the inputs is written beside the weights.
    """
    weights = weights_file(out, WEIGHTS_FILE)
    used: dict[Path, int] = {}
    examples, encode = list[Example](), batch_encoder(load_settings(), fetch=True)
    with shown_progress() as progress:
        for name, history, docs in with_file_beside("docs", *data):
            file = read_history(history)
            project = file.placed(Project())
            pages = read_docs(docs, project.config.docs)
            steps = simulate(file.threads, project, encode=encode, docs=pages)
            found = list(docs_examples(progress.track(steps, len(file.threads), description=f"Replaying {name}")))
            examples += found
            used |= {history: len(found), docs: len(pages)}
    if not used:
        raise UserError("found no history NAME.jsonl with its docs in NAME.docs.jsonl beside it")
    write_model(fit_docs_model(examples), weights, used)
