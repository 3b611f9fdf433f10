"""Check an installation from the settings to each repository's config, and say how to mend what is wrong."""

from collections.abc import AsyncIterator

from ..domain.errors import UserError
from ..github.app import GitHubApp
from ..github.connection import Connection
from ..github.errors import GitHubError, NotFound, Unauthorized
from ..github.registration import account_installations, greet, registration_of
from ..settings import Settings
from .app import check_events, check_installation, check_permissions, check_webhooks
from .finding import Finding, failure, ok
from .machine import check_database, check_files, check_model
from .repositories import check_repositories

CLOCK_SECONDS = 45  # a token is dated 60 s back, so GitHub refuses it from there on


async def examine(settings: Settings) -> AsyncIterator[Finding]:
    for finding in [*check_files(settings), check_model(settings), *await check_database(settings)]:
        yield finding
    async with Connection(settings.github_api_url, settings.github_api_version, settings.github_timeout_seconds) as to:
        try:
            async for finding in _examine_github(settings, to):
                yield finding
        except UserError as error:
            yield failure("credentials", "they are missing or unusable", f"{str(error)[0].upper()}{str(error)[1:]}.")
        except GitHubError as error:
            mend = "Check GITHUB_API_URL, GITHUB_API_VERSION and the network, or try again later."
            yield failure("GitHub", f"{settings.github_api_url}: {error}", mend)


async def _examine_github(settings: Settings, connection: Connection) -> AsyncIterator[Finding]:
    """A failure that would only repeat itself in the later checks ends them."""
    app = GitHubApp(connection, *settings.app_credentials())
    greeting = await greet(connection)
    if not greeting.is_api:
        mend = "Set GITHUB_API_URL to the API's address. On Enterprise Server it ends in /api/v3."
        yield failure("GitHub", f"{settings.github_api_url} answers, but not as GitHub's API", mend)
        return
    if abs(greeting.clock_ahead) > CLOCK_SECONDS:
        off = f"{abs(greeting.clock_ahead):.0f} s {'ahead of' if greeting.clock_ahead > 0 else 'behind'}"
        yield failure("clock", f"it is {off} GitHub's", "Turn on time synchronisation (NTP) on this machine.")
        return
    yield ok("clock", "it agrees with GitHub's")
    try:
        registration = await registration_of(app)
    except (Unauthorized, NotFound):
        mend = "Copy APP_ID from the App's settings page, and generate a new private key on the same page."
        yield failure("key", f"{settings.github_api_url} does not accept it for App {app.id}", mend)
        return
    yield ok("key", f"it belongs to {registration.name} (App {app.id})")

    page = registration.settings_url(settings.github_server_url)
    yield check_permissions(registration, page)
    if not settings.polling:
        yield check_events(registration, page)
    async for finding in check_webhooks(settings, app, page):
        yield finding
    installations = await account_installations(app)
    if not installations:
        yield failure("installations", "the App is not installed anywhere", f"Install it: {registration.install_url}")
    for installation in installations:
        if installation.account and not settings.serves(installation.account.login):
            yield ok(installation.account.login, "it is not served, as ALLOWED_ACCOUNTS does not list it")
            continue
        yield check_installation(installation, registration, settings)
        if not installation.suspended_at:
            async for finding in check_repositories(app, installation, page):
                yield finding
