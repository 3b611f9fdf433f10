"""Options that several commands share."""

import os
from pathlib import Path

import click

from ..domain.errors import UserError

pulls_option = click.option(
    "--pulls",
    type=Path,
    metavar="FILE",
    help="The repository's pull requests, such as from `gh pr list --json`, to match with its issues.",
)
releases_option = click.option(
    "--releases", type=Path, metavar="FILE", help="The repository's releases, such as from `gh release list --json`."
)
docs_option = click.option(
    "--docs", type=Path, metavar="FILE|FOLDER", help="The repository's docs, to find the sections that answer a report."
)
sibling_option = click.option(
    "--sibling",
    "siblings",
    multiple=True,
    metavar="OWNER/NAME=FILE",
    help="Another repository's issues and pull requests, to search too. It may be repeated.",
)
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
