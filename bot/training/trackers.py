"""The folder of histories that training and the benchmarks read."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..domain.errors import UserError
from ..domain.issue import Issue, Thread
from ..domain.project import Project
from ..evaluate.simulator import simulate
from ..files.histories import read_history, read_lines
from ..search.vectors import Encode
from .examples import Tracker, TrainingSet

BACKGROUND_NAME = "nlbse2024"  # several projects' issues, with no numbers or marks


def files_in(folder: Path) -> dict[str, Path]:
    """By name, without the ending."""
    paths = sorted(path for path in folder.iterdir() if path.name.lower().endswith((".jsonl", ".jsonl.gz")))
    return {path.name[: path.name.lower().rindex(".jsonl")]: path for path in paths}


def histories(folder: Path) -> Iterator[tuple[str, list[Thread]]]:
    return ((name, read_history(path).threads) for name, path in files_in(folder).items() if name != BACKGROUND_NAME)


def marked_histories(folder: Path) -> dict[str, list[Thread]]:
    found = {name: threads for name, threads in histories(folder) if any(each.issue.duplicate_of for each in threads)}
    if not found:
        raise UserError(f'{folder} has no .jsonl or .jsonl.gz history in which an issue has a "duplicate_of"')
    return found


def issues_by_project(path: Path) -> Iterator[tuple[str, Issue]]:
    """From a file of several projects' issues, in which each line names its "repo"."""
    lines = (line for _, line in read_lines(path))
    return ((str(line.repo), line.to_issue()) for line in lines)


class Labelled(NamedTuple):
    repo: str
    split: str
    label: str
    issue: Issue


def labelled_lines(path: Path) -> Iterator[Labelled]:
    """From a file of several projects' issues, in which each line also has a "split" and a "label"."""
    return (Labelled(str(line.repo), str(line.split), str(line.label), line.to_issue()) for _, line in read_lines(path))


def training_set(threads: Sequence[Thread], encode: Encode | None = None) -> TrainingSet:
    return Tracker(threads).training_set(step.case for step in simulate(threads, Project(), encode=encode))
