"""Finds deleted issues, replies and pull requests, by comparing the store with GitHub.

Only a webhook announces a deletion or a transfer: the list of issues that changed shows neither.
"""

import logging
from collections.abc import Sequence
from typing import Literal

from ..domain.project import Installed
from ..github.client import Client, has_quota
from ..github.errors import NotFound, Refused, TooHeavy
from ..github.past import number_page, total_counts
from ..github.repository import RepositoryApi
from ..store.issues import Issues
from ..store.pulls import Pulls

COUNTED_AT_ONCE = 50
RESERVED = 0.5  # of GraphQL's quota, which counting replies leaves for other work

log = logging.getLogger(__name__)


async def deleted_issues(issues: Issues, api: RepositoryApi, repository: int, most: int = 1000) -> list[int]:
    """`most` caps both the pages walked and the issues found. Erasing is final, so each is asked for once more."""
    deleted = []
    for number in sorted(await _unlisted(issues, api, repository, most), reverse=True)[:most]:
        try:
            await api.issue(number)
        except NotFound:
            deleted.append(number)
    return deleted if deleted and (await api.repository()).has_issues else []


async def with_fewer_replies(
    issues: Issues, api: RepositoryApi, repository: int, pages: int, cursor: str | None = None
) -> tuple[list[int], str | None]:
    """The issues that have lost a reply, among some pages from the newest on. Also return where to go on, if at all."""
    found: list[int] = []
    for _ in range(pages):
        if not has_quota(api.client.graphql_quota, RESERVED):
            break
        try:
            page = await number_page(api, cursor)
        except (Refused, TooHeavy) as error:
            log.info("deleted replies can't be looked for: %s", error)
            return found, None
        stored = await issues.comment_counts(repository, page.comment_counts)
        found += [number for number, count in stored.items() if page.comment_counts[number] < count]
        if not (cursor := page.cursor):
            break
    return found, cursor


async def with_fewer_issues(issues: Issues, client: Client, among: Sequence[Installed]) -> list[Installed]:
    """The repositories of one installation that have fewer issues than the store has. It takes few requests."""
    counts = await _counts(client, among, "issues")
    stored = {repository: await issues.count(repository) for repository in counts}
    # During an import, the issues that the store still lacks would hide a deletion.
    return [
        each
        for each in among
        if (repository := each.repository.id) in counts
        if counts[repository] < stored[repository] or not each.progress.listed
    ]


async def with_fewer_pulls(pulls: Pulls, client: Client, among: Sequence[Installed]) -> list[Installed]:
    """The same for pull requests, among the repositories whose copy GraphQL made. One that it now hides is included."""
    listings = [(each, await pulls.listing(each.repository.id)) for each in among]
    stored = {
        each.repository.id: await pulls.count(each.repository.id) for each, it in listings if it and it.is_detailed
    }
    among = [each for each in among if stored.get(each.repository.id)]
    try:
        counts = await _counts(client, among, "pullRequests")
    except Refused:
        counts = {}
    return [each for each in among if counts.get(each.repository.id, 0) < stored[each.repository.id]]


async def _counts(client: Client, among: Sequence[Installed], of: Literal["issues", "pullRequests"]) -> dict[int, int]:
    counts: dict[int, int] = {}
    for start in range(0, len(among), COUNTED_AT_ONCE):
        counts |= await total_counts(client, [each.repository for each in among[start : start + COUNTED_AT_ONCE]], of)
    return counts


async def _unlisted(issues: Issues, api: RepositoryApi, repository: int, pages: int) -> list[int]:
    """It takes one request if the counts agree. If not, it walks back from the newest issue until they do."""
    changes = issues.changes(repository, after=0)
    unseen = {c.issue.number: c.issue.created_at async for batch in changes for c in batch if not c.deleted}
    known, unknown = set(unseen), 0
    deleted: list[int] = []
    cursor = None
    for _ in range(pages):
        try:
            page = await number_page(api, cursor)
        except Refused as error:
            log.info("deleted issues can't be looked for: %s", error)
            break
        unknown += len(page.opened.keys() - known)
        unseen = {number: opened for number, opened in unseen.items() if number not in page.opened}
        if not (cursor := page.cursor):
            return list(unseen)
        reached = min(page.opened.values(), default=None)
        deleted = [number for number, opened in unseen.items() if opened and reached and opened > reached]
        if len(known) + unknown - len(deleted) <= page.total:
            break
    return deleted
