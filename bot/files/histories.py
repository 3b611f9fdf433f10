"""Histories and reports in files. docs/cli.md has the formats."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ..domain.errors import UserError
from ..domain.issue import Issue, Repository, Thread
from ..domain.project import Project
from .records import MAX_REPORT, Line, Record, read_records

MAX_DOCUMENT = 500_000_000  # characters; JSON Lines and CSV may be of any length
MAX_JSON = 25_000_000  # characters in one line or document, as in GitHub's largest webhook
NAME = r"[\w-]+/(?!\.+(?:/|$))[\w.-]+"  # OWNER/NAME

_ISSUE_URL = re.compile(rf"(https?://[\w.:-]+)/({NAME})/issues/\d+", re.ASCII)
_TITLE = re.compile(r"\s*(?:# |title: *)(.{1,256})(?:\n|\Z)", re.IGNORECASE)
_TOO_LONG = f"longer than {MAX_REPORT:,} characters; cut it down to the part around the error"


@dataclass(frozen=True, slots=True)
class HistoryFile:
    threads: list[Thread]  # in the file's order
    leaks: frozenset[int]  # issues that the file says name their own original
    address: tuple[str, str] | None  # the server and the repository, where the lines' `html_url` say
    has_pulls: bool = False  # which were left out
    says_private: bool = False  # in so many words, of any line

    @property
    def issues(self) -> list[Issue]:
        return [thread.issue for thread in self.threads]

    def placed(self, project: Project) -> Project:
        """The project with the file's server and repository, unless it has another repository."""
        if not self.address or project.full_name.lower() not in ("", self.address[1].lower()):
            return project
        server, name = self.address
        return replace(project, server_url=server, repository=project.repository or Repository(0, name))


def read_history(path: Path | str) -> HistoryFile:
    """Pull requests are left out."""
    threads: dict[int, Thread] = {}
    leaks, address, has_pulls, says_private = set(), None, False, False
    for where, line in read_lines(path):
        says_private |= bool(line.stated_private)
        if line.pull_request is not None:
            has_pulls = True
            continue
        if not line.number or line.title is None:
            raise UserError(f'{where}: an issue needs a "title" and a "number" of 1 or more')
        thread = line.to_thread()
        if threads.setdefault(line.number, thread) != thread:  # pages of a listing may overlap
            raise UserError(f"{where}: issue {line.number} is in the file twice")
        if line.leak:
            leaks.add(line.number)
        address = address or address_of(line)
    return HistoryFile(list(threads.values()), frozenset(leaks), address, has_pulls, says_private)


def is_repository_name(text: str) -> bool:
    return bool(re.fullmatch(NAME, text, re.ASCII))


def files_beside(history: Path) -> dict[str, Path]:
    """By kind. For NAME.jsonl.gz they are NAME.pulls.jsonl.gz, and likewise the releases, docs and discussions."""
    ((name, suffix), *_) = re.findall(r"(?is)(.*?)((?:\.jsonl)?(?:\.gz)?)$", history.name)
    return {kind: history.parent / f"{name}.{kind}{suffix}" for kind in ("pulls", "releases", "docs", "discussions")}


def read_lines(path: Path | str) -> Iterator[tuple[str, Line]]:
    """Each issue, with its place for messages. The first fault ends it."""
    for record in read_records(str(path), MAX_DOCUMENT):
        if isinstance(record, UserError):
            raise record
        if isinstance(record.content, str):
            raise UserError(f"{record.where}: not a history, which is JSON, JSON Lines or CSV with an issue's fields")
        yield record.where, record.content


def address_of(line: Line) -> tuple[str, str] | None:
    """The server and the repository."""
    address = _ISSUE_URL.fullmatch(str(line.html_url))
    return (address[1], address[2]) if address else None


def write_history(threads: Sequence[Thread], url: str | None, path: Path) -> None:
    """`url` is the repository's page."""
    write_lines((_line(thread, url) for thread in threads), path)


def write_lines(lines: Iterable[object], path: Path) -> None:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    path.touch(mode=0o600)  # the repository may be private
    with opener(path, "wt", encoding="utf-8") as file:
        for line in lines:
            file.write(json.dumps(line, default=_stamp) + "\n")


def _line(thread: Thread, url: str | None) -> dict[str, object]:
    issue = thread.issue
    same = ("number", "id", "title", "body", "author_association", "created_at", "updated_at", "closed_at", "state")
    return {name: getattr(issue, name) for name in (*same, "state_reason", "labels", "milestone", "type", "locked")} | {
        "duplicate_of": issue.duplicate_of,
        "private": issue.private,
        "user": user_json(issue.author, issue.author_is_bot),
        "closed_by": user_json(issue.closed_by, is_bot=False),
        "assignees": [{"login": login} for login in issue.assignees],
        "html_url": url and f"{url}/issues/{issue.number}",
        "comments": [
            {
                "id": comment.id,
                "user": user_json(comment.author, comment.author_is_bot),
                "bot": comment.author_is_bot,
                "author_association": comment.author_association,
                "created_at": comment.created_at,
                "body": comment.body,
            }
            for comment in thread.comments
        ],
        "label_events": [
            {
                "event": "labeled" if event.added else "unlabeled",
                "label": event.label,
                "actor": user_json(event.actor, event.actor_is_bot),
                "by_author": event.actor is not None and event.actor == issue.author,
                "created_at": event.created_at,
            }
            for event in thread.label_events
        ],
    }


def user_json(login: str | None, is_bot: bool) -> dict[str, str] | None:
    return {"login": login, "type": "Bot" if is_bot else "User"} if login else None


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


@dataclass(frozen=True, slots=True)
class InputReport:
    where: str  # for messages
    thread: Thread
    repository: Repository | None = None  # as a webhook's payload states it
    linked: Repository | None = None  # as the issue's address suggests it


def read_reports(name: str) -> Iterator[InputReport | UserError]:
    """Each report in the file, or "-". What can't be read comes as an error in its place, and costs no other."""
    return (each if isinstance(each, UserError) else _input_report(each) for each in read_records(name, MAX_JSON))


def _input_report(record: Record) -> InputReport | UserError:
    where, content = record
    if isinstance(content, str):
        return (
            UserError(f"{where}: {_TOO_LONG}") if len(content) > MAX_REPORT else InputReport(where, _from_text(content))
        )
    thread, address = content.to_thread(), address_of(content)
    if len(thread.issue.title) + len(thread.issue.body) + sum(len(each.body) for each in thread.comments) > MAX_REPORT:
        return UserError(f"{where}: {_TOO_LONG}")
    # A history's mark is the answer, which would hide what the bot finds by itself.
    thread = replace(thread, issue=replace(thread.issue, duplicate_of=None))
    stated = replace(content.repository.to_repository(), private=thread.issue.private) if content.repository else None
    return InputReport(where, thread, stated, Repository(0, address[1]) if address else None)


def _from_text(text: str) -> Thread:
    text = text.replace("\0", "")  # the log of a crashed program may hold some
    heading = _TITLE.match(text)
    return Thread(Issue(heading[1].strip(), text[heading.end() :]) if heading else Issue("", text))
