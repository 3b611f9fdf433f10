"""Which jobs a webhook event calls for. Jobs fetch the truth themselves, so little is taken from the payload."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..domain.job import (
    AddJob,
    ConfigJob,
    DeleteJob,
    DiscussionJob,
    InstallationJob,
    IssueJob,
    Job,
    PullJob,
    ReleasesJob,
    RemoveJob,
    ThreadsJob,
    UninstallJob,
)
from ..domain.payloads import CommentJson, Id, IssueJson, Moment, RepositoryJson, UserJson
from ..engine.marker import is_marked
from ..store.repositories import Repositories

OLDEST_DELIVERY = timedelta(days=7)  # no GitHub redelivers anything older
_PULL_CHANGES = (
    *("opened", "edited", "closed", "reopened", "synchronize"),
    *("ready_for_review", "converted_to_draft", "labeled", "unlabeled"),
)


class _Installation(BaseModel):
    id: Id
    created_at: Moment | None = None
    permissions: dict[str, str] | None = None


class _NumberedIssue(IssueJson):
    number: Annotated[Id, Field(ge=1)]


class _Event(BaseModel):
    action: str = ""
    installation: _Installation | None = None  # absent in GitHub Actions
    sender: UserJson | None = None

    def place(self, repository: RepositoryJson | None = None) -> dict[str, Any]:
        """The fields that say where a job belongs."""
        named = {"repository": repository.id, "full_name": repository.full_name} if repository else {}
        return {"installation": self.installation.id if self.installation else 0, **named}

    def jobs(self) -> list[Job]:
        permissions = self.installation.permissions if self.installation else None
        return [InstallationJob(**self.place(), happened_at=_believable(), permissions=permissions)]


class _IssueEvent(_Event):
    action: str
    repository: RepositoryJson
    issue: _NumberedIssue
    changes: dict[str, Any] | None = None

    def jobs(self) -> list[Job]:
        issue, place = self.issue, self.place(self.repository)
        if issue.pull_request is not None:
            return []
        if self.action in ("deleted", "transferred"):
            return [DeleteJob(**place, number=issue.number)]
        opened = self.action == "opened" and "old_issue" not in (self.changes or {})  # else it's a transfer arriving
        happened_at = _believable(issue.created_at if opened else None)
        job = IssueJob(**place, number=issue.number, opened=opened, happened_at=happened_at)
        if self.action not in ("labeled", "unlabeled"):
            return [job]
        copy = ThreadsJob(**place, changed=issue.number)
        return [copy] if self.sender and self.sender.is_bot else [job, copy]


class _CommentEvent(_IssueEvent):
    comment: CommentJson

    def jobs(self) -> list[Job]:
        comment, number, place = self.comment.to_comment(), self.issue.number, self.place(self.repository)
        if self.issue.pull_request is not None:
            return []
        if comment.author_is_bot and is_marked(comment.body):
            return [IssueJob(**place, number=number)] if self.action == "deleted" else []
        if comment.author_is_bot:
            return [ThreadsJob(**place, changed=number)]
        return [IssueJob(**place, number=number, comment=comment.id, happened_at=_believable(comment.updated_at))]


class _InstallationEvent(_Event):
    installation: _Installation
    repositories: list[RepositoryJson] | None = None

    def jobs(self) -> list[Job]:
        if self.action == "created":
            since = _believable(self.installation.created_at)
            added: list[Job] = [AddJob(**self.place(each), happened_at=since) for each in self.repositories or []]
            return added or [InstallationJob(**self.place(), happened_at=since)]
        if self.action == "deleted":
            return [UninstallJob(**self.place())]
        return [] if self.action == "suspend" else super().jobs()


class _SelectionEvent(_Event):
    installation: _Installation
    repositories_added: list[RepositoryJson] = []
    repositories_removed: list[RepositoryJson] = []

    def jobs(self) -> list[Job]:
        added = [AddJob(**self.place(each), happened_at=_believable()) for each in self.repositories_added]
        return [*added, *(RemoveJob(**self.place(each)) for each in self.repositories_removed)]


class _RepositoryEvent(_Event):
    repository: RepositoryJson

    def jobs(self) -> list[Job]:
        place = self.place(self.repository)
        return [RemoveJob(**place) if self.action == "deleted" else AddJob(**place, happened_at=_believable())]


class _PushEvent(_RepositoryEvent):
    ref: str

    def jobs(self) -> list[Job]:
        on_default_branch = self.ref == f"refs/heads/{self.repository.default_branch}"
        return [ConfigJob(**self.place(self.repository), happened_at=_believable())] if on_default_branch else []


class _PullEvent(_RepositoryEvent):
    number: Annotated[Id, Field(ge=1)]

    def jobs(self) -> list[Job]:
        job = PullJob(**self.place(self.repository), number=self.number)
        return [job] if self.action in _PULL_CHANGES else []


class _Discussion(BaseModel):
    number: Annotated[Id, Field(ge=1)]
    answer_html_url: str | None = None


class _DiscussionEvent(_RepositoryEvent):
    discussion: _Discussion
    comment: object = None

    def jobs(self) -> list[Job]:
        """Only answered ones are copied, and of their comments only the answer."""
        may_lose_answer = self.action in ("unanswered", "deleted", "transferred", "category_changed")
        is_news = self.discussion.answer_html_url and not (self.comment and self.action == "created")
        job = DiscussionJob(**self.place(self.repository), number=self.discussion.number)
        return [job] if may_lose_answer or is_news else []


class _ReleaseEvent(_RepositoryEvent):
    def jobs(self) -> list[Job]:
        return [ReleasesJob(**self.place(self.repository))]


_EVENTS: dict[str, type[_Event]] = {
    "issues": _IssueEvent,
    "issue_comment": _CommentEvent,
    "discussion": _DiscussionEvent,
    "discussion_comment": _DiscussionEvent,
    "installation": _InstallationEvent,
    "installation_repositories": _SelectionEvent,
    "installation_target": _Event,
    "repository": _RepositoryEvent,
    "pull_request": _PullEvent,
    "push": _PushEvent,
    "release": _ReleaseEvent,
}


def jobs_for(event: str, payload: object, delivery: str | None = None) -> list[Job]:
    """Raises pydantic's ValidationError if an event that the bot knows is malformed."""
    if event not in _EVENTS:
        return []
    return [job.but(delivery=delivery) for job in _EVENTS[event].model_validate(payload).jobs()]


async def with_installations(jobs: list[Job], repositories: Repositories) -> list[Job]:
    """GitHub names none when a discussion loses its answer, so that one's comes from the store."""
    placed: list[Job] = []
    for job in jobs:
        if job.installation or not isinstance(job, DiscussionJob):
            placed.append(job)
        elif installed := await repositories.get(job.repository):
            placed.append(job.but(installation=installed.installation))
    return placed


def _believable(moment: datetime | None = None) -> datetime:
    """The time may come to date the installation. One far too early would make a whole backlog look new."""
    now = datetime.now(UTC)
    return moment if moment and now - OLDEST_DELIVERY < moment < now else now
