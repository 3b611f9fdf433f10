import re

import pytest
from playwright.async_api import expect

from tests.harness import sqlite_only
from tests.labelled import AREAS, labelled_history
from tests.reports import CONFIG, DEVICE_ASSERT, HANG, KEY_ERROR, KEY_ERROR_REWORDED, SEGFAULT, TYPO
from tests.reviewing import BASE, INBOX, history, listed, press, sign_in

SETTINGS = {CONFIG: "replies:\n  thanks: Thank you for the report.\nlabels:\n  question: needs-info\n"}
OWN_PROBLEM = "title: Old layouts can't be opened\nissue: 1\nsigns: [grid_columns]\nadvice: Save it in 2.0 first.\n"


async def answer(visitor, number, kind, value=""):
    return await visitor.submit(INBOX, on=f"{INBOX}?issue={number}", answer=kind, value=value)


async def test_the_inbox_lists_what_waits_for_staff_and_can_be_filtered(site, bot, github):
    versioned = (TYPO[0], "It is 100% wrong.\n\nwidgets version: 2.4.1")
    lines = history(KEY_ERROR, DEVICE_ASSERT, KEY_ERROR_REWORDED, versioned, SEGFAULT, HANG)
    lines[1]["labels"] = ["GPU"]
    repo = await bot.install(history=lines)
    await bot.open_issue(repo, "Our own plan", "", by="maintainer")
    await bot.say(repo.issues[5], "Which commit?")
    github.label(repo.issues[6], "bug")
    await bot.settle()
    maintainer = await site.visitor("maintainer")
    assert await listed(maintainer) == [4, 3, 2, 1]

    await bot.say(repo.issues[5], "The latest.", by="reporter-5")
    await answer(maintainer, 4, "finish")
    crash = (await bot.store.analyses.get(repo.id, 1))["crash"]
    for query, numbers in {
        "": [5, 3, 2, 1],
        "show=answered": [5],
        "show=all&version=2.4": [4],
        "show=all&version=2.41": [],
        "show=all&q=%25": [4],
        "label=gpu": [2],
        "problem=cuda-device-assert": [2],
        f"crash={crash}": [3, 1],
        "q=GRID_COLUMNS+author:reporter-3": [3],
        "q=%236": [6],
        "q=%00&issue=99&show=x": [5, 3, 2, 1],
    }.items():
        assert await listed(maintainer, query) == numbers, query


@sqlite_only
async def test_the_triage_role_can_do_only_what_github_would_let_it(site, bot, github):
    repo = await bot.install(history=history(TYPO, HANG), roles={"triager": "triage"}, files=SETTINGS)
    github.lock(repo.issues[2])
    await bot.settle()
    analyzer = await site.visitor("triager")
    assert (await answer(analyzer, 2, "reply", "thanks")).status == 403
    assert "no issue of this repository" in (await answer(analyzer, 1, "duplicate", "#99")).text
    assert "that issue itself" in (await answer(analyzer, 1, "duplicate", "1")).text
    assert "has no label “invented”" in (await answer(analyzer, 1, "label", "invented")).text
    await answer(analyzer, 1, "assign", "stranger")
    await bot.settle()
    assert "Did not assign #1" in (await analyzer.get(INBOX)).text
    assert ("invented" in repo.labels, repo.issues[1].assignees, repo.issues[2].comments) == (False, [], [])


@pytest.mark.slow
@sqlite_only
async def test_a_days_issues_are_cleared_by_keyboard_and_each_answer_can_be_undone(site, bot, page):
    lines = history(KEY_ERROR, TYPO, SEGFAULT, HANG, KEY_ERROR_REWORDED)
    repo = await bot.install(history=lines, files=SETTINGS, labels=["Bug", "needs-info"], roles={"triager": "triage"})
    await sign_in(page, bot, INBOX, login="triager")
    issues, status = repo.issues, page.get_by_role("status")

    async def typed(key, text):
        await page.keyboard.press(key)
        await page.keyboard.type(text)
        await press(page, "Enter")

    await press(page, "c")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Is #5 the same as #1?")
    await page.go_back()
    await expect(page.locator(".found")).to_contain_text("same error")
    await press(page, "d")
    await typed("l", "bug")
    await typed("a", "maintainer")
    await typed("Shift+Q", "version")
    await page.keyboard.press("s")
    await press(page, "1")
    await typed("d", "#3")
    await press(page, "f")
    await expect(page.get_by_role("heading", name="The inbox is clear")).to_be_visible()
    await bot.settle()
    assert (issues[5].duplicate_of, issues[2].duplicate_of) == (issues[1], issues[3])
    assert (issues[4].labels, [each.login for each in issues[4].assignees]) == (["Bug", "needs-info"], ["maintainer"])
    assert ["version" in each.body for each in issues[4].comments] == [True]
    assert issues[3].comments[0].body.startswith("Thank you for the report.")
    await page.reload()
    await expect(status).to_have_text("Finished #1.")

    for _ in range(7):
        await press(page, "u")
    await bot.settle()
    assert [issue.state for issue in issues.values()] == ["open"] * 5
    assert (issues[4].labels, issues[4].assignees, issues[4].comments, issues[3].comments) == ([], [], [], [])
    await typed("/", "grid_columns")
    await press(page, "j")
    await expect(page).to_have_url(f"{bot.url}{INBOX}?q=grid_columns&issue=1")
    await expect(page.locator(".waiting > a")).to_have_count(2)


async def test_a_report_with_the_groups_stack_and_another_error_does_not_start_ticked(site, bot, github):
    other_key = (KEY_ERROR[0], KEY_ERROR[1].replace("grid_columns", "theme"))
    await bot.install(history=history(KEY_ERROR, other_key, KEY_ERROR))
    html = (await (await site.visitor("maintainer")).get(f"{BASE}/groups/1/settle")).response.text
    assert re.findall(r'"Close #(\d+)"( checked)?', html) == [("1", " checked"), ("2", ""), ("3", " checked")]


@pytest.mark.slow
@sqlite_only
async def test_a_group_is_settled_at_once_and_undone_at_once(site, bot, page):
    repo = await bot.install(history=history(*[KEY_ERROR] * 4))
    await sign_in(page, bot, f"{BASE}/groups")
    await page.get_by_role("link", name="Settle the open reports").click()
    await page.get_by_label("Close #4").uncheck()
    await page.get_by_label("Keep #2").check()
    await press(page, "d")
    await expect(page.get_by_role("status")).to_have_text("Closed #1, #3, keeping #2.")
    assert [issue.duplicate_of and issue.duplicate_of.number for issue in repo.issues.values()] == [2, None, 2, None]
    await press(page, "u")
    await bot.settle()
    assert [issue.state for issue in repo.issues.values()] == ["open"] * 4


@pytest.mark.slow
@sqlite_only
async def test_a_new_known_problem_is_applied_to_the_backlog_after_a_preview(site, bot, github, page):
    repo = await bot.install(history=history(*[KEY_ERROR] * 3, TYPO), files={CONFIG: "ping:\n  default: maintainer"})
    github.push(repo, {".github/tracetriage/problems/old-layout.yml": OWN_PROBLEM})
    await bot.settle()
    await sign_in(page, bot, f"{BASE}/groups")
    await page.get_by_role("link", name="Apply to the backlog").click()
    await expect(page.locator(".comment")).to_contain_text("Save it in 2.0 first.")
    await expect(page.get_by_role("checkbox")).to_have_count(3)
    assert not any(issue.comments for issue in repo.issues.values())

    await page.get_by_label("Apply to #2").uncheck()
    await press(page, "a")
    await bot.settle()
    assert [len(issue.comments) for issue in repo.issues.values()] == [0, 0, 1, 0]
    assert "Save it in 2.0 first." in repo.issues[3].comments[0].body
    assert github.pings(repo.issues[3]) == []
    await press(page, "u")
    await bot.settle()
    assert repo.issues[3].comments == []
    await page.reload()

    await press(page, "d")
    await bot.settle()
    assert [issue.state for issue in repo.issues.values()] == ["open", "closed", "closed", "open"]


@pytest.mark.slow
@sqlite_only
async def test_the_guessed_label_and_person_take_one_key_each_and_the_label_is_learned(site, bot, page):
    repo = await bot.install(history=labelled_history(), roles={person: "write" for person, _ in AREAS.values()})
    issue = await bot.open_issue(repo, "PDF export flickers", "")
    await sign_in(page, bot, INBOX)
    await press(page, "l")
    await press(page, "a")
    await expect(page.get_by_role("status")).to_have_text(f"Assigned #{issue.number} to exporter.")
    assert (issue.labels, [each.login for each in issue.assignees]) == (["area: export"], ["exporter"])
    assert await bot.store.learned.clicked(repo.id) == {issue.number: {"area: export"}}
    await page.get_by_role("link", name="Scoreboard").click()
    await expect(page.get_by_role("row", name="area: export")).to_be_visible()
