"""What a repository's pull requests cost the running service: the import, a new issue's time, and memory.

python -m benchmarks.pull_mirror TRACKERS_FOLDER

Two services run side by side, with the same issues of `uv`. One also has its pull requests, repeated up to the number
asked for. New issues go to each in turn, so that the machine's load weighs on both alike.
"""

import asyncio
import gzip
import json
import os
import signal
import tempfile
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import click

from tests.fake_github import FakeGitHub, Repository
from tests.reports import CONFIG, DEVICE_ASSERT
from tracetriage.embeddings import batch_encoder, model_folder
from tracetriage.mirror.indexes import Indexes
from tracetriage.settings import Settings, load_settings
from tracetriage.store.opening import open_store
from tracetriage.store.vectors import UNREADABLE

from .processes import UNPACED, Process
from .service import MEMORY, NO_SEARCH

Lines = list[dict[str, Any]]
SETTINGS = UNPACED | {"CATCH_UP_SECONDS": "86400"}
ISSUE_SECONDS = 'tracetriage_job_seconds_sum{kind="issue"}'
CPU = "process_cpu_seconds_total"
ISSUE_JOBS = 'tracetriage_job_seconds_count{kind="issue"}'


@dataclass
class Side:
    github: FakeGitHub
    service: Process
    repository: Repository
    seconds: list[float] = field(default_factory=list)  # that each issue's job took
    cpu: list[float] = field(default_factory=list)  # and the whole process meanwhile

    async def triage(self, title: str, body: str) -> None:
        jobs, before = await self.service.metric(ISSUE_JOBS), await self.service.metric(ISSUE_SECONDS)
        cpu = await self.service.metric(CPU)
        self.github.open_issue(self.repository, title, body)
        while await self.service.metric(ISSUE_JOBS) == jobs:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        self.cpu.append(await self.service.metric(CPU) - cpu)
        self.seconds.append(await self.service.metric(ISSUE_SECONDS) - before)
        await self.service.idle()


def _lines(path: Path) -> Lines:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


async def _add_vectors(folder: Path, repository: Repository) -> None:
    """From the commands' cache, as making them takes longer than all the rest."""
    encode = batch_encoder(load_settings(), fetch=True)
    assert encode
    async with open_store(Settings(data_dir=folder / "data", database_url=None)) as (store, _):
        while numbers := await store.pulls.lacking_vectors(repository.id, 1000):
            pulls = (await store.pulls.get(repository.id, numbers)).values()
            await store.pulls.save_vectors(repository.id, [(pull, encode(pull) or UNREADABLE) for pull in pulls])
        while numbers := await store.vectors.lacking(repository.id, 1000):
            issues = (await store.issues.get(repository.id, numbers)).values()
            await store.vectors.save(repository.id, [(issue, encode(issue) or UNREADABLE) for issue in issues])
        started = time.process_time()
        async with Indexes(store, 2**40).with_pulls(repository.id) as (_, held):
            click.echo(f"loading the indexes with {len(held):,}: {time.process_time() - started:.1f} s of CPU time")


async def _imported(stack: AsyncExitStack, folder: Path, issues: Lines, pulls: Lines, releases: Lines) -> Side:
    """The service is started again afterwards, so that its memory is that of the indexes and not of the import."""
    await asyncio.to_thread(folder.mkdir)
    github = await stack.enter_async_context(FakeGitHub())
    service = await stack.enter_async_context(Process(github, folder, **SETTINGS, SENTENCE_MODEL="off"))
    github.limits.enabled, github.webhook_url = False, service.webhook_url
    repository = github.create_repository("acme/uv", files={CONFIG: NO_SEARCH})
    github.seed(repository, issues + pulls)
    github.seed_releases(repository, releases)
    started = time.monotonic()
    github.install(repository)
    await github.delivered()
    await service.idle()
    if pulls:
        listed = len(github.calls("issues/list-for-repo"))
        detailed = sum("...Pull" in each.body["query"] for each in github.calls("graphql"))
        click.echo(
            f"import of {len(issues):,} issues and {len(pulls):,} pull requests: {time.monotonic() - started:.0f} s, "
            f"{listed} requests for the list of both, and {detailed} for the pull requests alone"
        )
    await service.end(signal.SIGTERM)
    await _add_vectors(folder, repository)
    model = str(model_folder(load_settings(), fetch=True))
    service = await stack.enter_async_context(Process(github, folder, **SETTINGS, SENTENCE_MODEL=model))
    github.webhook_url = service.webhook_url
    await asyncio.sleep(2)
    await service.idle()
    await Side(github, service, repository).triage(*DEVICE_ASSERT)  # it loads the indexes
    return Side(github, service, repository)


async def _measure(folder: Path, trackers: Path, size: int, known: int, new: int) -> None:
    issues, releases = _lines(trackers / "uv.jsonl.gz"), _lines(trackers / "uv.releases.jsonl.gz")
    earlier: Lines = [line | {"comments": [], "label_events": []} for line in issues[-known - new : -new]]
    real = islice(cycle(_lines(trackers / "uv.pulls.jsonl.gz")), size)
    pulls = [line | {"number": number} for number, line in enumerate(real, issues[-1]["number"] + 1)]
    async with AsyncExitStack() as stack:
        sides = {
            count: await _imported(stack, folder / str(count), earlier, pulls[:count], releases) for count in (0, size)
        }
        for line in issues[-new:]:
            for side in sides.values():
                await side.triage(line["title"], line["body"])
        for count, side in sides.items():
            p50, p95 = median(side.seconds) * 1000, quantiles(side.seconds, n=20)[18] * 1000
            memory, cpu = await side.service.metric(MEMORY) / 1e6, quantiles(side.cpu, n=20)[18] * 1000
            click.echo(
                f"with {count:,}: p50 {p50:.0f} ms, p95 {p95:.0f} ms, p95 of CPU time {cpu:.0f} ms, {memory:.0f} MB"
            )
    click.echo(f"load average: {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


@click.command()
@click.argument("trackers", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--pulls", default=20_000, show_default=True)
@click.option("--issues", default=1000, show_default=True, help="In the history.")
@click.option("--new", default=200, show_default=True, help="Issues that are timed.")
def main(trackers: Path, pulls: int, issues: int, new: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_measure(Path(folder), trackers, pulls, issues, new))


if __name__ == "__main__":
    main()
