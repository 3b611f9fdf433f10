"""A real Chromium for tests: `from tests.browser import page  # noqa: F401`, then ask for `page`."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import Browser, Page, ViewportSize, async_playwright, expect

from tests.needs import require

DESKTOP: ViewportSize = {"width": 1280, "height": 800}
PHONE: ViewportSize = {"width": 390, "height": 844}
PATIENCE_MS = 30_000
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",  # nothing beyond loopback
]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        try:
            yield browser
        finally:
            await browser.close()


@pytest.fixture
async def page() -> AsyncIterator[Page]:
    """A desktop tab. A script error, or anything that the content security policy blocks, fails the test."""
    require(find_chromium(), "Chromium")  # type: ignore[no-untyped-call]
    expect.set_options(timeout=PATIENCE_MS)
    errors: list[str] = []
    logged: list[str] = []
    async with chromium() as browser:
        tab = await (await browser.new_context(viewport=DESKTOP)).new_page()
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.on("console", lambda line: logged.append(line.text))
        yield tab
    assert errors + [line for line in logged if "Content Security Policy" in line] == []
