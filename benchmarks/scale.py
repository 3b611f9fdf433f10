"""Measures a History of 10,000 and of 100,000 issues: matching, adding, memory, and rebuilding after a restart.

python -m benchmarks.scale TRACKERS_FOLDER

No public tracker here is that large, so a sample of real issues from all of them is repeated under new numbers.
Times are CPU time.
"""

import random
import resource
import shelve
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from tracetriage.domain.issue import Issue, Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import Encoder, model_folder
from tracetriage.engine import open_case
from tracetriage.search.digest import Digest
from tracetriage.search.issues.history import History
from tracetriage.search.vectors import Vectors
from tracetriage.settings import load_settings
from tracetriage.training.trackers import histories

SIZES = (10_000, 100_000)
DISTINCT = 10_000
QUERIES = 300  # further issues, which are not in the history
START = datetime(2015, 1, 1, tzinfo=UTC)


def sample(folder: Path) -> list[Thread]:
    issues = [thread for _, threads in histories(folder) for thread in threads]
    return random.Random(0).sample(issues, min(DISTINCT + QUERIES, len(issues)))


def renumbered(issue: Issue, number: int) -> Issue:
    """One issue an hour. One in twenty is marked as a duplicate."""
    mark = number // 40 if number % 20 == 0 else None
    return replace(issue, number=number, created_at=START + timedelta(hours=number), closed_at=None, duplicate_of=mark)


def store_digests(folder: Path, store: str) -> None:
    threads, encode = sample(folder), Encoder(model_folder(load_settings(), fetch=True))
    with shelve.open(store) as shelf:
        shelf["queries"] = [thread.issue for thread in threads[:QUERIES]]
        shelf["stored"] = [
            (replace(it.issue, body=""), open_case(it, Project()).reading.digest.to_bytes(), encode(it.issue))
            for it in threads[QUERIES:]
        ]


def measure(store: str, size: int) -> dict[str, float]:
    with shelve.open(store) as shelf:
        stored, queries = shelf["stored"], shelf["queries"]
    encode = Encoder(model_folder(load_settings(), fetch=False))
    history, started = History(), process_time()
    for number, (issue, data, vectors) in enumerate(islice(cycle(stored), size), 1):
        copy = vectors and Vectors(bytes(bytearray(vectors)))
        history.put(renumbered(issue, number), Digest.from_bytes(data), copy)
    rebuilt = process_time() - started
    times = []
    for number, query in enumerate(queries, size + 1):
        issue, moments = renumbered(query, number), [process_time()]
        digest = open_case(Thread(issue), Project()).reading.digest
        moments.append(process_time())
        history.put(issue, digest)
        moments.append(process_time())
        history.set_vectors(number, encode(issue))
        history.duplicates(issue, digest)
        history.pattern(issue, digest)
        times.append(np.diff([*moments, process_time()]) * 1000)
    _, adding, matching = np.percentile(times, 95, axis=0)
    return {
        "add one, p95 (ms)": adding,
        "match one with its vectors, p95 (ms)": matching,
        "read, add and match one, p95 (ms)": np.percentile(np.sum(times, axis=1), 95),
        "rebuild from stored digests and triage one (s)": rebuilt + times[0].sum() / 1000,
        "peak memory (MB)": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        / (1e6 if sys.platform == "darwin" else 1e3),
    }


def refit_tfidf(folder: Path, size: int) -> float:
    from sklearn.feature_extraction.text import TfidfVectorizer  # here, to keep it out of the memory figure

    texts = [f"{it.issue.title}\n\n{it.issue.body}" for it in islice(cycle(sample(folder)[QUERIES:]), size)]
    started = process_time()
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32).fit_transform(texts)
    (vectors @ vectors[-1].T).argmax()
    return (process_time() - started) * 1000


def main(folder: Path) -> None:
    # Each step gets a fresh process, so that its peak memory is its own.
    with TemporaryDirectory() as temporary, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        store = str(Path(temporary, "digests"))
        pool.submit(store_digests, folder, store).result()
        columns = []
        for size in SIZES:
            figures = pool.submit(measure, store, size).result()
            figures["refit TF-IDF for one (ms)"] = refit = pool.submit(refit_tfidf, folder, size).result()
            figures["times faster than refitting"] = refit / figures["read, add and match one, p95 (ms)"]
            columns.append(figures)
    print("| issues |", " | ".join(f"{size:,}" for size in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{figures[name]:,.1f}" for figures in columns), "|")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
