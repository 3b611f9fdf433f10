"""A repository: what triage takes into account, and how far its import has come."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from .config import BaseConfig
from .document import Document
from .issue import Issue, Repository
from .release import Release

D = TypeVar("D", bound=Document)

ProblemFiles = tuple[tuple[str, str], ...]  # (file name, text)


class ConfigFiles(BaseModel):
    """As they stand in the repository."""

    model_config = ConfigDict(frozen=True)

    config: str | None = None
    defaults: str | None = None  # the organisation's
    problems: ProblemFiles = ()
    problem_hashes: tuple[str, ...] = ()  # git's, one for each of them


@dataclass(frozen=True, slots=True)
class Project:
    repository: Repository | None = None
    config: BaseConfig = field(default_factory=BaseConfig.model_construct)
    problem_files: ProblemFiles = ()
    codeowners: str = ""
    tree: frozenset[str] = frozenset()  # the paths of the default branch's files
    labels: frozenset[str] | None = None  # those that exist; None where that is unknown
    issue_templates: tuple[tuple[str, str], ...] = ()  # (file name, text)
    releases: tuple[Release, ...] = ()  # as last listed; the newest may be missing
    server_url: str = "https://github.com"
    templates: Path | None = None  # the operator's folder
    may_ping_teams: bool = True
    generator_files: frozenset[str] = frozenset()  # such as mkdocs.yml, where docs come from disk and there is no tree

    @property
    def full_name(self) -> str:
        return self.repository.full_name if self.repository else ""

    @property
    def is_private(self) -> bool:
        return self.repository is not None and self.repository.private

    @property
    def url(self) -> str | None:
        return f"{self.server_url.rstrip('/')}/{self.full_name}" if self.repository else None

    def locate(self, document: D) -> D:
        """One of its own documents, with the repository, address and visibility that it has today."""
        if self.repository is None:
            return document
        url = f"{self.url}/{document.page}"
        # A repository with no id is only a name from a file, which says of each document whether it is private.
        private = self.repository.private if self.repository.id else document.private
        return replace(document, repository=self.full_name, url=url, private=private)

    def can_notify(self, handle: str) -> bool:
        return self.may_ping_teams or "/" not in handle

    def existing(self, labels: Iterable[str]) -> tuple[str, ...]:
        """Those that the repository has, as it spells them. GitHub would create a label that does not exist."""
        wanted = list(labels)
        spelling = {label.lower(): label for label in (wanted if self.labels is None else self.labels)}
        return tuple(dict.fromkeys(spelling[label.lower()] for label in wanted if label.lower() in spelling))

    def ignores(self, issue: Issue) -> str | None:
        """Why the config passes over this issue, if it does."""
        ignore = self.config.ignore
        if ignore.bots and issue.author_is_bot:
            return "a bot opened it"
        if issue.author and _account(issue.author) in map(_account, ignore.authors):
            return "its author is in ignore.authors"
        if {label.lower() for label in issue.labels} & {label.lower() for label in ignore.labels}:
            return "it has a label in ignore.labels"
        if ignore.title_rule_for(issue.title):
            return "its title matches ignore.titles"
        return None


def _account(login: str) -> str:
    """GitHub's pages show an App's login without its suffix."""
    return login.lower().removesuffix("[bot]")


@dataclass(frozen=True)
class Progress:
    """How far the copy of the history has come."""

    synced_until: datetime | None = None
    next_page: str | None = None
    listed: bool = False  # every issue has been fetched once
    marks_cursor: str | None = None
    imported_at: datetime | None = None  # and read, and its marks fetched


@dataclass(frozen=True)
class Installed:
    repository: Repository
    installation: int
    installed_at: datetime
    config_files: ConfigFiles | None  # the last good ones; None if there never were any
    config_error: str | None
    config_checked_at: datetime | None
    command_since: datetime | None  # when the config's `command` last changed
    progress: Progress
