"""What the commands that fit the rankers share: where the weights go, and writing them."""

import os
from collections.abc import Mapping
from pathlib import Path

import click

from ..domain.errors import UserError
from ..search.docs.ranking import DocsModel
from ..search.frequencies import BACKGROUND_FILE
from ..search.issues.weights import Model
from ..search.pulls.weights import PullModel
from ..search.vectors import SENTENCE_MODEL
from ..training.provenance import write_note, write_weights

weights_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the weights to this file, and leave the shipped model alone.",
)


def weights_file(out: Path | None, shipped: Path) -> Path:
    """Checked before the training, which takes minutes."""
    weights = out or shipped
    if not os.access(weights.parent, os.W_OK):
        raise UserError(f"cannot write to {weights.parent}: name another file with --out")
    return weights


def write_model(model: Model | PullModel | DocsModel, weights: Path, used: Mapping[Path, int]) -> None:
    write_weights(model, weights)
    write_note(weights, used, [BACKGROUND_FILE], SENTENCE_MODEL if model.embedding else None)
    click.echo(f"Wrote {weights}")
