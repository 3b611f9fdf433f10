"""`tracetriage train-intent`: rebuild the model that tells failure reports from requests."""

from collections import Counter
from pathlib import Path

import click

from ..domain.errors import writing
from ..files.histories import json_lines
from ..learning.intent import INTENT_FILE
from ..training.intent import fit_intent, labelled_issues
from ..training.trackers import files_in


@click.command()
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=INTENT_FILE,
    help="Write the weights to this file, and leave the shipped model alone.",
)
def command(data_folder: Path, out: Path) -> None:
    """Rebuild the model that tells failure reports from requests.

    DATA_FOLDER holds one .jsonl or .jsonl.gz file for each tracker, with labels such as "bug" and "enhancement".
    """
    issues = [
        issue for name, path in files_in(data_folder).items() for issue in labelled_issues(name, json_lines(path))
    ]
    learned = [issue for issue in issues if not issue.held_out]
    intent = fit_intent(learned)
    with writing(out):
        intent.save(out)
    click.echo(f"Wrote {len(intent.terms):,} terms from {len(learned):,} issues to {out}")
    tests = [issue for issue in issues if issue.held_out]
    right = Counter(
        test.source for test in tests if (intent.failure_odds(test.title, test.body) > 0) == test.is_failure
    )
    for source, count in Counter(test.source for test in tests).items():
        click.echo(f"{source}: {right[source] / count:.3f} of {count:,} held-out issues are right")
