"""Read stored issues that have no current digest: after an import, an edit or an upgrade."""

import asyncio
import logging
from dataclasses import replace
from functools import partial

from ..issue import Issue, Thread
from ..match.duplicates.digest import DIGEST_VERSION, Digest
from ..project import Project
from ..store.repositories import ConfigFiles, Installed
from ..triage import read
from .projects import interpret
from .service import Service

BATCH = 100
FEW = 20  # not worth starting a process for

log = logging.getLogger(__name__)


async def digest_some(service: Service, installed: Installed, number: int | None = None) -> bool:
    """Digest one batch, or the one issue. Return whether there was any."""
    repository, store = installed.repository.id, service.store
    issues = await store.issues.undigested(repository, DIGEST_VERSION, BATCH, number)
    if issues:
        work = partial(_digests, issues, installed.config_files or ConfigFiles())
        digests = await (asyncio.to_thread(work) if len(issues) <= FEW else service.side_process.run(work))
        await store.issues.save_digests(repository, DIGEST_VERSION, list(zip(issues, digests, strict=True)))
    return bool(issues)


def _digests(issues: list[Issue], files: ConfigFiles) -> list[bytes]:
    config, catalog = interpret(files)
    project = Project(config=config, catalog=catalog)
    return [_digest(issue, project).to_bytes() for issue in issues]


def _digest(issue: Issue, project: Project) -> Digest:
    """One issue that can't be read must not stop an import."""
    try:
        return read(Thread(issue), project).digest
    except Exception:
        log.exception("#%d can't be read, and is indexed without its text", issue.number)
        return read(Thread(replace(issue, title="", body="")), project).digest
