"""Without webhooks, nothing announces a deleted or transferred issue. So the store is compared with GitHub."""

import asyncio
import logging

from ..github.errors import GitHubError, NotFound, Refused
from ..github.past import number_page
from ..store.repositories import Installed
from .membership import job_about
from .service import Service

ROUND_SECONDS = 600

log = logging.getLogger(__name__)


async def vanished_issues(service: Service, installed: Installed, most: int = 300) -> list[int]:
    """`most` caps both the pages walked and the issues found. Erasing is final, so each is asked for once more."""
    vanished = []
    for number in sorted(await _unlisted(service, installed, most), reverse=True)[:most]:
        try:
            await service.api(installed).issue(number)
        except NotFound:
            vanished.append(number)
    return vanished


async def _unlisted(service: Service, installed: Installed, pages: int) -> list[int]:
    """It takes one request if the counts agree. If not, it walks back from the newest issue until they do."""
    changes = service.store.issues.changes(installed.repository.id, after=0)
    unseen = {c.issue.number: c.issue.created_at async for batch in changes for c in batch if not c.deleted}
    known, unknown = set(unseen), 0
    vanished: list[int] = []
    cursor = None
    for _ in range(pages):
        try:
            page = await number_page(service.api(installed), cursor)
        except Refused as error:
            log.info("deleted issues can't be looked for: %s", error)
            break
        unknown += len(page.opened.keys() - known)
        unseen = {number: opened for number, opened in unseen.items() if number not in page.opened}
        if not (cursor := page.cursor):
            return list(unseen)
        reached = min(page.opened.values(), default=None)
        vanished = [number for number, opened in unseen.items() if opened and reached and opened > reached]
        if len(known) + unknown - len(vanished) <= page.total:
            break
    return vanished


async def keep_erasing_vanished(service: Service) -> None:
    await service.signed_in.wait()
    while True:
        try:
            for installed in await service.store.repositories.all():
                await _erase_vanished(service, installed)
        except Exception:
            log.exception("looking for deleted issues failed, and is tried again")
        await asyncio.sleep(min(service.settings.catch_up_seconds * 20, ROUND_SECONDS))


async def _erase_vanished(service: Service, installed: Installed) -> None:
    try:
        numbers = await vanished_issues(service, installed)
    except GitHubError as error:
        log.warning("looking for deleted issues in %s failed: %s", installed.repository.full_name, error)
    else:
        await service.queue.put(*(job_about(installed, "delete", number=number) for number in numbers))
