"""How far a long command is, on standard error: bars on a terminal, and a line now and then in a pipe or a log."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Event, Thread

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TextColumn, TimeRemainingColumn
from rich.text import Text

LINE_SECONDS = 10.0  # so a short run prints none


@contextmanager
def shown_progress(bars: bool = True) -> Iterator[Progress]:
    """Print through its `console` meanwhile. Give `bars=False` if something else writes to the terminal."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), _Count(), TimeRemainingColumn()
    bars = bars and console.is_interactive  # with `auto_refresh` and no bars, `track` would not count
    progress = Progress(
        *columns, console=console, auto_refresh=bars, refresh_per_second=4, transient=True, redirect_stdout=False
    )
    if bars:
        with progress:
            yield progress
        return
    ended = Event()
    (printer := Thread(target=_print_lines, args=(progress, ended))).start()
    try:
        yield progress
    finally:
        ended.set()
        printer.join()


@contextmanager
def shown_status(bars: bool = True) -> Iterator[Callable[[str], None]]:
    """For work that says in words how far it is. An empty line means that it has nothing to say."""
    with shown_progress(bars) as progress:
        task = progress.add_task("", total=None)
        yield lambda line: progress.update(task, description=line)


@contextmanager
def passing_status() -> Iterator[Callable[[str], None]]:
    """As `shown_status`, but each empty line frees the terminal for the command's own output."""
    with ExitStack() as stack:
        shown = cache(lambda: stack.enter_context(shown_status()))

        def say(line: str) -> None:
            if line:
                shown()(line)
            else:
                shown.cache_clear()
                stack.close()

        yield say


def _print_lines(progress: Progress, ended: Event) -> None:
    """Of the latest task, unless that would repeat the last line."""
    last = ""
    while not ended.wait(LINE_SECONDS):
        for task in progress.tasks[-1:]:
            if (line := ": ".join(filter(None, [task.description, _count(task)]))) not in ("", last):
                progress.console.print(last := line)


class _Count(ProgressColumn):
    def render(self, task: Task) -> Text:
        return Text(_count(task))


def _count(task: Task) -> str:
    if task.total is None:
        return f"{task.completed:,.0f}" if task.completed else ""
    return f"{task.completed:,.0f} of {task.total:,.0f}"
