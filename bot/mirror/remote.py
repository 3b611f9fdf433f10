"""An issue or a repository's settings fetched with a person's token and no store, for `analyze` and `backtest`."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ..config import configure
from ..domain.errors import UserError
from ..domain.issue import Thread
from ..domain.lookup import FixOf, Lookup, Search
from ..domain.project import Project
from ..engine import open_case
from ..engine.lookups import triage_with_lookups
from ..features.case import Case
from ..github.access import TokenRoles
from ..github.client import Client, Connection, FixedToken
from ..github.errors import GitHubError, Gone, NotFound, RateLimited
from ..github.files import fetch_tree
from ..github.repository import RepositoryApi
from ..settings.addresses import API_URL, addresses_from_environment
from .evidence import roles_in, with_attachments, with_roles
from .fixes import fetch_upstream_fix
from .lookups import results_of, search_if_public
from .projects import fetch_codeowners, fetch_config_files, fetch_issue_templates

_ISSUE = re.compile(r"(https?://[^/\s]+)/([\w-]+/(?!\.+/)[\w.-]+)/issues/(\d{1,9})/?(?:[?#].*)?", re.IGNORECASE)


async def fetch_case(url: str, local: Project, keep_config: bool) -> Case:
    """`local` gets the repository's facts, and its config unless `keep_config`."""
    address = _ISSUE.fullmatch(url)
    if not address:
        raise UserError(f"{url}: not an issue's address, which ends in /OWNER/REPOSITORY/issues/NUMBER")
    api_url, token = addresses_from_environment().api_url, os.environ.get("GITHUB_TOKEN", "").strip() or None
    # The token goes only to the configured API, never to a host taken from the address.
    if api_url == API_URL and not re.fullmatch(r"(?i)https?://(www\.)?github\.com", address[1]):
        raise UserError(f"{url}: for a server other than github.com, set GITHUB_API_URL")
    project = replace(local, server_url=os.environ.get("GITHUB_SERVER_URL") or address[1])
    try:
        async with Connection(api_url) as connection:
            api = RepositoryApi(Client(connection, FixedToken(token)), address[2])
            project = await with_repository(project, api, keep_config)
            case = open_case(await _thread(api, int(address[3]), project), project)
            return (await triage_with_lookups(case, partial(_fetch_elsewhere, api.client))).case
    except GitHubError as error:
        may_need_token = not token and isinstance(error, NotFound | RateLimited) and not isinstance(error, Gone)
        hint = "; GITHUB_TOKEN opens private repositories and raises the rate limit" if may_need_token else ""
        raise UserError(f"{url}: {error}{hint}") from error


async def with_repository(project: Project, api: RepositoryApi, keep_config: bool) -> Project:
    repository = await api.repository()
    if not keep_config:
        try:
            project = configure(project, await fetch_config_files(api))
        except UserError as error:
            raise UserError(f"the config of {repository.full_name}: {error}") from error
    tree = await fetch_tree(api, repository.default_branch)
    return replace(
        project,
        repository=repository,
        codeowners=await fetch_codeowners(api),
        tree=tree,
        issue_templates=await fetch_issue_templates(api, tree),
        labels=await api.labels(),
    )


async def _thread(api: RepositoryApi, number: int, project: Project) -> Thread:
    thread = Thread(await api.issue(number), tuple(await api.comments(number)))
    roles = await roles_in(thread, project.config.command, TokenRoles(api).is_staff)
    return await with_attachments(with_roles(thread, roles), project)


async def _fetch_elsewhere(client: Client, lookup: Lookup[Any]) -> object:
    with suppress(GitHubError):  # as in the service, a failed lookup costs only its own answer
        match lookup:
            case Search():
                return results_of(await search_if_public(client, lookup))
            case FixOf(issue, is_upstream=True):
                return await fetch_upstream_fix(RepositoryApi(client, issue.repository), lookup)
    return None
