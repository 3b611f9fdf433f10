"""What GitHub's failures, limits and moves do to a job."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import sqlite_only
from tests.reports import CONFIG, DEVICE_ASSERT, HANG, PING_ON_CALL, RANDOM_DEVICE
from tracetriage.domain.job import IssueJob


@pytest.mark.parametrize("fault", ["lost-502", "lost-connection", "503", "expired-token"])
async def test_a_failed_or_unanswered_write_ends_in_one_comment(bot, github, fault):
    repo = await bot.install(files=PING_ON_CALL)
    github.faults.add(fault, on="issues/create-comment")
    issue = await bot.open_issue(repo, *HANG)
    assert [len(comment.history) for comment in issue.bot_comments] == [1]
    assert github.pings(issue) == ["on-call"]


async def test_a_timeout_is_waited_out(start_bot, github):
    bot = await start_bot(github_timeout_seconds=2)
    repo = await bot.install()
    github.faults.add("lost-slow", on="issues/create-comment", seconds=4)
    assert len((await bot.open_issue(repo, *HANG)).bot_comments) == 1


async def test_an_unanswered_reply_is_not_repeated(bot, github):
    issue = await bot.open_issue(await bot.install(), *HANG)
    github.faults.add("lost-502", on="issues/create-comment")
    await bot.say(issue, "/triage help")
    assert len(issue.bot_comments) == 2


@pytest.mark.parametrize("fault", ["primary-403", "secondary-429"])
async def test_a_rate_limit_pauses_the_whole_installation(bot, github, fault, caplog):
    repo = await bot.install()
    github.faults.add(fault, on="issues/create-comment", seconds=2)
    first = github.open_issue(repo, *HANG)
    await github.until(lambda: "requests to GitHub pause" in caplog.text)
    second = await bot.open_issue(repo, *HANG)
    assert len(first.bot_comments) == len(second.bot_comments) == 1
    assert sum(request.status in (403, 429) for request in github.requests) == 1


async def test_writes_keep_their_distance(start_bot):
    bot = await start_bot()
    started = time.time()
    waits = [await bot.store.installations.book_write(7, interval=100) for _ in range(3)]
    assert [round((wait + time.time() - started) / 100) for wait in waits] == [0, 1, 2]
    assert await bot.store.installations.book_write(8, interval=100) == pytest.approx(0, abs=0.01)


async def test_locked_archived_and_deleted_things_are_dropped(bot, github):
    repo, archived = await bot.install(), await bot.install("other/archive")
    locked, deleted = github.open_issue(repo, *HANG), github.open_issue(repo, *HANG)
    frozen = github.open_issue(archived, *HANG)
    github.lock(locked)
    github.delete_issue(deleted)
    github.archive(archived)
    await bot.settle()
    assert locked.bot_comments == frozen.bot_comments == []
    assert await bot.store.parked.all() == []
    assert len(github.calls("issues/create-comment")) <= 1


async def test_a_rename_is_followed_before_its_event_arrives(bot, github):
    repo = await bot.install()
    issue = github.open_issue(repo, *HANG)
    github.rename_repository(repo, "gadgets")
    await bot.settle()
    assert len(issue.bot_comments) == 1
    assert (await bot.store.repositories.get(repo.id)).repository.full_name == "acme/gadgets"


async def test_a_transferred_issue_keeps_its_one_comment(bot, github):
    source, target = (github.create_repository(name, files=PING_ON_CALL) for name in ("acme/one", "acme/two"))
    github.install(source, target)
    issue = await bot.open_issue(source, *HANG)
    moved = github.transfer_issue(issue, target)
    await bot.settle()
    assert len(moved.bot_comments) == 1
    assert github.pings(moved) == []
    assert await bot.store.issues.count(source.id) == 0


async def test_a_job_that_keeps_failing_is_parked_and_blocks_no_other(start_bot, github):
    bot = await start_bot(max_attempts=2)
    repo = await bot.install()
    github.faults.add("500", on="issues/create-comment", times=2)
    stuck = await bot.open_issue(repo, *HANG)
    (parked,) = await bot.store.parked.all()
    assert (parked.job.number, "500" in parked.error) == (stuck.number, True)
    assert len((await bot.open_issue(repo, *DEVICE_ASSERT)).bot_comments) == 1
    assert stuck.bot_comments == []

    await bot.stop()
    await start_bot()  # catching up tries it again, as GitHub was at fault
    assert await github.wait_for_comment(stuck)


@sqlite_only
@pytest.mark.parametrize(("interruptions", "comments"), [(9, 1), (10, 0)])
async def test_a_job_that_keeps_ending_the_process_is_parked(bot, github, interruptions, comments):
    repo = await bot.install()
    github.webhook_url = None
    issue = github.open_issue(repo, *HANG)
    (installed,) = await bot.store.repositories.all()
    job = IssueJob(installation=installed.installation, repository=repo.id, number=issue.number, opened=True)
    await bot.service.queue.put(job.model_copy(update={"interruptions": interruptions}))
    await bot.settle()
    assert len(issue.bot_comments) == comments
    assert [parked.outage for parked in await bot.store.parked.all()] == [False] * (1 - comments)


@pytest.mark.parametrize(
    ("cap", "files", "authors"),
    [
        ("cap_per_repository", {}, ["first", "second", "third"]),
        ("cap_per_person", {}, ["first", "first", "first"]),
    ],
    ids=["repository", "author"],
)
async def test_a_flood_is_deferred_at_the_cap(start_bot, github, cap, files, authors):
    bot = await start_bot(**{cap: 2})
    repo = await bot.install(files=files)
    issues = [github.open_issue(repo, *HANG, by=author) for author in authors]
    await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=10))
    (deferred,) = {item.job.number for item in await bot.service.queue.waiting()}  # PostgreSQL may hold it twice
    assert [issue.number for issue in issues if not issue.bot_comments] == [deferred]


async def test_a_cap_on_pings_holds_back_only_the_ping(start_bot, github):
    bot = await start_bot(cap_per_person=1, cap_window_seconds=2)
    repo = await bot.install(files=PING_ON_CALL)
    issues = [github.open_issue(repo, *DEVICE_ASSERT, by=author) for author in ("first", "second")]
    await bot.settle()
    assert sorted("@on-call" in issue.bot_comments[0].history[0] for issue in issues) == [False, True]
    assert [github.pings(issue) for issue in issues] == [["on-call"]] * 2


@sqlite_only
async def test_no_cap_holds_back_a_command_of_staff(start_bot, github):
    bot = await start_bot(cap_per_repository=1)
    repo = await bot.install()
    first = await bot.open_issue(repo, *DEVICE_ASSERT)
    await bot.say(first, "/triage", by="reporter")
    second = github.open_issue(repo, *RANDOM_DEVICE)
    command = github.comment(second, "/triage", by="maintainer")
    await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=10))
    assert (len(second.bot_comments), [reaction.content for reaction in command.reactions]) == (1, ["+1"])


async def test_what_was_deferred_is_done_when_the_window_has_passed(start_bot, github):
    bot = await start_bot(cap_per_person=1, cap_window_seconds=1)
    repo = await bot.install()
    issues = [github.open_issue(repo, *HANG) for _ in range(2)]
    commands = [github.comment(issues[0], "/triage", by="reporter") for _ in range(2)]
    await bot.settle()
    assert all(issue.bot_comments for issue in issues)
    assert all(command.reactions for command in commands)


@sqlite_only
async def test_the_default_caps_admit_a_burst_of_fifty_and_another_installation_does_not_wait(bot, github):
    busy, quiet = await bot.install(files=PING_ON_CALL), await bot.install("other/quiet")
    burst = [github.open_issue(busy, *HANG) for _ in range(50)]
    await github.wait_for_comment(github.open_issue(quiet, *HANG))
    assert not burst[-1].bot_comments
    await bot.settle(seconds=120)
    assert all(github.pings(issue) == ["on-call"] for issue in burst)


async def test_the_job_in_hand_is_finished_on_stopping(bot, github):
    repo = await bot.install(files={CONFIG: "upstream: {search: false}"})
    github.faults.add("slow", on="issues/list-comments", seconds=1)
    issue = github.open_issue(repo, *RANDOM_DEVICE)
    await github.until(lambda: github.calls("issues/get"))
    await bot.stop()
    assert len(issue.bot_comments) == 1


async def test_a_limit_that_names_no_time_pauses_for_a_minute(bot, github):
    repo = await bot.install()
    github.faults.add("secondary-403-bare", on="issues/get")
    github.open_issue(repo, *HANG)
    await bot.settle(horizon=datetime.now(UTC) + timedelta(seconds=30))
    (waiting,) = await bot.service.queue.waiting()
    assert waiting.job.attempts == 1
    assert await bot.store.installations.pause_left(waiting.job.installation) > 0
