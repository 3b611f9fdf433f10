"""Sibling repositories in files, from the option `--sibling OWNER/NAME=FILE`."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..domain.config import MAX_SIBLINGS
from ..domain.errors import UserError
from ..domain.issue import Repository, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from .histories import files_beside, is_repository_name, read_history
from .pulls import read_pulls

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SiblingFile:
    project: Project
    threads: Sequence[Thread]
    pulls: Sequence[PullRequest]


def sibling_paths(options: Sequence[str]) -> Iterator[tuple[str, Path]]:
    for option in options:
        name, _, path = option.partition("=")
        if not (path and is_repository_name(name)):
            raise UserError(f"--sibling should be OWNER/NAME=FILE, not {option}")
        yield name, Path(path).expanduser()  # a shell leaves a ~ after the = alone


def read_siblings(options: Sequence[str], home: Project) -> list[SiblingFile]:
    return [read_sibling(name, paths, home.server_url) for name, paths in named_siblings(options, home)]


def named_siblings(options: Sequence[str], home: Project) -> list[tuple[str, list[Path]]]:
    """A repository that is named twice has the issues and pull requests of both files."""
    files: dict[str, list[tuple[str, Path]]] = {}
    for name, path in sibling_paths(options):
        files.setdefault(name.lower(), []).append((name, path))
    if home.full_name.lower() in files:
        raise UserError(f"--sibling should name another repository than {home.full_name}, whose issues these are")
    if len(files) > MAX_SIBLINGS:
        raise UserError(f"--sibling should name at most {MAX_SIBLINGS} repositories")
    return [(named[0][0], [path for _, path in named]) for named in files.values()]


def pulls_beside(paths: Sequence[Path]) -> list[Path]:
    return [each for path in paths if (each := files_beside(path)["pulls"]).is_file()]


def read_sibling(
    name: str, paths: Sequence[Path], server_url: str, warn: Callable[[str], None] = log.warning
) -> SiblingFile:
    """Pull requests may be among the issues, as GitHub lists them, or beside them, as `backtest` saves them."""
    files = {path: read_history(path) for path in paths}
    for path, file in files.items():
        if file.address and file.address[1].lower() != name.lower():
            warn(f"--sibling names {name}, but the addresses in {path} are those of {file.address[1]}")
    threads = {thread.issue.number: thread for file in files.values() for thread in file.threads}
    with_pulls = dict.fromkeys([*(path for path, file in files.items() if file.has_pulls), *pulls_beside(paths)])
    pulls = {pull.number: pull for path in with_pulls for pull in read_pulls(path, threads.values(), name)}
    server_url = next((file.address[0] for file in files.values() if file.address), server_url)
    repository = Repository(0, name, private=any(file.says_private for file in files.values()))
    return SiblingFile(Project(repository, server_url=server_url), list(threads.values()), list(pulls.values()))
