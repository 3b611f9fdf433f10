"""What both queues promise."""

import asyncio
import sys
from contextlib import asynccontextmanager

import pytest

from tracetriage.domain.job import IssueJob, SyncJob
from tracetriage.settings import Settings
from tracetriage.store.database import GroupCommit
from tracetriage.store.opening import open_store

DIES_AT_WORK = """
import asyncio, os, sys
from tracetriage.settings import Settings
from tracetriage.store.opening import open_store

async def die(job):
    os._exit(10 + job.interruptions)

async def main():
    async with open_store(Settings(database_url=sys.argv[1], stalled_seconds=1), working=True) as (_, queue):
        await queue.work(die)

asyncio.run(main())
"""


def issue(number, installation=1):
    return IssueJob(installation=installation, repository=installation, number=number)


@asynccontextmanager
async def open_queue(database, concurrency=1):
    async with open_store(Settings(database_url=database, worker_concurrency=concurrency), working=True) as (_, queue):
        yield queue


async def order_of_work(queue):
    done = []

    async def note(job):
        done.append(job)

    await queue.work(note, until_idle=True)
    return done


async def test_a_burst_with_repeats_runs_each_job_once(database):
    async with open_queue(database) as queue:
        await asyncio.gather(*(queue.put(issue(number % 30 + 1)) for number in range(90)))
        assert [job.number for job in await order_of_work(queue)] == list(range(1, 31))
        assert await queue.waiting() == []


async def test_a_quiet_installation_does_not_wait_for_a_busy_one(database):
    async with open_queue(database) as queue:
        await queue.put(*map(issue, range(1, 41)))
        await queue.put(issue(1, installation=2))
        assert (await order_of_work(queue)).index(issue(1, installation=2)) <= 1


async def test_an_import_gets_its_turn_during_a_flood(database):
    sync = SyncJob(installation=1, repository=1)
    async with open_queue(database) as queue:
        await queue.put(*map(issue, range(1, 61)))
        await queue.put(sync)
        assert (await order_of_work(queue)).index(sync) < 30


async def test_a_job_put_while_its_like_is_running_runs_after_it(database):
    steps = []
    async with open_queue(database, concurrency=4) as queue:

        async def handle(job):
            steps.append("start")
            if len(steps) == 1:
                await queue.put(job)
                await asyncio.sleep(0.2)
            steps.append("end")
            if len(steps) == 4:
                queue.stop()

        await queue.put(issue(1))
        await asyncio.wait_for(queue.work(handle), 60)
    assert steps == ["start", "end", "start", "end"]


async def test_two_processes_may_put_the_same_jobs_at_once(postgres):
    database, jobs = postgres.new_database(), [issue(number) for number in range(1, 51)]
    async with open_queue(database) as one, open_queue(database) as other:
        await asyncio.gather(one.put(*jobs[:40]), other.put(*reversed(jobs[10:])))
        assert sorted(item.job.number for item in await one.waiting()) == list(range(1, 51))


async def test_a_job_counts_the_processes_that_died_running_it(database):
    async with open_queue(database) as queue:
        await queue.put(issue(1))
    for earlier_deaths in range(2):
        process = await asyncio.create_subprocess_exec(sys.executable, "-c", DIES_AT_WORK, database)
        assert await asyncio.wait_for(process.wait(), 60) == 10 + earlier_deaths


async def test_a_stopping_worker_keeps_its_long_job(postgres):
    settings, runs = Settings(database_url=postgres.new_database(), stalled_seconds=1), []
    async with open_store(settings, working=True) as (_, first), open_store(settings, working=True) as (_, second):

        async def note(job):
            runs.append(job)

        async def outlast(job):
            first.stop()
            other = asyncio.create_task(second.work(note))
            await asyncio.sleep(settings.stalled_seconds * 4)
            second.stop()
            await other

        await first.put(issue(1))
        await first.work(outlast)
        assert (runs, await first.waiting()) == ([], [])


async def test_a_failed_commit_fails_all_who_shared_it_and_no_later_one():
    saved = []

    async def save(batch):
        if "bad" in batch:
            raise OSError("the disk is full")
        saved.append(batch)

    commits = GroupCommit(save)
    for waiter in [asyncio.create_task(commits.add([item])) for item in ("good", "bad")]:
        with pytest.raises(OSError, match="disk"):
            await waiter
    await asyncio.gather(commits.add(["a"]), commits.add(["b"]))
    assert saved == [["a", "b"]]
