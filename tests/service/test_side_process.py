import asyncio
import os
import signal
import sys
from concurrent.futures import BrokenExecutor
from contextlib import aclosing
from functools import partial

import pytest

from tracetriage.service.side_process import SideProcess

KILLED_PARENT = """
import asyncio, os, signal
from tracetriage.service.side_process import SideProcess

async def main():
    side = SideProcess()
    print(await side.run(os.getpid), flush=True)
    os.kill(os.getpid(), signal.SIGKILL)

asyncio.run(main())
"""


@pytest.fixture
async def side():
    async with aclosing(SideProcess()) as process:
        yield process


async def test_one_other_process_does_the_work_until_it_has_been_idle(side):
    first = await side.run(os.getpid)
    await side.end_if_idle(seconds=600)
    os.kill(first, signal.SIGTERM)  # as systemd does, to every process of the service
    assert await side.run(os.getpid) == first != os.getpid()
    await side.end_if_idle(seconds=0)
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)


async def test_its_death_fails_only_the_work_in_hand(side):
    with pytest.raises(BrokenExecutor):
        await side.run(partial(os._exit, 1))
    assert await side.run(partial(sum, [1, 2])) == 3


async def test_it_ends_with_a_killed_service():
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", KILLED_PARENT, stdout=asyncio.subprocess.PIPE)
    output = await asyncio.wait_for(parent.stdout.read(), 60)  # the pipe closes once no process holds it
    assert int(output) != parent.pid
    assert await parent.wait() == -signal.SIGKILL
