"""For tests of the review pages: `from tests.reviewing import site  # noqa: F401`."""

import re
import ssl
from contextlib import AsyncExitStack
from dataclasses import dataclass
from html.parser import HTMLParser

import httpx
import pytest
from playwright.async_api import expect

from tests.reports import KEY_ERROR, KEY_ERROR_REWORDED, TYPO
from tracetriage.commands import clicks
from tracetriage.domain.job import BacklogJob
from tracetriage.web.review import thread

BASE = "/review/acme/widgets"
INBOX = f"{BASE}/inbox"
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading them is slow, and all is plain HTTP


def history(*reports):
    """Open issues from before the installation, a day apart and each by someone else."""
    return [
        {
            "title": title,
            "body": body,
            "user": {"login": f"reporter-{day}"},
            "created_at": f"2024-01-{day:02}T12:00:00Z",
        }
        for day, (title, body) in enumerate(reports, 1)
    ]


ONE_PAIR = history(KEY_ERROR, TYPO, KEY_ERROR_REWORDED)  # 3 repeats 1


class Page(HTMLParser):
    """An answer's text, its tags, and the hidden fields of its forms."""

    def __init__(self, response):
        super().__init__()
        self.response, self.status = response, response.status_code
        self.fields, self.tags, self._texts = {}, [], []
        self.feed(response.text)
        self.text = " ".join("".join(self._texts).split())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        if attributes.get("type") == "hidden" or attributes.get("name") == "decision":
            self.fields.setdefault(attributes["name"], attributes["value"])

    def handle_endtag(self, tag):
        if tag in ("dt", "dd", "strong"):
            self._texts.append(" ")

    def handle_data(self, data):
        self._texts.append(data)


@dataclass
class Visitor:
    """A browser without the browser."""

    http: httpx.AsyncClient

    async def get(self, path=BASE):
        return Page(await self.http.get(path))

    async def post(self, path, **fields):
        return Page(await self.http.post(path, data=fields))

    async def submit(self, path, on=BASE, **fields):
        return await self.post(path, **(await self.get(on)).fields | fields)

    async def answer(self, answer, **fields):
        return await self.submit(f"{BASE}/decide", answer=answer, **fields)

    async def undo(self):
        return await self.submit(f"{BASE}/undo")


async def listed(visitor, query=""):
    html = (await visitor.get(f"{INBOX}?{query}")).response.text
    return [int(number) for number in re.findall(r"^\s*#(\d+) · ", html, re.MULTILINE)]


async def sign_in(page, bot, path="/review", login="maintainer"):
    await page.goto(bot.url + path)
    await page.get_by_role("link", name="Sign in with GitHub").click()
    await page.get_by_role("button", name=login).click()
    await expect(page.get_by_role("button", name="Sign out")).to_be_visible()


async def press(page, key):
    """And wait for the page that follows."""
    async with page.expect_navigation():
        await page.keyboard.press(key)


@dataclass
class Site:
    bot: object
    clients: AsyncExitStack

    async def visitor(self, login=None):
        client = httpx.AsyncClient(
            base_url=self.bot.url, follow_redirects=True, trust_env=False, verify=NO_CERTIFICATES, timeout=60
        )
        http = await self.clients.enter_async_context(client)
        if login:
            choice = await http.get("/review/login")
            await http.post(choice.url, data={"login": login})
        return Visitor(http)

    async def match_backlog(self, repo):
        """What follows each sync."""
        await self.bot.service.queue.put(BacklogJob.about(await self.bot.store.repositories.get(repo.id)))
        await self.bot.settle()


@pytest.fixture
async def site(bot, github, monkeypatch):
    monkeypatch.setattr(clicks, "GRACE_SECONDS", 0)
    monkeypatch.setattr(thread, "GITHUB_SECONDS", 60)  # or a slow machine would be shown the stored copy
    github.app.callback_urls = [f"{bot.url}/review/callback"]
    async with AsyncExitStack() as clients:
        yield Site(bot, clients)
