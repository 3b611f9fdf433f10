"""The local copy of each repository's pull requests."""

from collections.abc import Collection, Sequence
from dataclasses import fields

from sqlalchemy import select

from ..domain.pull import PullRequest
from .database import AnyRow, Queries
from .tables import pulls

_STORED = [field.name for field in fields(PullRequest) if field.name in pulls.c]
_LISTS = ("labels", "files", "closes")


class Pulls(Queries):
    async def get(self, repository: int, numbers: Collection[int]) -> dict[int, PullRequest]:
        query = select(pulls).filter_by(repository_id=repository).where(pulls.c.number.in_(numbers))
        return {row.number: _pull(row) for row in await self._database.rows(query)}

    async def save(self, repository: int, fetched: Sequence[PullRequest]) -> None:
        for pull in fetched:
            await self._database.save(pulls, repository_id=repository, **{it: getattr(pull, it) for it in _STORED})


def _pull(row: AnyRow) -> PullRequest:
    values = {name: getattr(row, name) for name in _STORED}
    return PullRequest(**values | {name: tuple(values[name]) for name in _LISTS})
