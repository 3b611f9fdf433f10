"""Times searches, the other API calls and the pages, in a running service that holds one large repository.

python -m benchmarks.large TRACKERS [PART]... --store .cache/large

The documents are a random sample of all the trackers' issues and pull requests, each once, under new numbers. One in
fifty gets its own sentence vectors, and the others get those with noise. The searches are made from further issues.
"""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import click
import httpx
import numpy as np

from tests.fake_github import FakeGitHub, Repository
from tests.reports import CONFIG
from tracetriage.domain import issue as domain
from tracetriage.domain.issue import Issue, Thread
from tracetriage.domain.job import BacklogJob
from tracetriage.domain.project import Progress
from tracetriage.domain.pull import PullRequest
from tracetriage.domain.verdict import MARK, Verdict
from tracetriage.embeddings import Encoder, model_folder
from tracetriage.files.pulls import read_pulls
from tracetriage.github.app import GitHubApp
from tracetriage.jobs.service import Service, open_service
from tracetriage.search.terms import read_lines
from tracetriage.search.vectors import packed, unpacked
from tracetriage.settings import Settings, load_settings
from tracetriage.store import Store
from tracetriage.training.trackers import histories

from .load import send_apart
from .processes import Process
from .service import MEMORY

NAME = "acme/large"
START = datetime(2012, 1, 1, tzinfo=UTC)
HELD_OUT = 600  # issues, from which the searches are made
BATCH = 1000
MATCHED_BATCHES = 10  # of the backlog, so that the pages have something to show
FILTERS = ("is:open", "is:closed label:bug", "is:pr", "in:title", "created:>2020-01-01", "-windows", "sort:created")
PAGES = (
    *("/inbox", "/inbox?show=all", "", "/fixed", "/pulls", "/held", "/groups", "/groups?kind=problem", "/apply"),
    *("/scoreboard", "/issues", "/replies", "/try"),
)


class Sample(NamedTuple):
    threads: list[Thread]
    pulls: list[PullRequest]
    held_out: list[Issue]


def sample(trackers: Path, size: int) -> Sample:
    """One document an hour. An issue whose source gives no state or date counts as closed."""
    found: list[tuple[str, Any]] = [(name, each) for name, threads in histories(trackers) for each in threads]
    random.Random(0).shuffle(found)
    held_out, found = [each.issue for _, each in found[:HELD_OUT]], found[HELD_OUT:]
    found += [(path.name, each) for path in sorted(trackers.glob("*.pulls.jsonl.gz")) for each in read_pulls(path)]
    found = random.Random(0).sample(found, size)
    numbers = {(name, getattr(each, "issue", each).number): number for number, (name, each) in enumerate(found, 1)}
    threads, pulls, ids = [], [], count(1)
    for number, (name, each) in enumerate(found, 1):
        old, at = getattr(each, "issue", each), START + timedelta(hours=number)
        closed_at = None if old.state == "open" and old.created_at else at + timedelta(days=3)
        dates = {"created_at": at, "updated_at": closed_at or at, "closed_at": closed_at}
        new = replace(old, number=number, state="closed" if closed_at else "open", **dates)
        if isinstance(each, PullRequest):
            pulls.append(replace(new, closes=(), merged_at=each.merged_at and closed_at))
        else:
            replies = tuple(replace(reply, id=next(ids)) for reply in each.comments)
            new = replace(new, duplicate_of=numbers.get((name, old.duplicate_of)), comment_count=len(replies))
            threads.append(replace(each, issue=new, comments=replies))
    return Sample(threads, pulls, held_out)


def batches(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


async def copy(store: Store, repository: int, documents: Sample) -> None:
    encode, noise, own = Encoder(model_folder(load_settings(), fetch=True)), np.random.default_rng(0), None

    def with_vectors(document: Any) -> tuple[Any, Any]:
        nonlocal own
        if not own or document.number % 50 == 0:
            own = encode(document) or encode(Issue("Unreadable"))
            return document, own
        return document, packed(*(unpacked([own])[0] + noise.normal(0, 0.05, (2, 384))))

    for threads in batches(documents.threads):
        issues = [each.issue for each in threads]
        await store.issues.save(repository, issues)
        await store.threads.save(repository, threads, await store.issues.revision(repository))
        await store.vectors.save(repository, list(map(with_vectors, issues)))
        marks = [
            Verdict(it.number, MARK, "duplicate", None, START, it.duplicate_of) for it in issues if it.duplicate_of
        ]
        await store.verdicts.save_marks(repository, [each.number for each in marks], marks)
    for pulls in batches(documents.pulls):
        await store.pulls.save(repository, pulls)
        await store.pulls.save_vectors(repository, list(map(with_vectors, pulls)))


async def fill(service: Service, repo: Repository, installation: int, documents: Sample) -> None:
    """It goes on where an earlier run stopped. In the end the installation is paused, so that no job changes it."""
    store = service.store
    await store.repositories.add(domain.Repository(repo.id, NAME), installation, datetime.now(UTC))
    if await store.pulls.count(repo.id) < len(documents.pulls):
        await copy(store, repo.id, documents)
    await store.repositories.save_progress(repo.id, Progress(listed=True, imported_at=datetime.now(UTC)))
    (installed,) = await store.repositories.all()
    while await service.digests.read_some(installed) or await service.digests.read_some_of(store.pulls, installed):
        pass
    for _ in range(0 if await store.installations.pause_left(installation) else MATCHED_BATCHES):
        await service.run_job(BacklogJob.about(installed))
    await store.installations.pause(installation, 10**9)


def searches(issues: Sequence[Issue], each: int) -> dict[str, list[str]]:
    """No two are alike, so no cache helps."""
    draw = random.Random(0)
    titles = [words for it in issues if len(words := [word for word in it.title.split() if word.isalnum()]) > 3]

    def few(words: list[str]) -> str:
        start = draw.randrange(len(words) - 2)
        return " ".join(words[start : start + draw.randint(1, 3)])

    kinds = {
        "a few words": map(few, titles),
        "a title": (it.title for it in issues),
        "a pasted error": (line.error for it in issues for line in list(read_lines(it.body))[:20] if line.error),
        "a whole report": (f"{it.title}\n\n{it.body}"[:60_000] for it in issues if it.body),
        "a phrase": (f'"{" ".join(words[1:3])}" {words[0]}' for words in titles),
        "words and a filter": (f"{few(words)} {draw.choice(FILTERS)}" for words in titles),
    }
    return {name: draw.sample(sorted(set(texts)), each) for name, texts in kinds.items()}


async def timed(name: str, calls: Sequence[Callable[[], Awaitable[httpx.Response]]]) -> list[float]:
    times = []
    for call in calls:
        started = time.monotonic()
        (await call()).raise_for_status()
        times.append((time.monotonic() - started) * 1000)
    report(name, times)
    return times


def report(name: str, times: Sequence[float]) -> None:
    click.echo(f"{name:32}{len(times):6}" + "".join(f"{each:9.0f}" for each in np.percentile(times, [50, 95, 100])))


class Caller(NamedTuple):
    http: httpx.AsyncClient

    def api(self, tool: str, **arguments: object) -> Callable[[], Awaitable[httpx.Response]]:
        return partial(self.http.post, f"/api/v1/{tool}", json={"repository": NAME, **arguments})

    def mcp(self, tool: str, **arguments: object) -> Callable[[], Awaitable[httpx.Response]]:
        params = {"name": tool, "arguments": {"repository": NAME, **arguments}}
        return partial(
            self.http.post, "/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        )

    def page(self, path: str, **query: str) -> Callable[[], Awaitable[httpx.Response]]:
        return partial(self.http.get, f"/review/{NAME}{path}", params=query or None)


async def time_searches(caller: Caller, texts: dict[str, list[str]]) -> None:
    times = [await timed(kind, [caller.api("search", text=it) for it in each]) for kind, each in texts.items()]
    report("all those searches", [each for kind in times for each in kind])
    await timed("a filter alone", [caller.api("search", text=each) for each in FILTERS])


async def time_calls(caller: Caller, texts: dict[str, list[str]], numbers: Sequence[int]) -> None:
    for name, call in (("API", caller.api), ("MCP", caller.mcp)):
        await timed(f"{name} search", [call("search", text=each) for each in texts["a title"]])
        await timed(f"{name} read_thread", [call("read_thread", number=each) for each in numbers])
        await timed(f"{name} analyze", [call("analyze", text=each) for each in texts["a whole report"][:20]])
        await timed(f"{name} inbox", [call("inbox", start=10 * each) for each in range(3)])


async def time_pages(caller: Caller, texts: dict[str, list[str]], numbers: Sequence[int]) -> None:
    await caller.http.post((await caller.http.get("/review/login")).url, data={"login": "maintainer"})
    for path in PAGES:
        await timed(f"page {path or '/'}", [caller.page(path)] * 5)
    await timed("page of an opened issue", [caller.page("/inbox", issue=str(each)) for each in numbers])
    await timed("page of an issue's log", [caller.page(f"/issues/{each}") for each in numbers])
    for kind in ("a few words", "a phrase"):
        await timed(f"page that searches {kind}", [caller.page("/inbox", q=each) for each in texts[kind]])


async def time_webhooks(caller: Caller, texts: dict[str, list[str]], github: FakeGitHub, url: str) -> None:
    """Four callers search without a pause meanwhile."""

    async def keep_searching(kind: str) -> None:
        while True:
            await caller.api("search", text=random.choice(texts[kind]))()

    bodies = [github.last_event.body] * 1000
    click.echo(f"webhooks alone:          {await send_apart(url, github.webhook_secret, bodies, 100)}")
    searching = [asyncio.create_task(keep_searching(kind)) for kind in list(texts)[:4]]
    click.echo(f"webhooks beside searches: {await send_apart(url, github.webhook_secret, bodies, 100)}")
    for task in searching:
        task.cancel()


@asynccontextmanager
async def serving(folder: Path, documents: Sample) -> AsyncIterator[tuple[FakeGitHub, Process]]:
    """The fake GitHub has only the open issues. Without its GraphQL, the service does not take the rest for deleted."""
    async with FakeGitHub() as github:
        github.limits.enabled = github.graphql_enabled = False
        repo = github.create_repository(NAME, files={CONFIG: "mode: review"})
        still_open = (each.issue for each in documents.threads if each.issue.state == "open")
        github.seed(repo, [{"number": it.number, "title": it.title, "body": it.body} for it in still_open])
        installation = github.install(repo)
        github.open_issue(repo, "Its webhook is sent again and again")
        model = {"SENTENCE_MODEL": str(model_folder(load_settings(), fetch=True))}
        values = {name.lower(): value for name, value in (github.environment() | model).items()}
        settings = Settings.model_validate(values | {"data_dir": folder / "data", "database_url": None})
        async with open_service(settings) as service:
            service.access.sign_in(GitHubApp(service.access.connection, *settings.app_credentials()))
            await fill(service, repo, installation.id, documents)
        async with Process(github, folder, **model, API_CALLS_PER_MINUTE="1000000") as process:
            github.app.callback_urls = [f"{process.url}/review/callback"]
            yield github, process


async def measure(folder: Path, documents: Sample, parts: Sequence[str], each: int) -> None:
    texts = searches(documents.held_out, each)
    numbers = [it.issue.number for it in documents.threads if it.issue.state == "open"][-10:]
    async with serving(folder, documents) as (github, process):
        token = github.personal_token("maintainer")
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
        async with httpx.AsyncClient(base_url=process.url, headers=headers, timeout=600, follow_redirects=True) as http:
            caller = Caller(http)
            click.echo(f"{'ms':32} calls      p50      p95     most")
            await timed("the first search after a start", [caller.api("search", text="error")])
            measures = {
                "searches": partial(time_searches, caller, texts),
                "calls": partial(time_calls, caller, texts, numbers),
                "pages": partial(time_pages, caller, texts, numbers),
                "webhooks": partial(time_webhooks, caller, texts, github, process.webhook_url),
            }
            for part in parts or measures:
                await measures[part]()
        click.echo(f"memory: {await process.metric(MEMORY) / 2**20:.0f} MB")


@click.command(help=__doc__)
@click.argument("trackers", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(["searches", "calls", "pages", "webhooks"]))
@click.option("--store", type=click.Path(path_type=Path), required=True, help="Kept, as it takes minutes to fill.")
@click.option("--documents", default=100_000, show_default=True)
@click.option("--searches", "each", default=50, show_default=True, help="Of each kind.")
def main(trackers: Path, parts: Sequence[str], store: Path, documents: int, each: int) -> None:
    folder = store.absolute() / str(documents)
    folder.mkdir(parents=True, exist_ok=True)
    asyncio.run(measure(folder, sample(trackers, documents), parts, each))


if __name__ == "__main__":
    main()
