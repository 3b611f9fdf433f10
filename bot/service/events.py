"""Which jobs a webhook event calls for. Jobs fetch the truth themselves, so little is taken from the payload."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..job import Job, Kind
from ..payloads import CommentJson, Id, IssueJson, Moment, RepositoryJson, UserJson

OLDEST_DELIVERY = timedelta(days=7)  # no GitHub redelivers anything older


class _Installation(BaseModel):
    id: Id
    created_at: Moment | None = None


class _NumberedIssue(IssueJson):
    number: Annotated[Id, Field(ge=1)]


class _Event(BaseModel):
    action: str = ""
    installation: _Installation | None = None  # absent in GitHub Actions
    sender: UserJson | None = None

    def job(self, kind: Kind, repository: RepositoryJson | None = None, **details: Any) -> Job:
        if repository:
            details |= {"repository": repository.id, "full_name": repository.full_name}
        return Job(kind=kind, installation=self.installation.id if self.installation else 0, **details)

    def jobs(self) -> list[Job]:
        return [self.job("installation")]


class _IssueEvent(_Event):
    action: str
    repository: RepositoryJson
    issue: _NumberedIssue
    changes: dict[str, Any] | None = None

    def jobs(self) -> list[Job]:
        issue = self.issue
        by_bot = self.sender is not None and self.sender.is_bot
        if issue.pull_request is not None or (by_bot and self.action in ("labeled", "unlabeled")):
            return []
        if self.action in ("deleted", "transferred"):
            return [self.job("delete", self.repository, number=issue.number)]
        opened = self.action == "opened" and "old_issue" not in (self.changes or {})  # else it's a transfer arriving
        happened_at = issue.created_at if opened else None
        return [self.job("issue", self.repository, number=issue.number, opened=opened, happened_at=happened_at)]


class _CommentEvent(_IssueEvent):
    comment: CommentJson

    def jobs(self) -> list[Job]:
        if self.issue.pull_request is not None or self.comment.to_comment().author_is_bot:
            return []
        details = {"number": self.issue.number, "comment": self.comment.id, "happened_at": self.comment.updated_at}
        return [self.job("issue", self.repository, **details)]


class _InstallationEvent(_Event):
    installation: _Installation
    repositories: list[RepositoryJson] | None = None

    def jobs(self) -> list[Job]:
        if self.action == "created":
            since = self.installation.created_at
            added = [self.job("add", repository, happened_at=since) for repository in self.repositories or []]
            return added or [self.job("installation", happened_at=since)]
        if self.action == "deleted":
            return [self.job("uninstall")]
        return [] if self.action == "suspend" else [self.job("installation")]


class _SelectionEvent(_Event):
    installation: _Installation
    repositories_added: list[RepositoryJson] = []
    repositories_removed: list[RepositoryJson] = []

    def jobs(self) -> list[Job]:
        added = [self.job("add", repository) for repository in self.repositories_added]
        return added + [self.job("remove", repository) for repository in self.repositories_removed]


class _RepositoryEvent(_Event):
    repository: RepositoryJson

    def jobs(self) -> list[Job]:
        return [self.job("remove" if self.action == "deleted" else "add", self.repository)]


class _PushEvent(_RepositoryEvent):
    ref: str

    def jobs(self) -> list[Job]:
        on_default_branch = self.ref == f"refs/heads/{self.repository.default_branch}"
        return [self.job("config", self.repository)] if on_default_branch else []


_EVENTS: dict[str, type[_Event]] = {
    "issues": _IssueEvent,
    "issue_comment": _CommentEvent,
    "installation": _InstallationEvent,
    "installation_repositories": _SelectionEvent,
    "installation_target": _Event,
    "repository": _RepositoryEvent,
    "push": _PushEvent,
}


def jobs_for(event: str, payload: object, delivery: str | None = None) -> list[Job]:
    """Raises pydantic's ValidationError if an event that the bot knows is malformed."""
    if event not in _EVENTS:
        return []
    return [
        job.model_copy(update={"delivery": delivery, "happened_at": _believable(job.happened_at)})
        for job in _EVENTS[event].model_validate(payload).jobs()
    ]


def _believable(moment: datetime | None) -> datetime:
    """The time may come to date the installation. One far too early would make a whole backlog look new."""
    now = datetime.now(UTC)
    return moment if moment and now - OLDEST_DELIVERY < moment < now else now
