"""Measures what five siblings of 5,000 issues and 2,000 sections of docs add to a triage in the service, and memory.

python -m benchmarks.siblings_scale TRACKERS_FOLDER [--store FOLDER] [--pulls N]

One sample of real issues is spread over all six repositories under new numbers, so that every sibling is as near as the
repository itself. The siblings are private, so GitHub is never asked about them. Times are the process's CPU time, from
the store to the finished comment. Memory is what Python and NumPy allocate.
"""

import asyncio
import gzip
import json
import tracemalloc
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import click
import numpy as np

from benchmarks.scale import QUERIES, START, renumbered, sample
from tracetriage.config import parse_config
from tracetriage.domain.issue import Repository, Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder, model_folder
from tracetriage.engine import open_case
from tracetriage.jobs.service import Service, open_service
from tracetriage.read.pages import read_page
from tracetriage.search.digest import DIGEST_VERSION
from tracetriage.search.docs.index import section_vectors
from tracetriage.search.pulls.index import pull_digest
from tracetriage.search.vectors import Encode
from tracetriage.settings import load_settings
from tracetriage.store import Store
from tracetriage.store.docs import Page
from tracetriage.training.trackers import with_pulls

ISSUES, SECTIONS = 5000, 2000
# The first two have the same issues, and only the second has docs and siblings.
PLAIN, HOME, *SIBLINGS = (Repository(id, f"acme/part-{id}", private=True) for id in range(1, 8))


async def fill(store: Store, folder: Path, threads: Sequence[Thread], pull_count: int, encode: Encode) -> None:
    read = [(it.issue, open_case(it, Project()).reading.digest.to_bytes(), encode(it.issue) or b"") for it in threads]
    pulls = [it for tracker in with_pulls(folder) for it in tracker.pulls[-pull_count:]][:pull_count]
    read_pulls = [
        (replace(it, number=2 * ISSUES + place, created_at=START + timedelta(hours=place)), pull_digest(it), encode(it))
        for place, it in enumerate(pulls)
    ]
    for place, repository in enumerate([PLAIN, HOME, *SIBLINGS]):
        start = max(place - 1, 0) * len(read) // (1 + len(SIBLINGS))
        own = enumerate(islice(cycle(read), start, start + ISSUES), 1)
        part = [(renumbered(issue, number), digest, vectors) for number, (issue, digest, vectors) in own]
        await store.repositories.add(repository, 1, START)
        await store.issues.save(repository.id, [issue for issue, _, _ in part])
        await store.issues.save_digests(repository.id, DIGEST_VERSION, [(it, digest) for it, digest, _ in part])
        await store.vectors.save(repository.id, [(it, vectors) for it, _, vectors in part])
        await store.pulls.save(repository.id, [pull for pull, _, _ in read_pulls])
        await store.pulls.save_digests(repository.id, DIGEST_VERSION, [(it, d.to_bytes()) for it, d, _ in read_pulls])
        await store.pulls.save_vectors(repository.id, [(it, vectors or b"") for it, _, vectors in read_pulls])
    pages = pages_of(folder, encode)
    await store.docs.save(HOME.id, pages)
    await store.docs.save_vectors(HOME.id, pages)


def pages_of(folder: Path, encode: Encode) -> list[Page]:
    """The trackers' newest docs, repeated in further folders until there are enough."""
    lines = (
        line
        for path in sorted(folder.glob("*.docs.jsonl.gz"))
        for line in gzip.decompress(path.read_bytes()).splitlines()
    )
    texts = {each["path"]: each["text"] for each in map(json.loads, lines)}
    copies = ((f"docs/{copy}/{path}", text) for copy in count() for path, text in texts.items() if text)
    pages: list[Page] = []
    while sum(len(page.sections) for page in pages) < SECTIONS:
        path, text = next(copies)
        sections = read_page(path, text)
        pages.append(Page(path, tuple(sections), tuple(section_vectors(sections, encode)), "benchmark"))
    return pages


async def milliseconds(service: Service, thread: Thread, project: Project) -> float:
    case = open_case(thread, project)
    case.reading.digesting()
    started = process_time()
    await service.analyzer.run_with_own_fixes(case)
    return (process_time() - started) * 1000


async def measure(folder: Path, data: Path, pull_count: int) -> None:
    threads, settings = sample(folder), load_settings()
    encode, model = batch_encoder(settings, fetch=True), model_folder(settings, fetch=True)
    assert encode
    queries = [Thread(renumbered(it.issue, ISSUES + place)) for place, it in enumerate(threads[:QUERIES], 1)]
    plain = Project(PLAIN)
    home = Project(HOME, parse_config(f"siblings: {', '.join(each.full_name for each in SIBLINGS)}"))
    async with open_service(settings.model_copy(update={"data_dir": data, "sentence_model": model})) as service:
        if not await service.store.repositories.all():
            await fill(service.store, folder, threads[QUERIES:], pull_count, encode)
        passes = []
        for project in (plain, home):
            passes.append([await milliseconds(service, it, project) for it in queries][1:])  # the first loads indexes
            service.indexes.drop_idle(0)
        times = np.array(passes).T
        for name, values in {"alone": times[:, 0], "with both": times[:, 1], "added": np.diff(times)}.items():
            click.echo(f"| {name}, median and p95 (ms) | {np.median(values):.0f}, {np.percentile(values, 95):.0f} |")
        tracemalloc.start()
        await milliseconds(service, queries[0], home)
        held, kept = tracemalloc.get_traced_memory()[0] / 2**20, len(service.indexes)
        tracemalloc.stop()
    click.echo(
        f"| memory of the {kept} indexes kept, and INDEX_MEGABYTES | {held:.0f}, {settings.index_megabytes:.0f} |"
    )


@click.command(help=__doc__)
@click.argument("trackers", type=Path)
@click.option("--store", type=Path, help="A folder in which to keep the store for another run.")
@click.option("--pulls", default=2000, help="In each repository.")
def main(trackers: Path, store: Path | None, pulls: int) -> None:
    with TemporaryDirectory() as temporary:
        asyncio.run(measure(trackers, store or Path(temporary), pulls))


if __name__ == "__main__":
    main()
