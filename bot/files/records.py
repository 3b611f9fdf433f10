"""The one reader behind reports and histories: JSON as REST, GraphQL or `gh` write it, CSV, or plain text."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from ..domain.errors import UserError, first_fault
from ..domain.issue import Thread
from ..domain.payloads import RepositoryJson, ThreadJson
from .opening import opened, place_of, read_text

M = TypeVar("M", bound=BaseModel)

MAX_REPORT = 2_000_000  # characters; GitHub allows an issue 65,536
ABOVE_HEADER = 10  # lines, such as a sheet's title

# GraphQL's and gh's names for REST's fields.
_RENAMED = {
    "author": "user",
    "authorAssociation": "author_association",
    "closedAt": "closed_at",
    "createdAt": "created_at",
    "isLocked": "locked",
    "isPrivate": "private",
    "stateReason": "state_reason",
    "updatedAt": "updated_at",
    "url": "html_url",
}
_WRAPPERS = ("data", "repository", "search", "issues", "pullRequests", "releases", "items", "nodes", "edges", "node")
NEVER = "0001-01-01T00:00:00Z"  # as gh writes a missing time

# By a heading's letters and digits, in lower case.
_HEADINGS = {
    "number": "number issuenumber issue no",
    "title": "title summary issuetitle",
    "body": "body description",
    "user": "user author userlogin authorlogin reporter",
    "state": "state",
    "state_reason": "statereason",
    "labels": "labels",
    "assignees": "assignees",
    "milestone": "milestone",
    "created_at": "createdat created",
    "updated_at": "updatedat updated",
    "closed_at": "closedat closed",
    "duplicate_of": "duplicateof",
    "html_url": "htmlurl url",
    "merged_at": "mergedat",
    "closes": "closes",
    "files": "files",
    "release": "release",
}
_YES_OR_NO = {
    "private": "private isprivate",
    "locked": "locked islocked",
    "leak": "leak",
    "draft": "draft isdraft",
    "merged": "merged ismerged",
    "isPullRequest": "ispullrequest",
}
_BOOLEAN = TypeAdapter(bool)
_FIELDS = {heading: field for field, headings in (_HEADINGS | _YES_OR_NO).items() for heading in headings.split()}
_DATE = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)(?!\d)(.*?)(?: UTC)?")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_NOT_SPACE = re.compile(r"\S")

Raw = tuple[str, Any] | UserError  # a place for messages, and the unchecked value there


class Line(ThreadJson, extra="allow"):  # a pull request has further fields
    html_url: object = None
    leak: object = None
    repo: object = None
    split: object = None
    label: object = None
    repository: RepositoryJson | None = None  # of a webhook's payload
    private: bool | None = None

    @property
    def stated_private(self) -> bool | None:
        repository = self.repository
        return repository.private if repository and "private" in repository.model_fields_set else self.private

    def to_thread(self) -> Thread:
        """It counts as private unless the line, or its payload's repository, says otherwise."""
        thread = super().to_thread()
        return replace(thread, issue=replace(thread.issue, private=self.stated_private is not False))


def issues_in(value: Any, where: str, depth: int = 10) -> Iterator[tuple[str, Any]]:
    """Each would-be issue with its place, out of lists, pages of lists, and the answers to a search or a query."""
    is_wrapper = isinstance(value, dict) and not has_issue(value)
    inner = (value.get(key) for key in _WRAPPERS if is_wrapper)
    if depth and isinstance(value, list):
        for index, item in enumerate(value, 1):
            yield from issues_in(item, f"{where}, item {index}", depth - 1)
    elif depth and (found := next((each for each in inner if isinstance(each, list | dict)), None)) is not None:
        yield from issues_in(found, where, depth - 1)
    else:
        yield where, value


def has_issue(value: Any) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint({"title", "body", "issue"})


def parse_line(value: Any, where: str) -> Line:
    payload = value if isinstance(value, dict) and "issue" in value else {"issue": value}
    if not has_issue(payload["issue"]):
        raise UserError(f'{where}: not an issue; expected an object with "title" or "body", or a payload with "issue"')
    fields: dict[str, Any] = _as_rest(payload["issue"]) | {"repository": payload.get("repository") or None}
    if payload.get("comment"):
        fields["comments"] = [payload["comment"]]
    if isinstance(fields.get("comments"), list):
        fields["comments"] = list(map(_reply, fields["comments"]))
    if fields.get("isPullRequest") or re.search(r"/pull/\d+$", str(fields.get("html_url"))):
        fields["pull_request"] = fields.get("pull_request") or {}
    if str(fields.get("state")).lower() == "merged":
        fields |= {"state": "closed", "merged": True, "pull_request": fields.get("pull_request") or {}}
    if isinstance(fields.get("state_reason"), str):
        fields["state_reason"] = fields["state_reason"].lower() or None
    try:
        return Line.model_validate(fields)
    except ValidationError as error:
        raise UserError(f"{where}: {first_fault(error)}") from error


def _as_rest(item: dict[str, Any]) -> dict[str, Any]:
    fields = {_RENAMED[key]: value for key, value in item.items() if key in _RENAMED} | item
    for key, value in fields.items():
        if isinstance(value, dict) and "nodes" in value:
            fields[key] = value["nodes"]
        elif value == NEVER:
            fields[key] = None
    if isinstance(fields.get("id"), str):  # a GraphQL id, or a name from some data set
        fields["id"] = None
    return fields | {"user": _user(fields.get("user"))}


def _reply(item: Any) -> Any:
    if not isinstance(item, dict):
        return item
    fields = _as_rest(item)
    anchor = re.search(r"#issuecomment-(\d{1,18})$", str(fields.get("html_url")))
    return fields | {"id": int(anchor[1])} if anchor else fields


def _user(user: Any) -> Any:
    """gh calls a bot "app/NAME", and gives a deleted account an empty login."""
    if not isinstance(user, dict) or not isinstance(user.get("login"), str):
        return user
    login = user["login"].removeprefix("app/")
    is_bot = user.get("is_bot") or user.get("__typename") == "Bot"
    return (user | {"login": f"{login.removesuffix('[bot]')}[bot]"} if is_bot else user) if login else None


class Header(NamedTuple):
    line: int  # counted from 1
    delimiter: str
    fields: list[str | None]


def find_header(lines: Iterable[str]) -> Header | None:
    """The first line that names a title and another column that an issue has."""
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            headings = (re.sub(r"[\W_]", "", cell.lower()) for cell in line[:10_000].split(delimiter))
            fields = [_FIELDS.get(heading) for heading in headings]
            if "title" in fields and len(set(fields) - {None, "closes", "files", "release", *_YES_OR_NO}) > 1:
                return Header(number, delimiter, fields)
    return None


def rows_of(lines: Iterable[str], header: Header, file: str, limit: int) -> Iterator[Raw]:
    """`lines` are those below the header."""
    csv.field_size_limit(limit)
    rows, where = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True), ""
    try:
        while True:
            where = f"{file}, line {header.line + rows.line_num + 1}"
            if (row := next(rows, None)) is None:
                return
            if any(cell.strip() for cell in row[len(header.fields) :]):
                yield UserError(f"{where}: more cells than the header has; put quotes around a cell that holds a comma")
            elif any(cell.strip() for cell in row):
                yield _issue(row, header, where)
    except csv.Error as error:
        yield UserError(f"{where}: not valid CSV ({error})")


def _issue(row: list[str], header: Header, where: str) -> Raw:
    issue: dict[str, Any] = {"title": ""}
    for field, cell in zip(header.fields, row, strict=False):
        if not field or not (text := cell.strip()):
            continue
        if field.endswith("_at"):
            if not (date := _DATE.fullmatch(text)):
                return UserError(f"{where}: {field}: write the date {text[:40]!r} year first, as in 2024-01-31")
            issue[field] = date.expand(r"\1-\2-\3") + re.sub(r" (?=[+-])", "", date[4])
        elif field in ("labels", "assignees", "files"):
            issue[field] = [name.strip() for name in re.split(r"[,;]", text) if name.strip()]
        elif field in _YES_OR_NO:
            try:
                issue[field] = _BOOLEAN.validate_python(text)
            except ValidationError:
                return UserError(f"{where}: {field}: write true or false, not {text[:40]!r}")
        elif field == "closes":
            issue[field] = re.findall(r"[^\s,;#]+", text)
        else:
            issue[field] = text.removeprefix("#") if field in ("number", "duplicate_of") else text
    if linked := re.search(r"/(?:issues|pull)/(\d+)$", issue.get("html_url", "")):
        issue.setdefault("number", linked[1])
    return where, issue


class Record(NamedTuple):
    where: str  # for messages
    content: Line | str  # plain text is cut off just past MAX_REPORT


def read_records(name: str, limit: int) -> Iterator[Record | UserError]:
    """What can't be read comes as an error in its place. `limit` is in characters, for one line or JSON document."""
    try:
        with opened(name) as stream:
            yield from _records(stream, place_of(name), Path(name.lower().removesuffix(".gz")).suffix, limit)
    except UserError as error:
        yield error


def _records(stream: IO[str], file: str, suffix: str, limit: int) -> Iterator[Record | UserError]:
    lines = _lines(stream, file, limit)
    start, first = next(((number, line) for number, line in enumerate(lines, 1) if line.strip()), (0, ""))
    if not first:
        raise UserError(f"{file}: empty")
    is_table = suffix in (".csv", ".tsv")
    top = [""] * (start - 1) + [first, *islice(lines, ABOVE_HEADER if is_table else 0)]
    # Under another name, only a first line of bare headings makes a table: a log or Markdown may hold one too.
    may_be_table = is_table or (suffix not in _JSON_SUFFIXES and re.fullmatch(r'[\w\s.,;"-]+', first))
    if may_be_table and (header := find_header(top)):
        yield from map(_parsed, rows_of(chain(top[header.line :], lines), header, file, limit))
    elif is_table:
        raise UserError(f'{file}: a table of issues needs a header with "title" and "body" or "number"')
    elif _is_whole_issue(first) or (suffix in _JSON_SUFFIXES[1:] and first.strip() not in ("{", "[", "[{")):
        for number, line in enumerate(chain([first], lines), start):
            yield from map(_parsed, json_values(line, file, number))
    else:
        is_json = suffix in _JSON_SUFFIXES or first.lstrip()[0] in "{["
        text = first + stream.read(limit if is_json else MAX_REPORT)
        if is_json and len(text) > limit:
            raise UserError(f"{file}: longer than {limit:,} characters; write it as JSON Lines")
        if suffix in _JSON_SUFFIXES or _holds_issues(text):
            yield from map(_parsed, json_values("\n" * (start - 1) + text, file))
        else:
            yield Record(file, text)


def _lines(stream: IO[str], file: str, limit: int) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(limit + 1), ""), 1):
        if len(line) > limit:
            raise UserError(f"{file}, line {number}: longer than {limit:,} characters")
        yield line


def _is_whole_issue(line: str) -> bool:
    try:
        return line.lstrip().startswith("{") and has_issue(json.loads(line))
    except (ValueError, RecursionError):
        return False


def _holds_issues(text: str) -> bool:
    """A log may start with a brace too, so with no telling name it is JSON only if it has an issue's keys."""
    is_empty_list = len(text) < 10 and text.strip() == "[]"
    return is_empty_list or bool(re.match(r'[\s\[]*\{\s*"', text) and re.search(r'"(title|body)"\s*:', text))


def checked_values(model: type[M], path: Path, limit: int, needs: str) -> Iterator[M]:
    """Each object of a JSON file. `needs` says what one must have."""
    for raw in json_values(read_text(path, limit), str(path)):
        if isinstance(raw, UserError):
            raise raw
        try:
            yield model.model_validate(raw[1])
        except ValidationError as error:
            raise UserError(f"{raw[0]}: {needs}: {first_fault(error)}") from error


def json_values(text: str, file: str, line: int | None = None) -> Iterable[Raw]:
    """`gh api --paginate` and jq write one document after another."""
    where, values = f"{file}, line {line}" if line else file, []
    try:
        end = 0
        while following := _NOT_SPACE.search(text, end):
            value, end = json.JSONDecoder().raw_decode(text, following.start())
            values.append(value)
    except json.JSONDecodeError as error:
        return [UserError(f"{file}, line {line or error.lineno}: not valid JSON ({error.msg})")]
    except (ValueError, RecursionError):
        return [UserError(f"{where}: the JSON is nested too deeply, or holds a number that is too long")]
    return issues_in(values[0] if len(values) == 1 else values, where)


def _parsed(raw: Raw) -> Record | UserError:
    if isinstance(raw, UserError):
        return raw
    try:
        return Record(raw[0], parse_line(raw[1], raw[0]))
    except UserError as error:
        return error
