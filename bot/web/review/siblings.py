"""Which siblings the visitor may read. Nothing of a sibling reaches a page but through here."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from ...commands.clicks import Outdated
from ...domain.document import SiblingKey
from ...domain.issue import Repository
from ...domain.project import Project
from ...github.errors import GitHubError
from ...mirror.siblings import as_of_now, siblings_of
from ...review.findings import Finding
from ...review.siblings import sibling_findings
from ...store.siblings import BELONGS, StoredMatch
from ...text.citations import cited_issues
from .guards import StaffAction, StaffRequest
from .thread import GITHUB_SECONDS


async def stored_siblings(staff: StaffRequest, project: Project, number: int, may_close: bool = False) -> list[Finding]:
    """Without those that staff have rejected."""
    ruling = staff.queue.ruling(number)
    matches = [
        each
        for each in await staff.store.sibling_matches.of(staff.repository, number)
        if each.tier == BELONGS or not (ruling.never_duplicate or each.key in ruling.not_in_siblings)
    ]
    return await shown_siblings(staff, project, matches, may_close)


async def shown_siblings(
    staff: StaffRequest, project: Project, matches: Sequence[StoredMatch], may_close: bool = False
) -> list[Finding]:
    wanted = {each.key.repository for each in matches}
    siblings = await siblings_of(staff.store, staff.installed, project.config.siblings) if wanted else []
    asked = await asyncio.gather(*(_as_seen(staff, it.repository) for it in siblings if it.repository.id in wanted))
    return await sibling_findings(staff.store, project, matches, {it.id: it for it in asked if it}, may_close)


async def sibling_named(staff: StaffAction, text: str, pulls_too: bool = False) -> SiblingKey | None:
    """As OWNER/NAME#12 or by its address; None unless the text names another repository.

    One that the visitor may not read is refused just as one that does not exist.
    """
    project = await staff.project()
    name, number = min(cited_issues([text], project.full_name), default=(project.full_name.lower(), 0))
    if name == project.full_name.lower():
        return None
    for each in await siblings_of(staff.store, staff.installed, project.config.siblings):
        if each.repository.full_name.lower() == name and await _as_seen(staff, each.repository):
            stored = staff.store.texts if pulls_too else staff.store.issues.living
            if await stored(each.repository.id, [number]):
                return SiblingKey(each.repository.id, number)
    raise Outdated("unknown")


async def _as_seen(staff: StaffAction, sibling: Repository) -> Repository | None:
    """GitHub is asked every time, with the visitor's own token. If it does not answer, they may not read it."""
    client = staff.service.access.client(staff.installed.installation).acting_as(staff.visitor.session.github_token)
    with suppress(GitHubError, TimeoutError):
        now = await asyncio.wait_for(as_of_now(client, sibling), GITHUB_SECONDS)
        return now if now and now.has_issues else None
    return None
