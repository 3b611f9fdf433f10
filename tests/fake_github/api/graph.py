"""GraphQL. Each object is a dict whose costly or circular fields are functions."""

import re
from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import Any

from graphql import GraphQLError, GraphQLObjectType, GraphQLScalarType, GraphQLSchema, build_schema, graphql_sync

from .. import shapes
from ..model import Account, Comment, Commit, Discussion, Issue, IssueEvent, Json, Pull, Repository
from ..pull_actions import closed_by_merging
from ..schemas import FAKE_GRAPHQL
from ..timeline import ByTime, parse_stamp, stamp
from . import access, paging
from .call import Call, Refusal, Reply, not_found, route
from .repositories import blobs

ITEM_TYPES = {
    "ClosedEvent": "CLOSED_EVENT",
    "CommentDeletedEvent": "COMMENT_DELETED_EVENT",
    "CrossReferencedEvent": "CROSS_REFERENCED_EVENT",
    "RenamedTitleEvent": "RENAMED_TITLE_EVENT",
    "LabeledEvent": "LABELED_EVENT",
    "MentionedEvent": "MENTIONED_EVENT",
    "UnlabeledEvent": "UNLABELED_EVENT",
    "ReopenedEvent": "REOPENED_EVENT",
    "MarkedAsDuplicateEvent": "MARKED_AS_DUPLICATE_EVENT",
    "UnmarkedAsDuplicateEvent": "UNMARKED_AS_DUPLICATE_EVENT",
}


@cache
def _schema() -> GraphQLSchema:
    schema = build_schema(FAKE_GRAPHQL.read_text())
    # `databaseId` is declared Int, which graphql-core holds to 32 bits; the ids of issues are larger.
    wide = GraphQLScalarType("WideInt")
    for name in ("Issue", "PullRequest"):
        holder = schema.type_map[name]
        assert isinstance(holder, GraphQLObjectType)
        holder.fields["databaseId"].type = wide
    return schema


def _error(kind: str, message: str) -> GraphQLError:
    return GraphQLError(message, extensions={"type": kind})


def _page_size(size: int | None, connection: str) -> int:
    if size is None:
        raise _error("MISSING_PAGINATION_BOUNDARIES", f"You must provide a `first` or `last` value for `{connection}`.")
    if not 0 <= size <= 100:
        raise _error("EXCESSIVE_PAGINATION", f"Requesting {size} records on `{connection}` exceeds the limit of 100.")
    return size


def _actor(account: Account | None) -> Json | None:
    """Unlike REST, GraphQL gives a bot's login without "[bot]"."""
    if account is None:
        return None
    return {"__typename": "Bot" if account.type == "Bot" else "User", "login": account.login.removesuffix("[bot]")}


def _commit(call: Call, commit: Commit) -> Json:
    home, moment = _repository(call, commit.repository), stamp(commit.created_at)
    return {"__typename": "Commit", "oid": commit.sha, "committedDate": moment, "repository": home}


def _closer(call: Call, commit: Commit) -> Json | None:
    return _issue(call, commit.pull_request) if commit.pull_request else _commit(call, commit)


def _nodes(name: str, nodes: Callable[[], list[Any]], _: object, **arguments: Any) -> Json:
    return {"nodes": nodes()[: _page_size(arguments.get("first"), name)]}


def _pull_fields(call: Call, issue: Issue, pull: Pull) -> Json:
    def merge_commit(_: object) -> Json | None:
        _require(call, issue.repository, "contents")
        return _commit(call, pull.merge) if pull.merge else None

    def closing() -> list[Json]:
        home = _repository(call, issue.repository)
        return [{"number": each.number, "repository": home} for each in closed_by_merging(issue)]

    return {
        "state": "MERGED" if pull.merge else issue.state.upper(),
        "isDraft": pull.draft,
        "baseRefName": pull.base,
        "mergedAt": stamp(pull.merge.created_at) if pull.merge else None,
        "mergeCommit": merge_commit,
        "labels": partial(_nodes, "labels", lambda: [{"name": name} for name in issue.labels]),
        "files": partial(_nodes, "files", lambda: [{"path": path} for path in pull.files]),
        "closingIssuesReferences": partial(_nodes, "closingIssuesReferences", closing),
    }


def _event(call: Call, event: IssueEvent) -> Json:
    canonical, duplicate = event.canonical, event.duplicate
    return {
        "__typename": event.type,
        "id": f"E_{event.id:x}",
        "actor": _actor(event.actor),
        "createdAt": stamp(event.created_at),
        "stateReason": event.state_reason and event.state_reason.upper(),
        "deletedCommentAuthor": _actor(event.comment_author),
        "closer": lambda _: event.closer and _closer(call, event.closer),
        "label": {"name": event.label},
        "duplicateOf": lambda _: _issue(call, canonical),
        "canonical": lambda _: _issue(call, canonical),
        "duplicate": lambda _: _issue(call, duplicate),
        "isCrossRepository": bool(canonical and duplicate and canonical.repository is not duplicate.repository),
    }


def _timeline(call: Call, issue: Issue, _: object, **arguments: Any) -> Json:
    size = _page_size(arguments.get("first", arguments.get("last")), "timelineItems")
    wanted = arguments.get("itemTypes") or ITEM_TYPES.values()
    events = [event for event in issue.events if ITEM_TYPES.get(event.type) in wanted]
    shown = events[:size] if "first" in arguments else events[max(0, len(events) - size) :]
    return {"nodes": [_event(call, event) for event in shown], "pageInfo": {"hasNextPage": len(events) > size}}


def _edits(post: Issue | Comment, _: object, **arguments: Any) -> Json:
    """Newest first. Once there is an edit, the first version is listed too."""
    edits = [(post.author, post.created_at), *((each.editor, each.created_at) for each in post.edits)]
    nodes = [{"editor": _actor(editor), "editedAt": stamp(moment)} for editor, moment in reversed(edits)]
    return {"nodes": nodes[: _page_size(arguments.get("first"), "userContentEdits")] if post.edits else []}


def _comments(issue: Issue, _: object, **arguments: Any) -> Json:
    size = _page_size(arguments.get("first", arguments.get("last")), "comments")
    nodes = [
        {
            "fullDatabaseId": str(comment.id),
            "body": comment.body,
            "author": _actor(comment.author),
            "authorAssociation": shapes.association(issue.repository, comment.author),
            "createdAt": stamp(comment.created_at),
            "updatedAt": stamp(comment.updated_at),
            "userContentEdits": partial(_edits, comment),
        }
        for comment in (issue.comments[:size] if "first" in arguments else issue.comments[-size:])
    ]
    return {"nodes": nodes, "totalCount": len(issue.comments), "pageInfo": {"hasNextPage": len(issue.comments) > size}}


def _count(call: Call, shown: int) -> None:
    call.issues_shown.add(shown)
    if len(call.issues_shown) > call.hub.graphql_most_issues:
        raise _error("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")


def _issue(call: Call, issue: Issue | None) -> Json | None:
    if issue is None or issue.id not in call.hub.issues or not access.sees(call.hub, call.token, issue.repository):
        return None
    original, hidden = issue.duplicate_of, call.hub.hides_duplicate_reason and issue.state_reason == "duplicate"
    _count(call, issue.id)
    return {
        "__typename": "PullRequest" if issue.is_pull_request else "Issue",
        "id": f"I_{issue.id:x}",
        "databaseId": issue.id,
        "fullDatabaseId": str(issue.id),
        "number": issue.number,
        "title": issue.title,
        "body": issue.body or "",
        "url": shapes.issue_page(call.hub, issue),
        "author": _actor(issue.author),
        "state": issue.state.upper(),
        "stateReason": "NOT_PLANNED" if hidden else issue.state_reason and issue.state_reason.upper(),
        "createdAt": stamp(issue.created_at),
        "updatedAt": stamp(issue.updated_at),
        "closedAt": stamp(issue.closed_at),
        "repository": lambda _: _repository(call, issue.repository),
        "duplicateOf": lambda _: None if original and original.is_pull_request else _issue(call, original),
        "userContentEdits": partial(_edits, issue),
        "comments": partial(_comments, issue),
        "timelineItems": partial(_timeline, call, issue),
    } | (_pull_fields(call, issue, issue.pull) if issue.pull else {})


def _or_error(node: Callable[[], Json | None]) -> Json | GraphQLError | None:
    """An error in a list makes that one item null."""
    try:
        return node()
    except GraphQLError as error:
        return error


def _require(call: Call, repository: Repository, permission: str) -> None:
    if not access.permitted(call.hub, call.token, repository, f"{permission}:read"):
        raise _error("FORBIDDEN", "Resource not accessible by integration")


def _one_issue(call: Call, repository: Repository, is_pull: bool, _: object, number: int) -> Json | None:
    _require(call, repository, "pull_requests" if is_pull else "issues")
    issue, kind = repository.issues.get(number), "a PullRequest" if is_pull else "an Issue"
    if issue is None or issue.is_pull_request != is_pull:
        raise _error("NOT_FOUND", f"Could not resolve to {kind} with the number of {number}.")
    return _issue(call, issue)


def _issues(call: Call, repository: Repository, are_pulls: bool, _: object, **arguments: Any) -> Json:
    _require(call, repository, "pull_requests" if are_pulls else "issues")
    size = _page_size(arguments.get("first"), "issues")
    order, filters = arguments.get("orderBy") or {}, arguments.get("filterBy") or {}
    states = arguments.get("states") or filters.get("states") or ("OPEN", "CLOSED")
    since = parse_stamp(filters["since"]) if filters.get("since") else 0
    try:
        after = paging.decode_cursor(arguments.get("after"))
    except Refusal:
        raise _error("INVALID_CURSOR_ARGUMENTS", "`after` does not appear to be a valid cursor.") from None

    def wanted(issue: Issue) -> bool:
        shown = issue.is_pull_request if are_pulls else repository.has_issues and not issue.is_pull_request
        return shown and issue.state.upper() in states and issue.updated_at >= since

    sort = "updated" if order.get("field") == "UPDATED_AT" else "created"
    ordered = repository.issue_listing.walk(sort, descending=order.get("direction") == "DESC", after=after, since=since)
    found = list(islice((entry for entry in ordered if wanted(entry[1])), size + 1))
    page = found[:size]
    return {
        "nodes": [_or_error(partial(_issue, call, issue)) for _, issue in page],
        "totalCount": lambda _: sum(map(wanted, repository.issues.values())),
        "pageInfo": {
            "hasNextPage": len(found) > size,
            "hasPreviousPage": after is not None,
            "endCursor": paging.encode_cursor(page[-1][0]) if page else None,
        },
    }


def _discussion(call: Call, discussion: Discussion) -> Json:
    _count(call, discussion.id)
    answer = discussion.answer
    return {
        "number": discussion.number,
        "title": discussion.title,
        "body": discussion.body,
        "author": _actor(discussion.author),
        "stateReason": discussion.state_reason and discussion.state_reason.upper(),
        "createdAt": stamp(discussion.created_at),
        "updatedAt": stamp(discussion.updated_at),
        "answer": answer
        and {
            "databaseId": answer.id,
            "body": answer.body,
            "authorAssociation": shapes.association(discussion.repository, answer.author),
            "isMinimized": answer.is_minimized,
            "createdAt": stamp(answer.created_at),
        },
    }


def _one_discussion(call: Call, repository: Repository, _: object, number: int) -> Json:
    _require(call, repository, "discussions")
    if not repository.has_discussions or number not in repository.discussions:
        raise _error("NOT_FOUND", f"Could not resolve to a Discussion with the number of {number}.")
    return _discussion(call, repository.discussions[number])


def _discussions(call: Call, repository: Repository, _: object, **arguments: Any) -> Json:
    _require(call, repository, "discussions")
    size, after = _page_size(arguments.get("first"), "discussions"), paging.decode_cursor(arguments.get("after"))
    order = arguments.get("orderBy") or {"field": "UPDATED_AT", "direction": "DESC"}
    ordered = ByTime[Discussion]()
    every = repository.discussions.values() if repository.has_discussions else ()
    wanted = [each for each in every if arguments.get("answered") in (None, bool(each.answer))]
    for each in wanted:
        ordered.put(each.id, each.updated_at if order["field"] == "UPDATED_AT" else each.created_at, each)
    found = list(ordered.walk(descending=order["direction"] == "DESC", after=after))
    page = found[:size]
    return {
        "nodes": [_or_error(partial(_discussion, call, each)) for _, each in page],
        "totalCount": len(wanted),
        "pageInfo": {
            "hasNextPage": len(found) > size,
            "endCursor": paging.encode_cursor(page[-1][0]) if page else None,
        },
    }


def _blob(call: Call, repository: Repository, held: Callable[[], dict[str, bytes]], _: object, oid: str) -> Json | None:
    """A binary one has no text, and to git, UTF-16 is binary."""
    _require(call, repository, "contents")
    if (content := held().get(oid)) is None:
        return None
    _count(call, int(oid, 16))
    shown = content[: call.hub.longest_blob_text]
    text = None if b"\0" in content else shown.decode(errors="replace")
    return {"__typename": "Blob", "oid": oid, "text": text, "isTruncated": shown != content}


def _tags(call: Call, repository: Repository, _: object, **arguments: Any) -> Json:
    """Tags count as made in the order of their commits."""
    _require(call, repository, "contents")
    order = arguments.get("orderBy") or {}
    names = list(repository.tags) if order.get("field") == "TAG_COMMIT_DATE" else sorted(repository.tags)
    names = names[::-1] if order.get("direction") == "DESC" else names
    start = int(arguments.get("after") or 0)
    end = start + _page_size(arguments.get("first"), "refs")
    info = {"hasNextPage": end < len(names), "endCursor": str(end)}
    return {"nodes": [{"name": name} for name in names[start:end]], "pageInfo": info}


def _repository(call: Call, repository: Repository) -> Json:
    return {
        "id": shapes.short_repository(repository)["node_id"],
        "databaseId": repository.id,
        "name": repository.name,
        "nameWithOwner": repository.full_name,
        "isPrivate": repository.private,
        "issue": partial(_one_issue, call, repository, False),
        "issues": partial(_issues, call, repository, False),
        "pullRequest": partial(_one_issue, call, repository, True),
        "pullRequests": partial(_issues, call, repository, True),
        "discussion": partial(_one_discussion, call, repository),
        "discussions": partial(_discussions, call, repository),
        "object": partial(_blob, call, repository, cache(partial(blobs, repository))),
        "refs": partial(_tags, call, repository),
    }


def _find_repository(call: Call, _: object, **arguments: Any) -> Json:
    name = f"{arguments['owner']}/{arguments['name']}"
    found = call.hub.names.get(name.lower())
    followed = found and (arguments["followRenames"] or found.full_name.lower() == name.lower())
    if not found or not followed or not access.sees(call.hub, call.token, found):
        raise _error("NOT_FOUND", f"Could not resolve to a Repository with the name '{name}'.")
    return _repository(call, found)


@route("graphql", "POST /graphql")
def execute(call: Call) -> Reply:
    """Errors come with status 200, and with their `type` at the top."""
    if not call.hub.graphql_enabled:
        raise not_found()
    if (lacking := call.hub.graphql_lacks) and re.search(rf"\b{lacking}\b", call.fields.get("query") or ""):
        message = f"Field '{lacking}' doesn't exist on type 'Issue'"
        return Reply({"errors": [{"message": message, "extensions": {"code": "undefinedField"}}]})
    window = call.hub.limits.window(call.holder, "graphql")
    root = {
        "repository": partial(_find_repository, call),
        "rateLimit": window.shape() | {"cost": 1, "resetAt": stamp(window.reset)},
    }
    result = graphql_sync(
        _schema(),
        call.fields.get("query") or "",
        root,
        variable_values=call.fields.get("variables"),
        operation_name=call.fields.get("operationName"),
    )
    if len(call.issues_shown) > call.hub.graphql_most_issues and call.hub.graphql_overload == "timeout":
        raise Refusal(504, "We couldn't respond to your request in time.")
    body: Json = {} if result.data is None else {"data": result.data}
    if result.errors:
        body["errors"] = [
            {"message": each.message, "path": each.path, **(each.extensions or {})} for each in result.errors
        ]
    return Reply(body)
