"""Background work. A job names what to bring up to date, and holds no issue text."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from .project import Installed


class _Job(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: str
    installation: int
    delivery: str | None = None  # of the webhook that called for it, for the log
    attempts: int = 0
    interruptions: int = 0  # runs that ended with their process

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def interrupted(self) -> Self:
        return self.but(interruptions=self.interruptions + 1)

    @property
    def subject(self) -> str:
        return f"installation {self.installation}"

    @property
    def lock(self) -> str:
        """Jobs with one lock never run at the same time."""
        return f"installation:{self.installation}"

    @property
    def key(self) -> str:
        """Waiting jobs with one key would do the same, so one run serves them all."""
        return f"{self.kind}:{self.lock}:{self.installation}"

    @property
    def is_bulk(self) -> bool:
        """Work that may take long, and that new issues must not wait for."""
        return False

    @property
    def lane(self) -> str:
        """Lanes take turns, so that one busy installation starves no other."""
        return f"{self.installation}:{'bulk' if self.is_bulk else 'events'}"


class InstallationJob(_Job):
    kind: Literal["installation"] = "installation"
    happened_at: datetime | None = None  # a repository that it finds was installed by then
    permissions: dict[str, str] | None = None  # as it has granted them
    poll: bool = False  # only look for changed issues, where a repository is already known

    @property
    def key(self) -> str:
        return super().key + ":poll" * self.poll

    @property
    def lane(self) -> str:
        """Listing a large organisation takes seconds, which new issues should not wait for in every round."""
        return super().lane if self.delivery else f"{self.installation}:polls"


class UninstallJob(_Job):
    kind: Literal["uninstall"] = "uninstall"


class RepositoryJob(_Job):
    repository: int
    full_name: str = ""  # lets a job introduce a repository that the store doesn't know yet

    @classmethod
    def about(cls, installed: Installed, **fields: Any) -> Self:
        repository = installed.repository
        return cls(
            installation=installed.installation, repository=repository.id, full_name=repository.full_name, **fields
        )

    @property
    def subject(self) -> str:
        return self.full_name

    @property
    def lock(self) -> str:
        return f"repository:{self.repository}"


class AddJob(RepositoryJob):
    kind: Literal["add"] = "add"
    happened_at: datetime | None = None


class RemoveJob(RepositoryJob):
    kind: Literal["remove"] = "remove"


class ConfigJob(RepositoryJob):
    kind: Literal["config"] = "config"
    happened_at: datetime | None = None

    @property
    def lock(self) -> str:
        return f"config:{self.repository}"


class ReleasesJob(RepositoryJob):
    kind: Literal["releases"] = "releases"


class BulkJob(RepositoryJob):
    """It takes one step and queues itself again, so it resumes after a stop and takes turns with other work."""

    @property
    def is_bulk(self) -> bool:
        return True


class SyncJob(BulkJob):
    kind: Literal["sync"] = "sync"


class PollJob(RepositoryJob):
    kind: Literal["poll"] = "poll"

    @property
    def lane(self) -> str:
        """It waits for no import, and the issues that it finds don't wait for the rest of the round."""
        return f"{self.installation}:polls"


class BacklogJob(BulkJob):
    kind: Literal["backlog"] = "backlog"


class LinksJob(BulkJob):
    kind: Literal["links"] = "links"


class LearnJob(BulkJob):
    kind: Literal["learn"] = "learn"


class VectorsJob(BulkJob):
    kind: Literal["vectors"] = "vectors"
    made: int = 0  # by its earlier steps


class _SourceJob(BulkJob):
    """It looks for changes on GitHub, and then reads them."""

    read: int = 0  # by its earlier steps

    @property
    def key(self) -> str:
        return f"{super().key}:{bool(self.read):d}"

    @property
    def lock(self) -> str:
        return f"{self.kind}:{self.repository}"  # a poll does not wait for it


class PullsJob(_SourceJob):
    kind: Literal["pulls"] = "pulls"
    recount: bool = False  # GitHub may have fewer than the store

    @property
    def key(self) -> str:
        return f"{super().key}{self.recount:d}"


class DiscussionsJob(_SourceJob):
    kind: Literal["discussions"] = "discussions"


class DocsJob(_SourceJob):
    kind: Literal["docs"] = "docs"


class ThreadsJob(BulkJob):
    kind: Literal["threads"] = "threads"
    changed: int = 0  # an issue whose thread has changed, though the copy of the issue may not show it

    @property
    def key(self) -> str:
        return f"{super().key}:{self.changed}"


class NumberedJob(RepositoryJob):
    number: int

    @property
    def subject(self) -> str:
        return f"{self.full_name}#{self.number}"

    @property
    def lock(self) -> str:
        return f"issue:{self.repository}:{self.number}"


class IssueJob(NumberedJob):
    kind: Literal["issue"] = "issue"
    happened_at: datetime | None = None
    opened: bool = False  # the issue was opened after the installation, even if the two times are the same
    comment: int = 0  # the id of a comment that was just written or edited, so its commands are new
    force: bool = False  # triage it even if the thread is unchanged
    slow_lookups: bool = False  # wait longer for lookups, such as upstream searches, which were late last time
    due: bool = False  # it may be time to remind the reporter, or to close it
    named: bool = False  # staff applied a known problem on the review pages, which asks for the comment

    @property
    def key(self) -> str:
        flags = f"{self.opened:d}{self.force:d}{self.slow_lookups:d}" + "d" * self.due + "n" * self.named
        return f"{super().key}:{self.comment}:{flags}"

    @property
    def is_bulk(self) -> bool:
        return self.slow_lookups or self.due


class PullJob(NumberedJob):
    kind: Literal["pull"] = "pull"

    @property
    def is_bulk(self) -> bool:
        return True


class DiscussionJob(NumberedJob):
    kind: Literal["discussion"] = "discussion"

    @property
    def lock(self) -> str:
        return f"discussions:{self.repository}"  # the walk's: an older answer has no later time to give it away

    @property
    def key(self) -> str:
        return f"{super().key}:{self.number}"

    @property
    def is_bulk(self) -> bool:
        return True


class RedactJob(NumberedJob):
    kind: Literal["redact"] = "redact"

    @property
    def is_bulk(self) -> bool:
        return True


class PullCommentJob(NumberedJob):
    kind: Literal["pull comment"] = "pull comment"

    @property
    def is_bulk(self) -> bool:
        return True


class ReviewJob(NumberedJob):
    kind: Literal["review"] = "review"


class DeleteJob(NumberedJob):
    kind: Literal["delete"] = "delete"


Job = (
    InstallationJob
    | UninstallJob
    | AddJob
    | RemoveJob
    | ConfigJob
    | ReleasesJob
    | SyncJob
    | PollJob
    | ThreadsJob
    | VectorsJob
    | BacklogJob
    | LinksJob
    | PullCommentJob
    | LearnJob
    | PullsJob
    | DiscussionsJob
    | DocsJob
    | IssueJob
    | DiscussionJob
    | PullJob
    | RedactJob
    | ReviewJob
    | DeleteJob
)
_JOB: TypeAdapter[Job] = TypeAdapter(Annotated[Job, Field(discriminator="kind")])


def load_job(fields: object) -> Job:
    return _JOB.validate_python(fields)


class Later(Exception):
    """Raised by a job that may not go on yet. It is run again, and this counts as no failure."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Waiting(BaseModel):
    job: Annotated[Job, Field(discriminator="kind")]
    due_at: datetime


Handler = Callable[[Job], Awaitable[None]]


class Queue(Protocol):
    """A job that was put is run at least once, whatever becomes of the process."""

    async def put(self, *jobs: Job, delay: float = 0) -> None: ...

    async def work(self, handler: Handler, until_idle: bool = False) -> None:
        """Run jobs until `stop`, or until none is due. A job whose handler raises is run again."""

    def stop(self) -> None:
        """Make `work` return once the jobs in hand are done."""

    async def waiting(self) -> list[Waiting]: ...

    async def backlog(self) -> tuple[int, float]:
        """How many jobs are due or running, and for how many seconds the oldest has been."""
