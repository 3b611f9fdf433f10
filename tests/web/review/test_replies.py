from html import unescape

from tests.harness import sqlite_only
from tests.labelled import STAFF
from tests.repeating import EXPORTS, repeating_history
from tests.reports import CONFIG
from tests.reviewing import BASE

pytestmark = sqlite_only


async def test_a_repeated_reply_is_offered_then_suggested_and_never_posted(site, bot, github):
    repo = await bot.install(history=repeating_history(), roles=STAFF)
    visitor = await site.visitor("maintainer")
    page = await visitor.get(f"{BASE}/replies")
    blocks = [
        unescape(each.partition(">")[2].partition("<")[0]) for each in page.response.text.split('class="offer"')[1:]
    ]
    (config,) = (each for each in blocks if EXPORTS in each)
    assert len(blocks) == 2 and "PDF export" in page.text and "Saved" not in page.text

    github.push(repo, {CONFIG: config})
    await bot.settle()
    assert "Saved" in (await visitor.get(f"{BASE}/replies")).text
    fitting = await bot.open_issue(repo, "Export to PNG loses its margins", "")
    other = await bot.open_issue(repo, "Zoom on the map jumps", "")
    (fit,) = (await bot.store.analyses.get(repo.id, fitting.number))["saved_replies"]
    assert f"{fit['name']}:" in config and fitting.bot_comments == []
    assert {repo.issues[number].labels[0] for number in fit["like"]} == {"area: export"}
    assert (await bot.store.analyses.get(repo.id, other.number))["saved_replies"] == []

    await bot.say(fitting, EXPORTS)
    assert (await bot.store.analyses.get(repo.id, fitting.number))["saved_replies"] == []


async def test_a_reply_that_staff_delete_is_offered_no_more(site, bot, github):
    history = [each for each in repeating_history() if EXPORTS in each["comments"][0]["body"]][:3]
    repo = await bot.install(history=history, roles=STAFF)
    visitor = await site.visitor("maintainer")
    assert "print engine" in (await visitor.get(f"{BASE}/replies")).text
    github.delete_comment(repo.issues[history[0]["number"]].comments[0])
    await bot.settle()
    assert "None so far" in (await visitor.get(f"{BASE}/replies")).text
