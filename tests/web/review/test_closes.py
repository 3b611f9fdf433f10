"""No answer, in any order or process, sends a reporter to a closed issue or undoes somebody else's work."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from playwright.async_api import expect

from tests.harness import sqlite_only
from tests.reports import CONFIG, DEVICE_ASSERT, KEY_ERROR, KEY_ERROR_REWORDED
from tests.reviewing import BASE, ONE_PAIR, history, press, sign_in
from tracetriage.commands import clicks
from tracetriage.commands.clicks import Answers, Outdated, load_recent
from tracetriage.domain.job import IssueJob

FOUR = history(*[KEY_ERROR] * 4)


def originals(repo):
    return {issue.number: issue.duplicate_of.number for issue in repo.issues.values() if issue.duplicate_of}


async def answers_of(bot, repo, login="maintainer"):
    return Answers(bot.store, bot.service.queue, await bot.store.repositories.get(repo.id), login)


@pytest.mark.slow
@sqlite_only
async def test_every_duplicate_points_at_the_issue_that_stays_open(site, bot, page):
    repo = await bot.install(history=FOUR)
    await (await answers_of(bot, repo)).close([4], 2)
    await bot.settle()
    await sign_in(page, bot, BASE)
    for key, pair in [("d", "issue=2&other=1"), ("k", "issue=3&other=1")]:
        await page.goto(f"{bot.url}{BASE}?{pair}")
        await press(page, key)
        await bot.settle()
    assert originals(repo) == {1: 3, 2: 3, 4: 3}
    assert ["follow #3" in note.body for note in repo.issues[4].bot_comments] == [True]
    await expect(page.get_by_role("status")).to_have_text("Closed #1, keeping #3.")

    await press(page, "u")
    await bot.settle()
    assert originals(repo) == {2: 1, 4: 1}
    assert "follow #1" in repo.issues[4].bot_comments[0].body


@pytest.mark.slow
async def test_the_second_of_two_opposite_answers_is_refused(site, bot, github, page):
    repo = await bot.install(history=ONE_PAIR + history(DEVICE_ASSERT, DEVICE_ASSERT), roles={"triager": "triage"})
    await sign_in(page, bot, f"{BASE}?issue=3&other=1")
    await (await site.visitor("triager")).answer("keep-newer", issue=3, other=1)
    await press(page, "d")
    await expect(page.get_by_text("answered already")).to_be_visible()
    await bot.settle()

    github.faults.add_delivery("drop")
    github.close_issue(repo.issues[4], duplicate_of=repo.issues[5], by="triager")
    await press(page, "d")
    await expect(page.get_by_text("Did not close #5: #4 is a duplicate of it.")).to_be_visible()
    assert originals(repo) == {1: 3, 4: 5}


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
async def test_two_processes_never_close_two_issues_for_each_other(bot, start_bot, github, monkeypatch):
    monkeypatch.setattr(clicks, "GRACE_SECONDS", 0)
    repo, other = await bot.install(history=FOUR), await start_bot()
    here, there = await answers_of(bot, repo), await answers_of(other, repo, "triager")
    closes = await asyncio.gather(here.close([1], 2), there.close([2], 1), return_exceptions=True)
    assert sum(isinstance(each, Outdated) for each in closes) == 1
    await bot.settle()

    # Commands pass no such check, so the executors must take turns.
    github.faults.add("slow", on="issues/update", seconds=1)
    for number, original in [(3, 4), (4, 3)]:
        github.faults.add_delivery("drop")
        github.comment(repo.issues[number], f"/triage duplicate #{original}", by="maintainer")
    installed = await bot.store.repositories.get(repo.id)
    await asyncio.gather(
        bot.service.run_job(IssueJob.about(installed, number=3)),
        other.service.run_job(IssueJob.about(installed, number=4)),
    )
    await bot.settle()
    assert len(originals(repo)) == 2
    assert (
        sum(comment.reactions[0].content == "confused" for n in (3, 4) for comment in repo.issues[n].comments[:1]) == 1
    )


@pytest.mark.slow
@sqlite_only
async def test_an_undo_pressed_before_the_next_page_has_loaded_counts(site, bot, github, page, monkeypatch):
    repo = await bot.install(history=ONE_PAIR)
    monkeypatch.setattr(clicks, "GRACE_SECONDS", 3600)
    await sign_in(page, bot, BASE)
    pressed = asyncio.Event()

    async def hold(route):
        await pressed.wait()
        await route.continue_()

    await page.route("**/decide", hold)
    async with page.expect_response("**/undo"):
        for key in "dnu":  # N is for a pair that has not been seen, and is dropped
            await page.keyboard.press(key)
        pressed.set()
    await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=5))
    await expect(page.get_by_role("heading", level=1)).to_have_text("Is #3 the same as #1?")
    assert (originals(repo), await bot.store.verdicts.of(repo.id)) == ({}, [])


@pytest.mark.slow
@pytest.mark.parametrize("original", [1, 2])
async def test_an_undo_leaves_alone_what_somebody_has_closed_since(site, bot, github, page, original):
    repo = await bot.install(history=ONE_PAIR, roles={"triager": "triage"})
    await sign_in(page, bot, BASE)
    await press(page, "d")
    await bot.settle()
    github.faults.add_delivery("drop", times=2)
    github.reopen_issue(repo.issues[3], by="triager")
    github.close_issue(repo.issues[3], duplicate_of=repo.issues[original], by="triager")
    await press(page, "u")
    await expect(page.get_by_text("Did not reopen #3: somebody else has closed it since.")).to_be_visible()
    assert originals(repo) == {3: original}


@pytest.mark.slow
@sqlite_only
async def test_a_discarded_comment_is_posted_only_when_staff_ask(site, bot, github, page):
    repo = await bot.install(files={CONFIG: "mode: review"})
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    await sign_in(page, bot, f"{BASE}/held")
    await press(page, "x")
    await bot.say(issue, "/triage", by="reporter")
    github.push(repo, {CONFIG: "mode: comment"})
    await bot.settle()
    github.label(issue, "bug")
    await bot.settle()
    assert issue.bot_comments == []
    await bot.say(issue, "/triage")
    assert len(issue.bot_comments) == 1


@pytest.mark.slow
@sqlite_only
async def test_keeping_the_newer_issue_mends_its_comment_and_keeps_the_suggestion(site, bot, page):
    repo = await bot.install(history=history(KEY_ERROR))
    (comment,) = (await bot.open_issue(repo, *KEY_ERROR_REWORDED)).bot_comments
    await sign_in(page, bot, BASE)
    await press(page, "k")
    await bot.settle()
    await site.match_backlog(repo)
    assert "#1" not in comment.body
    assert "Confirmed 1" in (score := (await (await site.visitor("maintainer")).get(f"{BASE}/scoreboard")).text)
    assert "Missed 0" in score
    await press(page, "u")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Is #2 the same as #1?")
    await bot.settle()
    assert "#1" in comment.body


@pytest.mark.slow
@sqlite_only
@pytest.mark.parametrize("seed", range(6))
async def test_no_order_of_answers_undos_and_closes_leaves_a_loop_or_a_chain_of_the_bots(site, bot, github, seed):
    """Jobs run between some steps and not between others, so the bot often acts on news that it has not heard."""
    repo, dice = await bot.install(history=[{"title": f"Report {n}"} for n in range(5)]), Random(seed)
    people = [await answers_of(bot, repo, login) for login in ("maintainer", "triager")]
    closed_by_people, bots_closes = {}, 0
    for _ in range(30):
        one, other = dice.sample(list(repo.issues.values()), 2)
        person, step = dice.choice(people), dice.choice(["answer"] * 4 + ["undo", "undo", "close", "reopen", "reopen"])
        if step == "answer":
            with suppress(Outdated):
                await person.close([one.number], other.number)
        elif step == "undo":
            await person.undo((await load_recent(bot.store, repo.id, person.author)).last)
        elif step == "close" and one.state == "open" and not _leads_to(closed_by_people, other.number, one.number):
            github.close_issue(one, duplicate_of=other)
            closed_by_people[one.number] = other.number
        elif step == "reopen":
            github.reopen_issue(one)
            closed_by_people.pop(one.number, None)
        if dice.random() < 0.6:
            await bot.settle()
            links = originals(repo)
            by_bot = {number: links[number] for number in links.keys() - closed_by_people.keys()}
            assert closed_by_people.items() <= links.items()
            assert not set(by_bot.values()) & set(links), links
            for number, original in by_bot.items():
                assert f"follow #{original}," in repo.issues[number].bot_comments[-1].body
            bots_closes += len(by_bot)
    assert bots_closes


def _leads_to(links, start, end):
    """People make no loop of their own here, so any loop would hold a close of the bot's."""
    return start == end or (start in links and _leads_to(links, links[start], end))
