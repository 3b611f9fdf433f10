"""The pages say what happened, in Chromium."""

import math
import re

import pytest
from playwright.async_api import expect

from tests.browser import PHONE
from tests.fixing import BACKLOG, SNAPPING, SNAPPING_FIX
from tests.harness import sqlite_only
from tests.reports import CONFIG, DEVICE_ASSERT, KEY_ERROR, KEY_ERROR_REWORDED, SEGFAULT, TYPO, export_crash
from tests.reviewing import BASE, ONE_PAIR, history, press, sign_in

pytestmark = [sqlite_only, pytest.mark.slow]
TWO_PAIRS = history(KEY_ERROR, SEGFAULT, KEY_ERROR_REWORDED, SEGFAULT)


async def shown(page, bot, path):
    await page.goto(bot.url + BASE + path)
    return " ".join((await page.locator("main").text_content()).split())


async def test_a_close_that_did_not_happen_is_not_reported_or_stored(site, bot, github, page):
    repo = await bot.install(history=ONE_PAIR)
    await sign_in(page, bot, BASE)
    github.faults.add_delivery("drop")
    github.close_issue(repo.issues[3])
    await press(page, "d")
    await expect(page.get_by_role("status")).to_have_text("Nothing was changed on #3.")
    await expect(page.get_by_text("somebody had closed it as completed")).to_be_visible()
    assert (await bot.store.verdicts.ruling(repo.id, 3)).original is None


async def test_a_refusal_stays_in_view_until_it_is_dismissed(site, bot, github, page):
    await bot.install(history=TWO_PAIRS)
    await sign_in(page, bot, f"{BASE}?issue=4&other=2")
    github.faults.add("forbidden", on="issues/update")
    await press(page, "d")
    await bot.settle()
    await shown(page, bot, "?issue=3&other=1")
    await press(page, "d")
    await bot.settle()
    github.faults.add("forbidden", on="issues/update")
    await press(page, "u")
    await expect(page.locator("#refusals")).to_contain_text(
        re.compile("refused to close #4.*refused to reopen #3", re.S)
    )
    await page.get_by_role("button", name="Dismiss").click()
    await expect(page.locator("#refusals")).to_be_empty()


async def test_an_approval_says_whether_the_comment_was_posted(site, bot, github, page):
    repo = await bot.install(files={CONFIG: "mode: review"})
    for _ in range(2):
        await bot.open_issue(repo, *DEVICE_ASSERT)
    await page.set_viewport_size(PHONE)
    await sign_in(page, bot, f"{BASE}/held")
    await expect(page.locator(".comment")).to_be_in_viewport()
    await expect(page.get_by_role("link", name="tracetriage")).to_be_visible()
    await press(page, "a")
    await expect(page.get_by_role("status")).to_have_text("Posted the comment on #1.")
    github.faults.add_delivery("drop")
    github.close_issue(repo.issues[2])
    await press(page, "a")
    await expect(page.get_by_role("status")).to_contain_text("Nothing was posted on #2.")


async def test_one_answer_counts_once_on_the_scoreboard(site, bot, github, page):
    repo = await bot.install(history=history(*[KEY_ERROR] * 4, *[SEGFAULT] * 3))
    assert len(await bot.store.suggestions.all(repo.id)) > 5
    for number, original in [(2, 1), (3, 1), (4, 1), (6, 5)]:
        github.close_issue(repo.issues[number], duplicate_of=repo.issues[original])
    await bot.settle()
    await sign_in(page, bot, BASE)
    await press(page, "n")
    assert re.search(r"Confirmed ?4.*Rejected ?1.*Unanswered ?0", await shown(page, bot, "/scoreboard"))


async def test_why_tells_of_refusals_deletions_and_what_was_left_out(site, bot, github, page):
    repo = await bot.install()
    kept, deleted = [await bot.open_issue(repo, *DEVICE_ASSERT) for _ in range(2)]
    github.delete_comment(deleted.bot_comments[0])
    own = await bot.open_issue(repo, "Ours", f"{SEGFAULT[1]}\n{github.attach('core.zip', b'')}", by="maintainer")
    github.faults.add("forbidden", on="issues/create-comment", times=math.inf)
    bot.service.settings.max_attempts = 2
    refused = await bot.open_issue(repo, *DEVICE_ASSERT)
    github.push(repo, {CONFIG: "mode: silent"})
    await bot.settle()
    await bot.say(kept, "It happens on the CPU too.", by="reporter")
    await sign_in(page, bot, BASE)

    assert re.search("did Commented.*as it is on GitHub", await shown(page, bot, f"/issues/{kept.number}"))
    assert "did Deleted" in await shown(page, bot, f"/issues/{deleted.number}")
    assert re.search("Known problem.*left unread core.zip", await shown(page, bot, f"/issues/{own.number}"))
    text = await shown(page, bot, f"/issues/{refused.number}")
    assert re.search("did Refused.*403", text) and "turn" not in text
    assert re.findall(r"(\w+) #(\d)", await shown(page, bot, "/issues?show=commented")) == [("Commented", "1")]


async def test_try_it_reads_attachments_and_the_config_as_it_is_now(site, bot, github, page):
    repo = await bot.install()
    await sign_in(page, bot, f"{BASE}/try")
    await page.get_by_label("Report").fill(f"See {github.attach('run.log', DEVICE_ASSERT[1].encode())}")
    await page.get_by_role("button", name="Show the comment").click()
    await expect(page.locator(".comment")).to_contain_text("device-side assert")
    github.faults.add_delivery("drop")
    github.push(repo, {CONFIG: "mode: silent"})
    await page.get_by_role("button", name="Show the comment").click()
    await expect(page.get_by_text("The mode is silent")).to_be_visible()


RULES = """
replies: {thanks: Thank you for the report.}
rules:
  - {name: typos, when: {title: typo}, labels: [docs], reply: thanks}
  - {name: hangs, when: {title: slow}, labels: [speed]}
  - {name: spam, when: {title: watches}, close: not_planned}
"""


async def test_why_and_the_scoreboard_tell_of_every_kind_of_write_and_refusal(site, bot, github, page):
    repo = await bot.install(files={CONFIG: RULES}, labels=["docs", "speed"])
    await bot.open_issue(repo, "It is slow", "")
    bot.service.settings.max_attempts = 1
    github.faults.add("forbidden", on="issues/create-comment", times=math.inf)
    await bot.open_issue(repo, *TYPO)
    await bot.open_issue(repo, "Thanks for all this", "")
    await sign_in(page, bot, BASE)

    assert re.search("did Acted.*speed The rule “.*hangs.*” gives it", await shown(page, bot, "/issues/1"))
    assert re.search("did Refused.*Could not give the saved reply thanks: .*403", await shown(page, bot, "/issues/2"))
    for name, lines in {
        "all": ["Silent #3", "Refused #2", "Acted #1"],
        "silent": ["Silent #3"],
        "refused": ["Refused #2"],
        "acted": ["Acted #1"],
    }.items():
        assert re.findall(r"\w+ #\d", await shown(page, bot, f"/issues?show={name}")) == lines
    assert "Labels added 2 0 Saved replies, questions and notes 0 1" in await shown(page, bot, "/scoreboard")

    github.faults.clear()
    await bot.say(repo.issues[2], "It is in the second line too.", by="reporter")
    assert "#2" not in await shown(page, bot, "/issues?show=refused")
    assert "did Commented" in await shown(page, bot, "/issues/2")


async def test_why_keeps_the_reason_for_a_label_through_edits(site, bot, github, page):
    config = "require: [version]\nlabels: {question: waiting}"
    repo = await bot.install(files={CONFIG: config}, labels=["waiting"])
    issue = await bot.open_issue(repo, "The export is broken", "It fails, and the file is wrong.", by="reporter")
    await sign_in(page, bot, BASE)
    reason = "waiting The config gives it to an issue whose reporter is asked for more."
    assert reason in await shown(page, bot, "/issues/1")

    github.edit_issue(issue, body="Version: 2.3.1\n\nThe file comes out empty.")
    await bot.settle()
    assert reason in await shown(page, bot, "/issues/1")


async def test_try_it_shows_saved_replies_labels_and_a_regression_that_nobody_has_reported(site, bot, github, page):
    repo = await bot.install(files={CONFIG: RULES + "labels: {regression: back}"}, labels=["docs", "back"])
    github.release(repo, "v2.12.0")
    github.merge_fix(await bot.open_issue(repo, *export_crash("2.12.0")))
    github.release(repo, "v2.13.0")
    await bot.settle()
    await sign_in(page, bot, f"{BASE}/try")

    async def tried(title, body):
        await page.get_by_label("Title").fill(title)
        await page.get_by_label("Report").fill(body)
        await page.get_by_role("button", name="Show the comment").click()

    await tried(*TYPO)
    await expect(page.locator("#effects li")).to_have_text(["Add the label docs.", "Give the saved reply thanks."])
    await expect(page.locator(".comment")).to_contain_text("Thank you for the report.")
    await tried("Buy cheap watches", "")
    await expect(page.locator("#effects")).to_contain_text("Close it as not planned")
    await tried(*export_crash("2.13.0"))
    await expect(page.locator(".comment")).to_contain_text("Possible regression")
    await expect(page.locator("#labels")).to_contain_text("back The config gives it to a possible regression")


async def test_why_and_try_it_list_the_other_findings_of_the_inbox(site, bot, github):
    repo = await bot.install(history=BACKLOG[1:])
    pull = github.open_pull_request(repo, *SNAPPING_FIX)
    await bot.settle()
    issue, visitor = await bot.open_issue(repo, *SNAPPING), await site.visitor("maintainer")
    tried = await visitor.submit(f"{BASE}/try", on=f"{BASE}/try", title=SNAPPING[0], body=SNAPPING[1])
    for page in (tried, await visitor.get(f"{BASE}/issues/{issue.number}")):
        assert f"#{pull.number} {pull.title}" in page.text.partition("Other findings")[2]


async def test_when_polling_a_new_issue_gets_the_config_of_the_last_commit(start_bot, github):
    bot = await start_bot(polling=True, catch_up_seconds=3600)
    repo = await bot.install()
    github.faults.add_delivery("drop")
    github.push(repo, {CONFIG: "mode: silent"})
    assert (await bot.open_issue(repo, *DEVICE_ASSERT)).bot_comments == []


async def test_a_groups_plot_starts_with_its_first_report(site, bot, page):
    await bot.install(history=ONE_PAIR)
    await sign_in(page, bot, f"{BASE}/groups")
    await expect(page.locator("figcaption time")).to_have_text(["1 Jan 2024", "3 Jan 2024"])


async def test_the_printed_address_leads_to_the_install_link(site, bot, page):
    await page.goto(bot.url)
    await expect(page.get_by_role("link", name="Choose repositories")).to_have_attribute("href", re.compile("/new$"))
    await page.goto(f"{bot.url}/setup/status")
    await expect(page.get_by_role("link", name="Choose repositories")).to_be_visible()
