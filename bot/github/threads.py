"""Issues' replies and events. One GraphQL request brings many threads, where REST takes two for each."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..domain.issue import Change, Comment, Issue, LabelEvent, Part, Thread
from ..domain.payloads import CommentJson, LabelEventJson, UserJson, label_events
from .errors import NotFound, Refused, TooHeavy
from .repository import RepositoryApi, actor_json, ask_repository

BATCH = 25

_FRAGMENT = """
fragment Thread on Issue {
  comments(first: 100) {
    pageInfo { hasNextPage }
    nodes { fullDatabaseId body createdAt updatedAt authorAssociation author { __typename login } }
  }
  timelineItems(first: 100, itemTypes: [LABELED_EVENT, UNLABELED_EVENT]) {
    pageInfo { hasNextPage }
    nodes {
      __typename
      ... on LabeledEvent { createdAt label { name } actor { __typename login } }
      ... on UnlabeledEvent { createdAt label { name } actor { __typename login } }
    }
  }
}
"""
_CHANGES = """
fragment Edits on UserContentEditConnection { nodes { editedAt editor { __typename login } } }
fragment Changes on Issue {
  createdAt
  userContentEdits(first: 100) { ...Edits }
  comments(last: 100) { nodes { fullDatabaseId createdAt userContentEdits(first: 100) { ...Edits } } }
  timelineItems(last: 100, itemTypes: [
    RENAMED_TITLE_EVENT, COMMENT_DELETED_EVENT, REOPENED_EVENT,
    CROSS_REFERENCED_EVENT, REFERENCED_EVENT, CONNECTED_EVENT, MARKED_AS_DUPLICATE_EVENT
  ]) {
    nodes {
      __typename
      ... on RenamedTitleEvent { createdAt actor { __typename login } }
      ... on CommentDeletedEvent { createdAt actor { __typename login } }
      ... on ReopenedEvent { createdAt actor { __typename login } }
      ... on CrossReferencedEvent { createdAt actor { __typename login } }
      ... on ReferencedEvent { createdAt actor { __typename login } }
      ... on ConnectedEvent { createdAt actor { __typename login } }
      ... on MarkedAsDuplicateEvent { createdAt actor { __typename login } }
    }
  }
}
"""
_PARTS: dict[str, Part] = {
    "RenamedTitleEvent": "title",
    "CommentDeletedEvent": "deletion",
    "ReopenedEvent": "reopening",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Events:
    labels: tuple[LabelEvent, ...]  # oldest first
    closes: tuple[tuple[str | None, datetime], ...]  # by whom, and when
    had_type: bool
    last_actors: Mapping[str, str | None]  # who last changed "state", "label NAME" and "assignee LOGIN", in lower case


async def fetch_events(api: RepositoryApi, number: int) -> Events:
    events = await api.events(number)
    labelling = (event for event in events if event["event"] in ("labeled", "unlabeled"))
    closes = (event for event in events if event["event"] == "closed")
    return Events(
        label_events(map(LabelEventJson.model_validate, labelling)),
        tuple(((each["actor"] or {}).get("login"), datetime.fromisoformat(each["created_at"])) for each in closes),
        any(event["event"].startswith("issue_type") for event in events),
        {_subject(event): (event["actor"] or {}).get("login") for event in events},
    )


def _subject(event: Any) -> str:
    match event:
        case {"event": "closed" | "reopened"}:
            return "state"
        case {"label": {"name": name}}:
            return f"label {name.lower()}"
        case {"assignee": {"login": login}}:
            return f"assignee {login.lower()}"
    return ""


async def fetch_changes(api: RepositoryApi, number: int) -> tuple[Change, ...] | None:
    """Who edited what, which only GraphQL tells. None if it does not."""
    try:
        issue = (await ask_repository(api, f"issue(number: {number}) {{ ...Changes }}", _CHANGES))["issue"]
    except Refused as error:
        log.warning("the edit history can't be read, so the issue is not closed for lack of an answer: %s", error)
        return None
    if not (issue and issue["comments"] and issue["timelineItems"]):
        return None
    changes = _edits("body", issue)
    for reply in filter(None, issue["comments"]["nodes"]):
        changes += _edits("reply", reply, int(reply["fullDatabaseId"]))
    for event in filter(None, issue["timelineItems"]["nodes"]):
        changes.append(_change(_PARTS.get(event["__typename"], "link"), event["createdAt"], event["actor"]))
    return tuple(sorted(changes, key=lambda change: change.at))


def _edits(part: Part, node: Any, reply: int | None = None) -> list[Change]:
    """GitHub lists the newest first, and ends with the text as it was posted."""
    edits = list(filter(None, (node["userContentEdits"] or {}).get("nodes") or ()))
    if edits and edits[-1]["editedAt"] == node["createdAt"]:
        edits.pop()
    return [_change(part, edit["editedAt"], edit["editor"], reply) for edit in reversed(edits)]


def _change(part: Part, at: str, actor: Any, reply: int | None = None) -> Change:
    user = UserJson.model_validate(actor_json(actor) or {})
    return Change(part, datetime.fromisoformat(at), None if user.login == "ghost" else user.login, user.is_bot, reply)


async def fetch_threads(
    api: RepositoryApi, issues: Sequence[Issue], before_rest: Callable[[], None] = lambda: None
) -> list[Thread]:
    """At most BATCH issues. One that is gone comes back with an empty thread."""
    nodes = await _nodes(api, issues)
    threads = []
    for issue in issues:
        if _is_whole(node := nodes.get(f"i{issue.number}")):
            threads.append(_thread(issue, node))
        else:
            before_rest()
            threads.append(await _by_rest(api, issue))
    return threads


async def _nodes(api: RepositoryApi, issues: Sequence[Issue]) -> dict[str, Any]:
    """As many as GraphQL gives. A request that is too heavy for it is halved."""
    nodes: dict[str, Any] = {}
    left, size = list(issues), len(issues)
    while left and size:
        fields = " ".join(f"i{issue.number}: issue(number: {issue.number}) {{ ...Thread }}" for issue in left[:size])
        try:
            nodes |= await ask_repository(api, fields, _FRAGMENT)
            del left[:size]
        except TooHeavy:
            size //= 2
        except Refused as error:
            log.debug("GraphQL gives no threads, so they are fetched one by one: %s", error)
            break
    return nodes


async def transferred_at(api: RepositoryApi, number: int) -> datetime | None:
    """When the issue came from another repository, if it did."""
    events = [event for event in await api.events(number) if event["event"] == "transferred"]
    return datetime.fromisoformat(events[-1]["created_at"]) if events else None


def _is_whole(node: Any) -> bool:
    parts = [node["comments"], node["timelineItems"]] if node else [None]
    return all(part and not part["pageInfo"]["hasNextPage"] and None not in part["nodes"] for part in parts)


def _thread(issue: Issue, node: Any) -> Thread:
    comments = tuple(map(_comment, node["comments"]["nodes"]))
    return Thread(issue, comments, label_events=label_events(map(_label_event, node["timelineItems"]["nodes"])))


def _comment(node: Any) -> Comment:
    fields = {"id": node["fullDatabaseId"], "body": node["body"], "user": actor_json(node["author"])}
    times = {"created_at": node["createdAt"], "updated_at": node["updatedAt"]}
    return CommentJson.model_validate(fields | times | {"author_association": node["authorAssociation"]}).to_comment()


def _label_event(node: Any) -> LabelEventJson:
    kind = "labeled" if node["__typename"] == "LabeledEvent" else "unlabeled"
    fields = {"event": kind, "label": node["label"], "actor": actor_json(node["actor"])}
    return LabelEventJson.model_validate(fields | {"created_at": node["createdAt"]})


async def _by_rest(api: RepositoryApi, issue: Issue) -> Thread:
    try:
        comments, events = await api.comments_of(issue), await fetch_events(api, issue.number)
    except NotFound:
        return Thread(issue)
    return Thread(issue, tuple(comments), label_events=events.labels)
