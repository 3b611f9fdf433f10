"""The copy of pull requests follows GitHub, with whatever permissions the App has."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import delete, update

from tests.harness import sqlite_only
from tests.needs import sentence_model
from tests.reports import DEVICE_ASSERT
from tracetriage.domain.job import SyncJob
from tracetriage.github.pulls import detailed_page
from tracetriage.jobs.pull import PullJobs
from tracetriage.mirror import digests
from tracetriage.mirror import pulls as pull_sync
from tracetriage.search.digest import DIGEST_VERSION
from tracetriage.search.pulls.index import pull_digest
from tracetriage.store import tables

MERGED_AT = "2024-03-02T00:00:00Z"


def lines(count):
    merged = {"state": "closed", "closed_at": MERGED_AT, "pull_request": {"merged_at": MERGED_AT}}
    return [
        {"title": f"Mend part {n}", "created_at": "2024-03-01T00:00:00Z", "files": [f"src/part{n}.py"], **merged}
        for n in range(count)
    ]


async def stored(bot, pull):
    """As the store has it. The index must agree."""
    found = (await bot.store.pulls.get(pull.repository.id, [pull.number])).get(pull.number)
    async with bot.service.indexes.with_pulls(pull.repository.id) as (_, pulls):
        indexed = pulls.get(pull.number)
    assert (indexed and (indexed.title, indexed.status, indexed.files)) == (
        found and (found.title, found.status, found.files)
    )
    return found


async def sync(bot, repo):
    await bot.service.queue.put(SyncJob.about(await bot.store.repositories.get(repo.id)))
    await bot.settle()


async def until(condition):
    async with asyncio.timeout(30):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


def requests_for_pulls(github):
    return [each for each in github.calls("graphql") if "...Pull" in each.body["query"]]


@pytest.fixture
def older_app(github):
    del github.app.permissions["pull_requests"]


@pytest.fixture
def followed(monkeypatch):
    """The numbers of the pull requests whose own job has run."""
    numbers, update = [], PullJobs.update

    async def note(self, job):
        await update(self, job)
        numbers.append(job.number)

    monkeypatch.setattr(PullJobs, "update", note)
    return numbers


async def test_webhooks_keep_a_pull_request_current(followed, bot, github):
    repo = await bot.install(history=[{"title": "Slow start"}, {"title": "No colours"}, *lines(1)])
    body = "Fixes #1, as other/tool#2 did."
    pull = github.open_pull_request(repo, "Start faster", body, files=["a.py"], draft=True, linked=[repo.issues[2]])
    await bot.settle()
    copy = await stored(bot, pull)
    assert (copy.title, copy.body, copy.author, copy.status) == ("Start faster", body, "contributor", "open")
    assert (copy.is_draft, copy.base, copy.files, copy.closes) == (True, "main", ("a.py",), (1, 2))

    github.set_draft(pull, False)
    github.push_to_pull_request(pull, ["a.py", "b.py"])
    github.edit_issue(pull, title="Start at once", body="")
    github.close_issue(pull)
    await bot.settle()
    copy = await stored(bot, pull)
    assert (copy.title, copy.status, copy.is_draft) == ("Start at once", "closed", False)
    assert (copy.files, copy.closes, copy.merge_commit) == (("a.py", "b.py"), (2,), None)

    github.reopen_issue(pull)
    commit = github.merge(pull)
    github.label(repo.issues[3], "old")
    await bot.settle()
    copy = await stored(bot, pull)
    assert (copy.status, copy.merge_commit) == ("merged", commit.sha)
    assert set(followed) == {pull.number, 3}


@sqlite_only
@pytest.mark.parametrize(
    ("title", "body", "closes"),
    [
        ("Backport the cache", "Resolves: #1 and closes acme/widgets#2", (1, 2)),
        ("Fix #2 on the old branch", "See #1", (2,)),
        ("Backport", "<!-- Write: Fixes #1 -->\nFixes other/tool#2", ()),
    ],
)
async def test_the_text_says_what_a_backport_closes(bot, github, title, body, closes):
    repo = await bot.install(history=[{"title": "Slow start"}, {"title": "No colours"}])
    pull = github.open_pull_request(repo, title, body, base="1.x")
    await bot.settle()
    assert (await stored(bot, pull)).closes == closes


async def test_importing_a_hundred_takes_three_requests(followed, bot, github):
    migrated = [line | {"created_at": "2020-01-01T00:00:00Z"} for line in lines(70)]  # older, with higher numbers
    repo = await bot.install(history=[*lines(130), *migrated])
    assert len(github.calls("issues/list-for-repo")) + len(requests_for_pulls(github)) == 6
    assert await bot.store.pulls.count(repo.id) == 200
    assert (await stored(bot, repo.issues[1])).files == ("src/part0.py",)
    assert not followed and not github.calls("repos/compare-commits")
    await sync(bot, repo)
    assert len(requests_for_pulls(github)) == 4


@sqlite_only
async def test_pages_that_are_too_heavy_get_smaller(bot, github):
    github.graphql_most_issues = 7
    repo = await bot.install(history=lines(30))
    assert all(pull.files for pull in (await bot.store.pulls.get(repo.id, range(31))).values())


@sqlite_only
@pytest.mark.parametrize(("timeouts", "files"), [(1, ()), (2, ("a.py",))])
async def test_one_whose_files_time_out_comes_without_them_and_an_outage_is_waited_out(bot, github, timeouts, files):
    repo = await bot.install()
    github.faults.add("502", on="graphql", times=timeouts)
    pull = github.open_pull_request(repo, "Start faster", files=["a.py"])
    await bot.settle()
    assert ((copy := await stored(bot, pull)).base, copy.files) == ("main", files)


@sqlite_only
async def test_an_import_leaves_quota_and_resumes_after_a_stop(start_bot, github, monkeypatch):
    bot, repo = await start_bot(), github.create_repository()
    github.seed(repo, lines(120))
    github.limits.enabled = True
    copy = pull_sync.PullSync._copy

    async def use_up_quota(self, installed, *page):
        await copy(self, installed, *page)
        client = self.access.client(installed.installation)
        client.graphql_quota = type(client.quota)(40, 100, github.clock.now() + 3600)

    with monkeypatch.context() as patch:
        patch.setattr(pull_sync.PullSync, "_copy", use_up_quota)
        github.install(repo)
        await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=30))
        assert len(requests_for_pulls(github)) == 1
        await bot.stop()
    bot = await start_bot()
    await github.until(lambda: len(requests_for_pulls(github)) == 3)
    await until(lambda: bot.store.pulls.get(repo.id, [1]))
    assert [each.body["variables"]["after"] is None for each in requests_for_pulls(github)] == [True, False, False]


@sqlite_only
@pytest.mark.parametrize("hidden", [False, True], ids=["listed", "hidden"])
async def test_an_older_app_gains_the_rest_once_it_may_read_them(older_app, bot, github, hidden):
    github.hides_private_pulls = hidden
    repo = await bot.install(history=[{"title": "Slow start"}, *lines(1)], private=True)
    pull = github.open_pull_request(repo, "Start faster", "Fixes #1", files=["a.py"])
    await sync(bot, repo)
    copy = await stored(bot, pull)
    assert (copy and (copy.closes, copy.files, copy.base)) == (None if hidden else ((1,), (), None))
    assert not requests_for_pulls(github)

    github.app.permissions["pull_requests"] = "read"
    github.accept_permissions(github.installation_for(repo))
    await bot.settle()
    assert (await stored(bot, pull)).files == ("a.py",)
    assert (await stored(bot, repo.issues[2])).merge_commit == repo.fixes[0].sha


@sqlite_only
@pytest.mark.parametrize("hidden", [False, True], ids=["listed", "hidden"])
async def test_without_the_permission_it_keeps_only_what_it_can_follow(bot, github, hidden):
    github.hides_private_pulls = hidden
    repo = await bot.install(history=lines(1), private=True)
    del github.app.permissions["pull_requests"]
    github.accept_permissions(github.installation_for(repo))
    await bot.settle()
    copy = await stored(bot, repo.issues[1])
    assert (copy and copy.files) == (None if hidden else ("src/part0.py",))


@sqlite_only
@pytest.mark.parametrize(
    ("level", "expected"), [(None, (False, False)), ("read", (True, False)), ("write", (True, True))]
)
async def test_it_knows_what_an_installation_may_do(older_app, bot, github, level, expected):
    github.app.permissions |= {"pull_requests": level} if level else {}
    installed, access = await bot.store.repositories.get((await bot.install()).id), bot.service.access
    assert (await access.may_read_pulls(installed), await access.may_write_on_pulls(installed)) == expected


@sqlite_only
async def test_without_graphql_they_come_with_their_text(bot, github):
    github.graphql_enabled = False
    repo = await bot.install(history=lines(1))
    pull = github.open_pull_request(repo, "Start faster", files=["a.py"])
    await bot.settle()
    assert [((copy := await stored(bot, each)).status, copy.files) for each in (repo.issues[1], pull)] == [
        ("merged", ()),
        ("open", ()),
    ]


@sqlite_only
async def test_polling_finds_a_new_one_and_its_merge(start_bot, github, followed):
    bot = await start_bot(polling=True, catch_up_seconds=0.2)
    github.webhook_url = None
    repo = github.create_repository()
    github.seed(repo, lines(1))
    github.install(repo)
    await until(lambda: bot.store.pulls.listing(repo.id))
    github.clock.skew = 2
    pull = github.open_pull_request(repo, "Start faster", files=["a.py"])
    await github.until(lambda: followed)
    assert followed == [pull.number]
    commit = github.merge(pull)
    await github.until(lambda: len(followed) > 1)
    assert (await stored(bot, pull)).merge_commit == commit.sha


@sqlite_only
async def test_it_catches_up_after_downtime(start_bot, github, followed):
    bot = await start_bot()
    repo = await bot.install(history=lines(2))
    await bot.stop()
    github.webhook_url = None
    pull = github.open_pull_request(repo, "Start faster", files=["a.py"])
    github.delete_issue(repo.issues[1])
    bot = await start_bot(catch_up_seconds=0.1)

    async def is_current():
        return set(await bot.store.pulls.numbers(repo.id)) == {2, pull.number} and followed

    await until(is_current)
    assert followed == [pull.number]
    assert (await stored(bot, pull)).files == ("a.py",)


@sqlite_only
@pytest.mark.slow
async def test_an_older_app_finds_a_removed_one_by_listing_all_again(older_app, bot, github, monkeypatch):
    repo = await bot.install(history=[*lines(3), *({"title": f"Issue {n}"} for n in range(210)), *lines(2)])
    removed = [repo.issues[number] for number in (2, 215)]
    for pull in removed:
        github.delete_issue(pull)
    await sync(bot, repo)
    assert await bot.store.pulls.count(repo.id) == 5

    listing = await bot.store.pulls.listing(repo.id)
    await bot.store.pulls.save_listing(
        repo.id, listing.model_copy(update={"finished_at": listing.finished_at - timedelta(days=2)})
    )
    await sync(bot, repo)
    assert sorted(await bot.store.pulls.numbers(repo.id)) == [1, 3, 214]
    assert len(github.calls("issues/get")) == 2


@sqlite_only
@pytest.mark.parametrize("may_read", [True, False])
async def test_a_repository_that_an_earlier_release_imported_gets_them(start_bot, github, followed, may_read):
    if not may_read:
        del github.app.permissions["pull_requests"]
    bot = await start_bot()
    repo = await bot.install(history=[*lines(2), {"title": "Slow start"}])
    await bot.store.database.change(delete(tables.pulls))
    await bot.store.database.change(update(tables.repositories).values(pull_listing=None))
    await bot.stop()
    bot = await start_bot()
    await until(lambda: bot.store.pulls.count(repo.id))
    await bot.settle()
    assert (await stored(bot, repo.issues[1])).files == ("src/part0.py",) * may_read
    assert not followed


@sqlite_only
async def test_a_new_issue_does_not_wait_for_the_import(bot, github, monkeypatch):
    walking, may_go_on = asyncio.Event(), asyncio.Event()

    async def stall(*arguments):
        walking.set()
        await may_go_on.wait()
        return await detailed_page(*arguments)

    monkeypatch.setattr(pull_sync, "detailed_page", stall)
    repo = github.create_repository()
    github.seed(repo, lines(3))
    github.install(repo)
    await walking.wait()
    try:
        await github.wait_for_comment(github.open_issue(repo, *DEVICE_ASSERT))
    finally:
        may_go_on.set()


@sqlite_only
async def test_one_that_cannot_be_read_does_not_stop_the_import(bot, monkeypatch):
    monkeypatch.setattr(
        digests, "pull_digest", lambda pull: 1 / 0 if pull.title == "Mend part 0" else pull_digest(pull)
    )
    repo = await bot.install(history=lines(2))
    assert all([await stored(bot, pull) for pull in repo.issues.values()])


async def test_a_late_copy_or_digest_does_not_replace_a_newer_one(bot, github):
    repo = await bot.install(history=lines(1))
    old = await stored(bot, repo.issues[1])
    github.edit_issue(repo.issues[1], title="Start faster")
    await bot.settle()
    assert not await bot.store.pulls.save(repo.id, [old])
    await bot.store.pulls.save_digests(repo.id, DIGEST_VERSION, [(old, b"of the old title")])
    assert (await stored(bot, repo.issues[1])).title == "Start faster"


@sqlite_only
@pytest.mark.slow
async def test_vectors_are_made_in_the_background_and_follow_edits(start_bot, github):
    bot = await start_bot(sentence_model=sentence_model())
    repo = await bot.install(history=lines(1))

    async def vectors():
        async with bot.service.indexes.with_pulls(repo.id) as (_, pulls):
            return pulls.index.entries[1].vectors

    before = await vectors()
    github.edit_issue(repo.issues[1], title="Start faster")
    await bot.settle()
    assert before and await vectors() not in (None, before)
