"""The `tracetriage` command as people run it: in a process of its own, with nothing but the given settings."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

from tracetriage.settings import Settings


def _inherited():
    """A developer's own settings, or CI's, must not reach it."""
    ours = {name.upper() for name in Settings.model_fields} - {"SENTENCE_MODEL"}  # which conftest.py turns off
    return {name: value for name, value in os.environ.items() if name not in ours and not name.startswith("GITHUB_")}


@asynccontextmanager
async def started(folder, environment, *arguments):
    process = await asyncio.create_subprocess_exec(
        *[sys.executable, "-m", "tracetriage", *arguments],
        cwd=folder,
        env=_inherited() | environment,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
            await process.communicate()


async def run(folder, environment, *arguments):
    """Return the exit code and the output."""
    async with started(folder, environment, *arguments) as process, asyncio.timeout(180):
        output, _ = await process.communicate()
    return process.returncode, output.decode()


async def killed(github, folder, environment, *arguments, on, skip):
    """Kill it while it waits for an answer to the operation `on`, after `skip` others."""
    github.faults.add("slow", on=on, skip=skip, seconds=3600)
    async with started(folder, environment, *arguments) as process:
        await github.until(lambda: any(each.fault == "slow" for each in github.requests), 180)
        process.kill()
        await process.communicate()


def isolate(monkeypatch, folder):
    """The same for `load_settings` in this process."""
    for name in os.environ.keys() - _inherited().keys():
        monkeypatch.delenv(name)
    monkeypatch.chdir(folder)
