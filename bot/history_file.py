"""A repository's history as a file: one issue a line, in JSON."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from .errors import UserError, first_fault
from .issue import Issue
from .payloads import IssueJson


def read_history(path: Path | str) -> list[Issue]:
    """The issues of a .jsonl or .jsonl.gz file, in the file's order. Pull requests are left out."""
    issues: dict[int, Issue] = {}
    for where, line in json_lines(Path(path)):
        parsed = parse_issue(where, line)
        if parsed.pull_request is not None:
            continue
        if not parsed.number or parsed.title is None:
            raise UserError(f'{where}: an issue needs a "title" and a "number" of 1 or more')
        if parsed.number in issues:
            raise UserError(f"{where}: issue {parsed.number} is in the file twice")
        issues[parsed.number] = parsed.to_issue()
    return list(issues.values())


def json_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not empty, with its place for messages."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield f"{path}, line {number}", line
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text: save it as UTF-8, or name it .gz if it is compressed") from error
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def parse_issue(where: str, line: str) -> IssueJson:
    try:
        return IssueJson.model_validate(json.loads(line))
    except json.JSONDecodeError as error:
        raise UserError(f"{where}: not JSON ({error.msg}); a history holds one whole issue on each line") from error
    except RecursionError as error:
        raise UserError(f"{where}: the JSON is nested too deeply") from error
    except ValidationError as error:
        cause = first_fault(error) if error.errors()[0]["loc"] else "expected one issue object"
        raise UserError(f"{where}: {cause}") from error
