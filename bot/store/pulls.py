"""The local copy of each repository's pull requests."""

import sys
from dataclasses import replace
from typing import Any

from ..domain.pull import PullRequest
from .documents import Documents
from .tables import pulls


class Pulls(Documents[PullRequest]):
    kind, table, prefix = PullRequest, pulls, "pull"
    long_texts = ("body",)
    read_from = ("title", "body", "files")
    walked_by = "created_at"  # in a migrated repository, that is not the order of their numbers

    async def save_release(self, repository: int, pull: PullRequest, tag: str | None) -> None:
        await self._save_made(repository, {pull: {"release": tag}})

    def _updated(self, old: PullRequest, new: PullRequest) -> PullRequest:
        new = super()._updated(old, new)
        if new.base is None and old.base:  # from the list of issues, which lacks the rest
            closes = old.closes if (old.title, old.body) == (new.title, new.body) else new.closes
            new = replace(new, base=old.base, merge_commit=old.merge_commit, closes=closes)
        return replace(new, files=new.files or old.files, release=new.release or old.release)

    def _loaded(self, values: dict[str, Any]) -> PullRequest:
        """An index holds each path and label many times, so they are interned."""
        values |= {name: tuple(map(sys.intern, values[name])) for name in ("labels", "files")}
        values["closes"] = tuple(values["closes"])
        return PullRequest(**values)
