"""Calls about one repository: its issues, comments, people and files, by REST or GraphQL."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import PurePosixPath
from typing import Any, Literal, TypeVar
from urllib.parse import quote

import httpx

from ..domain.issue import Comment, Issue, Repository
from ..domain.payloads import CommentJson, IssueJson, PullJson, RepositoryJson, UserJson
from ..domain.pull import PullRequest
from ..text.citations import closing_references
from ..text.decoding import decode
from .client import PER_PAGE, Client, LongThread, next_page
from .errors import GitHubError, Gone, NoPermission, NotFound, Redirected, Refused, TooHeavy

T = TypeVar("T")
Params = Mapping[str, str | int]
Role = Literal["triage", "write"]  # write, or above
WRITE_ROLES = {"write", "maintain", "admin"}
RAW = "application/vnd.github.raw+json"
STALE_CURSOR = 422
LAG = timedelta(seconds=5)  # a change may take a moment to show in a list
RESULTS = 20  # of a search
FIELDS = ("number", "title", "body", "state", "state_reason", "created_at", "closed_at", "html_url")


@dataclass(frozen=True)
class IssuePage:
    issues: list[Issue]
    pulls: list[PullRequest]  # with their text and state alone
    latest: datetime | None  # the last change on the page, pull requests included
    following: str | None


class RepositoryApi:
    def __init__(self, client: Client, full_name: str) -> None:
        self.client = client
        self.full_name = full_name  # follows a rename

    async def repository(self) -> Repository:
        try:
            response = await self.client.get(f"/repos/{self.full_name}")
        except Redirected as moved:
            response = await self.client.get(moved.location)
        repository = RepositoryJson.model_validate(response.json()).to_repository()
        self.full_name = repository.full_name
        return repository

    async def issue(self, number: int, conditional: bool = False) -> Issue:
        found = IssueJson.model_validate((await self.get(f"issues/{number}", conditional=conditional)).json())
        if found.pull_request is not None:
            raise NotFound(f"#{number} is a pull request")
        return found.to_issue()

    async def issue_page(
        self, since: datetime | None = None, following: str | None = None, conditional: bool = False
    ) -> IssuePage:
        """Issues in the order of their last change: where an earlier page's link leads, or else from `since` on."""
        if not (response := await self._follow(following, conditional)):
            response = await self.get("issues", {"state": "all", **by_change(since)}, conditional=conditional)
        return self.page_of(response.json(), next_page(response))

    async def newest_page(self, following: str | None) -> IssuePage:
        """Issues from the newest down. A link that has gone stale leads to the newest again."""
        response = await self._follow(following, False) or await self.get(
            "issues", {"state": "all", "per_page": PER_PAGE}
        )
        return self.page_of(response.json(), next_page(response))

    def page_of(self, items: list[Any], following: str | None = None) -> IssuePage:
        listed = {item.number: item for item in map(PullJson.model_validate, items)}.values()
        return IssuePage(
            issues=[item.to_issue() for item in listed if item.pull_request is None],
            pulls=[pull_of(item, self.full_name) for item in listed if item.pull_request is not None],
            latest=max((item.updated_at for item in listed if item.updated_at), default=None),
            following=following,
        )

    async def comments(self, number: int, conditional: bool = False) -> list[Comment]:
        items = await self._all(f"issues/{number}/comments", conditional)
        return [CommentJson.model_validate(item).to_comment() for item in items]

    async def comments_of(self, issue: Issue, conditional: bool = False) -> list[Comment]:
        """Of a long thread, only those that changed are fetched again. A deletion shows in the issue's count."""
        if issue.comment_count <= PER_PAGE:
            return await self.comments(issue.number, conditional)
        remembered = self.client.connection.long_threads
        thread = await self._long_thread(issue.number, earlier := remembered.get(issue.id))
        if earlier and len(thread.comments) != issue.comment_count:
            thread = await self._long_thread(issue.number, None)
        remembered[issue.id] = thread
        return list(thread.comments)

    async def _long_thread(self, number: int, earlier: LongThread | None) -> LongThread:
        changed = {"since": f"{earlier.fetched_at - LAG:%Y-%m-%dT%H:%M:%SZ}"} if earlier else {}
        response = await self.get(f"issues/{number}/comments", {"per_page": PER_PAGE, **changed})
        fetched_at, items = parsedate_to_datetime(response.headers["date"]), await self.client.items_from(response)
        fresh = (CommentJson.model_validate(item).to_comment() for item in items)
        by_id = {comment.id: comment for comment in (*(earlier.comments if earlier else ()), *fresh)}
        return LongThread(tuple(by_id[each] for each in sorted(by_id)), fetched_at)

    async def comment(self, comment_id: int) -> Comment:
        response = await self.get(f"issues/comments/{comment_id}", conditional=True)
        return CommentJson.model_validate(response.json()).to_comment()

    async def comment_page(self, since: datetime | None) -> list[tuple[int, Comment]]:
        """Comments on any issue, with its number, in the order of their last change."""
        response = await self.get("issues/comments", by_change(since))
        return list(map(numbered_comment, response.json()))

    async def events(self, number: int) -> list[Any]:
        return await self._all(f"issues/{number}/events")

    async def reactors(self, comment_id: int) -> set[str]:
        reactions = await self._all(f"issues/comments/{comment_id}/reactions")
        return {UserJson.model_validate(item["user"]).login for item in reactions if item.get("user")}

    async def labels(self) -> frozenset[str]:
        return frozenset(label["name"] for label in await self._all("labels", conditional=True))

    async def assignable(self) -> list[str]:
        return [UserJson.model_validate(user).login for user in await self._all("assignees")]

    async def is_staff(self, login: str) -> bool:
        """Whether they have the triage role or above."""
        return await self.role(login) is not None

    async def role(self, login: str) -> Role | None:
        """`permission` shows triage as read, and covers custom roles."""
        try:
            answer = (await self.get(f"collaborators/{quote(login, safe='')}/permission")).json()
        except NotFound:
            return None
        names = {answer.get("role_name"), answer.get("permission")}
        return "write" if names & WRITE_ROLES else "triage" if "triage" in names else None

    async def file(self, path: str) -> str | None:
        """A file on the default branch, or None if there is none that the bot may read."""
        try:
            response = await self.get(f"contents/{quote(path)}", conditional=True, accept=RAW)
        except (NotFound, NoPermission):
            return None
        return decode(response.content)

    async def folder(self, path: str) -> dict[str, str]:
        """The hashes of a folder's files, by name."""
        try:
            listed = (await self.get(f"contents/{quote(path)}", conditional=True)).json()
        except (NotFound, NoPermission):
            return {}
        entries = listed if isinstance(listed, list) else []
        return {entry["name"]: entry["sha"] for entry in entries if entry["type"] == "file"}

    async def tree(self, sha: str, recursive: bool) -> Any:
        depth = {"recursive": 1} if recursive else {}
        return (await self.get(f"git/trees/{quote(sha, safe='')}", depth, conditional=True)).json()

    async def cache_entries(self, prefix: str) -> dict[int, str]:
        """The keys in the Actions cache by id, on any branch."""
        listed = self.client.items(f"/repos/{self.full_name}/actions/caches", within="actions_caches", key=prefix)
        return {entry["id"]: entry["key"] async for entry in listed}

    async def delete_cache_entry(self, entry: int) -> None:
        """It takes the permission `actions: write`, as does starting a workflow."""
        with suppress(NotFound):
            await self.write("DELETE", f"actions/caches/{entry}", None)

    async def start_workflow(self, file: str, branch: str) -> None:
        await self.write("POST", f"actions/workflows/{quote(PurePosixPath(file).name)}/dispatches", {"ref": branch})

    async def runs_today(self, file: str) -> tuple[int, set[str]]:
        """How often a workflow has started since midnight UTC, and the titles of the latest runs that succeeded."""
        params: Params = {"created": f">={datetime.now(UTC).date()}", "per_page": PER_PAGE}
        listed = (await self.get(f"actions/workflows/{quote(PurePosixPath(file).name)}/runs", params)).json()
        return listed["total_count"], {
            run["display_title"] for run in listed["workflow_runs"] if run["conclusion"] == "success"
        }

    async def _follow(self, link: str | None, conditional: bool) -> httpx.Response | None:
        """A link goes stale during a long wait, or when the repository is renamed."""
        try:
            return await self.client.get(link, conditional=conditional) if link else None
        except GitHubError as error:
            if error.status == STALE_CURSOR or isinstance(error, Redirected):
                return None
            raise

    async def get(self, path: str, params: Params | None = None, **options: Any) -> httpx.Response:
        return await self._call(lambda base: self.client.get(f"{base}/{path}", params or None, **options))

    async def write(self, method: str, path: str, json: Any) -> httpx.Response:
        return await self._call(lambda base: self.client.write(method, f"{base}/{path}", json))

    async def _all(self, path: str, conditional: bool = False) -> list[Any]:
        async def collect(base: str) -> list[Any]:
            return [item async for item in self.client.items(f"{base}/{path}", conditional=conditional)]

        return await self._call(collect)

    async def _call(self, request: Callable[[str], Awaitable[T]]) -> T:
        """A redirect means that the repository has a new name or, if it hasn't, that the issue has left it."""
        while True:
            name = self.full_name
            try:
                return await request(f"/repos/{name}")
            except Redirected as moved:
                await self.repository()
                if self.full_name == name:
                    raise Gone(str(moved)) from moved


def pull_of(item: PullJson, full_name: str) -> PullRequest:
    """GitHub links no issue to a backport, nor one that the title names, so the text is read too."""
    pull = item.to_pull()
    said = (number for text in (pull.title, pull.body) for number in closing_references(text, full_name))
    return replace(pull, closes=tuple(sorted({*pull.closes, *said} - {pull.number})))


def by_change(since: datetime | None) -> Params:
    changed = {"since": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if since else {}
    return {"sort": "updated", "direction": "asc", "per_page": PER_PAGE, **changed}


def numbered_comment(item: Any) -> tuple[int, Comment]:
    return int(item["issue_url"].rpartition("/")[2]), CommentJson.model_validate(item).to_comment()


async def ask_repository(api: RepositoryApi, fields: str, fragments: str = "", after: str | None = None) -> Any:
    """`fields` may use the variable $after, for a page's cursor."""
    owner, name = api.full_name.split("/")
    cursor = {"after": after} if "$after" in fields else {}
    declared = "$owner: String!, $name: String!" + ", $after: String" * bool(cursor)
    query = f"query({declared}) {{ repository(owner: $owner, name: $name) {{ {fields} }} }} {fragments}"
    repository = (await api.client.graphql(query, owner=owner, name=name, **cursor))["repository"]
    if repository is None:
        raise Refused(f"GraphQL does not show {api.full_name}")
    return repository


def actor_json(actor: Any) -> dict[str, str] | None:
    """As REST shows a user: there, a bot's login ends in [bot]."""
    if not actor:
        return None
    login, kind = actor["login"], actor["__typename"]
    return {"login": f"{login.removesuffix('[bot]')}[bot]" if kind == "Bot" else login, "type": kind}


async def in_smaller_parts(ask: Callable[[int], Awaitable[T]], size: int) -> tuple[T, int]:
    """A GraphQL query that is too heavy is asked for half as much. Also return the size that was answered."""
    while True:
        try:
            return await ask(size), size
        except TooHeavy:
            if size == 1:
                raise
            size //= 2


@dataclass(frozen=True)
class Found:
    items: list[dict[str, Any]]  # GitHub's JSON, cut down to FIELDS
    complete: bool  # a search that timed out still answers 200


async def search_issues(client: Client, query: str) -> Found:
    answer = (await client.get("/search/issues", {"q": query, "per_page": RESULTS})).json()
    items = [{field: item.get(field) for field in FIELDS} for item in answer["items"]]
    return Found(items, complete=not answer.get("incomplete_results"))
