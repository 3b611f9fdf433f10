"""Every page passes axe-core's checks, on a light desktop and on a dark phone."""

import asyncio

import pytest

from tests.browser import DESKTOP, PHONE, page  # noqa: F401
from tests.evaluate.backtest.past import LINES, backtest, saved
from tests.fixing import ROUNDING, ROUNDING_FIX, SNAPPING, SNAPPING_FIX
from tests.harness import sqlite_only
from tests.labelled import STAFF, labelled_history
from tests.needs import ROOT, require
from tests.reports import CONFIG, DEVICE_ASSERT, KEY_ERROR, KEY_ERROR_REWORDED
from tests.reviewing import BASE, sign_in, site  # noqa: F401
from tests.web.setup.test_setup import fresh  # noqa: F401

pytestmark = pytest.mark.slow

AXE = ROOT / ".cache" / "axe" / "axe.min.js"
RUN = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
  (fault) => `${fault.id}: ${fault.nodes.slice(0, 3).map((node) => node.html.slice(0, 150)).join(" | ")}`)"""


@pytest.fixture
async def check(page):  # noqa: F811
    """Checks the page that is shown. The faults of all pages are reported together."""
    require(AXE.exists(), "axe-core, which .ci/fetch-schemas downloads")
    await page.add_init_script(path=AXE)
    faults = []

    async def run():
        for size, scheme in [(PHONE, "dark"), (DESKTOP, "light")]:
            await page.set_viewport_size(size)
            await page.emulate_media(color_scheme=scheme)
            faults.extend(f"{page.url} ({scheme}) {fault}" for fault in await page.evaluate(RUN))
        return faults

    return run


@sqlite_only
async def test_the_review_pages(site, bot, github, page, check):  # noqa: F811
    repo = await bot.install(history=labelled_history(), files={CONFIG: "mode: review"}, roles=STAFF)
    await bot.install("acme/gadgets", history=[{"title": "The lid rattles"}])
    reports = [KEY_ERROR, KEY_ERROR_REWORDED, DEVICE_ASSERT, SNAPPING, ROUNDING]
    first, second, *_ = [await bot.open_issue(repo, *each, by=f"user-{n}") for n, each in enumerate(reports)]
    github.comment(second, "| a | b |\n|---|---|\n| 1 | 2 |\n\n- [x] Tried again", by="bystander")
    github.merge(github.open_pull_request(repo, *SNAPPING_FIX))
    github.open_pull_request(repo, *ROUNDING_FIX)
    await bot.settle()
    await site.match_backlog(repo)

    await page.goto(f"{bot.url}/review")
    await check()
    await sign_in(page, bot)
    await check()
    paths = [
        *("/inbox", f"/inbox?issue={second.number}", "/inbox?all=1&q=lid+rattles", "/inbox?q=is:what"),
        *(
            "",
            "/fixed",
            "/pulls",
            "/held",
            "/exposed",
            "/replies",
            "/scoreboard",
            "/issues",
            f"/issues/{second.number}",
        ),
        *("/groups", f"/groups/{first.number}/draft", f"/groups/{first.number}/settle"),
        *("/apply", "/apply?problem=cuda-device-assert", "/try"),
    ]
    for path in paths:
        assert (await page.goto(bot.url + BASE + path)).ok, path
        await check()
    await page.goto(f"{bot.url}{BASE}/inbox?issue={second.number}")
    await page.keyboard.press("o")
    await page.locator(".peek .markdown").first.wait_for()
    await page.keyboard.press("Shift+L")
    await page.locator(".menu [role=option]").first.wait_for()
    await check()
    await page.goto(f"{bot.url}{BASE}/try")
    await page.get_by_label("Report").fill(KEY_ERROR[1])
    async with page.expect_navigation():
        await page.get_by_role("button", name="Show the comment").click()
    assert not (faults := await check()), "\n".join(faults)


async def test_the_set_up_pages(fresh, github, page, check):  # noqa: F811
    repo = github.create_repository("maintainer/widgets", organisation=False)
    async with fresh() as running:
        for address in (running.url, running.setup_link):
            await page.goto(address)
            await check()
        await page.get_by_label("Organisation").press("Enter")
        await page.get_by_role("button", name="Create GitHub App").click()
        await page.get_by_role("link", name="Pause updates").click()
        await page.get_by_role("link", name="Resume updates").wait_for()
        await check()
        github.install(repo)
        await page.get_by_role("link", name="Resume updates").click()
        await page.get_by_role("heading", name="maintainer/widgets").wait_for()
        await page.goto(f"{running.url}/setup/status?still")
        assert not (faults := await check()), "\n".join(faults)


async def test_the_backtests_page(tmp_path, page, check):  # noqa: F811
    await asyncio.to_thread(backtest, saved(tmp_path, LINES), "--repository", "a/b", "--out", tmp_path / "page.html")
    await page.goto((tmp_path / "page.html").as_uri())
    await page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert not (faults := await check()), "\n".join(faults)
