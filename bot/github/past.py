"""What GitHub remembers for a bot that has no webhooks or no lasting store to learn it from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from ..domain.issue import Comment, Repository
from .client import PER_PAGE, Client
from .errors import Refused
from .repository import IssuePage, RepositoryApi, ask_repository, by_change, numbered_comment

_TIMELINE = """
deleted: timelineItems(first: 100, itemTypes: [COMMENT_DELETED_EVENT]) {
  nodes { ... on CommentDeletedEvent { deletedCommentAuthor { login } } }
}
mentioned: timelineItems(first: 100, itemTypes: [MENTIONED_EVENT]) {
  nodes { ... on MentionedEvent { actor { login } } }
}
unlabeled: timelineItems(first: 100, itemTypes: [UNLABELED_EVENT]) {
  nodes { ... on UnlabeledEvent { label { name } } }
}
"""
_NUMBERS = """
issues(first: 100, after: $after, orderBy: {field: CREATED_AT, direction: DESC}) {
  totalCount
  pageInfo { hasNextPage endCursor }
  nodes { number createdAt comments(first: 1) { totalCount } }
}
"""


@dataclass(frozen=True)
class IssuePast:
    deleted_authors: frozenset[str | None]  # of deleted comments, without "[bot]"; None where GitHub names nobody
    mentioned: tuple[str, ...]
    removed_labels: tuple[str, ...]


@dataclass(frozen=True)
class NumberPage:
    opened: dict[int, datetime]  # by number
    comment_counts: dict[int, int]
    total: int
    cursor: str | None  # None on the last page


async def issue_past(api: RepositoryApi, number: int) -> IssuePast:
    issue = await _ask(api, f"issue(number: {number}) {{ {_TIMELINE} }}", "issue")

    def each(alias: str, field: str, name: str) -> list[Any]:
        return list(dict.fromkeys((node[field] or {}).get(name) for node in issue[alias]["nodes"] if node))

    return IssuePast(
        frozenset(login and login.removesuffix("[bot]") for login in each("deleted", "deletedCommentAuthor", "login")),
        tuple(filter(None, each("mentioned", "actor", "login"))),
        tuple(filter(None, each("unlabeled", "label", "name"))),
    )


async def number_page(api: RepositoryApi, cursor: str | None) -> NumberPage:
    """The issues that exist, newest first."""
    issues = await _ask(api, _NUMBERS, "issues", after=cursor)
    nodes, info = list(filter(None, issues["nodes"])), issues["pageInfo"]
    opened = {node["number"]: datetime.fromisoformat(node["createdAt"]) for node in nodes}
    comment_counts = {node["number"]: node["comments"]["totalCount"] for node in nodes}
    return NumberPage(opened, comment_counts, issues["totalCount"], info["endCursor"] if info["hasNextPage"] else None)


async def total_counts(
    client: Client, repositories: Sequence[Repository], of: Literal["issues", "pullRequests"]
) -> dict[int, int]:
    """By id, in one request. One that the bot can't see is left out."""
    count = f"{of}(first: 1) {{ totalCount }}"
    fields = (
        f'r{each.id}: repository(owner: "{each.owner}", name: "{each.full_name.partition("/")[2]}") {{ {count} }}'
        for each in repositories
    )
    found = await client.graphql(f"{{ {' '.join(fields)} }}")
    return {int(alias[1:]): node[of]["totalCount"] for alias, node in found.items() if node}


async def latest_issues(api: RepositoryApi, since: datetime | None, pages: int) -> IssuePage:
    """The issues and pull requests that changed last."""
    return api.page_of(await _latest(api, "issues", since, pages, state="all"))


async def latest_comments(api: RepositoryApi, since: datetime | None, pages: int) -> list[tuple[int, Comment]]:
    """Those that changed last, each with its issue's number."""
    return list(map(numbered_comment, await _latest(api, "issues/comments", since, pages)))


async def _latest(api: RepositoryApi, path: str, since: datetime | None, pages: int, **filters: str) -> list[Any]:
    params = {**by_change(since), "direction": "desc", **filters}
    page = await api.client.get(f"/repos/{api.full_name}/{path}", params, conditional=True)
    return await api.client.items_from(page, pages)


async def file_changes(api: RepositoryApi, path: str) -> list[datetime]:
    """When a file on the default branch was committed to: its last hundred changes."""
    response = await api.client.get(f"/repos/{api.full_name}/commits", {"path": path, "per_page": PER_PAGE})
    committers = (item["commit"]["committer"] for item in response.json())
    return [datetime.fromisoformat(committer["date"]) for committer in committers if committer]


async def _ask(api: RepositoryApi, query: str, field: str, after: str | None = None) -> Any:
    if not (found := (await ask_repository(api, query, after=after))[field]):
        raise Refused(f"GraphQL does not show the {field} of {api.full_name}")
    return found
