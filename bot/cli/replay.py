"""`tracetriage replay`: predictions for a whole history, for scoring against its own marks."""

import json
from pathlib import Path
from typing import get_args

import click
from rich.console import Console
from rich.progress import track

from ..errors import UserError, writing
from ..history_file import read_history
from ..match.duplicates.model import Model
from ..match.findings import Caution
from ..replay import Step, replay

RANKED = 10


@click.command()
@click.argument("history", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path, allow_dash=True),
    default="-",
    help="Where to write the predictions. Standard output by default.",
)
@click.option(
    "--caution",
    type=click.Choice(get_args(Caution)),
    default="medium",
    show_default=True,
    help="How sure a likely duplicate must be.",
)
@click.option(
    "--weights",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A weights.json from `tracetriage train`, in place of the shipped one.",
)
def command(history: Path, out: Path, caution: Caution, weights: Path | None) -> None:
    """Find duplicates in a history file, oldest issue first.

    HISTORY (.jsonl or .jsonl.gz) has one issue on each line. Each is matched with only what was known when it opened.
    """
    issues = read_history(history)
    if not issues:
        raise UserError(f"{history} holds no issues")
    if out.exists() and out.samefile(history):
        raise UserError(f"--out would overwrite the history, {history}")
    steps = replay(issues, caution, Model.load(weights) if weights else None)
    console = Console(stderr=True)
    quiet = not console.is_terminal or str(out) == "-"
    with writing(out), click.open_file(out, "w", encoding="utf-8") as predictions:
        for step in track(steps, "Replaying", len(issues), console=console, disable=quiet):
            predictions.write(json.dumps(_prediction(step)) + "\n")


def _prediction(step: Step) -> dict[str, object]:
    tiers = {
        tier: [each.issue.number for each in step.duplicates if each.tier == tier] for tier in ("likely", "related")
    }
    return {"number": step.issue.number, "ranked": step.ranked[:RANKED], **tiers}
