"""Check an installation from the settings to each repository's config, and say how to mend what is wrong."""

from collections.abc import AsyncIterator, Mapping
from datetime import UTC, datetime, timedelta

from ..domain.errors import UserError
from ..github.app import (
    WEBHOOK_PATH,
    Delivery,
    GitHubApp,
    Installation,
    Registration,
    greet,
    read_manifest,
    registration_of,
    webhook_url,
)
from ..github.client import Connection
from ..github.errors import GitHubError, NotFound, Unauthorized
from ..settings import Settings
from .finding import Finding, failure, ok, warning
from .language_model import check_language_model
from .machine import check_database, check_files, check_model
from .repositories import check_repositories
from .siblings import SiblingCheck

CLOCK_SECONDS = 45  # a token is dated 60 s back, so GitHub refuses it from there on
LEVELS = ("", "read", "write", "admin")
OPTIONAL = {"members": "read", "pull_requests": "write", "discussions": "read"}  # the most that it has a use for
_GRANTED_EVENTS = {"pull_request", "discussion", "discussion_comment"}  # they come with an optional permission
OPTIONAL_EVENTS = {"release", *_GRANTED_EVENTS}  # without them, the change is seen a little later
GAINS = {
    "pull_requests": "they are matched by their text alone, and may not show in private repositories. Permission to "
    "read them would add their files, the issues linked by hand, and the release that has each",
    "discussions": "they are not searched. Permission to read them would show a new issue's answer in the inbox, where "
    "a discussion already has one",
}

RECENT = timedelta(days=3)  # how far back deliveries are checked
MAX_DELIVERIES = 100


async def examine(settings: Settings, retake_exam: bool = False) -> AsyncIterator[Finding]:
    for finding in [*check_files(settings), check_model(settings), *await check_database(settings)]:
        yield finding
    async for finding in check_language_model(settings, retake_exam):
        yield finding
    async with Connection(settings.github_api_url, settings.github_api_version, settings.github_timeout_seconds) as to:
        try:
            async for finding in _examine_github(settings, to):
                yield finding
        except UserError as error:
            yield failure("credentials", "they are missing or unusable", f"{str(error)[0].upper()}{str(error)[1:]}.")
        except GitHubError as error:
            advice = "Check GITHUB_API_URL, GITHUB_API_VERSION and the network, or try again later."
            yield failure("GitHub", f"{settings.github_api_url}: {error}", advice)


async def _examine_github(settings: Settings, connection: Connection) -> AsyncIterator[Finding]:
    """A failure that would only repeat itself in the later checks ends them."""
    app = GitHubApp(connection, *settings.app_credentials())
    greeting = await greet(connection)
    if not greeting.is_api:
        advice = "Set GITHUB_API_URL to the API's address. On Enterprise Server it ends in /api/v3."
        yield failure("GitHub", f"{settings.github_api_url} answers, but not as GitHub's API", advice)
        return
    if abs(greeting.clock_ahead) > CLOCK_SECONDS:
        off = f"{abs(greeting.clock_ahead):.0f} s {'ahead of' if greeting.clock_ahead > 0 else 'behind'}"
        yield failure("clock", f"it is {off} GitHub's", "Turn on time synchronisation (NTP) on this machine.")
        return
    yield ok("clock", "it agrees with GitHub's")
    try:
        registration = await registration_of(app)
    except (Unauthorized, NotFound):
        advice = "Copy APP_ID from the App's settings page, and generate a new private key on the same page."
        yield failure("key", f"{settings.github_api_url} does not accept it for App {app.id}", advice)
        return
    yield ok("key", f"it belongs to {registration.name} (App {app.id})")

    page = registration.settings_url(settings.github_server_url)
    yield check_permissions(registration, page)
    if not settings.polling:
        yield check_events(registration, page)
    async for finding in check_webhooks(settings, app, page):
        yield finding
    installations = await app.installations()
    if not installations:
        yield failure("installations", "the App is not installed anywhere", f"Install it: {registration.install_url}")
    active = {each.account.login.lower(): each.id for each in installations if each.account and not each.suspended_at}
    siblings = SiblingCheck(app, {account: each for account, each in active.items() if settings.serves(account)})
    for installation in installations:
        if installation.account and not settings.serves(installation.account.login):
            yield ok(installation.account.login, "it is not served, as ALLOWED_ACCOUNTS does not list it")
            continue
        yield check_installation(installation, registration, settings)
        if not installation.suspended_at:
            for permission in (each for each in GAINS if each not in installation.permissions):
                yield lacks(permission, installation, registration, page)
            async for finding in check_repositories(app, installation, page, siblings):
                yield finding


def check_permissions(app: Registration, page: str) -> Finding:
    needed = {name: level for name, level in read_manifest()["default_permissions"].items() if name not in OPTIONAL}
    if missing := _beyond(needed, app.permissions):
        return failure("permissions", f"the App lacks {missing}", f"Add it at {page}/permissions")
    if spare := _beyond(app.permissions, OPTIONAL | needed):
        return warning("permissions", f"the App has no use for {spare}", f"Take it away at {page}/permissions")
    return ok("permissions", _beyond(app.permissions, {}))


def check_events(app: Registration, page: str) -> Finding:
    needed = read_manifest()["default_events"]
    if "discussions" not in app.permissions:  # GitHub offers their events only with it
        needed = [event for event in needed if not event.startswith("discussion")]
    if missing := [event for event in needed if event not in app.events]:
        found = warning if set(missing) <= OPTIONAL_EVENTS else failure
        return found("events", f"the App does not hear of {', '.join(missing)}", f"Subscribe at {page}/permissions")
    return ok("events", ", ".join(needed))


def check_installation(installation: Installation, app: Registration, settings: Settings) -> Finding:
    account, page = installation.account.login if installation.account else "installation", installation.html_url
    if installation.suspended_at:
        return failure(account, "the installation is suspended", f"Unsuspend it at {page}")
    events = [] if settings.polling else sorted(set(app.events) - {*installation.events, *_GRANTED_EVENTS})
    asked = {name: level for name, level in app.permissions.items() if name not in OPTIONAL}
    if pending := _beyond(asked, installation.permissions) or ", ".join(events):
        return failure(account, f"it has not granted {pending}", f"An owner must accept the App's request at {page}")
    return ok(account, "the App is installed")


def lacks(permission: str, installation: Installation, app: Registration, page: str) -> Finding:
    topic, advice = permission.replace("_", " "), f"An owner must accept the App's request at {installation.html_url}"
    if permission not in app.permissions:
        advice = f"Add the permission `{topic.capitalize()}: read` at {page}/permissions, and accept it at "
        advice += installation.html_url
    return warning(topic, GAINS[permission], advice)


def _beyond(wanted: Mapping[str, str], granted: Mapping[str, str]) -> str:
    return ", ".join(
        f"{name}: {level}"
        for name, level in wanted.items()
        if LEVELS.index(level) > LEVELS.index(granted.get(name, ""))
    )


async def check_webhooks(settings: Settings, app: GitHubApp, page: str) -> AsyncIterator[Finding]:
    if settings.polling:
        yield ok("webhook", "none is needed, as the service polls")
        return
    if not settings.webhook_secret:
        advice = f"Set it to the secret that you enter at {page}, or set POLLING=true."
        yield failure("webhook", "WEBHOOK_SECRET is not set", advice)
    url, wanted = await webhook_url(app), f"{settings.public_url or 'https://YOUR-HOST'}{WEBHOOK_PATH}"
    if not url:
        yield failure("webhook", "the App has none", f"At {page}, activate it with {wanted}. Or set POLLING=true.")
        return
    if url == wanted or (url.endswith(WEBHOOK_PATH) and not settings.public_url):
        yield ok("webhook", url)
    else:  # a proxy may be rewriting it: the deliveries tell
        yield warning("webhook", f"GitHub sends it to {url}", f"At {page}, change its URL to {wanted}")
    yield await _check_deliveries(app, page)


async def _check_deliveries(app: GitHubApp, page: str) -> Finding:
    attempts: list[Delivery] = []
    async for delivery in app.deliveries(datetime.now(UTC) - RECENT):
        if delivery.event != "ping":  # the first comes before set-up has the secret
            attempts.append(delivery)
        if len(attempts) == MAX_DELIVERIES:
            break
    if not attempts:
        advice = f"Open an issue and check again. If there are still none, mark the webhook active at {page}"
        return warning("deliveries", f"there were none in {RECENT.days} days", advice)
    arrived = {delivery.guid for delivery in attempts if 200 <= delivery.status_code < 300}
    lost = {delivery.guid for delivery in attempts} - arrived
    if attempts[0].guid in lost:
        code = attempts[0].status_code
        return failure(
            "deliveries", f"the latest got {f'status {code}' if code else 'no answer'}", _advice_for(code, page)
        )
    if lost:
        advice = f"The running service asks for them again by itself. They are listed at {page}/advanced"
        return warning("deliveries", f"the latest arrived, but {len(lost)} before it did not", advice)
    return ok("deliveries", f"the last {len(arrived)} arrived")


def _advice_for(status: int, page: str) -> str:
    if status == 401:
        return f"The secrets differ. Set WEBHOOK_SECRET and the webhook's secret at {page} to the same value."
    if status == 503:
        return "The service could not store it, or is not running. Check the database and the log."
    if status == 413:
        return "Let the proxy in front of the service pass bodies of up to 25 MB."
    if 300 <= status < 500:
        return f"The URL must lead straight to {WEBHOOK_PATH}, with no redirect or sign-in. Change it at {page}"
    return "Start `tracetriage serve`, and check that the internet can reach it (HOST, PORT, proxy, firewall)."
