"""A repository from files, held in memory. Each index is built when it is first needed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..domain.issue import Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..engine import Triage, open_case
from ..engine.lookups import fetch_offline, triage_with_lookups
from ..evaluate.simulator import learn_from
from ..evaluate.timeline import DocsTimeline, with_staff
from ..features.case import Case
from ..features.findings import with_siblings
from ..files.docs import PageVersion, read_docs, with_generator
from ..files.histories import read_history
from ..files.pulls import read_pulls, read_releases
from ..files.siblings import read_siblings
from ..learning.model import Learned
from ..search.docs.index import DocsIndex
from ..search.everything import Searchable, search_everything
from ..search.issues.history import History
from ..search.issues.index import position
from ..search.pulls.history import PullHistory
from ..search.pulls.index import pull_digest
from ..search.query import Query
from ..search.results import Result
from ..search.siblings import Sibling
from ..search.texts import Texts
from ..search.vectors import Encode
from . import Arguments, Missing, Tool


class FileLibrary:
    def __init__(
        self,
        project: Project,
        encode: Encode | None,
        threads: Iterable[Thread],
        pulls: Iterable[PullRequest],
        pages: Sequence[PageVersion] = (),
        siblings: Sequence["FileLibrary"] = (),
    ) -> None:
        self.project, self._encode, self._pages, self._siblings = project, encode, pages, siblings
        self.threads = {thread.issue.number: thread for thread in with_staff(list(threads))}
        self.pulls = {pull.number: pull for pull in pulls}

    async def call(self, tool: Tool, arguments: Arguments) -> BaseModel:
        return await tool.run(self._named(arguments.repository), arguments)

    def _named(self, repository: str | None) -> "FileLibrary":
        """Itself or a sibling. Files that don't say whose they are go by any name."""
        for each in (*self._siblings, self):
            if (repository or self.project.full_name).lower() == each.project.full_name.lower():
                return each
        if self.project.repository:
            raise Missing(f"This server has {self.project.full_name}, and not {repository}.")
        return self

    def with_sources(self, case: Case) -> Case:
        case = replace(
            case,
            history=self._history if self.threads else None,
            pulls=self._pull_history if self.pulls else None,
            docs=self._docs if self._pages else None,
            vectors=self._encode(case.thread.issue) if self._encode else None,
            learned=self._learned,
        )
        return with_siblings(case, [each._as_sibling for each in self._siblings])

    async def search(self, query: Query) -> list[Result[Any]]:
        repositories = [
            Searchable(each.project, each._history, each._texts, each._pull_history, docs=each._docs)
            for each in (self, *self._siblings)
        ]
        return search_everything(repositories, query, self._encode)

    async def read(self, number: int) -> Thread | PullRequest | None:
        if thread := self.threads.get(number):
            return replace(thread, issue=self.project.locate(thread.issue))
        return self.project.locate(self.pulls[number]) if number in self.pulls else None

    async def analyze(self, thread: Thread) -> tuple[Case, Triage]:
        case = self.with_sources(open_case(thread, self.project))
        return case, (await triage_with_lookups(case, partial(fetch_offline, case, self.threads))).result

    async def waiting(self) -> list[tuple[int, str]]:
        new = (
            it.issue
            for it in self.threads.values()
            if it.issue.state == "open" and not (it.is_handled() or it.is_staff(it.issue.author))
        )
        return [(issue.number, "new") for issue in sorted(new, key=position, reverse=True) if not issue.duplicate_of]

    @cached_property
    def _history(self) -> History:
        history, encode = History(), self._encode
        for thread in self.threads.values():
            digest = open_case(thread, self.project).reading.digest
            history.put(thread.issue, digest, encode(thread.issue) if encode else None)
        return history

    @cached_property
    def _pull_history(self) -> PullHistory:
        history, encode = PullHistory(), self._encode
        for pull in self.pulls.values():
            history.put(pull, pull_digest(pull, self.project.full_name), encode(pull) if encode else None)
        return history

    @cached_property
    def _docs(self) -> DocsIndex:
        return DocsTimeline(self._pages, self._encode).until(None)

    @cached_property
    def _learned(self) -> Learned | None:
        return learn_from(list(self.threads.values()), self._encode) if self.threads else None

    @cached_property
    def _as_sibling(self) -> Sibling:
        return Sibling(self.project, self._history, self._pull_history, {**self.threads, **self.pulls})

    @cached_property
    def _texts(self) -> Texts:
        texts = Texts()
        for each in self._as_sibling.texts.values():
            texts.put(each)
        return texts


def read_library(
    project: Project,
    encode: Encode | None,
    history: Path | None,
    pulls: Path | None,
    releases: Path | None,
    docs: Path | None,
    siblings: Sequence[str],
) -> FileLibrary:
    """From the options that name them."""
    project, threads = replace(project, releases=read_releases(releases)) if releases else project, []
    if history:
        file = read_history(history)
        project, threads = file.placed(project), file.threads
    requests = read_pulls(pulls, with_staff(threads), project.full_name) if pulls else ()
    pages = read_docs(docs, project.config.docs) if docs else ()
    project = with_generator(project, docs, pages)
    others = [FileLibrary(each.project, encode, each.threads, each.pulls) for each in read_siblings(siblings, project)]
    return FileLibrary(project, encode, threads, requests, pages, others)
