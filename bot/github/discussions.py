"""Answered discussions. Only GraphQL has them, and it takes a permission of its own."""

from dataclasses import dataclass
from typing import Any

from ..domain.discussion import Discussion
from ..domain.payloads import DiscussionJson
from .repository import RepositoryApi, actor_json, ask_repository, in_smaller_parts

PAGE = 50

_FRAGMENT = """
fragment Answered on Discussion {
  number title body stateReason createdAt updatedAt
  author { __typename login }
  answer { databaseId body authorAssociation isMinimized createdAt }
}
"""
_ORDER = "orderBy: {field: UPDATED_AT, direction: DESC}"
_PAGE = "totalCount pageInfo { hasNextPage endCursor } nodes { ...Answered }"


@dataclass(frozen=True)
class DiscussionPage:
    discussions: list[Discussion]
    cursor: str | None  # None on the last page
    total: int  # of the answered ones


async def fetch_discussion(api: RepositoryApi, number: int) -> Discussion | None:
    """None if it has no answer, is gone or hidden, or is no discussion."""
    found = await ask_repository(api, f"discussion(number: {number}) {{ ...Answered }}", _FRAGMENT)
    return _discussion(found["discussion"])


async def discussion_page(api: RepositoryApi, cursor: str | None) -> DiscussionPage:
    """Those that changed last come first."""

    async def ask(size: int) -> Any:
        fields = f"discussions(first: {size}, after: $after, answered: true, {_ORDER}) {{ {_PAGE} }}"
        return (await ask_repository(api, fields, _FRAGMENT, cursor or None))["discussions"]

    found, _ = await in_smaller_parts(ask, PAGE)
    info, discussions = found["pageInfo"], list(filter(None, map(_discussion, found["nodes"])))
    return DiscussionPage(discussions, info["endCursor"] if info["hasNextPage"] else None, found["totalCount"])


def _discussion(node: Any) -> Discussion | None:
    if not (node and (answer := node["answer"])):
        return None
    fields = {
        **{name: node[name] for name in ("number", "title", "body")},
        **{f"{name}_at": node[f"{name}At"] for name in ("created", "updated")},
        "user": actor_json(node["author"]),
        "state_reason": node["stateReason"],
        "answer": {
            "id": answer["databaseId"] or 0,
            "body": answer["body"],
            "created_at": answer["createdAt"],
            "author_association": answer["authorAssociation"],
            "is_hidden": answer["isMinimized"],
        },
    }
    return DiscussionJson.model_validate(fields).to_discussion()
