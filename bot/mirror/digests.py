"""Reads stored threads, pull requests and discussions that lack a current digest: after an import, edit or upgrade."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..domain.discussion import Discussion
from ..domain.issue import Issue, Thread
from ..domain.project import Installed, Project
from ..domain.pull import PullRequest
from ..domain.verdict import Ruling
from ..engine import open_case
from ..search.digest import DIGEST_VERSION, Digest, digest_of
from ..search.discussions import discussion_digest
from ..search.pulls.index import pull_digest
from ..store import Store
from ..store.documents import Documents
from .evidence import with_attachments
from .projects import Projects
from .side_process import SideProcess

BATCH = 100
FEW = 20  # not worth starting a process for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Digests:
    store: Store
    projects: Projects
    side_process: SideProcess

    async def read_some(self, installed: Installed, number: int | None = None) -> bool:
        """Digest one batch, or the one issue. Return whether there was any."""
        repository, store = installed.repository.id, self.store
        numbers = await store.issues.undigested(repository, DIGEST_VERSION, BATCH, number)
        if not numbers:
            return False
        read_at, project = await store.issues.revision(repository), await self.projects.stored(installed)
        threads = await store.threads.get(repository, numbers)
        # Attachments are fetched only for issues that the bot has triaged, and their traces must not get lost.
        for triaged in await store.triages.among(repository, threads):
            threads[triaged] = await with_attachments(threads[triaged], project)
        work = partial(_digests, list(threads.values()), project, await store.verdicts.rulings(repository, numbers))
        digests = await (asyncio.to_thread(work) if len(threads) <= FEW else self.side_process.run(work))
        issues = (thread.issue for thread in threads.values())
        await store.issues.save_digests(repository, DIGEST_VERSION, list(zip(issues, digests, strict=True)), read_at)
        return True

    async def read_some_of(self, documents: Documents[Any], installed: Installed, number: int | None = None) -> int:
        """Digest one batch of pull requests or discussions, or the one. Return how many."""
        repository = installed.repository.id
        numbers = await documents.undigested(repository, DIGEST_VERSION, BATCH, number)
        if found := list((await documents.get(repository, numbers)).values()):
            work = partial(_document_digests, found, installed.repository.full_name)
            digests = await (asyncio.to_thread(work) if len(found) <= FEW else self.side_process.run(work))
            await documents.save_digests(repository, DIGEST_VERSION, list(zip(found, digests, strict=True)))
        return len(found)


def _document_digests(documents: list[PullRequest | Discussion], repository: str) -> list[bytes]:
    digests = []
    for each in documents:
        try:
            if isinstance(each, PullRequest):
                digests.append(pull_digest(each, repository))
            else:
                digests.append(discussion_digest(each, repository))
        except Exception:
            log.exception("#%d can't be read, and is indexed without its text", each.number)
            digests.append(digest_of(Issue("")))
    return [digest.to_bytes() for digest in digests]


def _digests(threads: list[Thread], project: Project, rulings: Mapping[int, Ruling]) -> list[bytes]:
    return [_digest(thread, project, rulings[thread.issue.number]).to_bytes() for thread in threads]


def _digest(thread: Thread, project: Project, ruling: Ruling) -> Digest:
    """One issue that can't be read must not stop an import."""
    try:
        return open_case(thread, project, ruling).reading.digest
    except Exception:
        log.exception("#%d can't be read, and is indexed without its text", thread.issue.number)
        return open_case(Thread(replace(thread.issue, title="", body="")), project).reading.digest
