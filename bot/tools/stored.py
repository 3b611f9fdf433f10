"""A mirrored repository, in the service or in a person's local copy, and what their token may see of it."""

import asyncio
from collections.abc import Awaitable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..domain.errors import UserError
from ..domain.issue import Thread
from ..domain.project import Installed, Project
from ..domain.pull import PullRequest
from ..domain.section import Section
from ..engine import Triage, open_case
from ..features.case import Case
from ..github.client import Client, FixedToken
from ..github.errors import Forbidden, NotFound
from ..github.reach import KINDS, readable_kinds
from ..github.repository import RepositoryApi
from ..jobs.service import Service
from ..mirror.siblings import siblings_of
from ..review.inbox import WAITING, load_inbox
from ..review.queue import load_queue
from ..search.docs.addresses import located
from ..search.everything import merged
from ..search.query import Query
from ..search.results import Result
from . import Arguments, Missing, Tool
from .answers import Answer

IMPORTING = "The repository is still being copied, so much may be missing. Try again later."
_FIELDS = {"pull": "pulls", "discussion": "discussions", "docs": "docs"}  # of an analysis


class NotStaff(UserError):
    pass


class Readable(NamedTuple):
    project: Project
    installed: Installed
    kinds: Collection[str] = KINDS


@dataclass(frozen=True)
class StoredLibrary:
    service: Service
    home: Readable
    caller: Client | None = None  # None in a local copy, which holds only what its owner's token brought
    warning: str | None = None

    async def call(self, tool: Tool, arguments: Arguments) -> Answer:
        """An agent must not take a gap in the copy for proof that nothing is there."""
        if not (warning := self.warning or (not self.home.installed.progress.imported_at and IMPORTING)):
            return await tool.run(self, arguments)
        try:
            return (await tool.run(self, arguments)).model_copy(update={"warning": warning})
        except Missing as error:
            raise Missing(f"{error} {warning}") from None

    async def search(self, query: Query) -> list[Result[Any]]:
        found, searcher = [], self.service.searcher
        for project, _, kinds in (self.home, *await self._siblings):
            found.append((project, await searcher.search(project, replace(query, kinds=query.kinds & set(kinds)))))
        return merged(found, query)

    async def read(self, number: int) -> Thread | PullRequest | None:
        store, repository, project = self.service.store, self.home.installed.repository.id, self.home.project
        if thread := (await store.threads.get(repository, [number])).get(number):
            issue = replace(thread.issue, duplicate_of=(await store.verdicts.ruling(repository, number)).original)
            return replace(thread, issue=project.locate(issue))
        other = (await store.beside_issues(repository, [number])).get(number)
        if other is None or other.kind not in self.home.kinds:
            return None
        return project.locate(other) if isinstance(other, PullRequest) else Thread(project.locate(other))

    async def sections(self, path: str, anchor: str) -> list[Section]:
        project, installed, kinds = self.home
        if "docs" not in kinds:
            return []
        async with self.service.indexes.whole(installed.repository.id) as sources:
            return [located(each, project) for each in sources.docs.under(path, anchor)]

    async def analyze(self, thread: Thread) -> tuple[Case, Triage]:
        """It fetches no attachment, and asks no language model."""
        (project, installed, _), siblings = self.home, await self._siblings
        names = tuple(each.installed.repository.full_name for each in siblings if "pull" in each.kinds)
        project = replace(project, config=project.config.model_copy(update={"siblings": names}))
        ruling = await self.service.store.verdicts.ruling(installed.repository.id, thread.issue.number)
        case = await asyncio.to_thread(open_case, thread, project, ruling)
        await asyncio.to_thread(case.reading.digesting)  # or it would be made on the event loop
        result = await self.service.analyzer.run_with_own_fixes(case)
        hidden = {name: () for kind, name in _FIELDS.items() if kind not in self.home.kinds}
        return case, replace(result, analysis={**result.analysis, **hidden})

    async def waiting(self) -> list[tuple[int, str]]:
        store, repository = self.service.store, self.home.installed.repository
        if self.caller and not await self._is_staff(self.caller):
            raise NotStaff(f"The inbox needs the triage role in {repository.full_name}.")
        entries = await load_inbox(store, repository, await load_queue(store, repository.id))
        by_rank = sorted(entries, key=lambda entry: entry.rank, reverse=True)
        return [(entry.number, entry.turn) for entry in by_rank if entry.turn in WAITING]

    async def _is_staff(self, caller: Client) -> bool:
        try:
            login = (await caller.get("/user")).json()["login"]
        except Forbidden:  # an App's token is nobody's
            return False
        return await self.service.access.api(self.home.installed).is_staff(login)

    @cached_property
    def _siblings(self) -> Awaitable[Sequence[Readable]]:
        """GitHub is asked once in a call, however many reports that analyses."""
        return asyncio.create_task(self._find_siblings())

    async def _find_siblings(self) -> Sequence[Readable]:
        if not (caller := self.caller):
            return ()
        named = await siblings_of(self.service.store, self.home.installed, self.home.project.config.siblings)
        seen = await asyncio.gather(*(_readable(self.service, caller, it.repository.full_name) for it in named))
        return [now for now, it in zip(seen, named, strict=True) if now and now.installed == it]


async def library_for(service: Service, token: str, name: str) -> StoredLibrary:
    """GitHub is asked every time, so access that was taken away ends at once."""
    caller = Client(service.access.connection, FixedToken(token))
    if not (home := await _readable(service, caller, name)):
        raise Missing("No such repository: the App is not installed there, or your token can't read its issues.")
    return StoredLibrary(service, home, caller)


async def _readable(service: Service, caller: Client, name: str) -> Readable | None:
    """The store is asked only after GitHub, so not even the time taken tells whether it holds a private one."""
    with suppress(NotFound, Forbidden):
        api = RepositoryApi(caller, name)
        now = await api.repository()
        kinds = await readable_kinds(api, now)
        installed = await service.store.repositories.get(now.id) if "issue" in kinds else None
        if installed and service.settings.serves(now.owner):
            return Readable(await service.projects.stored(installed), installed, kinds)
    return None
