"""A person's search in one mirrored repository. The caller has checked that they may read it."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from ..domain.issue import Issue, Repository
from ..domain.project import Project
from ..embeddings import Loader
from ..search.everything import Searchable, search_in
from ..search.query import Query
from ..search.results import Result, sought_by
from .indexes import Indexes


@dataclass(frozen=True)
class Searcher:
    indexes: Indexes
    model: Loader

    async def search(self, project: Project, query: Query) -> list[Result[Any]]:
        """Best first. The documents have no addresses yet."""
        assert project.repository
        if not query.covers(project.full_name):
            return []
        sought = await asyncio.to_thread(sought_by, query, await self.model.present())
        async with self.indexes.with_texts(project.repository.id) as ((history, pulls, discussions, docs), texts):
            searchable = Searchable(project, history, texts, pulls, discussions, docs)
            return await asyncio.to_thread(search_in, searchable, query, sought)

    async def issues(self, repository: Repository, query: Query) -> list[Result[Issue]]:
        return await self.search(Project(repository), replace(query, kinds={"issue"}))
