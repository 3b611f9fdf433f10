import asyncio
import gzip
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from tests.harness import sqlite_only
from tests.reports import DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, HANG, PING_ON_CALL
from tracetriage.cli import main
from tracetriage.settings import Settings
from tracetriage.store.backup import TABLES
from tracetriage.store.opening import open_store


async def run(url, *arguments):
    return await asyncio.to_thread(CliRunner().invoke, main, list(map(str, arguments)), env={"DATABASE_URL": url})


async def contents(url):
    async with open_store(Settings(database_url=url)) as (store, queue):
        rows = {name: sorted(map(repr, await store.database.rows(select(table)))) for name, table in TABLES.items()}
        return rows, [item.job for item in await queue.waiting()]


@sqlite_only
async def test_a_store_moves_to_postgresql_and_back_whole(start_bot, github, database, postgres, tmp_path):
    bot = await start_bot(cap_per_person=1)
    repo = await bot.install(files=PING_ON_CALL)
    first = await bot.open_issue(repo, *DEVICE_ASSERT)
    github.open_pull_request(repo, "Check the vocabulary's size", "Fixes #1", files=["train.py"])
    await bot.say(first, "/triage known hang")
    deferred = github.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=10))
    await bot.stop()

    urls = [database, postgres.new_database(), f"sqlite:///{tmp_path}/back.db"]
    for source, target in pairwise(urls):
        assert (await run(source, "store", "export", tmp_path / "export.gz")).exit_code == 0
        assert (await run(target, "store", "import", tmp_path / "export.gz")).exit_code == 0
        assert await contents(target) == await contents(source)
    assert "not empty" in (await run(urls[1], "store", "import", tmp_path / "export.gz")).output

    bot = await start_bot(database_url=urls[1])
    commands = [github.comment(issue, "/triage", by="maintainer") for issue in (first, deferred)]
    await github.until(lambda: all(command.reactions for command in commands))
    assert len(first.bot_comments) == len(deferred.bot_comments) == 1
    assert github.pings(first) == ["on-call"]


@sqlite_only
@pytest.mark.parametrize("damage", ["cut short", "last line lost", "checksum", "not gzip", "newer"])
async def test_a_damaged_export_imports_nothing(bot, database, tmp_path, damage):
    await bot.open_issue(await bot.install(), *HANG)
    file, target = tmp_path / "export.gz", f"sqlite:///{tmp_path}/new.db"
    await run(database, "store", "export", file)
    packed = file.read_bytes()
    text = gzip.decompress(packed)
    damaged = {
        "cut short": packed[:-40],
        "last line lost": gzip.compress(b"".join(text.splitlines(keepends=True)[:-1])),
        "checksum": gzip.compress(text.replace(b"widgets", b"wodgets"))[:-8] + packed[-8:],
        "not gzip": text,
        "newer": gzip.compress(text.replace(b'_export": "', b'_export": "9', 1)),
    }
    file.write_bytes(damaged[damage])
    result = await run(target, "store", "import", file)
    assert result.exit_code == 1
    assert ("newer release" if damage == "newer" else "nothing was imported") in result.output
    assert not any((await contents(target))[0].values())


async def test_an_export_from_the_wrong_database_leaves_the_last_backup(postgres, tmp_path):
    backup = tmp_path / "export.gz"
    backup.write_bytes(b"yesterday's")
    assert "there is no store" in (await run(postgres.new_database(), "store", "export", backup)).output
    assert backup.read_bytes() == b"yesterday's"


@sqlite_only
async def test_an_export_does_not_overwrite_the_store(bot, database):
    await bot.install()
    assert "would be overwritten" in (await run(database, "store", "export", bot.store.database.file)).output
    assert (await contents(database))[0]["repositories"]


async def test_parked_jobs_can_be_seen_and_retried(start_bot, github, database):
    bot = await start_bot(max_attempts=1)
    repo = await bot.install()
    github.faults.add("500", on="issues/create-comment")
    issue = await bot.open_issue(repo, *HANG)
    assert (
        "issue acme/widgets#1: POST /repos/acme/widgets/issues/1/comments: 500" in (await run(database, "jobs")).output
    )
    await run(database, "jobs", "--retry")
    assert await github.wait_for_comment(issue)
    assert await bot.store.parked.all() == []
