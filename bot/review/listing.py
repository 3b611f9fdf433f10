"""The inbox's list: what waits, or what a search finds, in one repository or in several."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Container, Sequence
from dataclasses import dataclass
from datetime import datetime
from heapq import merge
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from ..domain.issue import Issue, Repository
from ..search.query import Query
from ..search.results import Result, rank
from ..store import Store
from ..store.inbox import OpenIssue
from .inbox import Entry, Turn, load_inbox
from .queue import ReviewQueue
from .reporters import ReporterReply

Turns = Container[Turn | None]
Search = Callable[[Repository, Query], Awaitable[list[Result[Issue]]]]


@dataclass(frozen=True)
class Filter:
    """The fields are the parameters of the inbox's address."""

    q: str = ""
    label: str = ""
    problem: str = ""
    crash: str = ""
    version: str = ""

    def admits(self, labels: Sequence[str], entry: Entry | None) -> bool:
        """Version 2.4 takes in 2.4.1, and not 2.41. What the bot read is kept only for open issues."""
        if self.label and self.label.lower() not in map(str.lower, labels):
            return False
        if entry is None:
            return not (self.problem or self.crash or self.version)
        issue = entry.issue
        return (
            self.problem in ("", issue.problem)
            and self.crash in ("", issue.crash)
            and (not self.version or f"{issue.version}.".startswith(f"{self.version.removeprefix('v')}."))
        )


@dataclass(frozen=True)
class Tray:
    """One repository's part of the list."""

    repository: Repository
    queue: ReviewQueue
    entries: Sequence[Entry]
    results: Sequence[Result[Issue]]  # best first


class Item(NamedTuple):
    tray: Tray
    number: int
    entry: Entry | None  # None for one that only a search finds: a closed one, a locked one or a duplicate
    result: Result[Issue] | None = None

    @property
    def repository(self) -> Repository:
        return self.tray.repository

    @property
    def turn(self) -> Turn | None:
        return self.entry.turn if self.entry else None


class Row(NamedTuple):
    repository: Repository
    number: int
    issue: OpenIssue
    turn: Turn
    since: datetime | None
    reply: ReporterReply | None
    tier: str | None  # of its best suggested duplicate
    is_similar: bool  # a search found it, though it lacks some of the words


async def load_tray(
    store: Store, repository: Repository, queue: ReviewQueue, query: Query | None, search: Search
) -> Tray:
    loading = load_inbox(store, repository, queue)
    entries, results = await asyncio.gather(loading, search(repository, query)) if query else (await loading, ())
    return Tray(repository, queue, entries, results)


def open_items(trays: Sequence[Tray], wanted: Filter, shown: Turns) -> tuple[list[Item], Counter[Turn | None]]:
    """Those whose turn is shown, and how many the filter admits of each turn."""
    items: list[Item] = []
    turns: Counter[Turn | None] = Counter()
    for tray in trays:
        entries = tray.entries
        if wanted != Filter():
            entries = [it for it in entries if wanted.admits(it.issue.labels, it)]
        turns.update([it.turn for it in entries])
        items += [Item(tray, it.issue.number, it) for it in entries if it.turn in shown]
    return sorted(items, key=attrgetter("entry.rank"), reverse=True), turns


def found_items(
    trays: Sequence[Tray], query: Query, wanted: Filter, shown: Turns
) -> tuple[list[Item], Counter[Turn | None]]:
    """The same of what a search found."""
    entries = {tray.repository.id: {entry.issue.number: entry for entry in tray.entries} for tray in trays}
    pairs = merge(*(zip(repeat(tray), tray.results) for tray in trays), key=lambda it: rank(it[1], query))
    items = []
    for tray, result in pairs:
        entry = entries[tray.repository.id].get(result.document.number)
        if wanted.admits(result.document.labels, entry):
            items.append(Item(tray, result.document.number, entry, result))
    return [it for it in items if it.turn in shown], Counter(it.turn for it in items)


async def load_rows(store: Store, items: Sequence[Item]) -> list[Row]:
    """For those that are shown."""
    issues, tiers = {}, {}
    for repository, tray in {item.tray.repository.id: item.tray for item in items}.items():
        lacking = [item.number for item in items if item.tray is tray and item.entry is None]
        issues[repository] = await store.inbox.listed(repository, lacking) if lacking else {}
        tiers[repository] = {pair.number: pair.suggestion.tier for pair in reversed(tray.queue.waiting)}
    rows = []
    for tray, number, entry, result in items:
        if issue := entry.issue if entry else issues[tray.repository.id].get(number):  # or deleted a moment ago
            entry, tier = entry or Entry(issue, "done", issue.created_at), tiers[tray.repository.id].get(number)
            is_similar = bool(result and not result.is_literal)
            rows.append(Row(tray.repository, number, issue, entry.turn, entry.since, entry.reply, tier, is_similar))
    return rows
