"""Takes text that has left one issue out of the bot's comments on others. It edits them, and never adds one."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from ..domain.project import Installed
from ..engine.marker import read_marker
from ..engine.quotes import named_issues
from ..executor.fetched import Fetched
from ..github.errors import NotFound
from ..github.past import latest_comments
from ..jobs.service import Service

PAGES = 10  # of the latest comments, which the cache does not know yet
MOST_NAMED = 15

log = logging.getLogger(__name__)


async def redact_others(service: Service, installed: Installed, number: int, since: datetime | None) -> None:
    """Check the comments that name this issue: those that the cache knows of, and any written since."""
    repository, api = installed.repository.id, service.access.api(installed)
    naming = {
        other
        for other, comment in await latest_comments(api, since, PAGES)
        if await service.access.wrote(comment) and read_marker(comment.body) and number in named_issues(comment.body)
    }
    naming |= await service.store.triages.naming(repository, number)
    for other in sorted(naming - {number}, reverse=True):
        with suppress(NotFound):
            if fetched := await service.fetcher.fetch(installed, other):
                await redact(service, fetched)


async def redact(service: Service, fetched: Fetched) -> None:
    """Rewrite the comment if it must be, and record whom it names, for when text leaves one of those."""
    if not (before := fetched.executor.comment):
        return
    await copy_named(service, fetched.installed, named_issues(before.body))
    await service.issues.redactor.check(fetched, before)
    after, record = fetched.executor.comment or before, await service.store.triages.get(*fetched.key)
    await service.store.triages.save(*fetched.key, replace(record, comment=None, named=named_issues(after.body)))


async def copy_named(service: Service, installed: Installed, named: tuple[int, ...]) -> None:
    """A duplicate that a comment names must not be withdrawn just because this run's history is shorter."""
    api = service.access.api(installed)
    for number in sorted(set(named) - await service.store.issues.living(installed.repository.id, named))[:MOST_NAMED]:
        try:
            await service.copier.issues(installed, [await api.issue(number)])
        except NotFound:
            log.info("#%d, which a comment names, is gone", number)
    while await service.digests.read_some(installed):
        pass
