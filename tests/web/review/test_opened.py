"""The inbox's opened issue, in a real browser."""

import asyncio
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.browser import DESKTOP, PHONE
from tests.harness import sqlite_only
from tests.hostile import hostile_markup
from tests.reports import CONFIG, DEVICE_ASSERT, HANG, KEY_ERROR, KEY_ERROR_REWORDED, SEGFAULT, TYPO
from tests.reviewing import INBOX, history, press, sign_in

pytestmark = [sqlite_only, pytest.mark.slow]
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>top.ran=1</script></svg>'


def said(issue):
    return [(each.author.login, each.body) for each in issue.comments]


@pytest.fixture
async def outside():
    """A stranger's host, on loopback, which notes what is asked of it."""
    asked = []

    async def serve(request):
        asked.append((request.path, request.headers.get("Referer")))
        return web.Response(text=PICTURE, content_type="image/svg+xml")

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", serve)
    async with TestServer(app) as server:
        yield str(server.make_url("")), asked


async def test_a_finding_is_read_and_cited_in_a_reply_whose_draft_survives(site, bot, github, page):
    lines = history(
        KEY_ERROR, DEVICE_ASSERT, (KEY_ERROR_REWORDED[0], KEY_ERROR_REWORDED[1] + "\n\nAnd so on." * 900 + " Last.")
    )
    lines[0]["comments"] = [{"body": "Save it **in 2.0** first.", "user": {"login": "maintainer"}}]
    lines[2]["comments"] = [{"body": f"Reply {each}", "user": {"login": f"user{each}"}} for each in range(5)]
    repo = await bot.install(history=lines)
    await sign_in(page, bot, f"{INBOX}?issue=3")
    box, issue = page.get_by_label("Reply as maintainer"), repo.issues[3]
    await expect(page.locator(".thread .post")).to_contain_text(["Last.", *(f"Reply {each}" for each in range(5))])
    await page.keyboard.press("o")
    await expect(page.locator(".found .post.staff .markdown strong")).to_have_text("in 2.0")

    await page.keyboard.type("rfound under *this*:")
    await page.keyboard.press("Control+1")
    await page.keyboard.press("Control+p")
    await expect(page.locator("#preview a")).to_have_attribute("href", f"{github.web_url}/acme/widgets/issues/1")
    await page.reload()
    await expect(box).to_have_value("found under *this*: #1")
    await page.keyboard.press("e")
    await press(page, "2")
    await bot.settle()
    assert (said(issue)[-1], issue.state_reason) == (("maintainer", "found under *this*: #1"), "not_planned")

    await page.keyboard.press("1")
    await expect(box).to_have_value(re.compile("CUDA_LAUNCH_BLOCKING"))  # the known problem's advice
    await page.goto(f"{bot.url}{INBOX}?issue=3")
    await expect(box).to_have_value("")
    await press(page, "u")
    await expect(box).to_have_value("found under *this*: #1")
    await bot.settle()
    assert (len(issue.comments), issue.state) == (5, "open")
    await page.get_by_role("button", name="Sign out").click()
    await expect(page.get_by_role("link", name="Sign in with GitHub")).to_be_visible()
    assert await page.evaluate("localStorage.length") == 0


async def test_an_answers_key_goes_to_the_finding_that_is_open(site, bot, page):
    repo = await bot.install(history=history(KEY_ERROR, KEY_ERROR_REWORDED, KEY_ERROR))
    await sign_in(page, bot, f"{INBOX}?issue=3")
    await page.keyboard.type("oo")
    second = int(re.search(r"#(\d)", await page.locator(".found > li:nth-child(2) > [open] > summary").inner_text())[1])
    await press(page, "d")
    await bot.settle()
    assert repo.issues[3].duplicate_of is repo.issues[second]


async def test_keys_and_text_outlast_a_slow_or_failed_request(site, bot, github, page):
    repo = await bot.install(history=history(TYPO, HANG, SEGFAULT), files={CONFIG: "replies: {thanks: Thanks.}"})
    await sign_in(page, bot, INBOX)
    box, alert, arrived = page.get_by_label("Reply as"), page.locator("#offline"), asyncio.Event()

    async def slowly(route):
        await arrived.wait()
        await route.continue_()

    async def fail(route):
        await arrived.wait()
        await route.fulfill(status=502, body="Bad Gateway")

    async def ahead_of(handler, keys):
        arrived.clear()
        await page.route("**/inbox*", handler, times=1)
        for key in keys:
            await page.keyboard.press(key)
        arrived.set()

    await page.keyboard.type("sfud")  # an open menu takes no other answer's key
    await page.keyboard.press("Escape")
    await ahead_of(slowly, [*"jrfund it", "Backspace"])
    await expect(box).to_have_value("fund i")
    await ahead_of(fail, ["Control+Enter", "f", "j"])
    await expect(alert).to_contain_text(re.compile("status 502.*not carried out: fj"))
    await expect(box).to_have_value("fund i")
    await expect(box).to_be_focused()
    assert await bot.store.verdicts.of(repo.id) == []

    github.faults.add("forbidden", on="issues/create-comment")
    await ahead_of(slowly, ["Control+Enter", "f"])
    await expect(alert).to_contain_text("not carried out: f")  # on an issue that had not been seen
    await expect(page.locator("#refusals")).to_contain_text("GitHub refused to reply on #2")
    await page.get_by_role("link", name="Open #2").click()
    await expect(box).to_have_value("fund i")
    await press(page, "Control+Enter")
    await bot.settle()
    assert said(repo.issues[2]) == [("maintainer", "fund i")]


async def test_two_maintainers_see_what_changed_before_anything_is_written(site, bot, github, page):
    repo = await bot.install(history=history(TYPO, HANG), roles={"ann": "triage"})
    anns = await (await page.context.browser.new_context(viewport=DESKTOP)).new_page()
    await sign_in(page, bot, INBOX)
    await sign_in(anns, bot, INBOX, login="ann")
    github.comment(repo.issues[2], "It also hangs on exit.", by="reporter-2")
    await press(page, "f")
    await expect(page.locator("#changed")).to_contain_text("reporter-2 replied")
    await expect(page.locator(".post.new")).to_contain_text("It also hangs on exit.")

    await anns.reload()
    await anns.keyboard.press("e")
    await press(anns, "1")
    await page.keyboard.type("rWhich version?")
    await press(page, "Control+Enter")
    await expect(page.locator("#changed")).to_contain_text("ann closed it")
    await expect(page.get_by_label("Reply as")).to_have_value("Which version?")
    await bot.settle()
    assert (repo.issues[2].state, len(repo.issues[2].comments)) == ("closed", 1)


async def test_labels_complete_and_a_selection_is_answered_and_undone_as_one(site, bot, github, page):
    repo = await bot.install(history=history(TYPO, HANG, SEGFAULT, KEY_ERROR), labels=["bug"])
    await sign_in(page, bot, INBOX)
    github.define_label(repo, "area: docs")

    async def choose(keys, option):
        await page.keyboard.type(keys)
        await expect(page.locator("[role=option][aria-selected=true]:visible")).to_have_text(option)
        await press(page, "Enter")
        await bot.settle()

    await page.keyboard.type("lbgu\n")
    await expect(page.get_by_role("option", name="No label here matches that.")).to_be_visible()
    await page.keyboard.press("Escape")
    await choose("ldoc", "Add area: docs")
    await page.reload()
    await choose("ldoc", "Remove area: docs")
    assert [each.kind for each in await bot.store.verdicts.of(repo.id)] == ["label", "unlabel"]

    for _ in range(2):
        await page.keyboard.press("x")
        await press(page, "j")
    await page.get_by_label("Select #1").check()
    await choose("a", "Add maintainer")
    await bot.say(repo.issues[1], "Wait, there is more.", by="reporter-1")
    await page.keyboard.type("rOut of scope.")
    await page.keyboard.press("Escape")
    await page.keyboard.press("e")
    await press(page, "2")
    await expect(page.locator("#refusals")).to_contain_text("Did not close #1: reporter-1 replied")
    await bot.settle()
    states = [(each.state, len(each.assignees), len(each.comments)) for each in repo.issues.values()]
    assert states == [("open", 1, 1), ("open", 0, 0), ("closed", 1, 1), ("closed", 1, 1)]
    await expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)
    await press(page, "u")
    await press(page, "u")
    await bot.settle()
    assert [(each.state, each.assignees) for each in repo.issues.values()] == [("open", [])] * 4


async def test_hostile_text_runs_nothing_and_fetches_nothing_until_an_image_is_clicked(site, bot, page, outside):
    host, asked = outside
    attacks, short = hostile_markup(host), f"'\"><img src={host}/t onerror=ran=1>"
    replies = [{"body": each} for each in (*attacks, f"![my screen]({host}/shot.svg)")]
    hostile = (short + KEY_ERROR[0], "\n\n".join([KEY_ERROR[1], *attacks]))
    await bot.install(history=[line | {"labels": [short], "comments": replies} for line in history(hostile, hostile)])
    await sign_in(page, bot, INBOX)
    await page.keyboard.press("o")
    await expect(page.locator(".found .post")).to_have_count(len(replies) + 1)
    await page.get_by_label("Reply as").fill(hostile[1])
    await page.keyboard.press("Control+p")
    await expect(page.locator("#preview .markdown")).to_be_visible()
    await page.keyboard.press("Escape")
    await page.keyboard.press("Shift+L")
    await expect(page.get_by_role("option", name=f"Remove {short}")).to_be_visible()
    await page.keyboard.press("Escape")

    await page.locator(".thread").get_by_role("link", name="my screen").click()
    await expect(page.locator("iframe")).to_have_attribute("height", "30")
    assert (asked, await page.evaluate("window.ran")) == ([("/shot.svg", None)], None)


async def test_on_a_phone_going_back_keeps_the_place_in_the_list(site, bot, page):
    await bot.install(history=[{"title": f"Request {each}"} for each in range(70)])
    await page.set_viewport_size(PHONE)
    await sign_in(page, bot, INBOX)
    for title, go_back in [("Request 30", page.go_back), ("Request 4", page.get_by_role("link", name="← Inbox").click)]:
        row = page.get_by_role("link", name=f"{title} #")
        if title == "Request 4":
            await page.get_by_role("link", name="Older").click()
        await row.click()
        await expect(page.get_by_role("heading", name=title)).to_be_in_viewport()
        await go_back()
        await expect(row).to_be_in_viewport()

    await page.get_by_label("Select #5", exact=True).check()
    await page.locator("summary", has_text="Snooze").click()
    await page.get_by_label("Until this day").fill("2999-01-01")
    await press(page, "Enter")
    await expect(page.get_by_role("status")).to_have_text("Snoozed #5 until 2999-01-01.")
    await expect(page.get_by_role("navigation", name="Issues")).to_be_visible()
