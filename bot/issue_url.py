"""An issue fetched by its address, with its repository's settings, for `analyze`. It only reads."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from . import triage
from .errors import UserError
from .github.client import Client, FixedToken
from .github.connection import API_URL, Connection
from .github.errors import Forbidden, GitHubError, Gone, NotFound, RateLimited, Unauthorized
from .github.repository import RepositoryApi
from .issue import Thread
from .match.upstream.ranking import SearchResult
from .match.upstream.searches import Search
from .project import Project
from .service.projects import fetch_codeowners, fetch_config_files, interpret
from .service.upstream import results_of, search_if_public
from .thread_fetching import thread_of, with_attachments

_ISSUE = re.compile(r"(https?://[^/\s]+)/([\w-]+/(?!\.+/)[\w.-]+)/issues/(\d{1,9})/?(?:[?#].*)?", re.IGNORECASE)


async def fetch_issue(
    url: str, local: Project, keep_config: bool
) -> tuple[triage.Reading, Project, list[SearchResult]]:
    """`local` with the repository's facts, and with its config unless `keep_config`."""
    address = _ISSUE.fullmatch(url)
    if not address:
        raise UserError(f"{url}: not an issue's address, which ends in /OWNER/REPOSITORY/issues/NUMBER")
    api_url, token = os.environ.get("GITHUB_API_URL"), os.environ.get("GITHUB_TOKEN", "").strip() or None
    # The token goes only to the configured API, never to a host taken from the address.
    if not api_url and not re.fullmatch(r"(?i)https?://(www\.)?github\.com", address[1]):
        raise UserError(f"{url}: for a server other than github.com, set GITHUB_API_URL")
    if api_url and not re.match(r"https?://[^\s/]", api_url):
        raise UserError("GITHUB_API_URL should start with https://")
    project = replace(local, server_url=os.environ.get("GITHUB_SERVER_URL") or address[1])
    try:
        async with Connection(api_url or API_URL) as connection:
            api = RepositoryApi(Client(connection, FixedToken(token)), address[2])
            project = await with_repository(project, api, keep_config)
            reading = triage.read(await _thread(api, int(address[3]), project), project)
            return reading, project, await _search(api.client, triage.searches(reading, project))
    except GitHubError as error:
        may_need_token = not token and isinstance(error, NotFound | RateLimited) and not isinstance(error, Gone)
        hint = "; GITHUB_TOKEN opens private repositories and raises the rate limit" if may_need_token else ""
        raise UserError(f"{url}: {error}{hint}") from error


async def with_repository(project: Project, api: RepositoryApi, keep_config: bool) -> Project:
    repository = await api.repository()
    if not keep_config:
        try:
            config, catalog = interpret(await fetch_config_files(api))
        except UserError as error:
            raise UserError(f"the config of {repository.full_name}: {error}") from error
        project = replace(project, config=config, catalog=catalog)
    return replace(
        project,
        repository=repository,
        codeowners=await fetch_codeowners(api),
        tree=await api.tree(repository.default_branch),
        labels=await api.labels(),
    )


async def _thread(api: RepositoryApi, number: int, project: Project) -> Thread:
    issue, comments = await api.issue(number), await api.comments(number)
    try:
        thread = await thread_of(issue, comments, api.is_staff)
    except (Unauthorized, Forbidden):  # roles are shown only to those who may push
        thread = Thread(issue, tuple(comments))
    return await with_attachments(thread, project)


async def _search(client: Client, searches: Sequence[Search]) -> list[SearchResult]:
    results = []
    for search in searches:
        with suppress(GitHubError):  # as in the service, a failed search costs only its links
            results += results_of(search, await search_if_public(client, search))
    return results
