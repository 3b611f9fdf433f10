"""Input at and past each stated limit, every case in a process of its own under a cap on memory and CPU time."""

import asyncio
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

import aiohttp
import click

from tests.fake_github import FakeGitHub
from tracetriage.config import parse_config
from tracetriage.domain.errors import UserError
from tracetriage.domain.issue import Comment, Issue, Thread
from tracetriage.domain.project import Project
from tracetriage.engine import open_case, triage
from tracetriage.github.attachments import MAX_BYTES, MAX_FILES, fetch_attachment
from tracetriage.settings import Settings
from tracetriage.web.server import serving
from tracetriage.web.webhooks import MAX_PAYLOAD

from .load import signature

MEMORY_CAP = 2**30
SECONDS_CAP = 60
BODY = 65_536
FRAMES = 'Traceback (most recent call last):\n  File "app/a.py", line 1, in run\nKeyError: 1\n'


def _filled(piece: str, size: int) -> str:
    return (piece * (size // len(piece) + 1))[:size]


def _triage(body: str, replies: int = 0, attachments: tuple[str, ...] = ()) -> str:
    comments = tuple(Comment(number, body, "reporter") for number in range(replies))
    case = open_case(Thread(Issue("Crash", body, author="reporter"), comments, attachments=attachments), Project())
    result = triage(replace(case, asked=True))
    return f"a comment of {len(result.comment or '')} characters"


async def _attachments(size: int) -> str:
    async with FakeGitHub() as github:
        link = github.attach("run.log", _filled(FRAMES, size).encode())
        fetched = await asyncio.gather(*(fetch_attachment(link, github.web_url) for _ in range(MAX_FILES)))
    texts = tuple(filter(None, fetched))
    return f"{len(texts)} read; {_triage('See the logs.', attachments=texts)}"


async def _payload(size: int) -> str:
    body = f'{{"action": "opened", "padding": [{_filled("0,", size // 2 * 2 - 40)}0]}}'.encode()
    with tempfile.TemporaryDirectory() as folder:
        async with FakeGitHub() as github:
            values = {name.lower(): value for name, value in github.environment().items()}
            settings = Settings.model_validate(values | {"data_dir": Path(folder), "database_url": None, "port": 0})
            headers = {"X-GitHub-Event": "ping", "X-Hub-Signature-256": signature(github.webhook_secret, body)}
            async with (
                serving(settings) as running,
                aiohttp.request(
                    "POST", f"{running.url}/api/github/webhooks", data=BytesIO(body), headers=headers
                ) as answer,
            ):
                return f"status {answer.status}"


def _config(text: str) -> str:
    parse_config(text)
    return "accepted"


def _problem(pattern: str) -> str:
    own = ("own.yml", f"title: Own\nadvice: Text.\nsigns: [{{pattern: '{pattern}'}}]\n")
    open_case(Thread(Issue("Crash", "a" * BODY)), Project(problem_files=(own,)))
    return "accepted and run"


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
CASES: dict[str, Callable[[], str]] = {
    "payload at the limit": lambda: asyncio.run(_payload(MAX_PAYLOAD)),
    "payload past it": lambda: asyncio.run(_payload(2 * MAX_PAYLOAD)),
    "body of traces": partial(_triage, _filled(FRAMES, BODY)),
    "body of one token": partial(_triage, _filled("at ", BODY)),
    "body of costly symbols": partial(_triage, _filled(f"./app(_Z1f{'SaI' * 28}i+0x1)[0x4011]\n", BODY)),
    "500 replies of traces": partial(_triage, _filled(FRAMES, BODY), replies=500),
    "attachments at the limit": lambda: asyncio.run(_attachments(MAX_BYTES)),
    "attachments past it": lambda: asyncio.run(_attachments(2 * MAX_BYTES)),
    "config at the limit": partial(_config, "ignore:\n  labels:\n" + "  - a\n" * 16_000),
    "config past it": partial(_config, "# padding\n" * 2_000_000),
    "config nested deeply": partial(_config, "ping: " + "[" * 50_000),
    "config of doubling aliases": partial(_config, ALIASES),
    "pattern that backtracks": partial(_problem, "(a+)+b"),
    "pattern past the limit": partial(_problem, ".{900}.{900}"),
}


def _try(name: str) -> str:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))
    _triage(FRAMES)  # loads the models
    started = time.process_time()
    try:
        result = CASES[name]()
    except UserError as error:
        result = f"refused: {str(error)[:100]}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"{time.process_time() - started:5.2f} s {peak:4} MB  {result}"


@click.command()
def main() -> None:
    over = 0
    for name in CASES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            try:
                click.echo(f"{name:28} {process.submit(_try, name).result()}")
            except (BrokenProcessPool, MemoryError):
                click.echo(f"{name:28} went over a cap")
                over += 1
    raise SystemExit(over)


if __name__ == "__main__":
    main()
