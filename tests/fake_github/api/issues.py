"""Routes for issues, their comments, labels and reactions."""

from functools import partial
from typing import Any

from .. import shapes
from ..model import REACTIONS, Comment, Issue
from . import access, paging
from .call import Call, Refusal, Reply, invalid, route

ISSUES = "/repos/{owner}/{repo}/issues"
ISSUE = ISSUES + "/{issue_number}"
COMMENT = ISSUES + "/comments/{comment_id}"
LONGEST_BODY = 65_536


@route("issues/list-for-repo", f"GET {ISSUES}", "issues:read")
def list_issues(call: Call) -> Reply:
    repository, since = access.repository(call), call.since()
    state, creator = call.choice("state", "open", "closed", "all"), call.query.get("creator")
    labels = {name.strip().lower() for name in call.query.get("labels", "").split(",") if name}

    def wanted(issue: Issue) -> bool:
        return (
            state in ("all", issue.state)
            and issue.updated_at >= since
            and access.is_listed(call, issue)
            and labels <= set(map(str.lower, issue.labels))
            and creator in (None, issue.author and issue.author.login)
        )

    ordered = repository.issue_listing.walk(
        call.choice("sort", "created", "updated"),
        descending=call.choice("direction", "desc", "asc") == "desc",
        after=paging.decode_cursor(call.query.get("after")),
        since=since,
    )
    found = (entry for entry in ordered if wanted(entry[1]))
    return paging.by_cursor(call, access.path_by_id(call, repository), found, partial(shapes.issue, call.hub))


@route("issues/create", f"POST {ISSUES}", "issues:write")
def create_issue(call: Call) -> Reply:
    fields, by = call.fields, call.holder.account
    issue = call.hub.open_issue(access.repository(call), fields["title"], fields.get("body"), by=by)
    return Reply(shapes.issue(call.hub, issue), 201)


@route("issues/get", f"GET {ISSUE}", "issues:read")
def get_issue(call: Call) -> Reply:
    return Reply(shapes.issue(call.hub, access.issue(call)))


def _original(call: Call, issue: Issue) -> Issue | None:
    if call.fields.get("state_reason") != "duplicate" or "duplicate_issue_id" not in call.fields:
        return None
    original = call.hub.issues.get(call.fields["duplicate_issue_id"])
    if original is None or original is issue or not access.sees(call.hub, call.token, original.repository):
        raise invalid("duplicate_issue_id", "is not the id of another issue")
    return original


def _label_names(labels: Any) -> list[str]:
    return [label["name"] if isinstance(label, dict) else label for label in labels]


def _set_type(call: Call, issue: Issue, name: str) -> None:
    by, known = call.holder.account, [each for each in issue.repository.issue_types if each.lower() == name.lower()]
    if not known:
        raise invalid("type", "is not an issue type")
    if by.app or issue.repository.allows(by, "write"):  # else GitHub drops it silently
        call.hub.set_type(issue, known[0], by=by)


@route("issues/update", f"PATCH {ISSUE}", "issues:write")
def update_issue(call: Call) -> Reply:
    hub, issue, fields, by = call.hub, access.issue(call), call.fields, call.holder.account
    if by is not issue.author:
        access.require_role(call, issue.repository, "triage")
    if fields.get("state", "open") not in ("open", "closed"):
        raise invalid("state", "must be open or closed")
    original = _original(call, issue)
    if fields.get("type"):
        _set_type(call, issue, fields["type"])
    hub.edit_issue(issue, title=fields.get("title"), body=fields.get("body"), by=by)
    if "labels" in fields:
        names = _label_names(fields["labels"])
        for name in [name for name in issue.labels if name.lower() not in map(str.lower, names)]:
            hub.unlabel(issue, name, by=by)
        hub.label(issue, *names, by=by)
    if "assignees" in fields:
        for login in [each.login for each in issue.assignees if each.login not in fields["assignees"]]:
            hub.unassign(issue, login, by=by)
        for login in fields["assignees"]:
            hub.assign(issue, login, by=by)
    if fields.get("state") == "closed":
        hub.close_issue(issue, fields.get("state_reason") or "completed", duplicate_of=original, by=by)
    elif fields.get("state") == "open":
        hub.reopen_issue(issue, by=by)
    return Reply(shapes.issue(hub, issue))


@route("issues/list-comments", f"GET {ISSUE}/comments", "issues:read")
def list_comments(call: Call) -> Reply:
    since = call.since()
    found = [comment for comment in access.issue(call).comments if comment.updated_at >= since]
    return paging.by_number(call, found, partial(shapes.comment, call.hub))


@route("issues/list-events", f"GET {ISSUE}/events", "issues:read")
def list_events(call: Call) -> Reply:
    issue = access.issue(call)
    found = [event for event in issue.events if event.type in shapes.EVENT_NAMES]
    return paging.by_number(call, found, partial(shapes.issue_event, call.hub, issue))


@route("issues/list-comments-for-repo", f"GET {ISSUES}/comments", "issues:read")
def list_repository_comments(call: Call) -> Reply:
    repository, since = access.repository(call), call.since()
    ordered = repository.comment_listing.walk(
        call.choice("sort", "created", "updated"),
        descending="sort" in call.query and call.choice("direction", "desc", "asc") == "desc",
        after=paging.decode_cursor(call.query.get("after")),
        since=since,
    )
    found = (entry for entry in ordered if entry[1].updated_at >= since)
    return paging.by_cursor(call, access.path_by_id(call, repository), found, partial(shapes.comment, call.hub))


def _comment_body(call: Call) -> str:
    body = call.fields.get("body")
    if not isinstance(body, str) or not body.strip():
        raise invalid("body", "Body cannot be blank")
    if len(body) > LONGEST_BODY:
        raise invalid("body", f"Body is too long (maximum is {LONGEST_BODY} characters)")
    return body


@route("issues/create-comment", f"POST {ISSUE}/comments", "issues:write")
def create_comment(call: Call) -> Reply:
    issue = access.issue(call)
    if issue.locked:
        raise Refusal(403, "Unable to create comment because issue is locked.")
    comment = call.hub.comment(
        issue, _comment_body(call), by=call.holder.account, through_app=call.holder.kind == "user"
    )
    return Reply(shapes.comment(call.hub, comment), 201)


@route("issues/get-comment", f"GET {COMMENT}", "issues:read")
def get_comment(call: Call) -> Reply:
    return Reply(shapes.comment(call.hub, access.comment(call)))


def _changeable_comment(call: Call) -> Comment:
    """As on GitHub, an App may change anybody's comment."""
    comment = access.comment(call)
    if comment.author is not call.holder.account:
        access.require_role(call, comment.issue.repository, "write")
    return comment


@route("issues/update-comment", f"PATCH {COMMENT}", "issues:write")
def update_comment(call: Call) -> Reply:
    comment = _changeable_comment(call)
    call.hub.edit_comment(comment, _comment_body(call), by=call.holder.account)
    return Reply(shapes.comment(call.hub, comment))


@route("issues/delete-comment", f"DELETE {COMMENT}", "issues:write")
def delete_comment(call: Call) -> Reply:
    call.hub.delete_comment(_changeable_comment(call), by=call.holder.account)
    return Reply(status=204)


@route("reactions/list-for-issue-comment", f"GET {COMMENT}/reactions", "issues:read")
def list_reactions(call: Call) -> Reply:
    content = call.choice("content", "", *REACTIONS)
    found = [reaction for reaction in access.comment(call).reactions if content in ("", reaction.content)]
    return paging.by_number(call, found, partial(shapes.reaction, call.hub))


@route("reactions/create-for-issue-comment", f"POST {COMMENT}/reactions", "issues:write")
def create_reaction(call: Call) -> Reply:
    comment = access.comment(call)
    if comment.issue.locked:
        raise Refusal(403, "Unable to create reaction because issue is locked.")
    if call.fields.get("content") not in REACTIONS:
        raise invalid("content", "is not a reaction")
    before = len(comment.reactions)
    reaction = call.hub.react(comment, call.fields["content"], by=call.holder.account)
    return Reply(shapes.reaction(call.hub, reaction), 201 if len(comment.reactions) > before else 200)


@route("issues/list-labels-for-repo", "GET /repos/{owner}/{repo}/labels", "issues:read")
def list_repository_labels(call: Call) -> Reply:
    repository = access.repository(call)
    return paging.by_number(call, list(repository.labels.values()), partial(shapes.label, call.hub, repository))


@route("issues/list-labels-on-issue", f"GET {ISSUE}/labels", "issues:read")
def list_labels(call: Call) -> Reply:
    return paging.by_number(call, shapes.labels(call.hub, access.issue(call)), dict)


@route("issues/add-labels", f"POST {ISSUE}/labels", "issues:write")
def add_labels(call: Call) -> Reply:
    issue = access.issue(call)
    access.require_role(call, issue.repository, "triage")
    names = _label_names(call.body if isinstance(call.body, list) else call.fields.get("labels", []))
    if not names:
        raise invalid("labels", "At least 1 item is required")
    call.hub.label(issue, *names, by=call.holder.account)
    return Reply(shapes.labels(call.hub, issue))


@route("issues/remove-label", f"DELETE {ISSUE}/labels/{{name}}", "issues:write")
def remove_label(call: Call) -> Reply:
    issue = access.issue(call)
    access.require_role(call, issue.repository, "triage")
    if call.path["name"].lower() not in map(str.lower, issue.labels):
        raise Refusal(404, "Label does not exist")
    call.hub.unlabel(issue, call.path["name"], by=call.holder.account)
    return Reply(shapes.labels(call.hub, issue))


@route("issues/list-assignees", "GET /repos/{owner}/{repo}/assignees", "issues:read")
def list_assignees(call: Call) -> Reply:
    repository = access.repository(call)
    people = [each for each in call.hub.accounts.values() if each.type == "User" and repository.allows(each, "triage")]
    return paging.by_number(call, people, lambda account: shapes.user(call.hub, account) or {})


@route("issues/add-assignees", f"POST {ISSUE}/assignees", "issues:write")
def add_assignees(call: Call) -> Reply:
    """Someone who has no role and has not taken part is dropped without a word."""
    hub, issue = call.hub, access.issue(call)
    access.require_role(call, issue.repository, "triage")
    taking_part = [issue.author, *(comment.author for comment in issue.comments)]
    for account in filter(None, (hub.accounts.get(login.lower()) for login in call.fields.get("assignees", []))):
        if account in taking_part or issue.repository.allows(account, "triage"):
            hub.assign(issue, account.login, by=call.holder.account)
    return Reply(shapes.issue(hub, issue), 201)


@route("issues/remove-assignees", f"DELETE {ISSUE}/assignees", "issues:write")
def remove_assignees(call: Call) -> Reply:
    issue, named = access.issue(call), [login.lower() for login in call.fields.get("assignees", [])]
    access.require_role(call, issue.repository, "triage")
    for login in [each.login for each in issue.assignees if each.login.lower() in named]:
        call.hub.unassign(issue, login, by=call.holder.account)
    return Reply(shapes.issue(call.hub, issue))
