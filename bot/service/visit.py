"""One issue as a job found it."""

from dataclasses import dataclass

from ..github.repository import RepositoryApi
from ..issue import Comment, Issue
from ..job import Job
from ..project import Project
from ..store.repositories import Installed
from .service import Service


@dataclass(frozen=True)
class Visit:
    service: Service
    job: Job
    installed: Installed
    api: RepositoryApi
    project: Project
    config_error: str | None
    issue: Issue
    comments: list[Comment]

    @property
    def key(self) -> tuple[int, int]:
        """The issue's key in the store."""
        return self.installed.repository.id, self.issue.number

    @property
    def own_comments(self) -> list[Comment]:
        """Anyone can paste a marker, so one counts only in these."""
        return [comment for comment in self.comments if self.service.access.wrote(comment)]
