"""`tracetriage train-kinds`: rebuild the model that a young repository's labels come from."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from ..domain.errors import writing
from ..domain.issue import Issue
from ..learning.kinds import KINDS_FILE, likeliest_kind
from ..learning.labels import SHIPPED_BAR
from ..training.kinds import fit_kinds, sorted_issues
from ..training.trackers import BACKGROUND_NAME, files_in, histories, labelled_lines


@click.command()
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=KINDS_FILE, help="Where to write it.")
@click.option("--test", is_flag=True, help="Also test on each project a model that has not seen it.")
def command(data_folder: Path, out: Path, test: bool) -> None:
    """Rebuild the model that tells bugs, requests and questions apart.

    DATA_FOLDER holds one .jsonl or .jsonl.gz file for each tracker, with labels such as "bug" and "question".
    """
    issues = [
        each for name, threads in histories(data_folder) for each in sorted_issues(name, (t.issue for t in threads))
    ]
    projects: defaultdict[str, list[Issue]] = defaultdict(list)
    if several := files_in(data_folder).get(BACKGROUND_NAME):
        for line in labelled_lines(several):
            projects[line.repo].append(replace(line.issue, labels=(line.label,)))
    issues += [each for name, own in projects.items() for each in sorted_issues(name, own)]
    model = fit_kinds(issues)
    with writing(out), out.open("wb") as file:
        np.save(file, model)
    click.echo(f"Wrote {len(model):,} terms from {len(issues):,} issues to {out}")
    for project in sorted({each.project for each in issues}) if test else ():
        unseen = fit_kinds([each for each in issues if each.project != project])
        guesses = [(likeliest_kind(np.array(e.terms, "u4"), unseen), e.kind) for e in issues if e.project == project]
        right = [kind == truth for (kind, _), truth in guesses]
        sure = [kind == truth for (kind, chance), truth in guesses if chance >= SHIPPED_BAR]
        click.echo(
            f"{project}: {sum(right)} of {len(right)} right, and {sum(sure)} of the {len(sure)} that it would add"
        )
