"""Finds the release that fixed an issue, here or in a dependency, or that first had a pull request.

What GitHub said once is not asked again.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

from ..domain.issue import Issue, Repository, Thread
from ..domain.job import ReleasesJob
from ..domain.lookup import FixOf, ReleaseOf
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.release import PENDING, Change, Closing, Fix, Release, Statement
from ..github.errors import GitHubError, RateLimited, Refused, Unavailable
from ..github.releases import closing_of, holds, list_releases
from ..github.repository import RepositoryApi
from ..github.threads import fetch_threads
from ..read.releases import Shipped, fix_of, next_to_compare, product_releases, release_lookup, releases_containing
from ..read.replies import stated_fix, workaround_in
from ..settings import Settings
from ..store import Store
from ..store.lookups import OWN, Resolution
from .copier import Copier

FRESH_FOR = timedelta(minutes=15)  # an App may not hear of releases, and none hears of bare tags
UPSTREAM_FRESH_FOR = timedelta(hours=6)
ASKED_AGAIN_AFTER = timedelta(days=1)  # where no commit shows: a reply may come, or GraphQL may have refused
MOST_FAILED_COMPARISONS = 3  # then it is an outage

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fixes:
    store: Store
    copier: Copier
    settings: Settings

    async def list_anew(self, job: ReleasesJob) -> None:
        if installed := await self.store.repositories.get(job.repository):
            listed = await list_releases(self.copier.access.api(installed), [])
            await self.store.releases.save(job.repository, OWN, listed, age=FRESH_FOR)  # a bare tag may follow it

    async def find(
        self, repository: int, lookup: FixOf | ReleaseOf, api: RepositoryApi, seconds: float
    ) -> tuple[Fix | None, float | None]:
        """Also return the seconds until it is worth trying again, if GitHub did not tell all."""
        retry_in, number = None, (lookup.pull if isinstance(lookup, ReleaseOf) else lookup.issue).number
        try:
            async with asyncio.timeout(seconds):
                if isinstance(lookup, ReleaseOf):
                    await self._update_pull(repository, lookup, api)
                else:
                    await self._update(repository, lookup, api)
        except RateLimited as limit:
            retry_in = limit.wait
        except (TimeoutError, Unavailable):
            retry_in = self.settings.retry_seconds
        except GitHubError as error:
            log.info("the fix of %s#%d can't be looked up: %s", api.full_name, number, error)
        except (LookupError, TypeError, ValueError):
            log.exception("GitHub's answer about the fix of %s#%d has an unknown shape", api.full_name, number)
        return await self.stored(repository, lookup) or (None if retry_in is None else PENDING), retry_in

    async def stored(self, repository: int, lookup: FixOf | ReleaseOf) -> Fix | None:
        """From what is known already, with no request."""
        if isinstance(lookup, ReleaseOf):
            merge, listed = await self._merge(repository, lookup), await self.store.releases.listed(repository, OWN)
            shipped = product_releases(listed.releases if listed else (), lookup.names, lookup.tag_prefix)
            return _release_of(merge[1], shipped) if merge else None
        source, resolution = _source(lookup), await self._resolution(repository, lookup)
        listed = await self.store.releases.listed(repository, source)
        shipped = product_releases(listed.releases if listed else (), lookup.names, lookup.tag_prefix)
        if lookup.is_upstream:
            return _fix(resolution.statement, resolution, shipped) if resolution and shipped else None
        thread = (await self.store.threads.get(repository, [lookup.issue.number])).get(lookup.issue.number)
        if thread is None or thread.issue.state != "closed":
            return None
        reopened_at = resolution.closing.reopened_at if resolution else None
        fix = _fix(stated_fix(thread, lookup.names, reopened_at), resolution, shipped)
        return fix and replace(fix, workaround=workaround_in(thread))

    async def _resolution(self, repository: int, lookup: FixOf) -> Resolution | None:
        found = await self.store.releases.resolutions(repository, _source(lookup), [lookup.issue.number])
        resolution = found.get(lookup.issue.number)
        return resolution if resolution and resolution.closed_at == lookup.closed_at else None

    async def _update(self, repository: int, lookup: FixOf, api: RepositoryApi) -> None:
        source = _source(lookup)
        save = partial(self.store.releases.save_resolution, repository, source, lookup.issue.number)
        thread = None if lookup.is_upstream else await self._own_thread(repository, lookup.issue.number, api)
        resolution = await self._resolution(repository, lookup)
        if resolution is None or (
            not resolution.closing.change and datetime.now(UTC) - resolution.fetched_at > ASKED_AGAIN_AFTER
        ):
            resolution = await _fetch_resolution(api, lookup)
            await save(resolution)
        change = resolution.closing.change
        if change or resolution.statement or (thread and stated_fix(thread, lookup.names)):
            shipped = product_releases(await self._listed(repository, source, api), lookup.names, lookup.tag_prefix)
            await _compare(api, shipped, resolution, save)

    async def _merge(self, repository: int, lookup: ReleaseOf) -> tuple[PullRequest, Resolution] | None:
        """A stored pull request, and what is known of the tags that hold it."""
        number, installed = lookup.pull.number, await self.store.repositories.get(repository)
        pull = (await self.store.pulls.get(repository, [number])).get(number)
        if not (installed and pull and (fresh := _merge_of(pull, installed.repository))):
            return None
        stored = (await self.store.releases.resolutions(repository, OWN, [number])).get(number)
        return pull, stored if stored and stored.closing == fresh.closing else fresh

    async def _update_pull(self, repository: int, lookup: ReleaseOf, api: RepositoryApi) -> None:
        if not (merge := await self._merge(repository, lookup)):
            return
        pull, resolution = merge
        shipped = product_releases(await self._listed(repository, OWN, api), lookup.names, lookup.tag_prefix)
        save = partial(self.store.releases.save_resolution, repository, OWN, pull.number)
        await _compare(api, shipped, resolution, save)
        if (first := _first_tag(resolution, shipped)) != pull.release:
            await self.store.pulls.save_release(repository, pull, first)

    async def _own_thread(self, repository: int, number: int, api: RepositoryApi) -> Thread | None:
        """A reply may have come since it was copied, or the import may not have reached it."""
        store = self.store
        if await store.threads.is_stale(repository, number) and (installed := await store.repositories.get(repository)):
            read_at, issues = await store.issues.revision(repository), await store.issues.get(repository, [number])
            await self.copier.threads(installed, await fetch_threads(api, list(issues.values())), read_at)
        return (await store.threads.get(repository, [number])).get(number)

    async def _listed(self, repository: int, source: str, api: RepositoryApi) -> list[Release]:
        listed = await self.store.releases.listed(repository, source)
        if listed and datetime.now(UTC) - listed.fetched_at < (FRESH_FOR if source == OWN else UPSTREAM_FRESH_FOR):
            return listed.releases
        fetched = await list_releases(api, listed.releases if listed else [])
        await self.store.releases.save(repository, source, fetched)
        return fetched


async def fetch_upstream_fix(api: RepositoryApi, lookup: FixOf) -> Fix | None:
    """With no store."""
    resolution = await _fetch_resolution(api, lookup)
    shipped = product_releases(await list_releases(api, []), lookup.names)
    await _compare(api, shipped, resolution)
    return _fix(resolution.statement, resolution, shipped) if shipped else None


async def fetch_release(api: RepositoryApi, pull: PullRequest, project: Project) -> str | None:
    """With no store: the tag of the first release that has it."""
    if not (project.repository and (resolution := _merge_of(pull, project.repository))):
        return None
    lookup = release_lookup(pull, project)
    shipped = product_releases(project.releases, lookup.names, lookup.tag_prefix)
    await _compare(api, shipped, resolution)
    return _first_tag(resolution, shipped)


def _merge_of(pull: PullRequest, repository: Repository) -> Resolution | None:
    """Only of the default branch is it true that all versions from some point on hold a commit."""
    if not (pull.merged_at and pull.merge_commit and pull.base == repository.default_branch):
        return None
    closing = Closing(Change(pull.merge_commit, pull.number, pull.merged_at))
    return Resolution(closed_at=pull.merged_at, closing=closing, fetched_at=datetime.now(UTC))


def _release_of(resolution: Resolution, shipped: list[Shipped]) -> Fix | None:
    """A later release that lacks the commit may have a cherry-pick of it, so then "in no release" is not certain."""
    fix, merged_at = _fix(None, resolution, shipped), resolution.closed_at
    is_overtaken = any(each.published_at and merged_at and each.published_at > merged_at for each in shipped)
    return None if fix and not fix.versions and is_overtaken else fix


def _first_tag(resolution: Resolution, shipped: list[Shipped]) -> str | None:
    fix = _release_of(resolution, shipped)
    return next((each.tag for each in shipped if fix and each.version in fix.versions), None)


async def _compare(
    api: RepositoryApi,
    shipped: list[Shipped],
    resolution: Resolution,
    save: Callable[[Resolution], Awaitable[None]] | None = None,
) -> None:
    """Adds to `resolution` whether tags hold the fix, until that settles it. Each answer is saved, as time may run out.

    GitHub fails on some comparisons every time. Such a tag is passed over, unless it may be the first with the fix.
    """
    change, failed = resolution.closing.change, dict[str, Unavailable]()
    while change and len(failed) < MOST_FAILED_COMPARISONS:
        others = {each.tag: each for each in shipped if each.tag not in failed}
        if not (tag := next_to_compare(list(others.values()), change, resolution.holds)):
            break
        try:
            resolution.holds[tag] = await holds(api, tag, change.commit)
        except Unavailable as error:
            if (published_at := others[tag].published_at) and change.merged_at and published_at < change.merged_at:
                resolution.holds[tag] = False
            else:
                failed[tag] = error
        if save:
            await save(resolution)
    if failed and releases_containing(shipped, resolution.holds) is None:
        raise failed.popitem()[1]


def _fix(statement: Statement | None, resolution: Resolution | None, shipped: list[Shipped]) -> Fix | None:
    change = resolution.closing.change if resolution else None
    containing = releases_containing(shipped, resolution.holds) if resolution and change else None
    return fix_of(statement, change, containing, shipped)


async def _fetch_resolution(api: RepositoryApi, lookup: FixOf) -> Resolution:
    if lookup.is_upstream:
        await api.repository()  # GraphQL answers under today's name
    try:
        closing = await closing_of(api, lookup.issue.number)
    except Refused as error:  # as without a token; staff's word still counts
        log.debug("GraphQL does not say what closed #%d: %s", lookup.issue.number, error)
        closing = Closing()
    statement = None
    if lookup.is_upstream:
        issue = Issue("", number=lookup.issue.number, state="closed", closed_at=lookup.closed_at)
        (thread,) = await fetch_threads(api, [issue])
        statement = stated_fix(replace(thread, staff=thread.apparent_staff()), lookup.names, closing.reopened_at)
    return Resolution(closed_at=lookup.closed_at, closing=closing, statement=statement, fetched_at=datetime.now(UTC))


def _source(lookup: FixOf) -> str:
    return lookup.issue.repository if lookup.is_upstream else OWN
