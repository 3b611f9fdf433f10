"""A piece of background work. It names what to bring up to date, and holds no issue text."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict

Kind = Literal["issue", "decision", "delete", "sweep", "survey", "config", "add", "remove", "installation", "uninstall"]


class Job(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Kind
    installation: int
    repository: int = 0
    number: int = 0
    full_name: str = ""  # lets a job introduce a repository that the store doesn't know yet
    happened_at: datetime | None = None
    opened: bool = False  # the issue is known to be newer than the installation
    comment: int = 0  # and so is this comment
    again: bool = False  # triage it even if the thread is unchanged
    patient: bool = False  # wait for upstream search, which was late last time
    delivery: str | None = None
    attempts: int = 0
    interruptions: int = 0  # runs that ended with their process

    def interrupted(self) -> "Job":
        return self.model_copy(update={"interruptions": self.interruptions + 1})

    @property
    def lock(self) -> str:
        """Jobs with one lock never run at the same time."""
        if self.number:
            return f"issue:{self.repository}:{self.number}"
        if self.repository:
            return f"{'config' if self.kind == 'config' else 'repository'}:{self.repository}"
        return f"installation:{self.installation}"

    @property
    def key(self) -> str:
        """Waiting jobs with one key would do the same, so one run serves them all."""
        return (
            f"{self.kind}:{self.lock}:{self.installation}:{self.comment}:{self.opened:d}{self.again:d}{self.patient:d}"
        )

    @property
    def is_bulk(self) -> bool:
        """Work that may take long, and that new issues must not wait for."""
        return self.kind in ("sweep", "survey") or self.patient

    @property
    def lane(self) -> str:
        """Lanes take turns, so that one busy installation starves no other."""
        return f"{self.installation}:{'bulk' if self.is_bulk else 'events'}"


class Later(Exception):
    """Raised by a job that may not go on yet. It is run again, and this counts as no failure."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Waiting(BaseModel):
    job: Job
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
