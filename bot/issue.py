"""Issues, comments and repositories, as every stage sees them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True, slots=True)
class Repository:
    id: int
    full_name: str
    private: bool = False
    archived: bool = False
    owner_is_person: bool = False
    default_branch: str = "main"

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]


@dataclass(frozen=True, slots=True)
class Issue:
    title: str
    body: str = ""
    number: int = 0  # 0 for a report that is in no tracker
    id: int = 0
    author: str | None = None  # None for a deleted account
    author_is_bot: bool = False
    created_at: datetime | None = None
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    state: Literal["open", "closed"] = "open"
    state_reason: str | None = None  # GitHub's: completed, not_planned, duplicate, reopened
    labels: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    locked: bool = False
    comment_count: int = 0
    duplicate_of: int | None = None  # as staff marked it, never the bot's own guess


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    body: str
    author: str | None = None
    author_is_bot: bool = False
    app_id: int | None = None  # the GitHub App that posted it
    created_at: datetime | None = None
    updated_at: datetime | None = None
    thumbs_up: int = 0
    thumbs_down: int = 0
    reaction_count: int = 0


@dataclass(frozen=True, slots=True)
class Thread:
    issue: Issue
    comments: tuple[Comment, ...] = ()
    staff: frozenset[str] = frozenset()  # lower-case logins of those taking part who have the triage role or above
    attachments: tuple[str, ...] = ()  # the text of attached logs

    def is_staff(self, login: str | None) -> bool:
        return login is not None and login.lower() in self.staff
