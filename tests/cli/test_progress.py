import io
import queue
import sys

import pytest

from tracetriage.cli import _progress
from tracetriage.cli._progress import shown_progress, shown_status


class Stream(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty, self.written = lambda: is_terminal, queue.Queue()

    def write(self, text):
        self.written.put(text)
        return super().write(text)

    def wait_for(self, line):
        while self.written.get(timeout=60) != f"{line}\n":
            pass


@pytest.fixture(autouse=True)
def _a_plain_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)


def test_a_terminal_gets_bars(monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream := Stream(is_terminal=True))
    with shown_progress() as progress:
        assert list(progress.track(range(1200), description="Reading [red]")) == list(range(1200))
    assert all(part in stream.getvalue() for part in ("Reading [red]", "━", "1,200 of 1,200"))


def test_a_short_run_leaves_a_pipe_empty(monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream := Stream(is_terminal=False))
    with shown_progress() as progress:
        list(progress.track(range(3)))
    assert stream.getvalue() == ""


def test_a_long_run_gives_a_pipe_plain_lines(monkeypatch):
    monkeypatch.setattr(_progress, "LINE_SECONDS", 0.001)
    monkeypatch.setattr(sys, "stderr", stream := Stream(is_terminal=False))
    with shown_progress() as progress:
        progress.add_task("Replaying", total=2000, completed=1500)
        stream.wait_for("Replaying: 1,500 of 2,000")
        progress.add_task("Copying", total=None, completed=7)
        stream.wait_for("Copying: 7")
    assert stream.getvalue() == "Replaying: 1,500 of 2,000\nCopying: 7\n"


def test_a_pipe_is_told_how_many_are_done(monkeypatch):
    monkeypatch.setattr(_progress, "LINE_SECONDS", 0.001)
    monkeypatch.setattr(sys, "stderr", stream := Stream(is_terminal=False))
    with shown_progress() as progress:
        for done in progress.track(range(3), description="Replaying"):
            stream.wait_for(f"Replaying: {done} of 3")
    assert stream.getvalue().startswith("Replaying: 0 of 3\nReplaying: 1 of 3\nReplaying: 2 of 3\n")


def test_a_terminal_that_is_anothers_gets_lines_too(monkeypatch):
    monkeypatch.setattr(_progress, "LINE_SECONDS", 0.001)
    monkeypatch.setattr(sys, "stderr", stream := Stream(is_terminal=True))
    with shown_status(bars=False) as say:
        say("Fetching docs")
        stream.wait_for("Fetching docs")
        say("")
    assert stream.getvalue() == "Fetching docs\n"
