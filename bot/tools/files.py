"""A repository from files, as the tools and `analyze` see it."""

import logging
from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel

from ..domain.issue import Repository, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.section import Section
from ..engine import Triage, open_case
from ..engine.lookups import fetch_offline, triage_with_lookups
from ..evaluate.timeline import with_staff
from ..features.case import Case
from ..features.findings import with_siblings
from ..files.cache import Cache
from ..files.docs import read_docs, with_generator
from ..files.documents import Documents, save_documents
from ..files.histories import HistoryFile, read_history
from ..files.pulls import read_pulls, read_releases
from ..files.siblings import named_siblings, pulls_beside, read_sibling
from ..search.docs.addresses import located
from ..search.everything import Searchable, search_everything
from ..search.issues.index import position
from ..search.query import Query
from ..search.results import Result
from ..search.saving import Saved
from ..search.siblings import Sibling
from ..search.vectors import Encode
from ..settings.addresses import addresses_from_environment
from . import Arguments, Missing, Tool
from .indexes import Indexes

log = logging.getLogger(__name__)


class FileLibrary:
    def __init__(self, indexes: Indexes, siblings: Sequence["FileLibrary"] = ()) -> None:
        self._indexes, self._siblings = indexes, siblings
        self.project, self.threads, self.pulls = indexes.project, indexes.threads, indexes.pulls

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
        own = self._indexes
        case = replace(
            case,
            history=own.history if own.threads else None,
            pulls=own.pull_history if own.pulls else None,
            docs=own.docs if own.pages else None,
            vectors=own.encode(case.thread.issue) if own.encode else None,
            learned=own.learned,
        )
        return with_siblings(case, [each._as_sibling() for each in self._siblings])

    def _as_sibling(self) -> Sibling:
        texts = ChainMap[int, Any](cast(Any, self.pulls), cast(Any, self.threads))
        return Sibling(self.project, self._indexes.history, self._indexes.pull_history, texts)

    async def search(self, query: Query) -> list[Result[Any]]:
        repositories = [
            Searchable(each.project, each.history, each.texts, each.pull_history, docs=each.docs)
            for each in (library._indexes for library in (self, *self._siblings))
        ]
        return search_everything(repositories, query, self._indexes.encode)

    async def read(self, number: int) -> Thread | PullRequest | None:
        if thread := self.threads.get(number):
            return replace(thread, issue=self.project.locate(thread.issue))
        return self.project.locate(self.pulls[number]) if number in self.pulls else None

    async def sections(self, path: str, anchor: str) -> list[Section]:
        return [located(each, self.project) for each in self._indexes.docs.under(path, anchor)]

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


def read_library(
    project: Project,
    encode: Encode | None,
    history: Path | None,
    pulls: Path | None,
    releases: Path | None,
    docs: Path | None,
    siblings: Sequence[str],
    cache: Cache,
    progress: Callable[[str], None],
) -> FileLibrary:
    """From the options that name them."""
    project = replace(project, server_url=addresses_from_environment().server_url)
    project = replace(project, releases=read_releases(releases)) if releases else project
    project, threads = _history(history, project, cache) if history else (project, Documents(Thread))
    requests = _pulls(pulls, threads, project.full_name, cache) if pulls else Documents(PullRequest)
    pages = read_docs(docs, project.config.docs) if docs else ()
    others = [
        FileLibrary(Indexes(*_sibling(name, paths, project.server_url, cache), encode, cache, progress))
        for name, paths in named_siblings(siblings, project)
    ]
    project = with_generator(project, docs, pages)
    return FileLibrary(Indexes(project, threads, requests, encode, cache, progress, pages, docs), others)


def _history(path: Path, project: Project, cache: Cache) -> tuple[Project, Documents[Thread]]:
    def read() -> Saved:
        file = read_history(path)
        threads = save_documents(with_staff(file.threads))
        return {"threads": threads, "address": file.address, "only_pulls": file.has_pulls and not file.threads}

    saved = cache.from_files("history", [path], None, read)
    if saved["only_pulls"]:
        log.warning("%s holds only pull requests, which are read with --pulls", path)
    project = HistoryFile([], frozenset(), saved["address"]).placed(project)
    return project, Documents(Thread, [path], saved["threads"])


def _pulls(path: Path, threads: Documents[Thread], repository: str, cache: Cache) -> Documents[PullRequest]:
    def read() -> Saved:
        return save_documents(read_pulls(path, threads.values(), repository))

    return Documents(PullRequest, [path], cache.from_files("pulls", [path], [repository, list(threads)], read))


def _sibling(
    name: str, paths: list[Path], server_url: str, cache: Cache
) -> tuple[Project, Documents[Thread], Documents[PullRequest]]:
    def read() -> Saved:
        warnings: list[str] = []
        file = read_sibling(name, paths, server_url, warnings.append)
        assert file.project.repository
        return {
            "threads": save_documents(with_staff(file.threads)),
            "pulls": save_documents(file.pulls),
            "private": file.project.repository.private,
            "server": file.project.server_url,
            "warnings": warnings,
        }

    saved = cache.from_files("sibling", [*paths, *pulls_beside(paths)], [name, paths, server_url], read)
    for warning in saved["warnings"]:
        log.warning("%s", warning)
    project = Project(Repository(0, name, private=saved["private"]), server_url=saved["server"])
    return project, Documents(Thread, paths, saved["threads"]), Documents(PullRequest, paths, saved["pulls"])
