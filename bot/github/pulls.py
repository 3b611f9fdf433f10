"""Pull requests. Only GraphQL gives their files, branch and merge commit, and it takes a permission of its own."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..domain.payloads import PullJson
from ..domain.pull import PullRequest
from .errors import NoPermission, NotFound, Refused, TooHeavy
from .repository import RepositoryApi, actor_json, ask_repository, in_smaller_parts, pull_of

PAGE = 50  # GitHub works out each one's files, and a hundred often time out

_FRAGMENT = """
fragment Pull on PullRequest {
  number title body state isDraft baseRefName createdAt updatedAt closedAt mergedAt
  author { __typename login }
  mergeCommit { oid }
  labels(first: 100) { nodes { name } }
  files(first: 100) { nodes { path } }
  closingIssuesReferences(first: 50) { nodes { number repository { nameWithOwner } } }
}
"""
_ORDER = "orderBy: {field: CREATED_AT, direction: DESC}"
_PAGE = "totalCount pageInfo { hasNextPage endCursor } nodes { ...Pull }"
_CURSOR = re.compile(r"(?:(\d+) after )?(.*)")  # the size of the next page, and GitHub's cursor


@dataclass(frozen=True)
class PullPage:
    pulls: list[PullRequest]
    cursor: str | None  # None on the last page
    total: int | None = None  # in the repository, where GitHub says


async def fetch_pull(api: RepositoryApi, number: int, detailed: bool) -> PullRequest | None:
    """None if it is gone or hidden, or is an issue. Where GraphQL refuses, it comes with its text and state alone."""
    with suppress(Refused):
        if detailed and (
            node := (await _ask_for_one(api, f"pullRequest(number: {number}) {{ ...Pull }}"))["pullRequest"]
        ):
            return _pull(node, api.full_name)
    try:
        return next(iter(api.page_of([(await api.get(f"issues/{number}")).json()]).pulls), None)
    except (NotFound, NoPermission):
        return None


async def detailed_page(api: RepositoryApi, cursor: str | None) -> PullPage:
    """From the newest down. A page that is too heavy for GitHub is halved, and the following ones grow back."""
    ((stated, after), *_) = _CURSOR.findall(cursor or "")

    async def ask(size: int) -> Any:
        fields = f"pullRequests(first: {size}, after: $after, {_ORDER}) {{ {_PAGE} }}"
        query = _ask_for_one if size == 1 else partial(ask_repository, fragments=_FRAGMENT)
        return (await query(api, fields, after=after or None))["pullRequests"]

    found, size = await in_smaller_parts(ask, int(stated or PAGE))
    info, pulls = found["pageInfo"], [_pull(node, api.full_name) for node in found["nodes"] if node]
    following = f"{min(size * 2, PAGE)} after {info['endCursor']}" if info["hasNextPage"] else None
    return PullPage(pulls, following, found["totalCount"])


async def plain_page(api: RepositoryApi, cursor: str | None) -> PullPage:
    """From the newest down, with their text and state alone. Issues take up some of the page, or all of it."""
    page = await api.newest_page(cursor)
    return PullPage(page.pulls, page.following)


async def _ask_for_one(api: RepositoryApi, fields: str, after: str | None = None) -> Any:
    """A change that is too large for GitHub to list comes without its files."""
    try:
        return await ask_repository(api, fields, _FRAGMENT, after)
    except TooHeavy:
        return await ask_repository(api, fields, re.sub(r"files\(.*", "", _FRAGMENT), after)


def _pull(node: Any, full_name: str) -> PullRequest:
    def each(name: str) -> list[Any]:
        return list(filter(None, (node.get(name) or {}).get("nodes") or ()))

    linked = each("closingIssuesReferences")
    fields = {
        **{name: node[name] for name in ("number", "title", "body")},
        **{f"{name}_at": node[f"{name}At"] for name in ("created", "updated", "closed")},
        "state": "open" if node["state"] == "OPEN" else "closed",
        "user": actor_json(node["author"]),
        "labels": each("labels"),
        "pull_request": {"merged_at": node["mergedAt"]},
        "draft": node["isDraft"],
        "base": node["baseRefName"],
        "merge_commit": (node["mergeCommit"] or {}).get("oid"),
        "files": [file["path"] for file in each("files")],
        "closes": [it["number"] for it in linked if it["repository"]["nameWithOwner"].lower() == full_name.lower()],
    }
    return pull_of(PullJson.model_validate(fields), full_name)
