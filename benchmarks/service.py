"""The running service: how soon a comment follows its webhook, memory under repeated events, and a large restart."""

import asyncio
import signal
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, quantiles

import click

from tests.fake_github import FakeGitHub, Repository
from tests.reports import CONFIG, DEVICE_ASSERT, HANG, RANDOM_DEVICE, SEGFAULT
from tracetriage.domain.issue import Thread
from tracetriage.domain.project import Project
from tracetriage.engine import open_case
from tracetriage.files.histories import read_history
from tracetriage.search.digest import DIGEST_VERSION
from tracetriage.settings import Settings
from tracetriage.store.opening import open_store

from .processes import UNPACED, Process

REPORTS = [DEVICE_ASSERT, RANDOM_DEVICE, SEGFAULT, HANG]
NO_SEARCH = "upstream: {search: false}\nping: {default: on-call}\n"
LABELLING = "labels: {problems: {cuda-device-assert: bug, random-device: bug, native-segfault: bug, hang: bug}}\n"
MEMORY = "process_resident_memory_bytes"


async def _installed(github: FakeGitHub, service: Process, name: str, config: str) -> Repository:
    github.limits.enabled = False
    github.webhook_url = service.webhook_url
    repository = github.create_repository(name, files={CONFIG: config}, labels=["bug"])
    github.install(repository)
    await _settle(github, service)
    return repository


async def _settle(github: FakeGitHub, service: Process) -> None:
    await github.delivered()
    await service.idle()


async def _latency(folder: Path, count: int = 40) -> None:
    """With the default pace of writes. Each author is new, so no role is cached."""
    async with FakeGitHub() as github, Process(github, folder) as service:
        for name, config in [("plain", NO_SEARCH), ("labelling", NO_SEARCH + LABELLING)]:
            repository = await _installed(github, service, f"{name}/app", config)
            seconds, calls = [], []
            for index in range(count + 1):
                before, started = len(github.requests), time.monotonic()
                await github.wait_for_comment(
                    github.open_issue(repository, *REPORTS[index % 4], by=f"reporter-{index}")
                )
                seconds.append(time.monotonic() - started)
                await asyncio.sleep(1)
                await _settle(github, service)
                calls.append(len(github.requests) - before)
            warm = seconds[1:]
            click.echo(
                f"{name}: p50 {median(warm):.2f} s, p95 {quantiles(warm, n=20)[18]:.2f} s, "
                f"at most {max(calls[1:])} calls (the first issue: {seconds[0]:.2f} s, {calls[0]} calls)"
            )


async def _memory(folder: Path, issues: int = 100, rounds: int = 100) -> None:
    """Each round repeats an event for every issue. In each tenth the text has changed, which takes a whole triage."""
    async with FakeGitHub() as github, Process(github, folder, **UNPACED) as service:
        repository = await _installed(github, service, "acme/app", NO_SEARCH)
        opened = [github.open_issue(repository, *REPORTS[index % 4]) for index in range(issues)]
        await _settle(github, service)
        for round_number in range(1, rounds + 1):
            for index, issue in enumerate(opened):
                github.edit_issue(issue, body=f"{REPORTS[index % 4][1]}\n\nSeen {round_number // 10} times.")
            await _settle(github, service)
            if round_number in (rounds // 10, rounds // 2, rounds):
                triages, memory = await service.metric("tracetriage_triages_total"), await service.metric(MEMORY)
                click.echo(f"after {round_number * issues} events and {triages:.0f} triages: {memory / 2**20:.0f} MB")


async def _restart(folder: Path, trackers: Path, size: int = 100_000, distinct: int = 5000) -> None:
    """The store is filled directly, with the digests of real issues repeated."""
    real = read_history(trackers / "rust.jsonl.gz").issues[:distinct]
    digests = [open_case(Thread(issue), Project()).reading.digest.to_bytes() for issue in real]
    async with FakeGitHub() as github, Process(github, folder) as service:
        repository = await _installed(github, service, "acme/app", NO_SEARCH)
        await service.end(signal.SIGTERM)
        async with open_store(Settings(data_dir=folder / "data", database_url=None)) as (store, _):
            for start in range(0, size, distinct):
                copies = [
                    replace(issue, number=number, created_at=datetime(2015, 1, 1, tzinfo=UTC) + timedelta(hours=number))
                    for number, issue in enumerate(real, start + 1)
                ]
                await store.issues.save(repository.id, copies)
                await store.issues.save_digests(repository.id, DIGEST_VERSION, list(zip(copies, digests, strict=True)))
        repository.last_number = size
        started = time.monotonic()
        await service.start()
        await service.ready()
        await github.wait_for_comment(github.open_issue(repository, *DEVICE_ASSERT), seconds=600)
        taken, memory = time.monotonic() - started, await service.metric(MEMORY) / 2**20
        click.echo(f"{size} issues: the first comment {taken:.1f} s after the start, with {memory:.0f} MB")


@click.command()
@click.argument("measure", type=click.Choice(["latency", "memory", "restart"]))
@click.argument("trackers", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(measure: str, trackers: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if measure == "restart":
            asyncio.run(_restart(Path(folder), trackers))
        else:
            asyncio.run((_latency if measure == "latency" else _memory)(Path(folder)))


if __name__ == "__main__":
    main()
