"""The docs job: copies the pages of the default branch that have changed, and cuts them into sections.

It follows each push and each sync. While nothing has changed, it takes one request, which costs no quota.
"""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from itertools import accumulate

from ..domain.config import DocsRules
from ..domain.job import DocsJob, Queue, RedactJob
from ..domain.project import Installed
from ..github.access import Access
from ..github.client import leave_quota
from ..github.files import fetch_texts, list_files, top_folder
from ..github.repository import RepositoryApi
from ..read.page_choice import choose_pages, past_the_limit
from ..read.pages import MAX_PAGE_BYTES, PageTooLong, read_page
from ..search.digest import DIGEST_VERSION
from ..search.docs.index import MAX_SECTIONS
from ..store import Store
from ..store.docs import DocsListing, Page
from .indexer import Indexer
from .projects import Projects
from .side_process import SideProcess

BATCH, BATCH_BYTES = 50, 2 * MAX_PAGE_BYTES  # of pages, in one request
FEW_BYTES = 100_000  # not worth starting a process for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DocsSync:
    store: Store
    queue: Queue
    access: Access
    projects: Projects
    indexer: Indexer
    side_process: SideProcess

    async def run(self, job: DocsJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or installed.progress.imported_at is None or not installed.repository.takes_issues:
            return
        if not job.read or job.attempts:
            await self.list_anew(installed)
        if read := await self.copy_some(installed) or await self.indexer.vectorizer.make_some_for_docs(job.repository):
            await self.indexer.catch_up(installed)
            await self.queue.put(DocsJob.about(installed, read=job.read + read))
        elif job.read:
            await self.indexer.prepare_docs(installed)
            await self.indexer.redo_backlog_after(job.read, self.store.docs, installed)

    async def list_anew(self, installed: Installed) -> None:
        repository, api = installed.repository.id, self.access.api(installed)
        rules, last = (await self.projects.stored(installed)).config.docs, await self.store.docs.listing(repository)
        if last.found_empty_at and installed.config_checked_at and installed.config_checked_at < last.found_empty_at:
            return  # that answer costs quota each time, so it is asked for only as often as the config
        leave_quota(api.client.quota)
        if (listing := await list_docs(api, rules, last)) is not last:
            await self.store.docs.save_listing(repository, listing)

    async def copy_some(self, installed: Installed) -> int:
        """Copy one batch of the listed pages, and return how many. After the last, erase all others."""
        repository, api, docs = installed.repository.id, self.access.api(installed), self.store.docs
        listing = await docs.listing(repository)
        if listing.is_copied:
            return 0
        stored = await docs.sources(repository)
        counts = {
            it: stored[it][1] for it, (sha, _) in listing.pages.items() if stored.get(it, [""])[0] == _source(sha)
        }
        totals = accumulate(counts.get(path, 0) for path in listing.pages)
        fitting = [path for path, total in zip(listing.pages, totals, strict=True) if total <= MAX_SECTIONS]
        if due := [path for path in fitting if path not in counts]:
            leave_quota(api.client.quota)
            texts = await fetch_pages(api, due, listing)
            work = partial(_read, texts, listing.pages)
            is_few = sum(map(len, texts.values())) <= FEW_BYTES
            await docs.save(repository, await (asyncio.to_thread(work) if is_few else self.side_process.run(work)))
            return len(texts)
        if gone := stored.keys() - set(fitting):
            await docs.save(repository, [Page(path) for path in sorted(gone)])
        skipped = listing.skipped + past_the_limit(list(listing.pages)[len(fitting) :], f"{MAX_SECTIONS:,} sections")
        for sentence in skipped:
            log.warning("%s", sentence)
        await docs.save_listing(repository, listing.model_copy(update={"skipped": skipped, "is_copied": True}))
        outdated = await docs.outdated(repository, await self.store.triages.records(repository))
        await self.queue.put(*(RedactJob.about(installed, number=number) for number in outdated))
        return len(gone)


async def list_docs(api: RepositoryApi, rules: DocsRules, last: DocsListing | None = None) -> DocsListing:
    """It is `last` itself if no folder that may hold docs has changed, and then the whole tree is not fetched."""
    asked_at = datetime.now(UTC)
    tree, held = await top_folder(api) if rules.paths else (None, {})
    if tree is None:
        return DocsListing(found_empty_at=asked_at)
    relevant = {name: sha for name, sha in held.items() if rules.may_include(name)}
    mark = sha256(repr((DIGEST_VERSION, rules.paths, relevant)).encode()).hexdigest()[:16]
    if last and mark == last.mark:
        return last
    files = await list_files(api, tree) if relevant else {}
    sizes = {path: file.size for path, file in files.items() if not file.is_link}
    paths, skipped = await asyncio.to_thread(choose_pages, sizes, rules)
    return DocsListing(mark=mark, pages={path: (files[path].sha, sizes[path]) for path in paths}, skipped=skipped)


async def fetch_pages(api: RepositoryApi, paths: Sequence[str], listing: DocsListing) -> dict[str, str]:
    """The texts of as many of the first as one request brings."""
    totals = accumulate(listing.pages[path][1] for path in paths[:BATCH])
    hashes = [listing.pages[path][0] for path, total in zip(paths, totals, strict=False) if total <= BATCH_BYTES]
    return dict(zip(paths, await fetch_texts(api, hashes), strict=False))


def _source(sha: str) -> str:
    return f"{sha} {DIGEST_VERSION}"


def _read(texts: Mapping[str, str], listed: Mapping[str, tuple[str, int]]) -> list[Page]:
    """One page that can't be read must not stop the others."""
    pages = []
    for path, text in texts.items():
        try:
            sections = read_page(path, text)
        except Exception as error:
            log.warning("%s can't be read: %s", path, error, exc_info=not isinstance(error, PageTooLong))
            sections = []
        pages.append(Page(path, tuple(sections), source=_source(listed[path][0])))
    return pages
