"""A repository's releases and tags, what closed an issue, and whether a tag holds a commit."""

from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel

from ..domain.payloads import Moment, Text
from ..domain.release import Change, Closing, Release
from .client import PER_PAGE, next_page
from .errors import NotFound, Refused
from .repository import RepositoryApi, ask_repository

MAX_PAGES = 10  # of releases, and of tags

_TAGS = """
refs(refPrefix: "refs/tags/", first: 100, after: $after, orderBy: {field: TAG_COMMIT_DATE, direction: DESC}) {
  pageInfo { hasNextPage endCursor }
  nodes { name }
}
"""
_CLOSING = """
timelineItems(last: 10, itemTypes: [CLOSED_EVENT, REOPENED_EVENT]) {
  nodes {
    __typename
    ... on ReopenedEvent { createdAt }
    ... on ClosedEvent {
      closer {
        __typename
        ... on Commit { oid committedDate repository { nameWithOwner } }
        ... on PullRequest { number mergedAt mergeCommit { oid } repository { nameWithOwner } }
      }
    }
  }
}
"""


class _ReleaseJson(BaseModel):
    tag_name: Text
    published_at: Moment | None = None
    prerelease: bool = False
    draft: bool = False


async def list_releases(api: RepositoryApi, known: list[Release]) -> list[Release]:
    """`known` stands for the older ones, where the newest page of each list holds nothing else."""
    releases, tags = [await api.get(path, {"per_page": PER_PAGE}, conditional=True) for path in ("releases", "tags")]
    known_tags = {release.tag for release in known}
    names = await _newest_tags(api, known_tags) if next_page(tags) else None
    names = names or [tag["name"] for tag in await api.client.items_from(tags, MAX_PAGES)]
    if next_page(releases) and set(_merged(releases.json(), [])) <= set(known) and set(names) <= known_tags:
        return known
    return _merged(await api.client.items_from(releases, MAX_PAGES), names)


async def _newest_tags(api: RepositoryApi, known: set[str]) -> list[str] | None:
    """REST lists tags by name, so the newest may be on any page. None where GraphQL refuses, as without a token."""
    names: list[str] = []
    cursor = None
    with suppress(Refused):
        while refs := (await ask_repository(api, _TAGS, after=cursor))["refs"]:
            names += [node["name"] for node in refs["nodes"] if node]
            if known.issuperset(names):
                return list(dict.fromkeys([*names, *sorted(known)]))
            if not refs["pageInfo"]["hasNextPage"] or len(names) >= MAX_PAGES * PER_PAGE:
                return names
            cursor = refs["pageInfo"]["endCursor"]
    return None


async def closing_of(api: RepositoryApi, number: int) -> Closing:
    issue = (await ask_repository(api, f"issue(number: {number}) {{ {_CLOSING} }}"))["issue"]
    events = [event for event in issue["timelineItems"]["nodes"] if event] if issue else []
    reopenings = [datetime.fromisoformat(event["createdAt"]) for event in events if "createdAt" in event]
    closer = events[-1].get("closer") if events else None
    return Closing(_change(closer, api.full_name), max(reopenings, default=None))


async def holds(api: RepositoryApi, tag: str, commit: str) -> bool:
    try:
        comparison = await api.get(f"compare/{quote(tag, safe='')}...{commit}", {"per_page": 1})
    except NotFound:  # they share no history, or the tag is gone
        return False
    return comparison.json()["status"] in ("behind", "identical")


def _merged(releases: list[Any], tags: list[str]) -> list[Release]:
    listed = [_ReleaseJson.model_validate(item) for item in releases]
    by_tag = {tag: Release(tag) for tag in tags}
    by_tag |= {each.tag_name: Release(each.tag_name, each.published_at, each.prerelease) for each in listed}
    drafts = {each.tag_name for each in listed if each.draft}
    return [release for tag, release in by_tag.items() if tag not in drafts]


def _change(closer: Any, full_name: str) -> Change | None:
    """A change in another repository says nothing of this one's releases."""
    if not closer or (closer.get("repository") or {}).get("nameWithOwner", "").lower() != full_name.lower():
        return None
    if closer["__typename"] == "Commit":
        return Change(closer["oid"], None, datetime.fromisoformat(closer["committedDate"]))
    if closer["mergedAt"] and closer["mergeCommit"]:
        return Change(closer["mergeCommit"]["oid"], closer["number"], datetime.fromisoformat(closer["mergedAt"]))
    return None
