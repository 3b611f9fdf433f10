"""Read stored issues that have no current digest: after an import, an edit or an upgrade."""

import asyncio

from ..issue import Issue, Thread
from ..match.duplicates.digest import DIGEST_VERSION
from ..store.repositories import ConfigFiles, Installed
from ..triage import Project, read
from .projects import interpret
from .service import Service

BATCH = 100


async def digest_some(service: Service, installed: Installed, number: int | None = None) -> bool:
    """Digest one batch, or the one issue. Return whether there was any."""
    repository, store = installed.repository.id, service.store
    issues = await store.issues.undigested(repository, DIGEST_VERSION, BATCH, number)
    if issues:
        digests = await asyncio.to_thread(_digests, issues, installed.config_files or ConfigFiles())
        await store.issues.save_digests(repository, DIGEST_VERSION, list(zip(issues, digests, strict=True)))
    return bool(issues)


def _digests(issues: list[Issue], files: ConfigFiles) -> list[bytes]:
    config, catalog = interpret(files)
    project = Project(config=config, catalog=catalog)
    return [read(Thread(issue), project).digest.to_bytes() for issue in issues]
