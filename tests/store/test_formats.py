"""A store and an export of every released format, kept in formats/, must open whole.

After adding a migration, run this file with TRACETRIAGE_KEEP_FORMAT=1 to keep the new format too. Never change a kept one.
"""

import asyncio
import gzip
import os
import sqlite3
from contextlib import aclosing, closing
from pathlib import Path

import psycopg
import pytest

from tests.harness import sqlite_only
from tests.reports import DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, PING_ON_CALL
from tracetriage.domain.job import IssueJob, SyncJob
from tracetriage.domain.verdict import Ruling
from tracetriage.mirror.indexes import Indexes
from tracetriage.review.queue import load_queue
from tracetriage.search.digest import USABLE_VERSIONS, Digest
from tracetriage.settings import Settings
from tracetriage.store.backup import export_store, import_store
from tracetriage.store.database import Database, database_url
from tracetriage.store.opening import formats, migrate, open_store
from tracetriage.store.postgres_queue import create_queue_tables

KEPT = Path(__file__).with_name("formats")
FORMATS = formats()


async def check(store, queue):
    (installed,) = await store.repositories.all()
    repository = installed.repository.id
    assert (installed.repository.full_name, installed.config_files.config) == (
        "acme/widgets",
        "ping:\n  default: on-call\n",
    )
    assert installed.progress.imported_at
    issues = await store.issues.get(repository, [1, 2])
    assert [issues[number].title for number in (1, 2)] == [
        "Crash in the first epoch with my own vocabulary",
        "GPU error as soon as I switch to a bigger word list",
    ]
    assert "srcIndex < srcSelectDimSize" in issues[1].body
    triage = await store.triages.get(repository, 1)
    assert triage.comment_id
    assert (triage.pinged, (await store.analyses.get(repository, 1))["problems"][0]["id"]) == (
        ("on-call",),
        "cuda-device-assert",
    )
    assert await store.verdicts.ruling(repository, 2) == Ruling(not_duplicate_of=frozenset([1]), muted=True)
    assert len(await store.triages.obeyed(repository, 2)) == 2
    assert [item.job.number for item in await queue.waiting()] == [1]
    async for changes in store.issues.changes(repository, after=0):
        assert all(Digest.from_bytes(change.digest).problem for change in changes)
    async with Indexes(store, most_bytes=2**30).current(repository) as history:  # before any issue has been read again
        assert [history.get(number).number for number in (1, 2)] == [1, 2]
    assert (await store.issues.digests(repository, USABLE_VERSIONS, [1, 2])).keys() == {1, 2}


@pytest.mark.parametrize("version", FORMATS)
async def test_a_kept_store_opens_whole(tmp_path, version):
    (tmp_path / "tracetriage.db").write_bytes(gzip.decompress((KEPT / f"{version}.db.gz").read_bytes()))
    async with open_store(Settings(data_dir=tmp_path, database_url=None)) as (store, queue):
        await check(store, queue)


@pytest.mark.parametrize("version", FORMATS)
async def test_a_kept_export_imports_whole(database, version):
    async with open_store(Settings(database_url=database), working=True) as (store, queue):
        await import_store(store.database, queue, KEPT / f"{version}.jsonl.gz")
        await check(store, queue)


async def test_an_upgrade_drops_the_vectors_of_text_that_the_model_cannot_read(tmp_path):
    file = tmp_path / "tracetriage.db"
    file.write_bytes(gzip.decompress((KEPT / "0002.db.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE issues SET title = '导出很慢' WHERE number = 2")
        old.execute(
            "REPLACE INTO vectors (repository_id, number, revision, judged, vectors)"
            " SELECT repository_id, number, 1, TRUE, x'0102' FROM issues"
        )
    async with open_store(Settings(data_dir=tmp_path, database_url=None)) as (store, _):
        (installed,) = await store.repositories.all()
        assert await store.learned.vectors(installed.repository.id, [1, 2]) == {1: b"\x01\x02"}
        assert await store.vectors.lacking(installed.repository.id, limit=5) == []


async def check_reviewed(store, queue):
    """Format 0001 with a mark, each kind of answer from the review pages, and a waiting job of each kind."""
    (installed,) = await store.repositories.all()
    repository = installed.repository.id
    verdicts = await store.verdicts.of(repository)
    assert sorted((each.number, each.kind, each.other, each.state) for each in verdicts) == [
        (3, "duplicate", 1, "standing"),
        (4, "duplicate", 2, "standing"),
        (6, "not-duplicate", 5, "pending"),
        (7, "skip", 5, "standing"),
    ]
    assert (await store.verdicts.ruling(repository, 4)).marked == 2
    (close,) = await store.effects.of(repository, 3)  # so that it can still be undone
    assert (close.outcome, close.cause) == ("done", next(each.source for each in verdicts if each.number == 3))
    assert [pair.numbers for pair in (await load_queue(store, repository)).waiting] == [{5, 7}]
    records = [await store.triages.get(repository, number) for number in (5, 6, 7)]
    assert [record.review_of(record.comment) for record in records] == ["approved", "discarded", None]
    assert (records[0].ruling, records[2].named) == ("", (5,))
    assert (await store.triages.held(repository), await store.triages.to_redact(repository)) == ([7], [5])
    assert len(await store.threads.stale(repository, limit=10)) == 7

    jobs = {item.job.kind: item.job for item in await queue.waiting()}
    kinds = ["add", "backlog", "config", "delete", "installation", "issue", "remove", "review", "sync", "uninstall"]
    assert sorted(jobs) == kinds
    assert (jobs["issue"].number, jobs["issue"].comment, jobs["issue"].force, jobs["issue"].slow_lookups) == (
        7,
        9,
        True,
        True,
    )
    (parked,) = await store.parked.all()
    assert isinstance(parked.job, SyncJob)
    await store.parked.release(parked)
    assert await store.parked.all() == []

    async def run(job):
        del jobs[job.kind]  # a second run would fail

    await asyncio.wait_for(queue.work(run, until_idle=True), 60)
    assert (jobs, await queue.waiting()) == ({}, [])


async def test_a_reviewed_store_opens_whole(database, tmp_path):
    settings = Settings(database_url=database, worker_concurrency=1)  # else a job that waits for a lock looks idle
    if database.startswith("sqlite"):
        (tmp_path / "data").mkdir()
        (tmp_path / "data/tracetriage.db").write_bytes(gzip.decompress((KEPT / "0001-reviewed.db.gz").read_bytes()))
    else:
        async with aclosing(Database(database_url(settings))) as old, old.transaction() as connection:
            await connection.run_sync(migrate, "0001")
            await connection.run_sync(create_queue_tables)
        with psycopg.connect(database) as connection:
            connection.execute(gzip.decompress((KEPT / "0001-reviewed.sql.gz").read_bytes()))
    async with open_store(settings, working=True) as (store, queue):
        await check_reviewed(store, queue)


async def test_a_reviewed_export_imports_whole(database):
    async with open_store(Settings(database_url=database, worker_concurrency=1), working=True) as (store, queue):
        await import_store(store.database, queue, KEPT / "0001-reviewed.jsonl.gz")
        await check_reviewed(store, queue)


@sqlite_only
async def test_a_store_written_now_holds_the_same(bot, make_settings, tmp_path):
    repo = await bot.install(files=PING_ON_CALL)
    await bot.open_issue(repo, *DEVICE_ASSERT)
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    await bot.say(second, "/triage not-duplicate #1\n/triage mute")
    await bot.stop()
    async with open_store(make_settings()) as (store, queue):
        await queue.put(IssueJob(installation=1, repository=repo.id, number=1))
        await check(store, queue)
        if os.environ.get("TRACETRIAGE_KEEP_FORMAT"):
            await export_store(store.database, queue, KEPT / f"{FORMATS[0]}.jsonl.gz")
            with closing(sqlite3.connect(store.database.file)) as connection:
                connection.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
            (KEPT / f"{FORMATS[0]}.db.gz").write_bytes(gzip.compress((tmp_path / "copy.db").read_bytes()))
