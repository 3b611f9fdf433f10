"""A second process for long computations. In a thread, they would hold the interpreter while webhooks wait."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from ..domain.job import Job
from ..settings.logs import current_job, start_logging

T = TypeVar("T")
IDLE_SECONDS = 60


class SideProcess:
    """It starts when it is needed, which takes a few seconds."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._in_hand = 0
        self._used_at = 0.0

    async def run(self, work: Callable[[], T]) -> T:
        """`work` must be picklable. If the process dies, this raises, and the next call starts another."""
        level = logging.getLevelName(logging.getLogger().level)
        pool = self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin, (level,))
        self._in_hand += 1
        try:
            with _deaf_to_signals():
                done = pool.submit(_as_part_of, current_job.get(), work)
            return await asyncio.wrap_future(done)
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = None
            raise
        finally:
            self._in_hand -= 1
            self._used_at = time.monotonic()

    async def end_if_idle(self, seconds: float = IDLE_SECONDS) -> None:
        if not self._in_hand and time.monotonic() - self._used_at >= seconds:
            await self.aclose()

    async def aclose(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await asyncio.to_thread(pool.shutdown)


@contextmanager
def _deaf_to_signals() -> Iterator[None]:
    """A process that starts in the block stays so. Ctrl-C and systemd signal it too, but it must finish its work."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin(log_level: str) -> None:
    os.nice(10)  # where cores are few, webhooks and pages go first
    start_logging(log_level)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _as_part_of(job: Job | None, work: Callable[[], T]) -> T:
    current_job.set(job)
    return work()
