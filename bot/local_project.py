"""A repository's config and own problems, read from disk."""

from pathlib import Path

from .config import MAX_CHARACTERS, Config, parse_config
from .errors import UserError
from .match.problems.catalog import Catalog, load_catalog
from .match.problems.problem_file import PROBLEM_SUFFIXES
from .project import Project
from .report_file import read_text


def read_project(config: Path | None) -> Project:
    return Project(config=read_config(config), catalog=read_catalog(config)) if config else Project()


def read_config(path: Path) -> Config:
    text = read_text(path, MAX_CHARACTERS)
    try:
        return parse_config(text)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def read_catalog(config: Path) -> Catalog:
    """The shipped problems, and those in tracetriage/problems/ beside the config file."""
    return load_catalog(read_problem_files(config.parent / "tracetriage" / "problems"))


def read_problem_files(folder: Path) -> dict[str, str]:
    """The text of each problem file, by its name."""
    files = [path for path in sorted(folder.glob("*")) if path.suffix.lower() in PROBLEM_SUFFIXES]
    return {path.name: read_text(path, MAX_CHARACTERS) for path in files}
