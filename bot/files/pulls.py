"""Pull requests and releases in files. docs/cli.md has the formats."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field, ValidationError

from ..domain.errors import UserError, first_fault
from ..domain.issue import Thread
from ..domain.payloads import Id, Moment, Text
from ..domain.pull import PullRequest
from ..domain.release import Release
from ..text.citations import closing_references, reference_of
from .histories import MAX_DOCUMENT, address_of, user_json, write_lines
from .opening import read_text
from .records import NEVER, Line, json_values, read_records

M = TypeVar("M", bound=BaseModel)


def _named(*names: str) -> Any:
    """A field that may be missing, under any of these names. A dot leads into an object."""
    return Field(None, validation_alias=AliasChoices(*(AliasPath(*name.split(".")) for name in names)))


def _path(file: Any) -> Any:
    return file.get("path", file.get("filename")) if isinstance(file, dict) else file


class _Closed(BaseModel):
    number: Id
    url: str = ""


_Date = Annotated[Moment | None, BeforeValidator(lambda date: None if date == NEVER else date)]


class _PullFields(BaseModel):
    """What a line has beyond an issue's fields, as the histories, REST, GraphQL or gh name it."""

    merged_at: _Date = _named("merged_at", "mergedAt", "pull_request.merged_at")
    merged: bool | None = None
    draft: bool | None = _named("draft", "isDraft")
    merge_commit: Text | None = _named("mergeCommit.oid", "merge_commit_sha")
    base: Text | None = _named("baseRefName", "base.ref")
    private: bool | None = _named("base.repo.private")
    files: list[Annotated[Text, BeforeValidator(_path)]] | None = None
    closes: list[Id] | None = None
    closing: list[_Closed] | None = _named("closingIssuesReferences")
    release: Text | None = None


class _ReleaseFields(BaseModel):
    tag: Text | None = _named("tag_name", "tagName")
    published_at: _Date = _named("published_at", "publishedAt")
    prerelease: bool | None = _named("prerelease", "isPrerelease")
    draft: bool | None = _named("draft", "isDraft")


def read_pulls(path: Path | str, threads: Collection[Thread] = (), repository: str = "") -> list[PullRequest]:
    """`threads` are the repository's issues. Those in the file are left out, as GitHub lists both together."""
    issues = {thread.issue.number for thread in threads}
    pulls: dict[int, PullRequest] = {}
    has_issues = False
    for record in read_records(str(path), MAX_DOCUMENT):
        if isinstance(record, UserError):
            raise record
        where, line = record
        if isinstance(line, str):
            raise UserError(f"{where}: not pull requests, which are JSON, JSON Lines or CSV with their fields")
        if not line.number or line.title is None:
            raise UserError(f'{where}: a pull request needs a "title" and a "number" of 1 or more')
        if line.pull_request is None and (line.number in issues or address_of(line)):
            has_issues = True
            continue
        if line.number in issues:
            raise UserError(f"{where}: {line.number} is also the number of an issue in the history")
        pull = _pull(line, where, repository)
        if pulls.setdefault(pull.number, pull) != pull:  # pages of a listing may overlap
            raise UserError(f"{where}: pull request {pull.number} is in the file twice")
    if has_issues and not pulls:
        raise UserError(f"{path} holds issues, and no pull requests")
    return list(pulls.values())


def _pull(line: Line, where: str, repository: str) -> PullRequest:
    fields = _checked(_PullFields, {"pull_request": line.pull_request, **(line.model_extra or {})}, where)
    issue, address = line.to_thread().issue, reference_of(str(line.html_url))
    merged_at = fields.merged_at or (issue.closed_at if fields.merged else None)
    if fields.merged and not merged_at:
        raise UserError(f'{where}: a merged pull request needs "merged_at" or "mergedAt"')
    repository = address.repository if address else repository.lower()
    linked = ((each.number, reference_of(each.url)) for each in fields.closing or ())
    own = [number for number, link in linked if not (link and repository) or link.repository == repository]
    closed_at = issue.closed_at or merged_at
    pull = PullRequest(
        issue.title,
        issue.body,
        issue.number,
        created_at=issue.created_at,
        updated_at=issue.updated_at,
        closed_at=closed_at,
        state="closed" if merged_at or (closed_at and not line.state) else issue.state,
        private=issue.private if fields.private is None else fields.private,
        author=issue.author,
        author_is_bot=issue.author_is_bot,
        is_draft=bool(fields.draft),
        base=fields.base,
        labels=issue.labels,
        files=tuple(fields.files or ()),
        closes=tuple(sorted({*(fields.closes or ()), *own, *closing_references(issue.body, repository)})),
    )
    # Until the merge, GitHub gives a trial commit.
    return (
        replace(pull, merged_at=merged_at, merge_commit=fields.merge_commit, release=fields.release)
        if merged_at
        else pull
    )


def read_releases(path: Path) -> tuple[Release, ...]:
    """Drafts are left out."""
    releases: dict[str, Release] = {}
    if not (text := read_text(path, MAX_DOCUMENT)).strip():
        raise UserError(f"{path}: empty")
    for raw in json_values(text, str(path)):
        if isinstance(raw, UserError):
            raise raw
        where, value = raw
        fields = _checked(_ReleaseFields, value if isinstance(value, dict) else {}, where)
        if fields.draft:
            continue
        if not (fields.tag and fields.published_at):
            raise UserError(f'{where}: a release needs a "tag_name" and a "published_at"')
        releases[fields.tag] = Release(fields.tag, fields.published_at, bool(fields.prerelease))
    return tuple(releases.values())


def write_pulls(pulls: Iterable[PullRequest], path: Path) -> None:
    write_lines(map(_line, pulls), path)


def _line(pull: PullRequest) -> dict[str, object]:
    same = ("number", "title", "body", "created_at", "updated_at", "closed_at", "state", "private")
    return {name: getattr(pull, name) for name in (*same, "labels", "files", "closes", "release")} | {
        "user": user_json(pull.author, pull.author_is_bot),
        "pull_request": {"merged_at": pull.merged_at},
        "draft": pull.is_draft,
        "base": {"ref": pull.base},
        "merge_commit_sha": pull.merge_commit,
    }


def write_releases(releases: Iterable[Release], path: Path) -> None:
    """Without bare tags, which a replay can't place in time."""
    dated = (each for each in releases if each.published_at)
    write_lines(
        ({"tag_name": it.tag, "published_at": it.published_at, "prerelease": it.prerelease} for it in dated), path
    )


def _checked(model: type[M], fields: dict[str, Any], where: str) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise UserError(f"{where}: {first_fault(error)}") from error
