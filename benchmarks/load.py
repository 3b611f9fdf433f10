"""Acknowledgements under load during an import, beside a bare aiohttp handler that only checks the signature.

The fake GitHub, the service and the sender are separate processes, so that none of them times another's work.
"""

import asyncio
import gzip
import hmac
import json
import multiprocessing
import signal
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import click
from aiohttp import web

from tests.fake_github import FakeGitHub
from tests.postgres import Postgres, free_port
from tests.reports import DEVICE_ASSERT
from tracetriage.domain.job import IssueJob
from tracetriage.settings import Settings
from tracetriage.store.opening import open_store

from .processes import Process

HISTORY = 20_000
SPAWN = multiprocessing.get_context("spawn")


@dataclass(frozen=True)
class Answers:
    milliseconds: list[float]
    refused: int

    def __str__(self) -> str:
        times = self.milliseconds
        spread = f"p50 {median(times):.1f} ms, p99 {quantiles(times, n=100)[98]:.1f} ms, most {max(times):.0f} ms"
        return f"{len(times)} deliveries, {self.refused} refused, {spread}"


def signature(secret: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()


def send(url: str, secret: str, bodies: list[bytes], rate: int) -> Answers:
    """On a fixed schedule, and timed from it: a slow answer delays no later delivery and hides no wait."""

    async def one(session: aiohttp.ClientSession, body: bytes, due: float) -> tuple[float, bool]:
        headers = {"X-GitHub-Event": "issues", "X-Hub-Signature-256": signature(secret, body)}
        async with session.post(url, data=body, headers=headers) as answer:
            return (time.monotonic() - due) * 1000, answer.ok

    async def all_of_them() -> list[tuple[float, bool]]:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=500)) as session:
            start, tasks = time.monotonic(), []
            for index, body in enumerate(bodies):
                await asyncio.sleep(start + index / rate - time.monotonic())
                tasks.append(asyncio.create_task(one(session, body, start + index / rate)))
            return await asyncio.gather(*tasks)

    results = asyncio.run(all_of_them())
    return Answers([taken for taken, _ in results], sum(not ok for _, ok in results))


def serve_bare(port: int, secret: str) -> None:
    async def check(request: web.Request) -> web.Response:
        signed = hmac.compare_digest(request.headers["X-Hub-Signature-256"], signature(secret, await request.read()))
        return web.Response(status=202 if signed else 401)

    app = web.Application()
    app.router.add_post("/", check)
    web.run_app(app, host="127.0.0.1", port=port, print=None, access_log=None)


async def send_apart(url: str, secret: str, bodies: list[bytes], rate: int) -> Answers:
    with ProcessPoolExecutor(1, SPAWN) as sender:
        return await asyncio.wrap_future(sender.submit(send, url, secret, bodies, rate))


async def _bare(secret: str, bodies: list[bytes], rate: int) -> Answers:
    port = free_port()
    server = SPAWN.Process(target=serve_bare, args=(port, secret))
    server.start()
    try:
        await asyncio.sleep(15)
        return await send_apart(f"http://127.0.0.1:{port}/", secret, bodies, rate)
    finally:
        server.kill()


async def _run(
    history: list[dict[str, object]], folder: Path, python: str, database: str, rate: int, seconds: int
) -> int:
    """Return how many deliveries were lost. Each is a new issue, in a repository that is being imported too."""
    async with FakeGitHub() as github, Process(github, folder, python=python, DATABASE_URL=database) as service:
        github.limits.enabled = False
        large, busy = github.create_repository("acme/large"), github.create_repository("other/busy")
        github.seed(large, history)
        github.install(busy)
        bodies = []
        for _ in range(rate * seconds):
            github.open_issue(busy, *DEVICE_ASSERT)
            bodies.append(github.last_event.body)

        github.webhook_url = service.webhook_url
        github.install(large)
        await github.until(lambda: len(github.calls("issues/list-for-repo")) > 1, seconds=120)
        click.echo(f"{python}: {await send_apart(service.webhook_url, github.webhook_secret, bodies, rate)}")
        await service.end(signal.SIGKILL)

        async with open_store(Settings(data_dir=folder / "data", database_url=database or None)) as (store, queue):
            waiting = [item.job for item in await queue.waiting()]
            kept = {job.number for job in waiting if isinstance(job, IssueJob) and job.repository == busy.id}
            kept |= {number for number, issue in busy.issues.items() if issue.bot_comments}
            imported, besides = await store.issues.count(large.id), await store.issues.count(busy.id)
        lost = len(busy.issues.keys() - kept)
        click.echo(f"  after kill -9, lost: {lost}; imported: {imported} of {len(history)}, and {besides} new ones")
        if python == sys.executable:
            click.echo(f"bare aiohttp: {await _bare(github.webhook_secret, bodies, rate)}")
        return lost


@click.command()
@click.argument("trackers", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--database", type=click.Choice(["sqlite", "postgresql"]), default="sqlite")
@click.option("--rate", default=200)
@click.option("--seconds", default=60)
@click.option("--beside", multiple=True, help="The Python of another release, whose service is measured first.")
def main(trackers: Path, database: str, rate: int, seconds: int, beside: tuple[str, ...]) -> None:
    with gzip.open(trackers / "titanium.jsonl.gz", "rt", encoding="utf-8") as lines:
        history = [json.loads(line) for line in islice(lines, HISTORY)]
    lost = 0
    with Postgres() if database == "postgresql" else nullcontext() as postgres:
        for python in (*beside, sys.executable):
            with tempfile.TemporaryDirectory() as folder:
                url = postgres.new_database() if postgres else ""
                lost += asyncio.run(_run(history, Path(folder), python, url, rate, seconds))
    raise SystemExit(1 if lost else 0)


if __name__ == "__main__":
    main()
