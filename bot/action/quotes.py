"""Takes text that has left one issue out of the bot's comments on others. It edits them, and never adds one."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from ..domain.project import Installed
from ..engine.marker import read_marker
from ..engine.quotes import record_of
from ..executor.fetched import Fetched
from ..github.errors import NotFound
from ..github.past import latest_comments
from ..jobs.service import Service

PAGES = 10  # of the latest comments, which the cache does not know yet
MOST_NAMED = 15


async def redact_others(service: Service, installed: Installed, number: int, since: datetime | None) -> None:
    """Check the comments that name this issue: those that the cache knows of, and any written since."""
    repository, api = installed.repository.id, service.access.api(installed)
    project = await service.projects.stored(installed)
    naming = {
        other
        for other, comment in await latest_comments(api, since, PAGES)
        if await service.access.wrote(comment) and read_marker(comment.body)
        if number in record_of(comment.body, project).named
    }
    naming |= await service.store.triages.naming(repository, number)
    for other in sorted(naming - {number}, reverse=True):
        with suppress(NotFound):
            if fetched := await service.fetcher.fetch(installed, other):
                await redact(service, fetched)


async def redact(service: Service, fetched: Fetched) -> None:
    """Rewrite the bot's comments where it must, and store whom they quote, for when text leaves one of those."""
    if before := fetched.executor.comment:
        await copy_and_index(service, fetched.installed, record_of(before.body, fetched.project).named)
    await service.issues.redactor.check(fetched, fetched.executor.own)
    if after := fetched.executor.comment:
        stored, named = await service.store.triages.get(*fetched.key), record_of(after.body, fetched.project).named
        await service.store.triages.save(*fetched.key, replace(stored, comment=None, named=named))


async def copy_and_index(service: Service, installed: Installed, quoted: Collection[int]) -> None:
    """Index all issues, with those that a comment quotes: a lost cache must not make them look deleted."""
    threads = await service.store.threads.get(installed.repository.id, quoted)
    has_replies = {number for number, each in threads.items() if len(each.comments) >= each.issue.comment_count}
    for number in sorted(set(quoted) - has_replies)[:MOST_NAMED]:
        with suppress(NotFound):
            await service.fetcher.fetch(installed, number)
    while await service.digests.read_some(installed):
        pass
