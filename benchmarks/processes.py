"""The real `tracetriage serve` and `tracetriage worker`, as processes pointed at the fake GitHub."""

import asyncio
import os
import signal
import sys
from pathlib import Path
from typing import Self

import aiohttp

from tests.fake_github import FakeGitHub
from tests.postgres import free_port

UNPACED = {"WRITE_INTERVAL_SECONDS": "0", "CAP_PER_REPOSITORY": "1000000", "CAP_PER_PERSON": "1000000"}


class Process:
    def __init__(
        self, github: FakeGitHub, folder: Path, command: str = "serve", python: str = sys.executable, **settings: str
    ) -> None:
        port = str(free_port())
        self.url = f"http://127.0.0.1:{port}"
        self.webhook_url = f"{self.url}/api/github/webhooks"
        self.log = folder / f"{command}-{port}.log"
        self._folder, self._python = folder, python
        self._arguments = [command, "--listen"] if command == "worker" else [command]
        place = {"HOST": "127.0.0.1", "PORT": port, "DATA_DIR": str(folder / "data"), "DATABASE_URL": ""}
        self._environment = {**os.environ, **github.environment(), **place, **settings}

    async def __aenter__(self) -> Self:
        await self.start()
        try:
            await self.ready()
        except BaseException:
            await self.end(signal.SIGKILL)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.end(signal.SIGKILL)

    async def start(self) -> None:
        with self.log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                self._python, "-m", "tracetriage", *self._arguments,
                env=self._environment, cwd=self._folder, stdout=log, stderr=log,
            )  # fmt: skip

    async def end(self, how: signal.Signals) -> int:
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await self.process.wait()

    async def ready(self) -> None:
        await self._until(idle=False)

    async def idle(self) -> None:
        """Wait until no job is due."""
        await self._until(idle=True)

    async def metric(self, name: str) -> float:
        async with aiohttp.request("GET", f"{self.url}/metrics") as answer:
            lines = (await answer.text()).splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(name))

    async def _until(self, idle: bool) -> None:
        while self.process.returncode is None:
            try:
                async with aiohttp.request("GET", f"{self.url}/readyz") as answer:
                    if answer.ok and not (idle and (await answer.json())["jobs"]):
                        return
            except aiohttp.ClientError:
                pass
            await asyncio.sleep(0.1)
        raise RuntimeError(f"the process ended:\n{self.log.read_text()[-2000:]}")
