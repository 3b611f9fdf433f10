"""GitHub's clock, and collections kept in order of time so that a page costs no more than its items."""

import time
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, TypeVar

T = TypeVar("T")
Position = tuple[int, int]  # epoch seconds, then id


@dataclass
class Clock:
    skew: float = 0

    def exact(self) -> float:
        return time.time() + self.skew

    def now(self) -> int:
        """GitHub shows whole seconds, so two changes can share an `updated_at`."""
        return int(self.exact())


def stamp(seconds: int | None) -> str | None:
    return None if seconds is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def parse_stamp(text: str) -> int:
    moment = datetime.fromisoformat(text)
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


class ByTime(Generic[T]):
    def __init__(self) -> None:
        self._positions: list[Position] = []
        self._items: dict[int, tuple[int, T]] = {}

    def put(self, item_id: int, moment: int, item: T) -> None:
        self.discard(item_id)
        self._items[item_id] = moment, item
        insort(self._positions, (moment, item_id))

    def discard(self, item_id: int) -> None:
        if found := self._items.pop(item_id, None):
            del self._positions[bisect_left(self._positions, (found[0], item_id))]

    def walk(self, *, descending: bool, after: Position | None, since: int = 0) -> Iterator[tuple[Position, T]]:
        start, stop = bisect_left(self._positions, (since, 0)), len(self._positions)
        if after and descending:
            stop = bisect_left(self._positions, after)
        elif after:
            start = max(start, bisect_right(self._positions, after))
        for index in reversed(range(start, stop)) if descending else range(start, stop):
            position = self._positions[index]
            yield position, self._items[position[1]][1]


class Listing(Generic[T]):
    """Issues or comments, in both of the orders that GitHub lists them in."""

    def __init__(self) -> None:
        self.created: ByTime[T] = ByTime()
        self.updated: ByTime[T] = ByTime()

    def add(self, item_id: int, created_at: int, updated_at: int, item: T) -> None:
        self.created.put(item_id, created_at, item)
        self.updated.put(item_id, updated_at, item)

    def discard(self, item_id: int) -> None:
        self.created.discard(item_id)
        self.updated.discard(item_id)

    def walk(self, sort: str, *, descending: bool, after: Position | None, since: int) -> Iterator[tuple[Position, T]]:
        """`since` is only a head start for the order of updates: the caller still filters on it."""
        if sort == "updated":
            return self.updated.walk(descending=descending, after=after, since=since)
        return self.created.walk(descending=descending, after=after)
