"""How long each review page takes to load in Chromium, with a real history imported from the fake GitHub.

python -m benchmarks.pages TRACKERS/uv.jsonl.gz --store .cache/pages --screenshots .cache/shots
"""

import asyncio
import gzip
import json
import time
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, Literal
from urllib.parse import urlencode

import click
from playwright.async_api import Page

from tests.chromium import DESKTOP, PHONE, chromium
from tests.fake_github import FakeGitHub
from tracetriage.files.histories import files_beside
from tracetriage.jobs.service import Service
from tracetriage.settings import Settings
from tracetriage.web.server import serving

LOADS = 5
SEARCHES = [
    *("error install", "hardlink", "cache too big", "how do I upgrade all my dependencies", "proxy -windows"),
    *(
        '"permission denied" is:open',
        "is:closed label:bug",
        "slow in:title",
        "#1495",
        "python 3.13 no:assignee",
        "lock",
    ),
]
LONG_THREAD = 500  # replies, which are the history's latest
NEW_ISSUES = 40  # the history's last are opened after the installation, so that there are comments to show
LOAD_TIME = "performance.getEntriesByType('navigation')[0].loadEventStart"
TIME_A_KEY = """() => { window.shown = new Promise((done) => addEventListener("keydown", (key) => {
  const drawn = () => requestAnimationFrame(() => done(performance.now() - key.timeStamp));
  new MutationObserver(drawn).observe(document.documentElement, { childList: true });
}, { once: true })); }"""
SCHEMES: tuple[Literal["dark", "light"], ...] = ("dark", "light")


async def _settle(github: FakeGitHub, service: Service) -> None:
    await asyncio.sleep(1)
    await github.delivered()
    while await service.queue.waiting():  # noqa: ASYNC110
        await asyncio.sleep(1)


async def _browser_cpu(page: Page) -> float:
    """Seconds so far, over all its processes."""
    assert page.context.browser
    session = await page.context.browser.new_browser_cdp_session()
    return float(sum(each["cpuTime"] for each in (await session.send("SystemInfo.getProcessInfo"))["processInfo"]))


def _print(name: str, times: list[float], cpu: float, browser_cpu: float) -> None:
    each = 1000 / len(times)
    click.echo(f"{name:12} {median(times):9.0f} {max(times):10.0f} {cpu * each:14.0f} {browser_cpu * each:14.0f}")


async def _measure(page: Page, name: str, urls: str | list[str], screenshots: Path | None) -> None:
    times, browser_began, began = [], await _browser_cpu(page), time.process_time()
    for url in [urls] * LOADS if isinstance(urls, str) else urls:
        response = await page.goto(url)
        if not (response and response.ok):
            raise click.ClickException(f"{url} did not load")
        times.append(await page.evaluate(LOAD_TIME))
    _print(name, times, time.process_time() - began, await _browser_cpu(page) - browser_began)
    await _shoot(page, name, screenshots)


async def _shoot(page: Page, name: str, folder: Path | None) -> None:
    """It ends as it began, on a light desktop."""
    for (device, size), scheme in product([("phone", PHONE), ("desktop", DESKTOP)], SCHEMES) if folder else ():
        await page.set_viewport_size(size)
        await page.emulate_media(color_scheme=scheme)
        await page.screenshot(path=f"{folder}/{name}-{device}-{scheme}.png")


async def _measure_keys(page: Page, name: str, url: str, keys: str) -> None:
    """From the key to the next page's first frame. Each answer is undone, so the store stays as it was."""
    await page.goto(url)
    times, browser_began, began = [], await _browser_cpu(page), time.process_time()
    for key in keys * LOADS:
        await page.evaluate(TIME_A_KEY)
        await page.keyboard.press(key)
        times.append(await page.evaluate("window.shown"))
    cpu, browser_cpu = time.process_time() - began, await _browser_cpu(page) - browser_began
    _print(name, times, cpu, browser_cpu)


async def _visit(url: str, report: str, long_thread: int, screenshots: Path | None) -> None:
    base = f"{url}/review/acme/widgets"
    async with chromium() as browser:
        page = await browser.new_page(viewport=DESKTOP)
        page.set_default_timeout(120_000)
        click.echo("page         median ms slowest ms service CPU ms browser CPU ms")
        await _measure(page, "sign-in", f"{url}/review", screenshots)
        await page.get_by_role("link", name="Sign in with GitHub").click()
        await page.get_by_role("button", name="maintainer").click()
        await page.wait_for_url(f"{url}/review")
        await _measure(page, "repositories", f"{url}/review", screenshots)
        for name, path, link in [
            ("inbox", "/inbox", ("opened", ".waiting a:nth-of-type(2)")),
            ("all", "/inbox?all=1", None),
            ("pairs", "", None),
            ("maybe fixed", "/fixed", None),
            ("pulls", "/pulls", None),
            ("held", "/held", None),
            ("problems", "/groups?kind=problem", None),
            ("crashes", "/groups", ("draft", ".group [href$=draft]")),
            ("crashes", "/groups", ("settle", ".group [href*=settle]")),
            ("backlog", "/apply", ("apply", ".list a")),
            ("scoreboard", "/scoreboard", None),
            ("log", "/issues", ("why", ".entry")),
            ("try", "/try", None),
        ]:
            await _measure(page, name, base + path, screenshots)
            if link and await page.locator(link[1]).count():
                await _measure(page, link[0], f"{url}{await page.get_attribute(link[1], 'href')}", screenshots)
        await _measure(page, "search", [f"{base}/inbox?{urlencode({'q': each})}" for each in SEARCHES], screenshots)
        # Nothing of it has been rendered yet, so its slowest load is the first.
        await _measure(page, "500 replies", f"{base}/inbox?issue={long_thread}", screenshots)
        await _measure_keys(page, "next", f"{base}/inbox", "jj")  # each issue is shown for the first time
        await _measure_keys(page, "finish, undo", f"{base}/inbox", "fu")
        await page.goto(f"{base}/try")
        await page.get_by_label("Report").fill(report)
        async with page.expect_navigation():
            await page.get_by_role("button", name="Show the comment").click()
        click.echo(f"{'tried, once':12} {await page.evaluate(LOAD_TIME):9.0f}")
        await _shoot(page, "tried", screenshots)


def _lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


async def _run(history: Path, store: Path, screenshots: Path | None) -> None:
    lines = _lines(history)
    async with FakeGitHub() as github:
        github.limits.enabled = False
        repo = github.create_repository(files={".github/tracetriage.yml": "mode: review"})
        github.seed(repo, lines[:-NEW_ISSUES])
        pulls, releases, *_ = files_beside(history).values()
        github.seed(repo, _lines(pulls) if pulls.exists() else [])
        github.seed_releases(repo, _lines(releases) if releases.exists() else [])
        github.install(repo)
        values = {name.lower(): value for name, value in github.environment().items()}
        settings = Settings.model_validate(
            values | {"data_dir": store, "database_url": None, "upstream_api_url": None, "host": "127.0.0.1", "port": 0}
        )
        async with serving(settings) as running:
            settings.public_url = running.url
            await _settle(github, running.service)
            long_thread = github.open_issue(repo, "A long thread", "It has the history's latest replies.")
            replies = [reply for line in lines for reply in line.get("comments", ())][-LONG_THREAD:]
            for reply in replies:
                github.comment(long_thread, reply["body"], by=reply["user"]["login"])
            github.webhook_url = f"{running.url}/api/github/webhooks"
            github.comment(long_thread, "This one's webhook has the thread copied.")
            for line in lines[-NEW_ISSUES:]:
                github.open_issue(repo, line["title"], line["body"], by=(line.get("user") or {}).get("login"))
            await _settle(github, running.service)
            suggestions = await running.service.store.suggestions.all(repo.id)
            click.echo(f"{len(lines)} issues, {len(suggestions)} suggestions")
            await _visit(running.url, lines[-1]["body"] or lines[-1]["title"], long_thread.number, screenshots)


@click.command(help=__doc__)
@click.argument("history", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--store", type=click.Path(path_type=Path), required=True, help="Kept, so a second run needs no import.")
@click.option("--screenshots", type=click.Path(path_type=Path), help="Save each page, on a desktop and on a phone.")
def main(history: Path, store: Path, screenshots: Path | None) -> None:
    asyncio.run(_run(history, store, screenshots))


if __name__ == "__main__":
    main()
