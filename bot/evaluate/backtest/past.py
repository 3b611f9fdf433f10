"""A repository's past, as a backtest gets it from GitHub or from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...domain.discussion import Discussion
from ...domain.issue import Thread
from ...domain.project import Project
from ...domain.pull import PullRequest
from ...files.discussions import read_discussions, write_discussions
from ...files.docs import PageVersion, read_docs, with_generator, write_docs
from ...files.histories import files_beside, read_history, write_history
from ...files.pulls import read_pulls, read_releases, write_pulls, write_releases
from ...files.siblings import SiblingFile
from ...review.repeated import Offer, offers_in
from ..timeline import with_staff


@dataclass(frozen=True)
class Past:
    name: str
    threads: Sequence[Thread]
    project: Project
    leaks: frozenset[int] = frozenset()  # issues that the file says name their own original
    caveat: str | None = None  # about the marks
    pulls: Sequence[PullRequest] = ()
    docs: Sequence[PageVersion] = ()
    discussions: Sequence[Discussion] = ()  # the answered ones whose answer holds
    siblings: Sequence[SiblingFile] = ()

    @cached_property
    def offers(self) -> list[Offer]:
        """The replies that staff repeat."""
        return offers_in(with_staff(self.threads), self.project.config.replies)

    @property
    def url(self) -> str | None:
        return f"{self.project.server_url}/{self.project.full_name}" if self.project.repository else None


def read_past(path: Path, project: Project) -> Past:
    """With the pull requests, releases, docs and discussions that were saved beside it."""
    file = read_history(path)
    project = file.placed(project)
    past = Past(project.full_name or path.name, file.threads, project, file.leaks)
    pulls, releases, docs, discussions = (each if each.is_file() else None for each in files_beside(path).values())
    past = replace(past, discussions=read_discussions(discussions)) if discussions else past
    return with_files(past, pulls, releases, docs)


def write_past(past: Past, path: Path) -> None:
    """A file that would be empty is written only to replace an earlier one."""
    pulls, releases, docs, discussions = files_beside(path).values()
    write_history(past.threads, past.url, path)
    if past.pulls or pulls.exists():
        write_pulls(past.pulls, pulls)
    if past.project.releases or releases.exists():
        write_releases(past.project.releases, releases)
    if past.docs or docs.exists():
        write_docs(past.docs, docs)
    if past.discussions or discussions.exists():
        write_discussions(past.discussions, discussions)


def with_files(past: Past, pulls: Path | None, releases: Path | None, docs: Path | None = None) -> Past:
    """They take the place of what was fetched."""
    if docs:
        pages = read_docs(docs, past.project.config.docs)
        past = replace(past, docs=pages, project=with_generator(past.project, docs, pages))
    if pulls:
        past = replace(past, pulls=read_pulls(pulls, past.threads, past.project.full_name))
    return replace(past, project=replace(past.project, releases=read_releases(releases))) if releases else past
