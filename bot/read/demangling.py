"""Demangling, in a process of its own: a symbol of 150 characters can take the library minutes and gigabytes."""

import json
import logging
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_PROGRAM = Path(__file__).with_name("demangler.py")

log = logging.getLogger(__name__)


class _Helper:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._spent = False

    def demangle(self, symbol: str) -> str:
        if self._spent:
            return symbol
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", _PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert self._process.stdin
        assert self._process.stdout
        try:
            self._process.stdin.write(f"{json.dumps(symbol)}\n".encode())
            self._process.stdin.flush()
            return str(json.loads(self._process.stdout.readline()))
        except (OSError, ValueError):
            log.warning("Demangling went over its limits, so the report's remaining symbols stay as they are")
            self._spent = True
            return symbol

    def close(self) -> None:
        if self._process:
            with suppress(OSError):
                self._process.communicate()


_helper: ContextVar[_Helper | None] = ContextVar("helper", default=None)


@contextmanager
def one_budget() -> Iterator[None]:
    """All symbols in the block share one process, and so its limits. It starts only if there is one."""
    helper = _Helper()
    token = _helper.set(helper)
    try:
        yield
    finally:
        _helper.reset(token)
        helper.close()


def demangle(symbol: str) -> str:
    """The symbol as it is, if it can't be read."""
    if helper := _helper.get():
        return helper.demangle(symbol)
    with one_budget():
        return demangle(symbol)
