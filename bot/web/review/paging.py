"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

from aiohttp import web

from .guards import whole_number

T = TypeVar("T")
LAST_PAGE = 100_000


class Paging:
    def __init__(self, request: web.Request, size: int) -> None:
        self._url = request.rel_url
        self.size = size
        self.number = min(whole_number(request.query.get("page", "")) or 1, LAST_PAGE)
        self.offset = (self.number - 1) * size

    def cut(self, rest: Sequence[T]) -> tuple[Sequence[T], bool]:
        """This page of the items from `offset` on, and whether there are more."""
        return rest[: self.size], len(rest) > self.size

    def url(self, step: int) -> str:
        return str(self._url.update_query(page=self.number + step))
