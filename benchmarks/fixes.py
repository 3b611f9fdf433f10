"""Draws fixes that are read from staff's replies, and prints them for someone to check.

python -m benchmarks.fixes TRACKERS [--seed N] [--count N] [--tuning]

Only odd-numbered issues are drawn, unless --tuning asks for the even ones that the rules were written on.
"""

import random
from dataclasses import replace
from pathlib import Path

import click

from tracetriage.evaluate.timeline import with_staff
from tracetriage.files.histories import read_history
from tracetriage.read.product import product_names
from tracetriage.read.replies import stated_fix

REPOSITORIES = {"uv": "astral-sh/uv", "bitcoin": "bitcoin/bitcoin", "rocm": "ROCm/ROCm"}
SHOWN = 450  # characters of a reply


@click.command()
@click.argument("folder", type=Path)
@click.option("--seed", default=1)
@click.option("--count", default=50)
@click.option("--tuning", is_flag=True)
def main(folder: Path, seed: int, count: int, tuning: bool) -> None:
    found = []
    for name, repository in REPOSITORIES.items():
        for thread in with_staff(read_history(folder / f"{name}.jsonl.gz").threads):
            if thread.issue.number % 2 != tuning:
                replies = tuple(replace(reply, id=place) for place, reply in enumerate(thread.comments))
                if statement := stated_fix(replace(thread, comments=replies), product_names(repository)):
                    said = " ".join(replies[statement.comment].body.split())[:SHOWN]
                    found.append(f"{name} {thread.issue.number} {thread.issue.title}\n  {statement.versions}: {said}")
    drawn = random.Random(seed).sample(found, min(count, len(found)))
    click.echo("\n".join([*drawn, f"Drew {len(drawn)} of {len(found)}."]))


if __name__ == "__main__":
    main()
