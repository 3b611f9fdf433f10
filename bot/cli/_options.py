"""Options that several commands share."""

from pathlib import Path

import click

pulls_option = click.option(
    "--pulls",
    type=Path,
    metavar="FILE",
    help="The repository's pull requests, such as from `gh pr list --json`, to match with its issues.",
)
releases_option = click.option(
    "--releases", type=Path, metavar="FILE", help="The repository's releases, such as from `gh release list --json`."
)
