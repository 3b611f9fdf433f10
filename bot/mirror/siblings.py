"""Sibling repositories in the service: which may be searched, searching them, and when their quotes must go."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..domain.document import SiblingKey
from ..domain.issue import Repository, Thread
from ..domain.job import AddJob, BacklogJob, Queue, RedactJob
from ..domain.project import Installed, Project
from ..domain.pull import PullRequest
from ..features.case import Case
from ..features.findings import glance_at, search_sibling, wants_siblings
from ..github.access import Access
from ..github.client import Client
from ..github.errors import Forbidden, NotFound
from ..github.repository import RepositoryApi
from ..search.siblings import Searched, Sibling, is_among_nearest
from ..settings import Settings
from ..store import Store
from .indexes import Indexes


@dataclass(frozen=True)
class SiblingSearch:
    store: Store
    queue: Queue
    access: Access
    indexes: Indexes
    settings: Settings

    async def run(self, case: Case) -> tuple[Searched, ...]:
        """Only two indexes are held at a time, so that all may take turns within INDEX_MEGABYTES."""
        repository, names = case.project.repository, case.project.config.siblings
        home = await self.store.repositories.get(repository.id) if repository and names else None
        if not (home and wants_siblings(case)):
            return ()
        siblings = [
            each for each in await siblings_of(self.store, home, names) if self.settings.serves(each.repository.owner)
        ]
        found = {each.repository: await self._search(case, home, each) for each in self._loaded_first(siblings)}
        glances = [found[each.repository] for each in siblings]
        for each in self._loaded_first(siblings):
            if any(is_among_nearest(seen := found[each.repository], glances)):
                found[each.repository] = await self._search(case, home, each, seen, glances)
        checked = await asyncio.gather(*(self._checked(each, found[each.repository], home, case) for each in siblings))
        return tuple(filter(None, checked))

    def _loaded_first(self, siblings: Sequence[Installed]) -> list[Installed]:
        """If they don't all fit, any other order would have each push out the one that is needed next."""
        return sorted(siblings, key=lambda each: each.repository.id not in self.indexes)

    async def _search(
        self,
        case: Case,
        home: Installed,
        other: Installed,
        seen: Searched | None = None,
        glances: Sequence[Searched] = (),
    ) -> Searched:
        """A glance, or once that is `seen`, the close search."""
        project = Project(other.repository, server_url=self.settings.github_server_url)
        async with self.indexes.beside(home.repository.id, other.repository.id) as (history, theirs, pulls):
            may_send = self.settings.llm_private or not other.repository.private
            case, sibling = (
                replace(case, history=history, has_model=case.has_model and may_send),
                Sibling(project, theirs, pulls),
            )
            if seen is None:
                return await asyncio.to_thread(glance_at, case, sibling)
            return await asyncio.to_thread(search_sibling, case, sibling, seen, glances)

    async def _checked(self, other: Installed, searched: Searched, home: Installed, case: Case) -> Searched | None:
        """No event tells that a repository became internal, so GitHub is asked before its text may go anywhere."""
        to_read = [each.number for each in searched.candidates] if case.has_model else []
        may_leave = to_read or any(each.tier != "related" for each in searched.duplicates)
        if may_leave and not other.repository.private:
            now = await as_of_now(self.access.client(home.installation), other.repository)
            if now is None or now.private:
                await self.queue.put(AddJob.about(other))
                return None
        return replace(searched, texts=await self.store.texts(other.repository.id, to_read)) if to_read else searched


async def siblings_of(store: Store, home: Installed, names: Sequence[str]) -> list[Installed]:
    """Anybody can name any repository in a config, so a private one counts only within its own installation."""
    return [
        each
        for each in await store.repositories.named(names)
        if each.repository.id != home.repository.id and each.repository.has_issues
        if each.installation == home.installation or not each.repository.private
    ]


async def as_of_now(client: Client, known: Repository) -> Repository | None:
    """None if GitHub hides it from this client, or its name has passed to another repository."""
    with suppress(NotFound, Forbidden):
        now = await RepositoryApi(client, known.full_name).repository()
        return now if now.id == known.id else None
    return None


async def quotable(store: Store, keys: Collection[SiblingKey]) -> dict[SiblingKey, Thread | PullRequest]:
    """Those that are still there for everybody to read."""
    found: dict[SiblingKey, Thread | PullRequest] = {}
    for repository in {key.repository for key in keys}:
        installed = await store.repositories.get(repository)
        if installed and installed.repository.is_open_to_all:
            texts = await store.texts(repository, [key.number for key in keys if key.repository == repository])
            found |= {SiblingKey(repository, number): text for number, text in texts.items()}
    return found


async def queue_sibling_redactions(store: Store, queue: Queue) -> None:
    for repository, number in await store.sibling_quotes.due():
        if installed := await store.repositories.get(repository):
            await store.sibling_quotes.forget_comment(repository, number)
            await queue.put(RedactJob.about(installed, number=number))
            await store.sibling_quotes.unflag(repository, number)


async def rematch_with(store: Store, queue: Queue, imported: Repository) -> None:
    """The open issues of the repositories that have it as a sibling were matched without it."""
    for each in await store.repositories.mentioning(imported.full_name):  # a needless rematch does no harm
        if each.repository.id != imported.id:
            await store.backlogs.outdate(each.repository.id)
            await queue.put(BacklogJob.about(each))
