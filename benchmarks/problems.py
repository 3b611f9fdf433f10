"""Measures known-problem recognition: accuracy on labelled reports, counts on real trackers, and speed.

python -m benchmarks.problems [TRACKERS_FOLDER] [--only NAME]...
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import process_time
from typing import Any

import click

from tracetriage.files.opening import opened
from tracetriage.problems.catalog import shipped_catalog
from tracetriage.problems.problem import ProblemMatch
from tracetriage.read import read_report
from tracetriage.read.report import Report
from tracetriage.training.trackers import files_in

CASES = Path(__file__).parent / "cases" / "problems.jsonl"  # held out: never tune on these
LONGEST_BODY = 65_536  # GitHub's limit
TOKENS = [*"a \n.-§", "not ", "hangs ", "no segfault\n", "it freezes. ", "SIGSEGVx", "a.so", "CUDA out of memory "]


def json_lines(path: Path) -> Iterator[Any]:
    with opened(str(path)) as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def recognise(report: Report) -> tuple[tuple[ProblemMatch, ...], float]:
    start = process_time()
    return shipped_catalog().recognise(report), process_time() - start


def measure_cases() -> None:
    """Each case lists its acceptable answers, with null for "no known problem"."""
    stated, due = [], []
    for case in json_lines(CASES):
        matches, _ = recognise(read_report(case["title"], case["body"]))
        is_right = bool(matches) and matches[0].problem.id in case["expect"]["problem"]
        if matches:
            stated.append(is_right)
        if None not in case["expect"]["problem"]:
            due.append(is_right)
    for name, outcomes in [("precision", stated), ("recall", due)]:
        print(f"{name}: {sum(outcomes) / len(outcomes):.3f} ({sum(outcomes)} of {len(outcomes)})")


def measure_tracker(path: Path) -> None:
    matched, issues, seconds = [], 0, 0.0
    for issue in json_lines(path):
        matches, took = recognise(read_report(issue["title"] or "", issue["body"] or ""))
        issues, seconds = issues + 1, seconds + took
        matched += [match.problem.id for match in matches[:1]]
    print(f"{path.name}: {len(matched)} of {issues} issues have a problem; {1000 * seconds / issues:.2f} ms an issue")
    for key, count in Counter(matched).most_common():
        print(f"  {count:5} {key}")


def measure_growth() -> None:
    for length in (LONGEST_BODY, 16 * LONGEST_BODY):
        times = {token: recognise(Report("", token * (length // len(token))))[1] for token in TOKENS}
        worst = max(times, key=times.__getitem__)
        print(f"{length:,} characters of one token: {1000 * times[worst]:.0f} ms at worst, for {worst!r}")


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, help="A tracker's name, such as tensorflow.")
def main(folder: Path | None, only: tuple[str, ...]) -> None:
    paths = [path for name, path in (files_in(folder) if folder else {}).items() if not only or name in only]
    print(f"loading: {recognise(Report('It hangs', ''))[1]:.2f} s")
    measure_growth()
    measure_cases()
    for path in paths:
        measure_tracker(path)


if __name__ == "__main__":
    main()
