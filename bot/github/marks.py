"""Which issues people marked as duplicates, and of what. REST doesn't say, so this asks GraphQL."""

import re
from dataclasses import dataclass
from typing import Any

from .client import PER_PAGE
from .errors import TooHeavy
from .repository import RepositoryApi, actor_json, ask_repository

# GitHub itself takes such a comment from a maintainer as a mark.
MARKING_COMMENT = re.compile(r"\A\s*duplicate of #(\d{1,9})\b", re.IGNORECASE)

_FRAGMENTS = """
fragment Original on Issue { number repository { nameWithOwner } }
fragment Marks on Issue {
  number
  state
  stateReason
  duplicateOf { ...Original }
  timelineItems(last: 10, itemTypes: [CLOSED_EVENT, MARKED_AS_DUPLICATE_EVENT, UNMARKED_AS_DUPLICATE_EVENT]) {
    nodes {
      __typename
      ... on ClosedEvent { actor { __typename login } duplicateOf { ...Original } }
      ... on MarkedAsDuplicateEvent { actor { __typename login } canonical { ...Original } duplicate { ...Original } }
      ... on UnmarkedAsDuplicateEvent { duplicate { ...Original } }
    }
  }
}
"""
_PAGE = "pageInfo { hasNextPage endCursor } nodes { ...Marks }"
_CURSOR = re.compile(r"(?:(\d+) after )?(.*)")  # the size of the next page, and GitHub's cursor
SMALLEST_PAGE = 10


@dataclass(frozen=True)
class Mark:
    number: int
    original: int
    by: str | None  # a bot's login ends in [bot], as in REST


@dataclass(frozen=True)
class MarkPage:
    marks: list[Mark]
    cursor: str | None  # None on the last page


async def mark_of(api: RepositoryApi, number: int) -> Mark | None:
    node = (await ask_repository(api, f"issue(number: {number}) {{ ...Marks }}", _FRAGMENTS))["issue"]
    return _standing_mark(node, api.full_name) if node else None


async def mark_page(api: RepositoryApi, cursor: str | None = None) -> MarkPage:
    """A page that is too heavy for GitHub is halved. The following ones grow back slowly."""
    ((stated, after), *_) = _CURSOR.findall(cursor or "")
    size = int(stated or PER_PAGE)
    while True:
        fields = f"issues(first: {size}, after: $after) {{ {_PAGE} }}"
        try:
            issues = (await ask_repository(api, fields, _FRAGMENTS, after or None))["issues"]
            break
        except TooHeavy:
            if size <= SMALLEST_PAGE:
                raise
            size //= 2
    marks = (_standing_mark(node, api.full_name) for node in issues["nodes"] if node)
    info = issues["pageInfo"]
    following = f"{min(size + 1, PER_PAGE)} after {info['endCursor']}" if info["hasNextPage"] else None
    return MarkPage([mark for mark in marks if mark], following)


def marked_in(comment: str) -> int | None:
    found = MARKING_COMMENT.match(comment)
    return int(found[1]) if found else None


def _standing_mark(node: Any, full_name: str) -> Mark | None:
    """Play the timeline forward. Both issues of a pair show the event, and an original may be elsewhere."""

    def local(issue: Any) -> int | None:
        here = issue and issue["repository"]["nameWithOwner"].lower() == full_name.lower()
        return int(issue["number"]) if here else None

    number = node["number"]
    # Enterprise Server 3.18 names the original, and hides the reason.
    closed_as_duplicate = node["stateReason"] == "DUPLICATE" or (node["state"] == "CLOSED" and node["duplicateOf"])
    original, by = local(node["duplicateOf"]) if closed_as_duplicate else None, None
    for event in filter(None, node["timelineItems"]["nodes"]):
        if event["__typename"] == "ClosedEvent":
            if closed_as_duplicate and event["duplicateOf"]:
                original, by = local(event["duplicateOf"]), _login(event["actor"])
        elif local(event["duplicate"]) == number:
            original, by = local(event.get("canonical")), _login(event.get("actor"))
    if original is None or original == number or node["stateReason"] == "REOPENED":
        return None
    return Mark(number, original, by)


def _login(actor: Any) -> str | None:
    return (actor_json(actor) or {}).get("login")
