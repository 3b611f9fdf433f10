"""The folder of histories that training and the benchmarks read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import UserError
from ..history_file import read_history
from ..issue import Issue
from ..match.duplicates.corpus import position
from ..replay import read_issue
from .examples import Tracker

BACKGROUND_NAME = "nlbse2024"  # several projects' issues, with no numbers or marks


def files_in(folder: Path) -> dict[str, Path]:
    """By name, without the ending."""
    paths = sorted(path for path in folder.iterdir() if path.name.lower().endswith((".jsonl", ".jsonl.gz")))
    return {path.name[: path.name.lower().rindex(".jsonl")]: path for path in paths}


def histories(folder: Path) -> Iterator[tuple[str, list[Issue]]]:
    return ((name, read_history(path)) for name, path in files_in(folder).items() if name != BACKGROUND_NAME)


def marked_histories(folder: Path) -> dict[str, list[Issue]]:
    found = {name: issues for name, issues in histories(folder) if any(issue.duplicate_of for issue in issues)}
    if not found:
        raise UserError(f'{folder} has no .jsonl or .jsonl.gz history in which an issue has a "duplicate_of"')
    return found


def tracker_of(issues: Sequence[Issue]) -> Tracker:
    return Tracker([(issue, read_issue(issue)[2]) for issue in sorted(issues, key=position)])
