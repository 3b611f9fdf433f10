"""Issues, comments and repositories, as every stage sees them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from .document import Document, SiblingKey

# GitHub's `author_association` hints at a role, where the role itself is not known. It never authorises anything.
STAFF_ASSOCIATIONS = frozenset({"OWNER", "MEMBER", "COLLABORATOR"})

Part = Literal["title", "body", "reply", "deletion", "link", "reopening"]


@dataclass(frozen=True, slots=True)
class Repository:
    id: int
    full_name: str
    private: bool = False
    archived: bool = False
    owner_is_person: bool = False
    default_branch: str = "main"
    has_issues: bool = True  # switching them off only hides them
    has_discussions: bool = False

    @property
    def takes_issues(self) -> bool:
        return self.has_issues and not self.archived

    @property
    def is_open_to_all(self) -> bool:
        """Whether anybody can read its issues. GitHub calls an internal repository private too."""
        return self.has_issues and not self.private

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]


@dataclass(frozen=True, slots=True)
class Issue(Document):
    kind = "issue"

    id: int = 0
    author: str | None = None  # None for a deleted account
    author_is_bot: bool = False
    state_reason: str | None = None  # GitHub's: completed, not_planned, duplicate, reopened
    labels: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    locked: bool = False
    comment_count: int = 0
    duplicate_of: int | None = None  # as staff ruled, never the bot's own guess; set in histories and indexes
    author_association: str | None = None
    milestone: str | None = None
    type: str | None = None  # such as "Bug"; only organisations have types
    closed_by: str | None = None  # None where the source does not say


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
    author_association: str | None = None


@dataclass(frozen=True, slots=True)
class LabelEvent:
    label: str
    added: bool  # or removed
    created_at: datetime
    actor: str | None = None
    actor_is_bot: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """Something that was done to a thread. A link is a commit, pull request or issue that refers to it."""

    part: Part
    at: datetime
    by: str | None = None
    by_bot: bool = False
    reply: int | None = None  # the id of the one that was posted or edited


@dataclass(frozen=True, slots=True)
class Thread:
    issue: Issue
    comments: tuple[Comment, ...] = ()
    staff: frozenset[str] = frozenset()  # lower-case logins of those taking part who have the triage role or above
    attachments: tuple[str, ...] = ()  # the text of attached logs
    label_events: tuple[LabelEvent, ...] = ()  # oldest first
    unread: tuple[tuple[str, str], ...] = ()  # the other attachments: each one's name, and why it was not read
    download_failed: bool = False  # so `attachments` may lack one that was read before
    changes: tuple[Change, ...] | None = None  # all but the posting of replies, oldest first; None if not known
    named_by_bot: tuple[int, ...] = ()  # the other issues that the posted triage comment names
    named_in_siblings: tuple[SiblingKey, ...] = ()  # and those of other repositories

    def is_staff(self, login: str | None) -> bool:
        return login is not None and login.lower() in self.staff

    def participants(self) -> set[str]:
        """Lower-case logins."""
        logins = [
            self.issue.author,
            *(each.author for each in self.comments),
            *(each.actor for each in self.label_events),
        ]
        return {login.lower() for login in logins if login}

    def author_and_staff_replies(self) -> list[Comment]:
        author = (self.issue.author or "").lower()
        return [
            comment
            for comment in self.comments
            if comment.author and not comment.author_is_bot
            if comment.author.lower() == author or self.is_staff(comment.author)
        ]

    def is_handled(self) -> bool:
        """Whether staff have replied to it, changed its labels, or given it an assignee or a milestone."""
        issue = self.issue
        has_reply = any(self.is_staff(each.author) for each in self.comments)
        is_labelled = any(not each.actor_is_bot and each.actor != issue.author for each in self.label_events)
        return has_reply or is_labelled or bool(issue.assignees or issue.milestone)

    def apparent_staff(self) -> frozenset[str]:
        """Those whom GitHub calls members, and those who labelled someone else's issue, which takes the triage role."""
        posts: list[Issue | Comment] = [self.issue, *self.comments]
        members = [post.author for post in posts if post.author_association in STAFF_ASSOCIATIONS]
        labellers = [
            each.actor for each in self.label_events if not each.actor_is_bot and each.actor != self.issue.author
        ]
        return frozenset(login.lower() for login in members + labellers if login)
