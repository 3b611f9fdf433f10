"""Reads stored threads and pull requests that have no current digest: after an import, an edit or an upgrade."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from ..domain.issue import Thread
from ..domain.project import Installed, Project
from ..domain.pull import PullRequest
from ..domain.verdict import Ruling
from ..engine import open_case
from ..search.digest import DIGEST_VERSION, Digest
from ..search.pulls.index import pull_digest
from ..store import Store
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

    async def read_some_pulls(self, installed: Installed, number: int | None = None) -> int:
        """Digest one batch, or the one pull request. Return how many."""
        repository = installed.repository.id
        numbers = await self.store.pulls.undigested(repository, DIGEST_VERSION, BATCH, number)
        if pulls := list((await self.store.pulls.get(repository, numbers)).values()):
            work = partial(_pull_digests, pulls, installed.repository.full_name)
            digests = await (asyncio.to_thread(work) if len(pulls) <= FEW else self.side_process.run(work))
            await self.store.pulls.save_digests(repository, DIGEST_VERSION, list(zip(pulls, digests, strict=True)))
        return len(pulls)


def _pull_digests(pulls: list[PullRequest], repository: str) -> list[bytes]:
    digests = []
    for pull in pulls:
        try:
            digests.append(pull_digest(pull, repository))
        except Exception:
            log.exception("#%d can't be read, and is indexed without its text", pull.number)
            digests.append(pull_digest(replace(pull, title="", body="")))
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
