"""The files of issues that training and the benchmarks read."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..domain.errors import UserError
from ..domain.issue import Issue, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..evaluate.timeline import timeline
from ..files.histories import files_beside, read_history, read_lines
from ..files.pulls import read_pulls
from ..problems.training import Answers

Track = Callable[[Iterable[Any]], Iterable[Any]]  # passes a replay's steps on, and may show how far it is

BACKGROUND_NAME = "nlbse2024"  # no history: several projects' issues, each with one label and no number

_ENDING = re.compile(r"\.jsonl(?:\.gz)?\Z", re.IGNORECASE)
_NOT_ISSUES = (".pulls", ".docs", ".releases")  # as in uv.pulls.jsonl.gz, which lies beside uv.jsonl.gz


def files_in(*paths: Path) -> dict[str, Path]:
    """These files and those in these folders, by name without the ending. Sorted, as the order changes a fit."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.is_dir() and not _holds_issues(path):
            raise UserError(f"{path} is not a .jsonl or .jsonl.gz file of issues")
        for file in filter(_holds_issues, sorted(path.iterdir()) if path.is_dir() else [path]):
            name = _ENDING.sub("", file.name)
            if not found.setdefault(name, file).samefile(file):
                raise UserError(f"{found[name]} and {file} are both named {name}: leave one out")
    return dict(sorted(found.items()))


def _holds_issues(path: Path) -> bool:
    name, endings = _ENDING.subn("", path.name)
    return bool(endings) and not name.lower().endswith(_NOT_ISSUES)


def histories(*paths: Path) -> Iterator[tuple[str, list[Thread]]]:
    return ((name, read_history(path).threads) for name, path in files_in(*paths).items() if name != BACKGROUND_NAME)


class Tracker(NamedTuple):
    name: str
    files: tuple[Path, Path]  # of its issues and of its pull requests
    repository: str  # empty where its links don't tell
    threads: list[Thread]
    pulls: list[PullRequest]


def with_file_beside(kind: str, *paths: Path) -> Iterator[tuple[str, Path, Path]]:
    """The name and both files of each history that has such a file."""
    for name, path in files_in(*paths).items():
        if (beside := files_beside(path)[kind]).exists():
            yield name, path, beside


def with_pulls(*paths: Path) -> Iterator[Tracker]:
    for name, path, pulls in with_file_beside("pulls", *paths):
        if (file := read_history(path)).threads:
            linked = deque(timeline(file.threads), maxlen=1)[0].repository
            repository = file.placed(Project()).full_name or linked or ""
            yield Tracker(name, (path, pulls), repository, file.threads, read_pulls(pulls, file.threads, repository))


def issues_by_project(path: Path) -> Iterator[tuple[str, Issue]]:
    """From a file of several projects' issues, in which each line names its "repo"."""
    return ((line.repo, line.issue) for line in labelled_lines(path))


def labelled_issues(path: Path, labels: Mapping[int, Answers]) -> Iterator[tuple[Issue, Answers]]:
    """Those that were labelled for known problems. An issue with no number is known by its line."""
    for place, (_, line) in enumerate(read_lines(path), 1):
        issue = line.to_issue()
        if answers := labels.get(issue.number or place):
            yield issue, answers


class Labelled(NamedTuple):
    repo: str
    split: str
    label: str
    issue: Issue


def labelled_lines(path: Path) -> Iterator[Labelled]:
    """From a file of several projects' issues, in which each line also has a "split" and a "label"."""
    return (Labelled(str(line.repo), str(line.split), str(line.label), line.to_issue()) for _, line in read_lines(path))
