"""Checks of each repository's config: that it is valid, that its labels exist, and that somebody is pinged."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass

from ..config import configure
from ..domain.codeowners import codeowners_rules
from ..domain.config import BaseConfig, DocsRules
from ..domain.errors import UserError
from ..domain.issue import Repository
from ..domain.project import Project
from ..github.app import GitHubApp, Installation, InstallationToken, installed_repositories
from ..github.client import Client
from ..github.errors import Forbidden, NotFound
from ..github.repository import RepositoryApi
from ..mirror.docs import list_docs
from ..mirror.projects import CONFIG_PATH, fetch_codeowners, fetch_config_files
from .finding import Finding, failure, ok, warning
from .siblings import SiblingCheck


async def check_repositories(
    app: GitHubApp, installation: Installation, page: str, siblings: SiblingCheck
) -> AsyncIterator[Finding]:
    """`page` has the App's settings."""
    client = Client(app.client.connection, InstallationToken(app, installation.id))
    for repository in await installed_repositories(client):
        if not repository.takes_issues:
            continue
        try:
            findings = await _check(
                RepositoryApi(client, repository.full_name), repository, installation, page, siblings
            )
        except (Forbidden, NotFound) as error:
            advice = "Check the App's permissions, and the organisation's IP allow list."
            findings = [failure(repository.full_name, f"GitHub refuses to show it: {error}", advice)]
        for finding in findings:
            yield finding


async def _check(
    api: RepositoryApi, repository: Repository, installation: Installation, page: str, siblings: SiblingCheck
) -> list[Finding]:
    name = repository.full_name
    try:
        files = await fetch_config_files(api)
        config = configure(Project(), files).config
    except UserError as error:
        advice = f"Mend {CONFIG_PATH}, or the file named above. `tracetriage check-config FILE` tries it before a push."
        return [failure(name, str(error), advice)]
    source = "its config is valid" if files.config or files.defaults else "it has no config, so the defaults apply"
    findings = [ok(name, f"{source} (mode: {config.mode})")]
    findings += await _check_docs(api, config.docs)
    if missing := await _missing_labels(api, config):
        advice = "Create them, or take them out of the config. The bot creates no labels."
        findings.append(warning(name, f"the config names labels that don't exist: {', '.join(missing)}", advice))
    pinged = audience(config, await fetch_codeowners(api), repository)
    if not pinged.groups and not pinged.has_fallback:
        findings.append(warning(name, "nobody would be pinged", f"Name someone under ping.default in {CONFIG_PATH}."))
    if pinged.teams and "members" not in installation.permissions:
        advice = f"Add the organisation permission `Members: read` at {page}/permissions, and accept it at "
        advice += installation.html_url
        findings.append(warning(name, f"the App can't notify teams: {', '.join(pinged.teams)}", advice))
    if config.pull_requests.comment and installation.permissions.get("pull_requests") != "write":
        advice = f"Add the permission `Pull requests: write` at {page}/permissions, and accept it at "
        advice += installation.html_url
        findings.append(warning(name, "pull_requests.comment is on, but the App can't comment there", advice))
    return findings + [each async for each in siblings.findings(repository, config.siblings)]


async def _check_docs(api: RepositoryApi, rules: DocsRules) -> list[Finding]:
    name, listing, advice = api.full_name, await list_docs(api, rules), f"Set docs.paths in {CONFIG_PATH}."
    if listing.pages or listing.skipped:
        counted = ok(name, f"pages of docs to search: {len(listing.pages):,}")
        return [counted, *(warning(name, each, advice) for each in listing.skipped)]
    if rules.paths not in ((), DocsRules().paths):
        return [warning(name, "docs.paths matches no page of Markdown, MDX or reStructuredText", advice)]
    return []


async def _missing_labels(api: RepositoryApi, config: BaseConfig) -> list[str]:
    labels = config.labels
    named = {*labels.duplicate, *labels.question, *(label for each in labels.problems.values() for label in each)}
    named.update(labels.regression)
    existing = {label.lower() for label in await api.labels()} if named else set()
    return sorted(label for label in named if label.lower() not in existing)


@dataclass(frozen=True)
class Audience:
    groups: dict[str, list[str]]  # handles, by when they are pinged
    has_fallback: bool  # somebody hears of every comment, or the config says that nobody should

    @property
    def teams(self) -> list[str]:
        return sorted({handle for handles in self.groups.values() for handle in handles if "/" in handle})


def audience(config: BaseConfig, codeowners: str, repository: Repository) -> Audience:
    """It follows the order of `find_owners`."""
    ping = config.ping
    groups = {
        "for a known problem": _distinct(ping.problems.values()),
        "for a path in the trace": _distinct(ping.paths.values()),
        "for a label": _distinct(ping.labels.values()),
        "for a possible regression": list(ping.regression),
        "by a rule": _distinct(rule.ping for rule in config.rules),
    }
    if ping.default is not None:
        groups["by default"] = list(ping.default)
    else:
        groups["for their files in CODEOWNERS"] = _distinct(owners for _, owners in codeowners_rules(codeowners))
        groups["as the repository's owner"] = [repository.owner] if repository.owner_is_person else []
    named = {when: handles for when, handles in groups.items() if handles}
    return Audience(named, ping.default is not None or repository.owner_is_person)


def _distinct(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(handle for handles in lists for handle in handles))
