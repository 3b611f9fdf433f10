"""The things that exist on the fake GitHub. Times are epoch seconds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .timeline import Listing

Json = dict[str, Any]

ROLES = ("none", "read", "triage", "write", "maintain", "admin")
REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "eyes", "rocket")


@dataclass(eq=False)
class Account:
    id: int
    login: str
    type: str  # User, Organization or Bot
    app: App | None = field(default=None, repr=False)


@dataclass(eq=False)
class App:
    id: int
    slug: str
    name: str
    owner: Account
    permissions: dict[str, str]
    events: list[str]
    webhook_url: str | None = None
    content_type: str = "json"
    callback_urls: list[str] = field(default_factory=list)  # while empty, any is accepted
    setup_url: str | None = None
    public: bool = True


@dataclass(eq=False)
class Label:
    id: int
    name: str
    color: str = "ededed"


@dataclass(eq=False, repr=False)
class Repository:
    id: int
    owner: Account
    name: str
    private: bool
    created_at: int
    roles: dict[str, str]  # a name outside ROLES is a custom role built on write
    files: dict[str, bytes]
    head: str
    default_branch: str = "main"
    archived: bool = False
    has_issues: bool = True
    has_discussions: bool = False
    symlinks: set[str] = field(default_factory=set)  # among the files; each holds the path that it leads to
    discussions: dict[int, Discussion] = field(default_factory=dict)  # by number, which they share with issues
    labels: dict[str, Label] = field(default_factory=dict)  # by lower-case name
    issues: dict[int, Issue] = field(default_factory=dict)  # by number, pull requests included
    gone: dict[int, Issue | None] = field(default_factory=dict)  # where each number moved to; None if deleted
    comments: dict[int, Comment] = field(default_factory=dict)
    commits: list[tuple[int, list[str]]] = field(default_factory=list)  # each push's time and paths, oldest first
    caches: dict[int, str] = field(default_factory=dict)  # the keys of the Actions cache, by id
    started_workflows: list[str] = field(default_factory=list)  # by file name
    runs: list[tuple[str, str | None]] = field(default_factory=list)  # today's for issues: each title and conclusion
    disabled_workflows: set[str] = field(default_factory=set)
    fixes: list[Commit] = field(default_factory=list)  # the commits that merged a pull request or closed an issue
    tags: dict[str, Tag] = field(default_factory=dict)  # oldest first
    issue_types: tuple[str, ...] = ("Bug", "Feature", "Task")  # its organisation's
    last_number: int = 0
    issue_listing: Listing[Issue] = field(default_factory=Listing)
    comment_listing: Listing[Comment] = field(default_factory=Listing)

    def __repr__(self) -> str:
        return self.full_name

    @property
    def full_name(self) -> str:
        return f"{self.owner.login}/{self.name}"

    def role(self, account: Account) -> str:
        if account is self.owner:
            return "admin"
        granted = (role for login, role in self.roles.items() if login.lower() == account.login.lower())
        return next(granted, "none" if self.private else "read")

    def allows(self, account: Account, least: str) -> bool:
        role = self.role(account)
        return ROLES.index(role if role in ROLES else "write") >= ROLES.index(least)

    def is_member(self, account: Account) -> bool:
        return account is self.owner or account.login.lower() in map(str.lower, self.roles)


@dataclass(eq=False)
class Commit:
    sha: str
    repository: Repository
    created_at: int
    pull_request: Issue | None
    branch: str


@dataclass(eq=False)
class Tag:
    id: int
    name: str
    holds: frozenset[str]  # of the repository's `fixes`
    published_at: int | None = None  # as a release
    prerelease: bool = False
    is_comparable: bool = True  # GitHub fails on some comparisons every time


@dataclass(eq=False)
class Pull:
    """What a pull request has beyond an issue."""

    base: str
    files: list[str] = field(default_factory=list)
    draft: bool = False
    linked: list[int] = field(default_factory=list)  # the issues that were linked by hand
    merge: Commit | None = field(default=None, repr=False)


@dataclass(eq=False)
class Issue:
    id: int
    repository: Repository
    number: int
    title: str
    body: str | None = field(repr=False)
    author: Account | None
    created_at: int
    updated_at: int
    pull: Pull | None = None
    state: str = "open"
    state_reason: str | None = None
    closed_at: int | None = None
    locked: bool = False
    labels: list[str] = field(default_factory=list)
    assignees: list[Account] = field(default_factory=list)
    type: str | None = None
    milestone: str | None = None
    duplicate_of: Issue | None = field(default=None, repr=False)  # set while closed as a duplicate
    comments: list[Comment] = field(default_factory=list)
    events: list[IssueEvent] = field(default_factory=list, repr=False)
    edits: list[Edit] = field(default_factory=list, repr=False)  # of the body

    @property
    def is_pull_request(self) -> bool:
        return self.pull is not None

    @property
    def bot_comments(self) -> list[Comment]:
        """Those written with an installation's token or an Actions token."""
        return [comment for comment in self.comments if comment.author and comment.author.app]


@dataclass(eq=False)
class IssueEvent:
    id: int
    type: str  # its name in GraphQL
    actor: Account | None
    created_at: int
    state_reason: str | None = None
    canonical: Issue | None = None
    duplicate: Issue | None = None
    comment_author: Account | None = None
    label: str | None = None
    closer: Commit | None = None
    assignee: Account | None = None


@dataclass(eq=False)
class Edit:
    editor: Account | None
    created_at: int


@dataclass(eq=False)
class Comment:
    id: int
    issue: Issue = field(repr=False)
    author: Account | None
    created_at: int
    updated_at: int
    history: list[str]  # every version of the body, oldest first
    reactions: list[Reaction] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list, repr=False)
    through_app: bool = False  # a person wrote it with the App's user token

    @property
    def body(self) -> str:
        return self.history[-1]


@dataclass(eq=False)
class DiscussionComment:
    id: int
    body: str
    author: Account | None
    created_at: int
    updated_at: int
    is_minimized: bool = False


@dataclass(eq=False)
class Discussion:
    id: int
    repository: Repository
    number: int
    title: str
    body: str = field(repr=False)
    author: Account | None
    created_at: int
    updated_at: int
    state_reason: str | None = None  # once it is closed: resolved, outdated or duplicate
    answer: DiscussionComment | None = None


@dataclass(eq=False)
class Reaction:
    id: int
    author: Account
    content: str
    created_at: int


@dataclass(eq=False)
class Installation:
    id: int
    account: Account
    selected: list[Repository] | None  # None is all of the account's
    permissions: dict[str, str]
    created_at: int
    suspended_at: int | None = None

    def covers(self, repository: Repository) -> bool:
        return repository.owner is self.account and (self.selected is None or repository in self.selected)


@dataclass(eq=False)
class Token:
    kind: str  # installation, actions, user or personal
    account: Account
    expires_at: float = float("inf")
    installation: Installation | None = None
    permissions: dict[str, str] = field(default_factory=dict)
    repositories: list[Repository] | None = None  # set if narrowed


@dataclass(frozen=True)
class Notification:
    login: str  # or "org/team"
    issue: Issue
    comment: Comment | None
    by: Account | None
