"""The inbox's selection and its own reply, in a real browser."""

import pytest
from playwright.async_api import expect

from tests.browser import PHONE
from tests.harness import sqlite_only
from tests.reports import HANG, SEGFAULT, TYPO
from tests.reviewing import INBOX, history, press, sign_in

pytestmark = [sqlite_only, pytest.mark.slow]


def replies(repo):
    return [[it.body for it in each.comments if it.author.login == "maintainer"] for each in repo.issues.values()]


async def click(page, target):
    async with page.expect_navigation():
        await target.click()


async def test_a_selection_has_its_own_reply_in_view_and_an_issue_keeps_its_draft(site, bot, page):
    repo = await bot.install(history=history(TYPO, HANG, SEGFAULT, *((f"Wish {n}", "") for n in range(15))))
    await page.set_viewport_size(PHONE)
    await sign_in(page, bot, f"{INBOX}?issue=1")
    box = page.locator("#words")
    await box.fill("Only for the first.")
    await click(page, page.get_by_role("link", name="← Inbox"))
    await page.get_by_label("Select #2").check()
    await expect(box).to_have_value("")
    await box.fill("Thought better of it.")
    await page.locator("#unselect").click()
    await expect(box).to_have_value("Only for the first.")

    await page.get_by_label("Select #2").check()
    await expect(box).to_have_value("")
    await box.fill("For both.")
    await page.get_by_label("Select #3").check()
    await page.evaluate("scrollTo(0, 0)")
    await expect(box).to_be_in_viewport(ratio=1)
    await page.keyboard.press("e")
    await expect(page.locator(".menu[open] blockquote")).to_have_text("For both.")
    await click(page, page.get_by_role("button", name="Close as completed"))
    await bot.settle()
    assert replies(repo)[:4] == [[], ["For both."], ["For both."], []]
    await page.goto(f"{bot.url}{INBOX}?issue=1")
    await expect(box).to_have_value("Only for the first.")


async def test_a_selections_reply_comes_back_after_an_undo_a_reload_and_a_refusal(site, bot, page):
    repo = await bot.install(history=history(TYPO, HANG, SEGFAULT))
    await sign_in(page, bot, INBOX)
    box, ticked = page.locator("#words"), page.get_by_role("checkbox", checked=True)
    for _ in range(2):
        await page.keyboard.press("x")
        await press(page, "j")
    await page.keyboard.type("rIs it still so?")
    await press(page, "Control+Enter")
    await expect(box).to_have_value("")
    await press(page, "u")
    await expect(box).to_have_value("Is it still so?")
    await bot.settle()
    await page.reload()
    await expect(box).to_have_value("Is it still so?")
    await expect(ticked).to_have_count(2)

    await bot.say(repo.issues[3], "One more thing.", by="passer-by")
    await press(page, "Control+Enter")
    await bot.settle()
    assert replies(repo) == [[], ["Is it still so?"], []]
    await page.goto(f"{bot.url}{INBOX}?issue=2")
    await expect(box).to_have_value("")
    await click(page, page.get_by_role("link", name="Open #3"))
    await expect(box).to_have_value("Is it still so?")
    await expect(page.locator("#unselect")).to_contain_text("1 selected")
    await press(page, "Control+Enter")
    await bot.settle()
    assert replies(repo) == [[], ["Is it still so?"], ["Is it still so?"]]


async def test_each_repository_keeps_its_selection_and_its_reply(site, bot, page):
    widgets = await bot.install(history=history(TYPO, HANG))
    gadgets = await bot.install("acme/gadgets", history(TYPO, HANG))
    await sign_in(page, bot, f"{INBOX}?all=1&issue=2")
    box = page.locator("#words")
    await page.keyboard.type("xrFor widgets.")
    await page.keyboard.press("Escape")
    await press(page, "j")
    await expect(page.locator("[data-subject]")).to_have_attribute("data-subject", "acme/gadgets#1")
    await expect(page.get_by_title("#2 stays selected")).to_be_checked()
    await expect(box).to_have_value("")
    await page.keyboard.press("x")
    await press(page, "j")
    await expect(page.get_by_label("Select #2")).to_be_checked()
    await press(page, "Control+Enter")
    await bot.settle()
    assert (replies(widgets), replies(gadgets)) == ([[], ["For widgets."]], [[], []])
    await expect(page.get_by_title("#1 stays selected")).to_be_checked()
