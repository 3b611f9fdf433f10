"""The whole texts of issues, pull requests and discussions, for the copy in memory that a search reads."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, func, literal, select

from ..search.texts import Parts
from .database import Database
from .tables import discussions, issues, pulls, replies, same_issue

_REPLIES = select(func.aggregate_strings(replies.c.body, "\n")).where(same_issue(issues, replies)).scalar_subquery()
_SOURCES: dict[str, tuple[Table, ColumnElement[str]]] = {
    "issue": (issues, _REPLIES),
    "pull": (pulls, literal("")),
    "discussion": (discussions, discussions.c.answer),
}


@dataclass(frozen=True)
class StoredTexts:
    database: Database
    kind: str
    counter: str  # of the changes to documents of that kind

    async def changes(self, repository: int, after: int) -> AsyncIterator[list[tuple[int, Parts]]]:
        """By number, in batches. Those of a deleted document are empty."""
        table, comments = _SOURCES[self.kind]
        query = select(table.c.number, table.c.title, table.c.body, comments, table.c.author)
        changed = query.where(table.c.repository_id == repository, table.c.revision > after)
        async for rows in self.database.batches(changed):
            yield [(number, Parts(title, body, said or "", author or "")) for number, title, body, said, author in rows]
