"""Checks of the App: its permissions and events against app.yml, what was granted, and where webhooks go."""

from collections.abc import AsyncIterator, Mapping
from datetime import UTC, datetime, timedelta

from ..github.app import Delivery, GitHubApp
from ..github.registration import WEBHOOK_PATH, AccountInstallation, Registration, read_manifest, webhook_url
from ..settings import Settings
from .finding import Finding, failure, ok, warning

LEVELS = ("", "read", "write", "admin")
OPTIONAL = {"members": "read"}  # for pinging teams

RECENT = timedelta(days=3)
MAX_DELIVERIES = 100


def check_permissions(app: Registration, page: str) -> Finding:
    needed = {name: level for name, level in read_manifest()["default_permissions"].items() if name not in OPTIONAL}
    if missing := _beyond(needed, app.permissions):
        return failure("permissions", f"the App lacks {missing}", f"Add it at {page}/permissions")
    if spare := _beyond(app.permissions, OPTIONAL | needed):
        return warning("permissions", f"the App has no use for {spare}", f"Take it away at {page}/permissions")
    return ok("permissions", _beyond(app.permissions, {}))


def check_events(app: Registration, page: str) -> Finding:
    needed = read_manifest()["default_events"]
    if missing := [event for event in needed if event not in app.events]:
        found = warning if missing == ["release"] else failure  # without it, a release is seen a little later
        return found("events", f"the App does not hear of {', '.join(missing)}", f"Subscribe at {page}/permissions")
    return ok("events", ", ".join(needed))


def check_installation(installation: AccountInstallation, app: Registration, settings: Settings) -> Finding:
    account, page = installation.account.login if installation.account else "installation", installation.html_url
    if installation.suspended_at:
        return failure(account, "the installation is suspended", f"Unsuspend it at {page}")
    events = [] if settings.polling else [event for event in app.events if event not in installation.events]
    asked = {name: level for name, level in app.permissions.items() if name not in OPTIONAL}
    if pending := _beyond(asked, installation.permissions) or ", ".join(events):
        return failure(account, f"it has not granted {pending}", f"An owner must accept the App's request at {page}")
    return ok(account, "the App is installed")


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
        mend = f"Set it to the secret that you enter at {page}, or set POLLING=true."
        yield failure("webhook", "WEBHOOK_SECRET is not set", mend)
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
        mend = f"Open an issue and check again. If there are still none, mark the webhook active at {page}"
        return warning("deliveries", f"there were none in {RECENT.days} days", mend)
    arrived = {delivery.guid for delivery in attempts if 200 <= delivery.status_code < 300}
    lost = {delivery.guid for delivery in attempts} - arrived
    if attempts[0].guid in lost:
        code = attempts[0].status_code
        return failure("deliveries", f"the latest got {f'status {code}' if code else 'no answer'}", _mend(code, page))
    if lost:
        mend = f"The running service asks for them again by itself. They are listed at {page}/advanced"
        return warning("deliveries", f"the latest arrived, but {len(lost)} before it did not", mend)
    return ok("deliveries", f"the last {len(arrived)} arrived")


def _mend(status: int, page: str) -> str:
    if status == 401:
        return f"The secrets differ. Set WEBHOOK_SECRET and the webhook's secret at {page} to the same value."
    if status == 503:
        return "The service could not store it, or is not running. Check the database and the log."
    if status == 413:
        return "Let the proxy in front of the service pass bodies of up to 25 MB."
    if 300 <= status < 500:
        return f"The URL must lead straight to {WEBHOOK_PATH}, with no redirect or sign-in. Change it at {page}"
    return "Start `tracetriage serve`, and check that the internet can reach it (HOST, PORT, proxy, firewall)."
