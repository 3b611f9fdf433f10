"""Measures what 20,000 pull requests cost beside 10,000 issues: memory, reading them, and each kind of matching.

python -m benchmarks.pulls_scale TRACKERS_FOLDER

They are the newest of all the trackers that have pull requests, under new numbers and dates. Times are CPU time.
Memory is what Python and NumPy allocate, so it leaves out the allocator's waste.
"""

import pickle
import sys
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from time import process_time
from typing import TypeVar

import numpy as np

from benchmarks.scale import START
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.engine import open_case
from tracetriage.search.issues.history import History
from tracetriage.search.pulls.history import PullHistory
from tracetriage.search.pulls.index import pull_digest
from tracetriage.settings import load_settings
from tracetriage.training.trackers import with_pulls

T = TypeVar("T")

PULLS, ISSUES, QUERIES = 20_000, 10_000, 300


def timed(name: str, work: Callable[[T], object], items: Iterable[T]) -> None:
    times = []
    for item in items:
        started = process_time()
        work(item)
        times.append((process_time() - started) * 1000)
    print(f"| {name}, median and p95 (ms) | {np.median(times):.1f}, {np.percentile(times, 95):.1f} |", flush=True)


def main(folder: Path) -> None:
    trackers, encode = list(with_pulls(folder)), batch_encoder(load_settings(), fetch=True)
    issues, pulls = History(), PullHistory()
    for number, thread in enumerate([it for each in trackers for it in each.threads][-ISSUES:], 1):
        issue = replace(thread.issue, number=number, created_at=START + timedelta(hours=2 * number))
        issues.put(issue, open_case(thread, Project()).reading.digest, encode(issue) if encode else None)
    newest = [it for each in trackers for it in each.pulls][-PULLS:]
    timed("read a pull request", pull_digest, newest)
    stored = []
    for place, pull in enumerate(newest):
        at = START + timedelta(hours=place)
        pull = replace(pull, number=ISSUES + 1 + place, created_at=at, closed_at=pull.closed_at and at)
        pull = replace(pull, merged_at=pull.merged_at and at)
        stored.append(pickle.dumps((pull, pull_digest(pull), encode(pull) if encode else None)))
    tracemalloc.start()
    for row in stored:
        pulls.put(*pickle.loads(row))  # copies, as if from a store
    held, _ = tracemalloc.get_traced_memory()
    print(f"| memory, measured and as it reckons (MB) | {held / 1e6:.0f}, {pulls.nbytes / 1e6:.0f} |")
    tracemalloc.stop()
    reports, end = list(issues.index.entries.values())[-QUERIES:], START + timedelta(hours=PULLS)
    timed("for a new issue", lambda it: pulls.for_report(it, issues), reports)
    timed("suspects among 1,000", lambda it: pulls.suspects(it, end - timedelta(hours=1000), end, ["a/b.py"]), reports)
    timed("for a new pull request", lambda it: pulls.addressed_by(it, issues), list(pulls.index.entries)[-QUERIES:])
    timed("maybe fixed, one issue", lambda it: pulls.maybe_fixed(it, issues), range(1, ISSUES, ISSUES // QUERIES))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
