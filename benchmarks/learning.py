"""What the learn job costs on a store of 20,000 real threads whose vectors exist.

python -m benchmarks.learning TRACKERS_FOLDER

Learning reads the newest issues only, so those are `uv`'s, whose threads are long; `rust`'s come before them.
"""

import asyncio
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from tracetriage.domain.issue import Repository
from tracetriage.domain.job import LearnJob
from tracetriage.domain.project import Progress
from tracetriage.embeddings import batch_encoder
from tracetriage.files.histories import read_history
from tracetriage.jobs.service import open_service
from tracetriage.settings import Settings, load_settings
from tracetriage.store.opening import open_store
from tracetriage.store.vectors import UNREADABLE

SIZE, BATCH = 20_000, 500
REPOSITORY = Repository(1, "acme/app")
NOWHERE = "http://127.0.0.1:9"  # no request is made


async def fill(settings: Settings, trackers: Path) -> None:
    encode = batch_encoder(load_settings(), fetch=True)
    assert encode, "this needs the sentence model"
    real = [thread for name in ("rust", "uv") for thread in read_history(trackers / f"{name}.jsonl.gz").threads]
    threads = [
        replace(
            thread,
            issue=replace(thread.issue, number=number),
            comments=tuple(replace(comment, id=place) for place, comment in enumerate(thread.comments)),
        )
        for number, thread in enumerate(real[-SIZE:], 1)
    ]
    async with open_store(settings, working=True) as (store, _):
        await store.repositories.add(REPOSITORY, 1, datetime.now(UTC))
        await store.repositories.save_progress(1, Progress(listed=True, imported_at=datetime.now(UTC)))
        for batch in (threads[start : start + BATCH] for start in range(0, len(threads), BATCH)):
            await store.issues.save(1, [thread.issue for thread in batch])
            await store.threads.save(1, batch, await store.issues.revision(1))
            await store.vectors.save(1, [(thread.issue, encode(thread.issue) or UNREADABLE) for thread in batch])


def fill_store(settings: Settings, trackers: Path) -> None:
    asyncio.run(fill(settings, trackers))


async def measure(settings: Settings) -> None:
    async with open_service(settings) as service:
        before = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        job, stall = asyncio.create_task(service.run_job(LearnJob(installation=1, repository=1))), 0.0
        while not job.done():
            started = time.thread_time()
            await asyncio.sleep(0.001)
            stall = max(stall, time.thread_time() - started)
        side = peak_of_side_process()
        await service.side_process.aclose()
        after = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        learned = await service.learned.current(1)
    assert learned and learned.labels and learned.labels.similarity.vectors.any()
    seconds = sum(
        new.ru_utime + new.ru_stime - old.ru_utime - old.ru_stime for old, new in zip(before, after, strict=True)
    )
    print(f"{seconds:.1f} s of CPU; the event loop was never held for over {stall * 1000:.0f} ms")
    grown = (after[0].ru_maxrss - before[0].ru_maxrss) / 1024
    print(f"the service grew by {grown:.0f} MB; its side process peaked at {side:.0f} MB")
    print(f"the model takes {len(learned.to_bytes()) / 2**20:.1f} MB in the store")


def peak_of_side_process() -> float:
    """In MB, with the interpreter and its libraries."""
    (process,) = multiprocessing.active_children()
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main(trackers: Path) -> None:
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None, github_api_url=NOWHERE, upstream_api_url=None)
        with ProcessPoolExecutor(1) as pool:  # so that filling the store does not count towards the peak
            pool.submit(fill_store, settings, trackers).result()
        asyncio.run(measure(settings))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
