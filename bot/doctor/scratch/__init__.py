"""Tries the product's own calls on a scratch repository, to see whether a real GitHub acts as the bot assumes."""

import asyncio
from collections.abc import AsyncIterator, Awaitable

from ...domain.errors import UserError
from ...github.access import Access, TokenIdentity
from ...github.app import GitHubApp
from ...github.connection import Connection
from ...github.errors import GitHubError
from ...github.registration import account_installations
from ...github.repository import RepositoryApi
from ...settings import Settings
from ..finding import Finding
from .checks import LABEL, READING, WRITING, Broken, Check, Trial, Untried, closing_as_not_planned

PLAN = (
    f"It opens two issues, posts up to 3 comments, edits, reacts to and deletes one, and adds and removes the label "
    f"{LABEL}. It sets one issue's type, and assigns it for a moment to you or another collaborator, whom GitHub may "
    "notify. It closes one issue as a duplicate and reopens it, and at the end closes both. It mentions nobody and "
    "touches no other issue. The two issues and the label stay in the repository."
)
CHECKS: tuple[Check, ...] = (*WRITING, *READING, closing_as_not_planned)


async def try_on(name: str, settings: Settings, token: str | None) -> AsyncIterator[Finding]:
    """As the App, or with the token where no App is set up."""
    async with Connection(settings.github_api_url, settings.github_api_version, settings.github_timeout_seconds) as to:
        try:
            trial = await _begin(name, settings, token, to)
        except GitHubError as error:
            raise UserError(f"{name} can't be reached, so nothing was written: {error}") from error
        yield Finding("note", "set-up", trial.setting())
        for check in CHECKS:
            yield await _outcome(check, check(trial))


async def _begin(name: str, settings: Settings, token: str | None, connection: Connection) -> Trial:
    access, installation = Access(connection, lambda _: asyncio.sleep(settings.write_interval_seconds)), 0
    if token and not settings.has_app:
        access.sign_in(TokenIdentity(token, ""))
    else:
        access.sign_in(app := GitHubApp(connection, *settings.app_credentials()))
        owner = name.partition("/")[0].lower()
        owners = await account_installations(app)
        installation = next((each.id for each in owners if each.account and each.account.login.lower() == owner), 0)
        if not installation:
            raise UserError(f"the App is not installed on {name}")
    api = RepositoryApi(access.client(installation), name)
    return Trial(access, api, await api.repository(), settings.retry_seconds)


async def _outcome(check: Check, running: Awaitable[str | None]) -> Finding:
    topic, assumption = check.__name__.replace("_", " "), (check.__doc__ or "").splitlines()[0]
    try:
        seen = await running
    except Untried as why:
        return Finding("skipped", topic, assumption, str(why))
    except (Broken, GitHubError) as error:
        return Finding("failure", topic, assumption, str(error))
    except (LookupError, TypeError, ValueError) as error:
        return Finding("failure", topic, assumption, f"The answer has another shape: {error!r}")
    return Finding("note", topic, f"{assumption} {seen}") if seen else Finding("ok", topic, assumption)
