"""`tracetriage train-vocabulary`: rebuild the list of wording that a comment may repeat from an error."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from ..domain.errors import writing
from ..files.histories import read_lines
from ..read import read_report
from ..read.report import Report
from ..text.redaction import VOCABULARY_FILE
from ..training.provenance import write_note
from ..training.trackers import files_in
from ..training.vocabulary import build_vocabulary
from ._progress import shown_progress


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=VOCABULARY_FILE,
    help="Write the list to this file, and leave the shipped one alone.",
)
def command(data: tuple[Path, ...], out: Path) -> None:
    """Rebuild the list of wording that a comment may repeat from an error.

    DATA is a .jsonl or .jsonl.gz file for each public tracker, or a folder of them. A note of the inputs is written
    beside the list.
    """
    counts: Counter[Path] = Counter()

    def reports() -> Iterator[tuple[str, str | None, Report]]:
        for name, path in files_in(*data).items():
            for _, line in read_lines(path):
                issue = line.to_issue()
                counts[path] += 1
                # One project may be in two files, as "owner/name" in one of them.
                yield str(line.repo or name).rpartition("/")[2], issue.author, read_report(issue.title, issue.body)

    with shown_progress() as progress:
        vocabulary = build_vocabulary(progress.track(reports(), description="Reading issues"))
    with writing(out):
        out.write_text(vocabulary, encoding="utf-8", newline="\n")
    write_note(out, counts)
    click.echo(f"Wrote the common wording of {counts.total():,} issues to {out}")
