"""Takes text that has left an issue out of the bot's comments on others, and out of the Actions cache.

It edits comments, and never adds one. A fork's pull request can read every cache entry, and an entry never changes.
So there is only ever one, and none is saved by a run that could not delete it later.
"""

import logging
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from ..domain.errors import UserError
from ..domain.project import Installed
from ..engine.marker import read_marker, read_record
from ..engine.quotes import record_of
from ..executor.fetched import Fetched
from ..github.errors import NoPermission, NotFound, Refused
from ..github.past import latest_comments
from ..github.repository import RepositoryApi
from ..jobs.service import Service
from .opinions import restore_answer
from .workflow import Workflow

PAGES = 10  # of the latest comments, which the cache does not know yet
MOST_NAMED = 15
CACHE_PREFIX = "tracetriage-"
_HISTORY_KEY = re.compile(rf"{CACHE_PREFIX}\d+-")  # of this release or an earlier one
NO_ENTRY = 1  # an id that belongs to none of this repository's
NEEDS_PERMISSION = "Add `actions: write` to the workflow's permissions, so that deleted text can leave the cache."

log = logging.getLogger(__name__)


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
        await restore_answer(service, fetched.installed, fetched.issue.number, [before.body])
    await service.issues.redactor.check(fetched, fetched.executor.own)
    if after := fetched.executor.comment:
        stored, named = await service.store.triages.get(*fetched.key), record_of(after.body, fetched.project).named
        stored = replace(stored, comment=None, named=named, record=read_record(after.body))
        await service.store.triages.save(*fetched.key, stored)


async def copy_and_index(service: Service, installed: Installed, quoted: Collection[int]) -> None:
    """Index everything, with whatever a comment quotes: a lost cache must not make that look deleted."""
    repository, store, digests = installed.repository.id, service.store, service.digests
    threads, others = await store.threads.get(repository, quoted), await store.beside_issues(repository, quoted)
    has_replies = {number for number, each in threads.items() if len(each.comments) >= each.issue.comment_count}
    for number in sorted(set(quoted) - has_replies - others.keys())[:MOST_NAMED]:
        try:
            await service.fetcher.fetch(installed, number)
        except (NotFound, NoPermission):
            await service.copier.fetch_pull(installed, number)
            await service.copier.fetch_discussion(installed, number)
    while await digests.read_some(installed):
        pass
    for documents in (store.pulls, store.discussions):
        while await digests.read_some_of(documents, installed):
            pass


async def require_deletion(api: RepositoryApi) -> None:
    """A token's permissions can't be read, but GitHub checks them before it looks for the entry."""
    try:
        await api.delete_cache_entry(NO_ENTRY)
    except NoPermission:
        raise UserError(f"the history is not cached. {NEEDS_PERMISSION}") from None


async def delete_history(api: RepositoryApi) -> None:
    try:
        for entry, key in (await api.cache_entries(CACHE_PREFIX)).items():
            if _HISTORY_KEY.match(key):
                await api.delete_cache_entry(entry)
    except NoPermission:
        raise UserError(f"the cache is outdated. {NEEDS_PERMISSION}") from None


async def replace_history(api: RepositoryApi, workflow: Workflow, branch: str) -> None:
    """An issue's run can't save the cache. It starts a run that can, or else deletes the entry."""
    try:
        await api.start_workflow(workflow.history_file, branch)
    except Refused as error:
        log.warning("the cache is deleted, as %s does not start: %s", workflow.history_file, error)
        await delete_history(api)
