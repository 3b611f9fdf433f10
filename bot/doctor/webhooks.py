"""Checks of where GitHub sends webhooks, and of what became of the latest."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

from ..github.app import Delivery, GitHubApp
from ..github.registration import WEBHOOK_PATH, webhook_url
from ..settings import Settings
from .finding import Finding, failure, ok, warning

RECENT = timedelta(days=3)
MAX_DELIVERIES = 100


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
