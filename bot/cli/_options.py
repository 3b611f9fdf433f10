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
