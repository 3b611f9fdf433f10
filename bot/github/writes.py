"""The calls that change an issue. Only the executor may import this, and `doctor --scratch` to try them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal
from urllib.parse import quote

from ..domain.config import CloseReason
from ..domain.issue import Comment, Issue
from ..domain.payloads import CommentJson, IssueJson
from .errors import NotFound
from .repository import RepositoryApi


async def open_issue(api: RepositoryApi, title: str, body: str) -> Issue:
    response = await api.write("POST", "issues", {"title": title, "body": body})
    return IssueJson.model_validate(response.json()).to_issue()


async def create_comment(api: RepositoryApi, number: int, body: str) -> Comment:
    response = await api.write("POST", f"issues/{number}/comments", {"body": body})
    return CommentJson.model_validate(response.json()).to_comment()


async def update_comment(api: RepositoryApi, comment_id: int, body: str) -> None:
    await api.write("PATCH", f"issues/comments/{comment_id}", {"body": body})


async def delete_comment(api: RepositoryApi, comment_id: int) -> None:
    await api.write("DELETE", f"issues/comments/{comment_id}", None)


async def react(api: RepositoryApi, comment_id: int, content: str) -> None:
    await api.write("POST", f"issues/comments/{comment_id}/reactions", {"content": content})


async def add_labels(api: RepositoryApi, number: int, labels: Sequence[str]) -> None:
    await api.write("POST", f"issues/{number}/labels", {"labels": list(labels)})


async def remove_label(api: RepositoryApi, number: int, label: str) -> None:
    with suppress(NotFound):  # somebody was quicker
        await api.write("DELETE", f"issues/{number}/labels/{quote(label, safe='')}", None)


async def assign(api: RepositoryApi, number: int, login: str) -> tuple[str, ...]:
    """Return the assignees: GitHub drops someone who can't be one, and reports success."""
    response = await api.write("POST", f"issues/{number}/assignees", {"assignees": [login]})
    return IssueJson.model_validate(response.json()).to_issue().assignees


async def unassign(api: RepositoryApi, number: int, login: str) -> tuple[str, ...]:
    response = await api.write("DELETE", f"issues/{number}/assignees", {"assignees": [login]})
    return IssueJson.model_validate(response.json()).to_issue().assignees


async def set_type(api: RepositoryApi, number: int, name: str) -> str | None:
    """Return the type that the issue has now: without the right, GitHub drops the change and reports success."""
    return IssueJson.model_validate((await api.write("PATCH", f"issues/{number}", {"type": name})).json()).type


async def close(
    api: RepositoryApi, number: int, reason: CloseReason | Literal["duplicate"], original: Issue | None = None
) -> None:
    mark = {"duplicate_issue_id": original.id} if original else {}
    await api.write("PATCH", f"issues/{number}", {"state": "closed", "state_reason": reason, **mark})


async def reopen(api: RepositoryApi, number: int) -> None:
    await api.write("PATCH", f"issues/{number}", {"state": "open"})
