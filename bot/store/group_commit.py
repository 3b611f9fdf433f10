"""What arrives during one commit shares the next, so a flood costs few round trips and disk syncs."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class GroupCommit(Generic[T]):
    def __init__(self, save: Callable[[list[T]], Awaitable[None]]) -> None:
        self._save = save
        self._batch: list[T] = []
        self._saving: asyncio.Task[None] | None = None

    async def add(self, items: Sequence[T]) -> None:
        """Return once the items are saved. If their batch fails, all who added to it get the error."""
        if not items:
            return
        if not self._batch:
            self._saving = asyncio.create_task(self._save_batch(after=self._saving))
        self._batch += items
        assert self._saving
        await asyncio.shield(self._saving)

    async def _save_batch(self, after: asyncio.Task[None] | None) -> None:
        if after:
            await asyncio.wait([after])
        batch, self._batch = self._batch, []
        await self._save(batch)
