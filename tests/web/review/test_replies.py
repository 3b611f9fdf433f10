from html import unescape

from tests.harness import sqlite_only
from tests.jobs.test_closing_rules import CLOSING, OLD
from tests.labelled import STAFF
from tests.repeating import EXPORTS, repeating_history
from tests.reports import CONFIG, HANG, SEGFAULT, TYPO
from tests.reviewing import BASE, history
from tests.web.review.test_inbox import INBOX, answer
from tracetriage.domain.job import LearnJob, ThreadsJob
from tracetriage.learning.replies import says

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

    inbox = await visitor.get(f"{INBOX}?issue={fitting.number}")
    assert f"@reporter {EXPORTS}" in [attributes.get("data-cite") for _, attributes in inbox.tags]
    assert f"staff gave it on the similar #{fit['like'][0]}" in inbox.text
    await answer(visitor, fitting.number, "reply", fit["name"])
    await bot.settle()
    assert fitting.bot_comments[0].body.startswith(f"@reporter {EXPORTS}")
    assert "staff gave it" not in (await visitor.get(f"{INBOX}?issue={fitting.number}")).text

    typed = await bot.open_issue(repo, "PDF export loses its margins", "")
    await bot.say(typed, EXPORTS)
    assert (await bot.store.analyses.get(repo.id, typed.number))["saved_replies"] == []


async def test_a_reply_that_is_sent_from_the_inbox_teaches(site, bot, monkeypatch):
    monkeypatch.setattr("tracetriage.mirror.learning.SMALL_CHANGE", 0)
    repo = await bot.install(
        history=history(TYPO, HANG, SEGFAULT), roles=STAFF, files={CONFIG: "replies: {elsewhere: Not ours.}"}
    )
    visitor = await site.visitor("maintainer")
    for number in list(repo.issues):
        await answer(visitor, number, "reply", "elsewhere")
        await bot.settle()
    installed = await bot.store.repositories.get(repo.id)
    await bot.service.queue.put(ThreadsJob.about(installed))  # only threads whose copy is current teach
    await bot.settle()
    await bot.service.queue.put(LearnJob.about(installed))
    await bot.settle()
    (group,) = (await bot.service.learned.current(repo.id)).repeated
    assert says(group.terms, "elsewhere", "Not ours.") and len(group.replies) == 3


async def test_why_and_try_it_tell_of_a_close_and_of_what_spared_an_issue(site, bot):
    repo = await bot.install(files={CONFIG: CLOSING})
    closed, spared = await bot.open_issue(repo, *OLD), await bot.open_issue(repo, *OLD, by="maintainer")
    visitor = await site.visitor("maintainer")
    tried = await visitor.submit(f"{BASE}/try", on=f"{BASE}/try", title=OLD[0], body=OLD[1])
    assert "Close it as not planned (too old)." in tried.text and "Sorry. We can't mend 2.9.3" in tried.text
    assert "close it as not planned (too old)" in (await visitor.get(f"{BASE}/issues/{closed.number}")).text.lower()
    assert "does not close the issue, as staff opened it" in (await visitor.get(f"{BASE}/issues/{spared.number}")).text


async def test_a_reply_that_staff_delete_is_offered_no_more(site, bot, github):
    history = [each for each in repeating_history() if EXPORTS in each["comments"][0]["body"]][:3]
    repo = await bot.install(history=history, roles=STAFF)
    visitor = await site.visitor("maintainer")
    assert "print engine" in (await visitor.get(f"{BASE}/replies")).text
    github.delete_comment(repo.issues[history[0]["number"]].comments[0])
    await bot.settle()
    assert "None so far" in (await visitor.get(f"{BASE}/replies")).text
