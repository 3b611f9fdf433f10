"""Replies and label events in the local copy."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import delete, update

from tests.harness import sqlite_only
from tests.mirror.test_membership import everything_stored
from tests.reports import DEVICE_ASSERT, KEY_ERROR, KEY_ERROR_REWORDED, TYPO
from tracetriage.domain.job import SyncJob
from tracetriage.search.digest import DIGEST_VERSION, Digest
from tracetriage.store import tables


async def copy_of(bot, issue):
    thread = (await bot.store.threads.get(issue.repository.id, [issue.number]))[issue.number]
    replies = [(each.author, each.body) for each in thread.comments]
    return replies, [(each.label, each.added, each.actor) for each in thread.label_events], thread.staff


async def sync(bot, repo):
    await bot.service.queue.put(SyncJob.about(await bot.store.repositories.get(repo.id)))
    await bot.settle()


@pytest.mark.parametrize("graphql", [True, False])
async def test_the_import_copies_whole_threads_and_posts_nothing(bot, github, graphql):
    github.graphql_enabled, github.clock.skew = graphql, -3600
    repo = github.create_repository(roles={"maintainer": "admin", "triager": "triage"})
    issue, long = github.open_issue(repo, *DEVICE_ASSERT, labels=["bug"]), github.open_issue(repo, *TYPO)
    github.comment(issue, "Me too", by="bystander")
    github.comment(issue, "Looking", by="maintainer")
    github.unlabel(issue, "bug", by="triager")
    for count in range(102):
        github.comment(long, f"+{count}", by="bystander")
    github.clock.skew = 0
    github.install(repo)
    await bot.settle()
    assert await copy_of(bot, issue) == (
        [("bystander", "Me too"), ("maintainer", "Looking")],
        [("bug", True, "reporter"), ("bug", False, "triager")],
        {"maintainer", "triager"},
    )
    assert len((await copy_of(bot, long))[0]) == 102
    assert issue.bot_comments == []


async def test_webhooks_keep_the_copy_current_and_a_deleted_reply_leaves_no_trace(bot, github):
    issue = await bot.open_issue(await bot.install(), *DEVICE_ASSERT)
    edited, deleted = (
        await bot.say(issue, "I live in Lantern Street", by="bystander"),
        await bot.say(issue, "Mill Road"),
    )
    github.edit_comment(edited, "Same here")
    github.delete_comment(deleted)
    github.comment(issue, "Stale?", by="stale[bot]")
    github.label(issue, "gpu", by="labeller[bot]")
    github.unlabel(issue, "gpu")
    await bot.settle()
    replies, events, _ = await copy_of(bot, issue)
    assert replies == [("bystander", "Same here"), ("stale[bot]", "Stale?")]
    assert events == [("gpu", True, "labeller[bot]"), ("gpu", False, "maintainer")]
    stored = await everything_stored(bot)
    assert "Lantern Street" not in stored and "Mill Road" not in stored


@sqlite_only
async def test_a_sync_brings_what_no_webhook_told_of(bot, github):
    repo = await bot.install()
    issue = await bot.open_issue(repo, *TYPO)
    reply = await bot.say(issue, "Page one")
    github.webhook_url, github.clock.skew = None, 5
    github.edit_comment(reply, "Page two")
    github.label(issue, "docs")
    await sync(bot, repo)
    assert await copy_of(bot, issue) == ([("maintainer", "Page two")], [("docs", True, "maintainer")], {"maintainer"})


@sqlite_only
async def test_open_and_recent_threads_come_first_and_half_of_the_quota_is_left(bot, github):
    days = [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=day) for day in range(40)]
    lines = [{"title": "Task", "created_at": day.isoformat(), "state": "closed"} for day in days]
    repo = github.create_repository()
    github.seed(repo, [lines[0] | {"state": "open"}, *lines[1:]])
    installation = github.install(repo)
    window = github.limits.window(github.tokens[github.installation_token(installation)], "graphql")
    window.used = window.limit // 2 - 1  # the marks take one request, and the first threads the next
    await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=10))
    assert await bot.store.threads.stale(repo.id, limit=100) == list(range(16, 1, -1))
    assert await asyncio.wait_for(github.wait_for_comment(github.open_issue(repo, *DEVICE_ASSERT)), 60)


@sqlite_only
@pytest.mark.parametrize("place", ["reply", "attachment"])
async def test_a_trace_outside_the_body_outlasts_an_upgrade(bot, github, place):
    repo = await bot.install()
    log = f"[run.log]({github.attach('run.log', KEY_ERROR[1].encode())})"
    issue = await bot.open_issue(repo, "Nothing opens", "It just fails.")
    await bot.say(issue, KEY_ERROR[1] if place == "reply" else log, by="reporter")
    await bot.store.database.change(delete(tables.replies))
    await bot.store.database.change(update(tables.issues).values(digest_version=DIGEST_VERSION - 1, thread_stale=True))
    posted = len(github.calls("issues/create-comment"))
    await sync(bot, repo)
    assert Digest.from_bytes((await bot.store.issues.digests(repo.id, [DIGEST_VERSION], [1]))[1]).frames
    assert len(github.calls("issues/create-comment")) == posted
    second = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="second-reporter")
    assert [each.other for each in await bot.store.suggestions.all(repo.id) if each.number == second.number] == [1]
