"""Pages by number and by cursor, with their Link headers."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from yarl import URL

from ..model import Json
from ..timeline import Position
from .call import Call, Refusal, Reply, invalid

T = TypeVar("T")


def encode_cursor(position: Position) -> str:
    return urlsafe_b64encode(f"cursor:{position[0]}:{position[1]}".encode()).decode()


def decode_cursor(cursor: str | None) -> Position | None:
    if cursor is None:
        return None
    try:
        _, moment, item_id = urlsafe_b64decode(cursor).decode().split(":")
        return int(moment), int(item_id)
    except ValueError:
        raise invalid("after", f"`{cursor}` does not appear to be a valid cursor.") from None


def _positive(call: Call, name: str, default: int) -> int:
    text = call.query.get(name, "")
    return (text.isdecimal() and int(text)) or default


def page_size(call: Call) -> int:
    return min(100, _positive(call, "per_page", 30))


def first_item(call: Call) -> int:
    return (_positive(call, "page", 1) - 1) * page_size(call)


def link(**relations: URL) -> dict[str, str]:
    return {"Link": ", ".join(f'<{url}>; rel="{name}"' for name, url in relations.items())} if relations else {}


def by_number(call: Call, items: Sequence[T], shape: Callable[[T], Json], *, key: str | None = None) -> Reply:
    """With a `key`, the list is wrapped in an object beside its total."""
    size, start, page = page_size(call), first_item(call), _positive(call, "page", 1)
    relations = {}
    if page > 1:
        relations["prev"] = call.url.update_query(page=page - 1)
    if start + size < len(items):
        relations["next"] = call.url.update_query(page=page + 1)
        relations["last"] = call.url.update_query(page=-(-len(items) // size))
    shown = [shape(item) for item in items[start : start + size]]
    return Reply({"total_count": len(items), key: shown} if key else shown, headers=link(**relations))


def by_cursor(call: Call, path: str, items: Iterator[tuple[Position, T]], shape: Callable[[T], Json]) -> Reply:
    """`items` already start after the request's cursor, if it has one."""
    size, start = page_size(call), 0 if "after" in call.query else first_item(call)
    if start >= call.hub.deepest_item:
        raise Refusal(
            422,
            "Pagination with the page parameter is not supported for large datasets, "
            "please use cursor based pagination (after/before)",
        )
    found = list(islice(items, start, start + size + 1))
    reply = Reply([shape(item) for _, item in found[:size]])
    if len(found) > size:
        query: Json = {**call.query, "page": _positive(call, "page", 1) + 1, "after": encode_cursor(found[size - 1][0])}
        reply.headers = link(next=call.url.with_path(path, encoded=True).with_query(query))
    return reply
