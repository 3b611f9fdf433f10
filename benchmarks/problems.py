"""Measures known-problem recognition: counts and speed on real trackers, its worst inputs, and a sample to read.

python -m benchmarks.problems TRACKERS_FOLDER [--only NAME]... [--sample SEED]
"""

import json
import random
from collections import Counter
from pathlib import Path
from time import process_time

import click

from tracetriage.history_file import json_lines
from tracetriage.match.findings import ProblemMatch
from tracetriage.match.problems.catalog import shipped_catalog
from tracetriage.read import read_report
from tracetriage.read.report import Report

SAMPLE = 100
LONGEST_BODY = 65_536  # GitHub's limit
TOKENS = [*"a \n.-§", "not ", "hangs ", "no segfault\n", "it freezes. ", "SIGSEGVx", "a.so", "CUDA out of memory "]


def recognise(report: Report) -> tuple[tuple[ProblemMatch, ...], float]:
    start = process_time()
    return shipped_catalog().recognise(report), process_time() - start


def measure_tracker(path: Path, seed: int | None) -> None:
    matched, issues, seconds = [], 0, 0.0
    for _, line in json_lines(path):
        issue = json.loads(line)
        matches, took = recognise(read_report(issue["title"] or "", issue["body"] or ""))
        issues, seconds = issues + 1, seconds + took
        matched += [(issue.get("number"), issue["title"], match) for match in matches[:1]]
    print(f"{path.name}: {len(matched)} of {issues} issues have a problem; {1000 * seconds / issues:.2f} ms an issue")
    for key, count in Counter(match.problem.id for _, _, match in matched).most_common():
        print(f"  {count:5} {key}")
    if seed is not None:
        for number, title, match in random.Random(seed).sample(matched, min(SAMPLE, len(matched))):
            print(f"{number}\t{match.problem.id}\t{title}\t{match.evidence}")


def measure_growth() -> None:
    for length in (LONGEST_BODY, 16 * LONGEST_BODY):
        times = {token: recognise(Report("", token * (length // len(token))))[1] for token in TOKENS}
        worst = max(times, key=times.__getitem__)
        print(f"{length:,} characters of one token: {1000 * times[worst]:.0f} ms at worst, for {worst!r}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, help="A tracker's name, such as tensorflow.")
@click.option(
    "--sample", "seed", type=int, help=f"Print {SAMPLE} matched reports of each tracker, drawn with this seed."
)
def main(folder: Path, only: tuple[str, ...], seed: int | None) -> None:
    print(f"loading, importing scikit-learn and training: {recognise(Report('It hangs', ''))[1]:.2f} s")
    measure_growth()
    for path in sorted(folder.glob("*.jsonl.gz")):
        if not only or path.name.partition(".")[0] in only:
            measure_tracker(path, seed)


if __name__ == "__main__":
    main()
