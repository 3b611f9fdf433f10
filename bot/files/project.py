"""A repository's config and own problems, read from disk."""

from pathlib import Path

from ..config import parse_config
from ..domain.errors import UserError
from ..domain.issue import Repository
from ..domain.project import Project
from ..problems.catalog import catalog_of
from ..problems.problem_file import PROBLEM_SUFFIXES
from ..text.forms import MAX_TEMPLATES, Templates, is_template
from ..text.yaml_document import MAX_CHARACTERS
from .histories import is_repository_name
from .opening import read_text


def read_project(config: Path | None) -> Project:
    """The repository's own problems are in tracetriage/problems/ beside the config file."""
    if config is None:
        return Project()
    text = read_text(config, MAX_CHARACTERS)
    try:
        parsed = parse_config(text)
    except UserError as error:
        raise UserError(f"{config}: {error}") from error
    problem_files = tuple(read_problem_files(config.parent / "tracetriage" / "problems").items())
    catalog_of(problem_files)  # so that a broken one is reported before any work
    return Project(config=parsed, problem_files=problem_files, issue_templates=_read_issue_templates(config.parent))


def _read_issue_templates(folder: Path) -> Templates:
    paths = sorted(path for path in (*folder.glob("*"), *folder.glob("ISSUE_TEMPLATE/*")) if path.is_file())
    templates = [path for path in paths if is_template(path.relative_to(folder).as_posix())][:MAX_TEMPLATES]
    return tuple((path.name, read_text(path, MAX_CHARACTERS)) for path in templates)


def read_problem_files(folder: Path) -> dict[str, str]:
    """The text of each problem file, by its name."""
    files = [path for path in sorted(folder.glob("*")) if path.suffix.lower() in PROBLEM_SUFFIXES]
    return {path.name: read_text(path, MAX_CHARACTERS) for path in files}


def named_repository(name: str | None) -> Repository | None:
    """From the option `--repository`."""
    if name and not is_repository_name(name):
        raise UserError(f"--repository should be OWNER/NAME, not {name}")
    return Repository(0, name) if name else None
