"""A repository's past, and the history file that keeps it."""

import gzip
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ..history_file import json_lines, parse_issue, read_history
from ..issue import Issue, Repository
from ..project import Project

NAME = r"[\w-]+/(?!\.+(?:/|$))[\w.-]+"
_ISSUE_URL = re.compile(rf"(https?://[\w.:-]+)/({NAME})/issues/\d+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Past:
    name: str
    issues: Sequence[Issue]
    project: Project
    leaks: frozenset[int] = frozenset()  # issues that the file says name their own original
    caveat: str | None = None  # about the marks

    @property
    def url(self) -> str | None:
        return f"{self.project.server_url}/{self.project.full_name}" if self.project.repository else None


def read_past(path: Path, project: Project) -> Past:
    """The lines' `html_url` says which repository it is, unless `project` does."""
    issues, leaks = read_history(path), set()
    for where, text in json_lines(path):
        line = json.loads(text)
        if line.get("leak") and (number := parse_issue(where, text).number):
            leaks.add(number)
        if not project.repository and (address := _ISSUE_URL.fullmatch(str(line.get("html_url")))):
            project = replace(project, server_url=address[1], repository=Repository(0, address[2]))
    return Past(project.full_name or path.name, issues, project, frozenset(leaks))


def save_past(past: Past, path: Path) -> None:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "wt", encoding="utf-8") as lines:
        for issue in past.issues:
            lines.write(json.dumps(_line(issue, past.url), default=_stamp) + "\n")


def _line(issue: Issue, url: str | None) -> dict[str, object]:
    same = ("number", "id", "title", "body", "created_at", "updated_at", "closed_at", "state", "state_reason")
    return {name: getattr(issue, name) for name in (*same, "labels", "locked", "duplicate_of")} | {
        "user": issue.author and {"login": issue.author, "type": "Bot" if issue.author_is_bot else "User"},
        "assignees": [{"login": login} for login in issue.assignees],
        "comments": issue.comment_count,
        "html_url": url and f"{url}/issues/{issue.number}",
    }


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
