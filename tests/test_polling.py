import asyncio
import math

import pytest

from tests.harness import sqlite_only
from tests.reports import (
    CONFIG,
    DEVICE_ASSERT,
    DEVICE_ASSERT_REWORDED,
    HANG,
    KEY_ERROR,
    KEY_ERROR_REWORDED,
    PING_ON_CALL,
)

pytestmark = sqlite_only


@pytest.fixture
def start_polling(start_bot, github):
    async def start(seconds=0.2, **settings):
        bot = await start_bot(polling=True, webhook_secret=None, catch_up_seconds=seconds, **settings)
        github.webhook_url = None
        return bot

    return start


@pytest.fixture
def repo(github):
    repo = github.create_repository(files=PING_ON_CALL)
    github.install(repo)
    return repo


async def eventually(condition):
    async with asyncio.timeout(60):
        while not await condition():  # noqa: ASYNC110 (the store offers no event)
            await asyncio.sleep(0.05)


async def imported(bot, repo):
    async def is_imported():
        installed = await bot.store.repositories.get(repo.id)
        return installed and installed.progress.imported_at and (await bot.store.docs.listing(repo.id)).is_copied

    await eventually(is_imported)


@pytest.mark.parametrize("github", ["github.com", "enterprise"], indirect=True)
async def test_from_an_opened_issue_to_its_comment_and_through_triage(start_polling, github, repo):
    github.clock.skew = -3600
    old = github.open_issue(repo, *HANG)
    github.clock.skew = 0
    await imported(await start_polling(), repo)
    issue = github.open_issue(repo, *DEVICE_ASSERT)
    await github.wait_for_comment(issue, "device-side assert")
    assert old.bot_comments == []
    github.comment(old, "/triage", by="maintainer")
    await github.wait_for_comment(old)
    assert len(issue.bot_comments) == 1
    assert github.pings(issue) == ["on-call"]
    assert github.deliveries.attempts == []
    assert github.calls("apps/list-webhook-deliveries") == []


async def test_what_happened_while_the_laptop_was_closed_is_caught_up(start_polling, github, repo):
    bot = await start_polling()
    await imported(bot, repo)
    await bot.stop()
    github.push(repo, {CONFIG: "ping: {default: new-owner}"})
    issue = github.open_issue(repo, *DEVICE_ASSERT)
    await start_polling()
    await github.wait_for_comment(issue)
    assert github.pings(issue) == ["new-owner"]


async def test_an_issue_between_installing_and_the_next_poll_is_new(start_polling, github):
    await start_polling(seconds=3)
    await github.until(lambda: github.calls("apps/list-installations"))
    repo = github.create_repository()
    github.install(repo)
    await asyncio.sleep(1.1)  # GitHub's times are in whole seconds
    await github.wait_for_comment(github.open_issue(repo, *DEVICE_ASSERT))


async def test_a_deleted_issue_is_erased_and_no_longer_named(start_polling, github, repo):
    bot = await start_polling(seconds=0.1)
    await imported(bot, repo)
    first = github.open_issue(repo, *DEVICE_ASSERT)
    second = github.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    comment = await github.wait_for_comment(second, f"#{first.number}")
    github.delete_issue(first)
    await github.until(lambda: "Likely duplicate" not in comment.body)
    assert (await bot.store.issues.get(repo.id, [1, 2])).keys() == {2}


async def test_a_deleted_reply_is_found_even_beyond_what_one_round_counts(start_polling, github, repo, monkeypatch):
    monkeypatch.setattr("tracetriage.jobs.catch_up.COUNTED_PER_ROUND", 50)
    github.clock.skew = -7200
    first = github.open_issue(repo, *KEY_ERROR)
    answer = github.comment(first, "You can pass `--lantern` to get past it.", by="maintainer")
    github.close_issue(first, by="maintainer")
    github.clock.skew = -3600
    for number in range(100):
        github.close_issue(github.open_issue(repo, f"Wish {number}", ""))
    github.clock.skew = 0
    bot = await start_polling(seconds=0.1)

    async def has_replies():
        thread = (await bot.store.threads.get(repo.id, [first.number])).get(first.number)
        return thread and thread.comments

    await eventually(has_replies)
    comment = await github.wait_for_comment(github.open_issue(repo, *KEY_ERROR_REWORDED, by="newcomer"), "--lantern")
    github.delete_comment(answer)
    await github.until(lambda: "lantern" not in comment.body)
    assert not await has_replies()


@pytest.mark.parametrize("gap", ["suspension", "outage"])
async def test_with_webhooks_too_a_missed_deletion_is_found(start_bot, github, gap):
    bot = await start_bot()
    repo = await bot.install()
    first = await bot.open_issue(repo, *DEVICE_ASSERT)
    (comment,) = (await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")).bot_comments
    assert first.title in comment.body
    if gap == "suspension":
        github.suspend(installation := github.installation_for(repo))
        github.delete_issue(first)
        github.unsuspend(installation)
    else:
        await bot.stop()
        github.webhook_url = None  # so that there is no delivery to ask for again
        github.delete_issue(first)
        await start_bot()
    await github.until(lambda: first.title not in comment.body)


async def rounds(github, how_many):
    listed = "apps/list-repos-accessible-to-installation"
    enough = len(github.calls(listed)) + how_many
    await github.until(lambda: len(github.calls(listed)) >= enough)


async def test_quiet_repositories_cost_no_quota_and_closed_ones_no_request(start_polling, github, repo):
    archived, off = github.create_repository("acme/archived"), github.create_repository("acme/off")
    for each in (repo, archived, off):
        github.seed(each, [{"title": "Add a dark theme"}])
    installation = github.install(archived, off)
    bot = await start_polling(seconds=0.05)
    for each in (repo, archived, off):
        await imported(bot, each)
    github.archive(archived)
    github.switch_issues(off, on=False)
    await rounds(github, 5)
    window = github.limits.window(github.tokens[github.installation_token(installation)], "core")
    used = window.used
    github.requests.clear()
    await rounds(github, 22)  # which takes in a search for deletions
    assert window.used == used
    assert {each.path for each in github.calls("issues/list-for-repo")} == {"/repos/acme/widgets/issues"}
    assert await bot.store.issues.count(off.id) == 1


@pytest.mark.parametrize("obstacle", ["low quota", "failing GraphQL"])
async def test_a_new_issue_is_found_while_the_import_is_held_up(start_polling, github, repo, obstacle):
    if obstacle == "low quota":
        window = github.limits.window(github.tokens[github.installation_token(github.installation_for(repo))], "core")
        window.used = window.limit - 300
    else:
        github.faults.add("503", on="graphql", times=math.inf)
    bot = await start_polling(max_attempts=1000, retry_seconds=30)
    await github.until(lambda: github.calls("issues/list-for-repo"))
    github.clock.skew = 2
    await github.wait_for_comment(github.open_issue(repo, *DEVICE_ASSERT))
    assert not (await bot.store.repositories.get(repo.id)).progress.imported_at


async def test_an_issue_beyond_an_unchanged_full_page_is_found(start_polling, github, repo):
    github.seed(repo, [{"title": "Wish", "state": "closed", "created_at": "2020-01-01T00:00:00Z"}] * 100)
    await imported(await start_polling(), repo)
    await rounds(github, 3)
    await github.wait_for_comment(github.open_issue(repo, *DEVICE_ASSERT))
