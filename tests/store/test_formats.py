"""A store and an export of every released format, kept in formats/, must open whole.

After adding a migration, run this file with TRACETRIAGE_KEEP_FORMAT=1 to keep the new format too. Never change a kept one.
"""

import gzip
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from tests.harness import sqlite_only
from tests.reports import DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, PING_ON_CALL
from tracetriage.job import Job
from tracetriage.match.duplicates.digest import USABLE_VERSIONS, Digest
from tracetriage.match.findings import Verdicts
from tracetriage.service.indexes import Indexes
from tracetriage.settings import Settings
from tracetriage.store.backup import export_store, import_store
from tracetriage.store.opening import MIGRATIONS, open_store

KEPT = Path(__file__).with_name("formats")
FORMATS = [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]  # newest first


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
    assert (triage.pinged, triage.analysis["problems"][0]["id"]) == (("on-call",), "cuda-device-assert")
    assert (await store.verdicts.standing(repository, [2]))[2] == Verdicts(not_duplicate_of=frozenset([1]), muted=True)
    assert len(await store.triages.obeyed(repository, 2)) == 2
    assert [item.job.number for item in await queue.waiting()] == [1]
    async for changes in store.issues.changes(repository, after=0):
        assert all(Digest.from_bytes(change.digest).problem for change in changes)
    async with Indexes(store).current(repository) as history:  # before any issue has been read again
        assert [history.get(number).number for number in (1, 2)] == [1, 2]
    assert (await store.surveys.digests(repository, USABLE_VERSIONS, [1, 2])).keys() == {1, 2}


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


@sqlite_only
async def test_a_store_written_now_holds_the_same(bot, make_settings, tmp_path):
    repo = await bot.install(files=PING_ON_CALL)
    await bot.open_issue(repo, *DEVICE_ASSERT)
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    await bot.say(second, "/triage not-duplicate #1\n/triage mute")
    await bot.stop()
    async with open_store(make_settings()) as (store, queue):
        await queue.put(Job(kind="issue", installation=1, repository=repo.id, number=1))
        await check(store, queue)
        if os.environ.get("TRACETRIAGE_KEEP_FORMAT"):
            await export_store(store.database, queue, KEPT / f"{FORMATS[0]}.jsonl.gz")
            with closing(sqlite3.connect(store.database.file)) as connection:
                connection.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
            (KEPT / f"{FORMATS[0]}.db.gz").write_bytes(gzip.compress((tmp_path / "copy.db").read_bytes()))
