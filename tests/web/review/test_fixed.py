"""The page "Maybe fixed", through the running service."""

import asyncio
import math

import pytest
from playwright.async_api import expect

from tests.browser import PHONE
from tests.fixing import BACKLOG, ROUNDING, ROUNDING_FIX, SNAPPING, SNAPPING_FIX, agrees_on
from tests.harness import sqlite_only
from tests.reports import CONFIG
from tests.reviewing import BASE, press, sign_in
from tracetriage.commands import clicks
from tracetriage.engine.marker import read_ask, without_markers
from tracetriage.jobs import links
from tracetriage.review.fixed import count_fixed, likeliest, load_fixed, waiting
from tracetriage.review.queue import load_queue

FIXED = f"{BASE}/fixed"


@pytest.fixture
async def merged(site, bot, github):
    """A pull request that fixed #1 without naming it, and is in no release yet."""
    files = {CONFIG: "wait_days: 1\nlabels:\n  question: needs info\n"}
    repo = await bot.install(history=BACKLOG, files=files, labels=["needs info"], roles={"triager": "triage"})
    github.release(repo, "v1.0.0")
    pull = github.open_pull_request(repo, *SNAPPING_FIX, files=["canvas/guides.py"])
    github.merge(pull)
    await bot.settle()
    return repo, pull, await site.visitor("maintainer")


async def answer(bot, visitor, choice, on=FIXED):
    page = await visitor.submit(FIXED, on=on, answer=choice)
    await bot.settle()
    (installed,) = await bot.store.repositories.all()
    given = bot.store, installed.repository.id, await load_queue(bot.store, installed.repository.id)
    assert await count_fixed(*given) == len(waiting(await load_fixed(*given)))
    return page


async def undo(bot, visitor):
    page = await visitor.submit(f"{BASE}/undo", on=FIXED)
    await bot.settle()
    return page


def notes(issue):
    return [without_markers(comment.body) for comment in issue.bot_comments]


async def test_a_merge_is_listed_with_its_evidence_and_nothing_is_written(merged):
    repo, pull, visitor = merged
    text = (await visitor.get(FIXED)).text
    for words in (f"Did #{pull.number} fix #1?", "Not released yet", "canvas/guides.py", "Maybe fixed 1", "1 to go"):
        assert words in text
    assert "1 maybe fixed" in (await visitor.get("/review")).text
    assert (repo.issues[1].state, notes(repo.issues[1]), notes(pull)) == ("open", [], [])


@sqlite_only
@pytest.mark.parametrize("many", [2, 200])
async def test_an_import_fills_it_and_only_the_shown_release_is_looked_up(site, bot, github, monkeypatch, many):
    monkeypatch.setattr(links, "MANY", many)
    repo = github.create_repository("acme/widgets")
    github.seed(repo, BACKLOG)
    for fix in (SNAPPING_FIX, ROUNDING_FIX):
        github.merge(github.open_pull_request(repo, *fix))
    github.release(repo, "v1.1.0")
    github.install(repo)
    await bot.settle()
    assert not any("/compare/" in request.path for request in github.requests)
    text = (await (await site.visitor("maintainer")).get(FIXED)).text
    assert "2 to go" in text and "Released in 1.1.0" in text
    assert len({request.path.rpartition("...")[2] for request in github.requests if "/compare/" in request.path}) == 1


@sqlite_only
async def test_a_release_that_cannot_be_told_is_unknown(merged, bot, github):
    repo, _, visitor = merged
    github.faults.add("503", on="repos/compare-commits", times=math.inf)
    github.release(repo, "v1.1.0")
    await bot.settle()
    assert "Release unknown" in (await visitor.get(FIXED)).text
    await answer(bot, visitor, "retest")
    assert notes(repo.issues[1])[0].endswith("Could you try a version that has that change, and say whether it did?")


async def test_closing_and_taking_it_back(merged, bot, github):
    repo, pull, visitor = merged
    issue = repo.issues[1]
    github.release(repo, "v1.1.0")
    await bot.settle()
    assert "No issue to check" in (await answer(bot, visitor, "fixed")).text
    assert (issue.state, issue.state_reason, github.pings(issue)) == ("closed", "completed", [])
    (note,) = notes(issue)
    assert note.startswith("[`maintainer`]") and f"fixed by #{pull.number}, which was released in `1.1.0`" in note
    assert f"fixed by #{pull.number}" in (await visitor.get(f"{BASE}/issues/1")).text

    assert "fix #1?" in (await undo(bot, visitor)).text
    assert issue.state == "open" and ["took that back" in each for each in notes(issue)] == [True]
    assert "fix #1?" in (await visitor.get(FIXED)).text


@sqlite_only
async def test_an_undo_within_the_grace_reaches_nobody(merged, bot, monkeypatch):
    repo, _, visitor = merged
    monkeypatch.setattr(clicks, "GRACE_SECONDS", 2)
    await visitor.submit(FIXED, on=FIXED, answer="fixed")
    await undo(bot, visitor)
    assert (repo.issues[1].state_reason, notes(repo.issues[1])) == (None, [])


@sqlite_only
async def test_the_bot_takes_back_only_its_own_close(merged, bot, github):
    repo, _, visitor = merged
    await answer(bot, visitor, "fixed")
    github.reopen_issue(repo.issues[1])
    await bot.settle()
    assert "No issue to check" in (await visitor.get(FIXED)).text
    github.close_issue(repo.issues[1], by="triager")
    await undo(bot, visitor)
    assert "Did not reopen #1: somebody else has closed it since." in (await visitor.get(FIXED)).text
    assert repo.issues[1].state == "closed"


@sqlite_only
@pytest.mark.parametrize("choice", ["fixed", "retest"])
async def test_an_issue_that_was_closed_meanwhile_gets_no_note(merged, bot, github, choice):
    repo, _, visitor = merged
    github.faults.add_delivery("drop")
    github.close_issue(repo.issues[1], by="triager")
    await answer(bot, visitor, choice)
    assert "#1: somebody had closed it." in (await visitor.get(FIXED)).text
    assert notes(repo.issues[1]) == []


@sqlite_only
async def test_a_refusal_brings_the_row_back_and_a_lost_answer_does_no_harm(merged, bot, github):
    repo, _, visitor = merged
    github.faults.add("forbidden", on="issues/update")
    await answer(bot, visitor, "fixed")
    text = (await visitor.get(FIXED)).text
    assert "GitHub refused to close #1" in text and "fix #1?" in text
    github.faults.add("lost-502", on="issues/update")
    await answer(bot, visitor, "fixed")
    assert (repo.issues[1].state, len(notes(repo.issues[1]))) == ("closed", 1)
    await undo(bot, visitor)
    assert repo.issues[1].state == "open"


@pytest.mark.parametrize("choices", [("fixed", "not-fixed"), ("retest", "retest")])
async def test_of_two_maintainers_at_once_one_is_told(merged, site, bot, choices):
    repo, _, visitor = merged
    visitors = [visitor, await site.visitor("triager")]
    forms = [(await each.get(FIXED)).fields | {"answer": it} for each, it in zip(visitors, choices, strict=True)]
    pages = await asyncio.gather(*(each.post(FIXED, **form) for each, form in zip(visitors, forms, strict=True)))
    await bot.settle()
    assert sum("answered already" in page.text for page in pages) == 1
    assert len(await bot.store.verdicts.of(repo.id)) == 1


async def test_the_question_starts_no_close_and_its_answer_comes_back_to_staff(merged, bot):
    repo, pull, visitor = merged
    issue = repo.issues[1]
    text = (await answer(bot, visitor, "retest")).text
    assert "No issue to check" in text and "Waiting for the reporter" in text
    assert f"#{pull.number} may have fixed this. It is merged, but not released yet." in notes(issue)[0]
    assert not read_ask(issue.bot_comments[0].body).timed
    assert (issue.labels, (await bot.store.waits.get(repo.id, 1)).due_at) == ([], None)
    assert SNAPPING[0] not in (await visitor.get(f"{BASE}/inbox")).text

    await bot.say(issue, "Same here.", by="bystander")
    assert "No issue to check" in (await visitor.get(FIXED)).text
    await asyncio.sleep(1)  # GitHub's times are in seconds
    await bot.say(issue, "It works on the nightly build.", by=issue.author)
    text = (await visitor.get(FIXED)).text
    assert "Answered" in text and "It works on the nightly build." in text
    assert SNAPPING[0] in (await visitor.get(f"{BASE}/inbox?show=answered")).text
    assert issue.state == "open"


@sqlite_only
async def test_a_question_can_be_taken_back_or_followed_by_a_close(merged, bot):
    repo, _, visitor = merged
    await answer(bot, visitor, "retest")
    await undo(bot, visitor)
    assert (notes(repo.issues[1]), await bot.store.waits.get(repo.id, 1)) == ([], None)
    await answer(bot, visitor, "retest")
    await answer(bot, visitor, "fixed", on=f"{FIXED}?issue=1")
    assert "which is not released yet" in notes(repo.issues[1])[1]


@sqlite_only
async def test_a_rejection_outlasts_edits_and_a_skip_is_ones_own(merged, site, bot, github):
    repo, pull, visitor = merged
    assert "No issue to check" in (await answer(bot, visitor, "skip")).text
    assert "fix #1?" in (await (await site.visitor("triager")).get(FIXED)).text
    assert "fix #1?" in (await visitor.submit(f"{BASE}/unskip", on=FIXED)).text
    await answer(bot, visitor, "not-fixed")
    github.edit_issue(repo.issues[1], body=f"{SNAPPING[1]} Always.")
    github.edit_issue(pull, body=f"{SNAPPING_FIX[1]} Tested.")
    await bot.settle()
    assert "No issue to check" in (await visitor.get(FIXED)).text
    assert "fix #1?" in (await undo(bot, visitor)).text
    assert (await visitor.submit(FIXED, on=FIXED, answer="close")).status == 400
    assert "answered already" in (await visitor.submit(FIXED, on=FIXED, answer="fixed", other=999)).text


@sqlite_only
async def test_after_a_rejection_the_next_pull_request_takes_its_place(merged, bot, github):
    repo, first, visitor = merged
    second = github.open_pull_request(repo, *SNAPPING_FIX, by="another")
    github.merge(second)
    await bot.settle()
    assert {each.link.pull for each in await bot.store.links.merged(repo.id)} == {first.number, second.number}
    shown = (await visitor.get(FIXED)).fields["other"]
    page = await answer(bot, visitor, "not-fixed")
    assert {shown, page.fields["other"]} == {str(first.number), str(second.number)}


@sqlite_only
async def test_a_pull_request_that_names_an_issue_which_stayed_open(site, bot, github):
    repo = await bot.install(history=BACKLOG)
    visitor = await site.visitor("maintainer")
    github.merge(github.open_pull_request(repo, "Tidy up", "Fixes #2"))
    await bot.settle()
    github.reopen_issue(repo.issues[2])
    pull = github.open_pull_request(repo, "Tidy up more", "Fixes #1", base="next")
    github.merge(pull)
    await bot.settle()
    text = (await visitor.get(FIXED)).text
    for words in (f"Did #{pull.number} fix #1?", "Names the issue", "Into next", "1 to go"):
        assert words in text
    await answer(bot, visitor, "fixed")
    await undo(bot, visitor)
    assert "fix #1?" in (await visitor.get(FIXED)).text


@sqlite_only
async def test_a_row_follows_edits_and_deletions(merged, bot, github):
    repo, pull, visitor = merged
    github.edit_issue(pull, title="Update the licence year", body="It is a new year.")
    await bot.settle()
    assert "No issue to check" in (await visitor.get(FIXED)).text
    github.edit_issue(pull, title=SNAPPING_FIX[0], body=SNAPPING_FIX[1])
    await bot.settle()
    assert "fix #1?" in (await visitor.get(FIXED)).text
    github.delete_issue(repo.issues[1])
    await bot.settle()
    assert await bot.store.links.merged(repo.id) == []


@sqlite_only
@pytest.mark.parametrize(("issue", "agreed"), [(SNAPPING, SNAPPING_FIX), (ROUNDING, ROUNDING_FIX)])
async def test_a_language_model_orders_the_rows(start_bot, model, github, issue, agreed):
    model.answer = agrees_on(issue, agreed)
    bot = await start_bot(**model.settings, llm_backlog=True, catch_up_seconds=0.5)
    repo = github.create_repository("acme/widgets")
    github.seed(repo, BACKLOG)
    for fix in (SNAPPING_FIX, ROUNDING_FIX):
        github.merge(github.open_pull_request(repo, *fix))
    github.install(repo)
    async with asyncio.timeout(60):
        while True:
            listed = await bot.store.links.merged(repo.id)
            if len(rows := likeliest(each.link for each in listed)) == 2 and all(row.model for row in rows):
                break
            await asyncio.sleep(0.1)
    assert [row.opinion for row in rows] == ["confirmed", "denied"]
    assert next(each.pull_title for each in listed if each.link == rows[0]) == agreed[0]
    assert sum(call["candidates"][0]["kind"] == "pull request" for call in model.calls) >= 2
    assert not any(each.bot_comments for each in repo.issues.values())


@pytest.mark.slow
@sqlite_only
async def test_by_keyboard_and_on_a_phone(merged, bot, github, page):
    repo, pull, _ = merged
    long = github.open_pull_request(repo, f"{SNAPPING_FIX[0]} {'x' * 150}", SNAPPING_FIX[1], files=["y" * 200])
    await bot.settle()
    await sign_in(page, bot, f"{BASE}/inbox")
    await page.get_by_role("link", name="Maybe fixed").click()
    heading = page.get_by_role("heading", level=1)
    for key, status in [("n", "does not fix #1"), ("q", "Asked on #1"), ("d", "Closed #1 as fixed")]:
        await expect(heading).to_have_text(f"Did #{pull.number} fix #1?")
        await press(page, key)
        await expect(page.get_by_role("status")).to_contain_text(status)
        await press(page, "u")
        await bot.settle()
    assert repo.issues[1].state == "open"

    await page.set_viewport_size(PHONE)
    for path, shown in [("/fixed", pull), ("/pulls", long), ("/inbox?issue=1", long)]:
        await page.goto(bot.url + BASE + path)
        await expect(page.locator("main")).to_contain_text(f"#{shown.number}")
        assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
