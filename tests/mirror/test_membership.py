"""What is stored comes and goes with the installation."""

import asyncio
import gc
import subprocess
import weakref

from sqlalchemy import select

from tests.harness import sqlite_only
from tests.reports import DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, HANG
from tracetriage.domain.job import AddJob, IssueJob
from tracetriage.jobs.service import open_service
from tracetriage.mirror import indexes
from tracetriage.store.tables import metadata


async def everything_stored(bot):
    """The rows and, on SQLite, the bytes of its files."""
    database = bot.store.database
    files = [path.read_bytes() for path in database.file.parent.glob("*-wal")] if database.file else []
    if database.file:  # another process reads it: closing the file here would drop this one's locks on it
        files.append(await asyncio.to_thread(subprocess.check_output, ["cat", database.file]))
    return repr([files, [await database.rows(select(table)) for table in metadata.sorted_tables]])


async def test_deleting_an_issue_removes_its_text_and_the_suggestions_that_quote_it(bot, github):
    repo = await bot.install()
    first = await bot.open_issue(repo, *DEVICE_ASSERT)
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    assert "own vocabulary" in second.bot_comments[0].body
    github.delete_issue(first)
    await bot.settle()
    stored = await everything_stored(bot)
    assert "own vocabulary" not in stored + second.bot_comments[0].body
    assert "sample corpus" not in stored
    assert "bigger word list" in stored


async def test_uninstalling_removes_everything_and_a_late_event_brings_nothing_back(bot, github):
    repo = github.create_repository()
    installation = github.install(repo)
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    github.uninstall(installation)
    await bot.settle()
    late = {"installation": installation.id, "repository": repo.id, "full_name": repo.full_name}
    await bot.service.queue.put(IssueJob(number=issue.number, **late), AddJob(**late))
    await bot.settle()
    assert await bot.store.repositories.all() == []
    assert "vocabulary" not in await everything_stored(bot)


async def test_a_repository_can_be_removed_and_added_again(bot, github):
    kept, repo = github.create_repository("acme/kept"), github.create_repository()
    installation = github.install(kept, repo)
    await bot.settle()
    github.remove_repositories(installation, repo)
    await bot.settle()
    assert [item.repository.id for item in await bot.store.repositories.all()] == [kept.id]
    github.add_repositories(installation, repo)
    assert len((await bot.open_issue(repo, *HANG)).bot_comments) == 1


async def test_an_issue_that_overtakes_the_installation_event_is_triaged(bot, github):
    repo = github.create_repository()
    github.faults.add_delivery("drop")
    github.install(repo)
    assert len((await bot.open_issue(repo, *HANG)).bot_comments) == 1


async def test_an_idle_index_leaves_memory_and_comes_back_from_the_store(bot):
    repo = await bot.install()
    await bot.open_issue(repo, *DEVICE_ASSERT)
    bot.service.indexes.drop_idle()
    assert len(bot.service.indexes) == 1
    bot.service.indexes.drop_idle(seconds=0)
    assert len(bot.service.indexes) == 0
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    assert "#1" in second.bot_comments[0].body


@sqlite_only
async def test_a_large_index_is_loaded_at_the_start_and_kept_until_it_is_dropped(bot, github, monkeypatch):
    repo = await bot.install(history=[{"title": title, "body": body} for title, body in (HANG, DEVICE_ASSERT)])
    await bot.stop()
    monkeypatch.setattr(indexes, "LARGE", 2)
    monkeypatch.setattr(indexes, "BATCH", 2)  # so the collector is told to pass over it
    async with open_service(bot.service.settings) as service:
        await service.indexes.load_largest()
        service.indexes.drop_idle(seconds=0)
        assert repo.id in service.indexes
        async with service.indexes.with_texts(repo.id) as (sources, texts):
            held = [weakref.ref(each) for each in (sources.history.index, sources.pulls.index, texts)]
        del sources, texts
        service.indexes.drop(repo.id)
        await github.until(lambda: not any(each() for each in held))
    gc.unfreeze()
