"""Two maintainers on one pair, and answers of which GitHub takes only a part."""

import asyncio
import math

import pytest
from playwright.async_api import expect

from tests.harness import sqlite_only
from tests.reports import CONFIG, KEY_ERROR
from tests.reviewing import BASE, ONE_PAIR, history, press, sign_in
from tracetriage.jobs import backlog

PROBLEM = {
    ".github/tracetriage/problems/old-layout.yml": "issue: 1\nsigns: [grid_columns]\nadvice: Save it in 2.0 first.\n",
    CONFIG: "labels: {problems: {old-layout: [layout, known]}}",
}
APPLY = f"{BASE}/apply?problem=old-layout"


@pytest.mark.parametrize("answers", [("duplicate", "not-duplicate"), ("not-duplicate", "duplicate")])
async def test_of_a_close_and_a_rejection_at_once_one_is_refused(site, bot, github, answers):
    repo = await bot.install(history=ONE_PAIR, roles={"triager": "triage"})
    people = [await site.visitor(login) for login in ("maintainer", "triager")]
    forms = [(await each.get()).fields for each in people]
    pages = await asyncio.gather(
        *(it.post(f"{BASE}/decide", **form, answer=said) for it, form, said in zip(people, forms, answers, strict=True))
    )
    await bot.settle()
    assert sum("nothing was changed" in page.text for page in pages) == 1
    (verdict,) = (each for each in await bot.store.verdicts.of(repo.id) if each.review_id)
    is_closed = repo.issues[3].state == "closed"
    assert is_closed == (verdict.kind == "duplicate")
    score = (await people[0].get(f"{BASE}/scoreboard")).text
    assert f"Confirmed {is_closed:d}" in score and f"Rejected {not is_closed:d}" in score


@sqlite_only
async def test_the_inbox_does_not_reject_a_pair_that_a_colleague_has_closed(site, bot):
    await bot.install(history=ONE_PAIR, roles={"triager": "triage"})
    await (await site.visitor("maintainer")).answer("duplicate")
    late = await (await site.visitor("triager")).submit(f"{BASE}/inbox", issue=3, answer="not-duplicate", value=1)
    assert "answered already" in late.text


@pytest.mark.slow
@sqlite_only
async def test_a_close_or_an_undo_whose_note_is_refused_says_what_stands(site, bot, github, page):
    repo = await bot.install(history=ONE_PAIR)
    await sign_in(page, bot, BASE)
    github.faults.add("502", on="issues/create-comment")
    github.faults.add("forbidden", on="issues/create-comment", times=math.inf)
    await press(page, "d")
    await expect(page.locator("#refusals")).to_contain_text("Closed #3, but GitHub refused the note")
    await expect(page.get_by_role("status")).to_have_text("Closed #3, keeping #1.")
    await press(page, "u")
    await expect(page.locator("#refusals")).to_contain_text("Reopened #3, but GitHub refused the note")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Is #3 the same as #1?")
    await expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    await page.get_by_role("button", name="Dismiss").click()
    await expect(page.locator("#refusals")).to_be_empty()
    assert (repo.issues[3].state, await bot.store.verdicts.of(repo.id)) == ("open", [])


@sqlite_only
async def test_apply_closes_no_pair_that_staff_rejected(site, bot):
    repo = await bot.install(history=history(*[KEY_ERROR] * 3), files=PROBLEM)
    await bot.say(repo.issues[2], "/triage not-duplicate #1")
    visitor = await site.visitor("maintainer")
    boxes = {
        tag["name"]: "checked" in tag for _, tag in (await visitor.get(APPLY)).tags if tag.get("type") == "checkbox"
    }
    assert boxes == {"issue-3": True, "issue-2": False, "issue-1": False}
    page = await visitor.submit(f"{BASE}/settle", on=APPLY, keep=1, **{"issue-2": "on", "issue-3": "on"})
    await bot.settle()
    assert "no duplicate of that issue" in page.text
    assert {each.state for each in repo.issues.values()} == {"open"}


async def test_apply_takes_back_its_own_labels_and_shows_a_refusal(site, bot, github):
    lines = history(*[KEY_ERROR] * 3)
    lines[1]["labels"] = ["known"]
    repo = await bot.install(history=lines, files=PROBLEM, labels=["layout", "known"])
    visitor, bot.service.settings.max_attempts = await site.visitor("maintainer"), 2

    async def send(path, **fields):
        await visitor.submit(f"{BASE}/{path}", on=APPLY, **fields)
        await bot.settle()
        return [sorted(repo.issues[number].labels) for number in (2, 3)]

    assert await send("apply", **{"issue-2": "on", "issue-3": "on"}) == [["known", "layout"]] * 2
    assert await send("undo") == [["known"], []]
    github.faults.add("forbidden", on="issues/create-comment", times=math.inf)
    assert await send("apply", **{"issue-3": "on"}) == [["known"], ["known", "layout"]]
    assert "GitHub refused a write on #3" in (await visitor.get(APPLY)).text
    assert await send("undo") == [["known"], []]
    github.faults.clear()
    github.faults.add("forbidden", on="issues/create-comment")
    await send("apply", **{"issue-3": "on"})
    assert (len(repo.issues[3].bot_comments), "refused" in (await visitor.get(APPLY)).text) == (1, False)


@sqlite_only
async def test_groups_do_not_wait_for_the_matching_and_its_first_pass_is_not_restarted(site, bot, github, monkeypatch):
    monkeypatch.setattr(backlog, "BATCH", 1)
    visitor, match, order, pages = await site.visitor("maintainer"), backlog.Backlog._match, [], []

    async def watched(self, installed, batch):
        order.append(batch[0].number)
        pages.append((await visitor.get(f"{BASE}/groups")).text)
        await match(self, installed, batch)
        if len(order) == 1:
            await bot.store.backlogs.outdate(installed.repository.id)

    monkeypatch.setattr(backlog.Backlog, "_match", watched)
    await bot.install(history=ONE_PAIR)
    assert order[:3] == [3, 2, 1]
    assert "still being read and matched" in pages[0] and "2 reports" in pages[0]
    assert "still being" not in (await visitor.get(f"{BASE}/groups")).text
