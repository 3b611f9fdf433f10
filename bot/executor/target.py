"""The issue that one job writes to, the log of those writes, and why one may be impossible."""

from dataclasses import dataclass
from datetime import UTC, datetime

from ..domain.effect import (
    Effect,
    detail_of,
)
from ..domain.issue import Issue
from ..github.repository import RepositoryApi
from ..store import Store
from ..store.effects import Logged, Outcome

INVALID = 422
SIGNED_OUT = "your sign-in had ended. Sign in again"


class Impossible(Exception):
    """The effect makes no sense as things stand. The message says why."""


class Circular(Impossible):
    """The original is a duplicate of this very issue."""


@dataclass
class Target:
    api: RepositoryApi
    store: Store
    repository: int
    issue: Issue  # with what this job has changed

    async def log(self, effect: Effect, cause: str, outcome: Outcome, error: str | None = None) -> None:
        entry = Logged(self.issue.number, effect.kind, detail_of(effect), cause, outcome, datetime.now(UTC), error)
        await self.store.effects.add(self.repository, entry)

    async def logged(self, kind: str) -> list[Logged]:
        return [each for each in await self.store.effects.of(self.repository, self.issue.number) if each.kind == kind]

    async def was_tried(self, effect: Effect, *outcomes: Outcome) -> bool:
        detail = detail_of(effect)
        return any(each.detail == detail and each.outcome in outcomes for each in await self.logged(effect.kind))
