"""The first release that has a pull request is found by comparing tags, and is never a guess."""

import pytest

from tests.harness import sqlite_only
from tracetriage.read.releases import release_lookup, released_as

pytestmark = sqlite_only


@pytest.fixture
async def repo(bot, github):
    repo = await bot.install()
    github.clock.skew = -600
    github.release(repo, "v1.0.0")
    github.clock.skew = -300
    return repo


def merged(github, repo, **options):
    pull = github.open_pull_request(repo, "Start faster", **options)
    github.merge(pull)
    github.clock.skew = 0
    return pull


async def versions(bot, pull, ask=True):
    """Empty if it is in no release, and None if that can't be told."""
    await bot.settle()
    service, repository = bot.service, pull.repository.id
    installed = await bot.store.repositories.get(repository)
    copy = (await bot.store.pulls.get(repository, [pull.number]))[pull.number]
    lookup = release_lookup(copy, await service.projects.stored(installed))
    fix = await service.analyzer.fix(repository, lookup, service.access.api(installed) if ask else None)
    return fix and fix.versions


async def test_it_is_looked_up_once_and_kept(bot, github, repo):
    pull = merged(github, repo)
    assert await versions(bot, pull) == ()
    github.release(repo, "v1.0.1", after="v1.0.0")
    github.release(repo, "v1.1.0-rc.1", prerelease=True)
    github.release(repo, "v1.1.0")
    github.release(repo, "v1.2.0")
    assert await versions(bot, pull, ask=False) is None
    assert await versions(bot, pull) == ("1.1.0",)

    asked = len(github.calls("repos/compare-commits"))
    github.release(repo, "v1.3.0")
    github.edit_issue(pull, title="Start at once")
    assert await versions(bot, pull, ask=False) == await versions(bot, pull) == ("1.1.0",)
    assert len(github.calls("repos/compare-commits")) == asked
    async with bot.service.indexes.with_pulls(repo.id) as (_, pulls):
        assert pulls.get(pull.number).release == "v1.1.0"


@pytest.mark.parametrize("case", ["open", "backport", "cherry-picked", "older App", "no contents", "rewritten"])
async def test_where_it_cannot_be_told_no_release_is_named(bot, github, repo, case):
    await bot.settle()
    if lacking := {"older App": "pull_requests", "no contents": "contents"}.get(case):
        del github.app.permissions[lacking]
        github.accept_permissions(github.installation_for(repo))
    if case == "open":
        pull = github.open_pull_request(repo, "Start faster")
    else:
        pull = merged(github, repo, base="1.0" if case == "backport" else None)
    if case == "rewritten":
        repo.fixes.clear()
    github.release(repo, "v1.0.1", after="v1.0.0", branch="1.0")
    if case != "cherry-picked":
        github.release(repo, "v1.1.0")
    await bot.settle()
    github.accept_permissions(github.installation_for(repo))  # and so a sync, as an older App gets no event
    assert await versions(bot, pull) is None
    assert (await bot.store.pulls.get(repo.id, [pull.number]))[pull.number].release is None


@pytest.mark.parametrize("is_announced", [True, False])
async def test_a_regression_has_the_dates_of_a_release_from_just_now(bot, github, repo, is_announced):
    github.clock.skew = 0
    await bot.open_issue(repo, "Slow start", "It takes a minute.")
    if not is_announced:
        github.app.events.remove("release")
    github.release(repo, "v1.1.0")
    await bot.open_issue(repo, "The export is empty", "It worked in 1.0.0, but fails in 1.1.0.")
    project = await bot.service.projects.stored(await bot.store.repositories.get(repo.id))
    assert released_as("1.0.0", project).published_at < released_as("1.1.0", project).published_at
