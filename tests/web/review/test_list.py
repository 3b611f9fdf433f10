"""The inbox's search, and its list over several repositories."""

import re

import pytest
from playwright.async_api import expect

from tests.harness import sqlite_only
from tests.needs import sentence_model
from tests.reviewing import BASE, history, press, sign_in

PAST = history(
    ("Printer jams on thick paper", "The tray reports error 404 at 100%."),
    ("Übersicht is empty", "Nothing shows on the first page."),
    ("Paper size is forgotten", "It falls back to a thick border."),
    ("The program is far too slow to start", "It takes a minute."),
)
PAST[0] |= {"state": "closed", "closed_at": "2024-02-01T00:00:00Z", "labels": ["bug"]}
PAST[1] |= {"comments": [{"body": "filler " * 600 + "Try firmware 2.4.1 for the printer."}]}
GADGETS = history(("The lid rattles", "Its paper lining is loose."), ("The hinge squeaks", ""))


async def listed(visitor, q="", **query):
    """Those that are only similar end in a tilde."""
    html = (await visitor.http.get(f"{BASE}/inbox", params={"q": q, **query})).text
    rows = re.findall(r"^\s*(?:acme/)?(\w*#\d+) · (.*?)</a>", html, re.MULTILINE | re.DOTALL)
    return " ".join(name + "~" * ("Similar" in rest) for name, rest in rows)


async def test_a_search_takes_in_closed_issues_replies_and_qualifiers(site, bot, github):
    repo = await bot.install(history=PAST)
    visitor = await site.visitor("maintainer")
    for q, found in {
        "PRINTER": "#1 #2",
        "2.4.1": "#2",
        "übersicht": "#2",
        "100%": "#1",
        "1_0": "",
        "jammed printers": "#1~",
        '"thick paper"': "#1",
        "paper -printer": "#3",
        "printer in:title": "#1",
        "printer is:open": "#2",
        "label:bug": "#1",
        "is:open -author:reporter-2 sort:created-asc": "#3 #4",
        "404": "#1",
        "#1": "#1",
        f"{github.web_url}/acme/widgets/issues/1#issuecomment-1": "#1",
        f"{github.web_url}/other/project/issues/1": "",
    }.items():
        assert await listed(visitor, q) == found, q
    assert [await listed(visitor, "paper", **it) for it in ({"show": "all"}, {"label": "bug"})] == ["#3", "#1"]
    assert "See 1 other result" in (await visitor.get(f"{BASE}/inbox?q=label:bug&show=waiting")).text
    assert "is: takes one of open" in (await visitor.get(f"{BASE}/inbox?q=is:shut")).text

    github.delete_comment(repo.issues[2].comments[0])
    github.delete_issue(repo.issues[1])
    await bot.settle()
    assert await listed(visitor, "printer") == ""


@pytest.mark.slow
@sqlite_only
async def test_a_search_finds_what_means_the_same_in_other_words(site, start_bot, github):
    await site.bot.stop()
    site.bot = bot = await start_bot(sentence_model=sentence_model())
    github.app.callback_urls = [f"{bot.url}/review/callback"]
    await bot.install(history=PAST)
    assert await listed(await site.visitor("maintainer"), "application launches sluggishly") == "#4~"


async def test_one_list_has_the_repositories_that_the_maintainer_may_triage_now(site, bot, github):
    await bot.install(history=PAST, roles={"triager": "triage"})
    visitor = await site.visitor("triager")
    gadgets = await bot.install("acme/gadgets", GADGETS, roles={"triager": "triage"}, private=True)
    await bot.install("acme/secrets", GADGETS, roles={"triager": "read"})
    assert (await visitor.get("/review/acme/gadgets/inbox")).status == 200
    assert re.findall(r"acme/\w+", (await visitor.get("/review")).text) == ["acme/gadgets", "acme/widgets"]

    assert await listed(visitor) == "#4 #3 #2"
    assert await listed(visitor, all=1) == "widgets#4 widgets#3 gadgets#2 widgets#2 gadgets#1"
    assert await listed(visitor, "paper sort:created", all=1) == "widgets#3 gadgets#1 widgets#1"
    assert await listed(visitor, "paper repo:acme/gadgets") == "gadgets#1"
    assert (await visitor.get(f"{BASE}/inbox?q=acme/gadgets%232")).response.url.path == "/review/acme/gadgets/inbox"

    del gadgets.roles["triager"]
    for query in ("all=1", "all=1&q=lid", "all=1&issue=acme/gadgets%231", "q=repo:acme/secrets"):
        page = await visitor.get(f"{BASE}/inbox?{query}")
        assert (page.response.url.path, "rattles" in page.text) == (f"{BASE}/inbox", False)


@pytest.mark.slow
@sqlite_only
async def test_the_keys_an_undo_and_a_refusal_cross_from_one_repository_to_the_next(site, bot, github, page):
    widgets, _ = await bot.install(history=PAST[:2]), await bot.install("acme/gadgets", GADGETS)
    await sign_in(page, bot)
    await page.get_by_role("link", name="one inbox for all").click()
    title, status = page.locator(".opened-issue > h2"), page.locator("#last [role=status]")
    await expect(title).to_have_text("The hinge squeaks")
    await press(page, "f")
    await expect(title).to_have_text("Übersicht is empty")
    await expect(status).to_have_text("acme/gadgets: Finished #2.")
    await press(page, "u")
    await expect(title).to_have_text("The hinge squeaks")
    await press(page, "j")

    github.faults.add("forbidden", on="issues/create-comment")
    await page.keyboard.press("q")
    await page.keyboard.type("Which page?")
    await press(page, "Enter")
    await expect(title).to_have_text("The lid rattles")
    await expect(page.locator("#refusals")).to_contain_text(re.compile("acme/widgets.*refused to ask on #2", re.S))
    await page.get_by_role("button", name="Dismiss").click()
    await expect(page.locator("#refusals")).to_be_empty()
    await expect(title).to_have_text("The lid rattles")
    assert widgets.issues[2].bot_comments == []
