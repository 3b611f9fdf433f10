"""A real Chromium for tests: `from tests.browser import page  # noqa: F401`, then ask for `page`."""

import pytest
from playwright.async_api import expect

from tests.chromium import DESKTOP, PHONE, chromium, find_chromium
from tests.needs import require

__all__ = ["DESKTOP", "PHONE", "page"]

PATIENCE_MS = 30_000


@pytest.fixture
async def page():
    """A desktop tab. A script error, or anything that the content security policy blocks, fails the test."""
    require(find_chromium(), "Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    errors, logged = [], []
    async with chromium() as browser:
        tab = await (await browser.new_context(viewport=DESKTOP)).new_page()
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.on("console", lambda line: logged.append(line.text))
        yield tab
    assert errors + [line for line in logged if "Content Security Policy" in line] == []
