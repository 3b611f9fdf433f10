"""Makes stored pull requests, discussions and docs ready for matching, before a new issue would have to wait for it."""

import asyncio
from dataclasses import dataclass
from typing import Any

from ..domain.job import BacklogJob, Queue
from ..domain.project import Installed
from ..store import Store
from ..store.documents import Documents, Revised
from .digests import Digests
from .indexes import Indexes
from .vectors import Vectorizer

MANY = 0.1  # of a kind's documents; fewer new ones are not worth matching the backlog again


@dataclass(frozen=True)
class Indexer:
    store: Store
    queue: Queue
    digests: Digests
    vectorizer: Vectorizer
    indexes: Indexes

    async def read_some(self, documents: Documents[Any], installed: Installed) -> int:
        """Make one batch of digests, or else of vectors. Return how many."""
        read = await self.digests.read_some_of(documents, installed)
        if read := read or await self.vectorizer.make_some_for(documents, installed.repository.id):
            await self.catch_up(installed)
        return read

    async def read_one(self, documents: Documents[Any], installed: Installed, number: int) -> None:
        await self.digests.read_some_of(documents, installed, number)
        await self.vectorizer.make_some_for(documents, installed.repository.id, number)

    async def catch_up(self, installed: Installed) -> None:
        async with self.indexes.whole(installed.repository.id):
            pass

    async def prepare_docs(self, installed: Installed) -> None:
        """Their table is built anew after any change, so this is for when the last has been made."""
        async with self.indexes.whole(installed.repository.id) as sources:
            await asyncio.to_thread(lambda: sources.docs and sources.docs.table)

    async def redo_backlog_after(self, read: int, among: Revised, installed: Installed) -> None:
        """It was matched without them."""
        if await self.is_many(read, among, installed):
            await self.store.backlogs.outdate(installed.repository.id)
            await self.queue.put(BacklogJob.about(installed))

    async def is_many(self, read: int, among: Revised, installed: Installed) -> bool:
        return bool(read) and read > await among.count(installed.repository.id) * MANY
