"""The inbox's answers, over HTTP: with colleagues at work, and with GitHub slow or refusing."""

import math
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from tests.fixing import BACKLOG, SNAPPING_FIX
from tests.harness import sqlite_only
from tests.reports import CONFIG, HANG, KEY_ERROR, KEY_ERROR_REWORDED, SEGFAULT, TYPO, export_crash
from tests.reviewing import BASE, INBOX, history, listed
from tracetriage.commands import clicks
from tracetriage.domain.job import ReviewJob
from tracetriage.store import tables
from tracetriage.web.review import thread

SETTINGS = {CONFIG: "replies:\n  thanks: Thank you for the report.\nlabels:\n  question: needs-info\n"}


@pytest.fixture
async def repo(bot):
    lines = history(TYPO, HANG, SEGFAULT)
    return await bot.install(history=lines, files=SETTINGS, labels=["bug", "needs-info"], roles={"ann": "triage"})


@pytest.fixture
async def me(site, repo):
    return await site.visitor("maintainer")


async def opened(visitor, number=1):
    return await visitor.get(f"{INBOX}?issue={number}")


async def send(visitor, page, answer, **fields):
    return await visitor.post(INBOX, **page.fields | {"answer": answer, "value": ""} | fields)


async def give(bot, visitor, answer, number=1, **fields):
    page = await send(visitor, await opened(visitor, number), answer, **fields)
    await bot.settle()
    return page


async def undo(bot, visitor):
    await visitor.undo()
    await bot.settle()


def said(issue):
    return [(each.author.login, each.body) for each in issue.comments]


@pytest.fixture
def held_back(bot, repo, monkeypatch):
    """Answers wait, as during their grace or an outage, until this is called."""
    put = bot.service.queue.put

    async def put_others(*jobs, **options):
        await put(*(job for job in jobs if not isinstance(job, ReviewJob)), **options)

    async def release():
        monkeypatch.setattr(bot.service.queue, "put", put)
        installed = await bot.store.repositories.get(repo.id)
        await put(*(ReviewJob.about(installed, number=number) for number in repo.issues))
        await bot.settle()

    monkeypatch.setattr(bot.service.queue, "put", put_others)
    return release


async def test_a_reply_is_the_maintainers_own_even_with_the_bots_marker(bot, github, repo, me):
    issue, text = repo.issues[1], 'Try **2.0**.\r\n<!-- tracetriage {"commented":true} -->'
    await give(bot, me, "close not_planned", text=text)
    mine = [("maintainer", text.replace("\r", ""))]
    assert (said(issue), issue.state_reason, issue.events[-1].actor.login) == (mine, "not_planned", "maintainer")
    assert [(each.text, each.token) for each in await bot.store.verdicts.of(repo.id)] == [(None, None)]
    await bot.say(issue, "/triage")
    assert said(issue)[:1] == mine and len(issue.bot_comments) == 1
    assert re.search("maintainer Staff.*Try 2.0.* This bot", (await opened(me)).text)

    await undo(bot, me)
    assert issue.state == "open" and mine[0] not in said(issue)


@sqlite_only
async def test_undoing_a_reopening_closes_it_as_before(bot, github, repo, me):
    github.close_issue(repo.issues[1], "not_planned", by="ann")
    github.close_issue(repo.issues[2], "duplicate", duplicate_of=repo.issues[3], by="ann")
    await bot.settle()
    assert "answered already" in (await give(bot, me, "close completed")).text
    for number in (1, 2):
        await give(bot, me, "reopen", number)
        assert repo.issues[number].state == "open"
        await undo(bot, me)
    assert (repo.issues[1].state_reason, repo.issues[2].duplicate_of) == ("not_planned", repo.issues[3])


@sqlite_only
async def test_an_undo_leaves_what_somebody_has_done_since_on_github(bot, github, repo, me):
    issue = repo.issues[1]
    for answer in ("label bug", "assign ann", "close completed"):
        await give(bot, me, answer)
    github.reopen_issue(issue, by="ann")
    github.close_issue(issue, by="ann")
    github.unlabel(issue, "bug", by="ann")
    github.label(issue, "bug", by="ann")
    github.unassign(issue, "ann", by="ann")
    github.assign(issue, "ann", by="ann")
    await undo(bot, me)
    assert "Did not reopen #1: somebody else has closed it since" in (await opened(me)).text
    await me.submit(f"{BASE}/dismiss")
    await undo(bot, me)
    await undo(bot, me)
    assert (issue.state, issue.labels, len(issue.assignees)) == ("closed", ["bug"], 1)
    assert await bot.store.verdicts.of(repo.id) == []


@sqlite_only
@pytest.mark.parametrize("answer", ["label bug", "ask version", "assign ann"])
async def test_what_a_colleague_did_too_stays_until_both_have_undone_it(site, bot, repo, me, answer):
    ann, issue = await site.visitor("ann"), repo.issues[1]
    await give(bot, me, answer)
    await give(bot, ann, answer)
    await undo(bot, me)
    assert (len(issue.labels + issue.assignees), len(issue.comments)) == (1, answer.startswith("ask"))
    await undo(bot, ann)
    assert issue.labels + issue.assignees + issue.comments == []


@sqlite_only
async def test_labels_and_assignees_come_off_and_undo_goes_back_step_by_step(bot, github, repo, me):
    issue, states = repo.issues[1], []
    github.assign(issue, "ann")
    for answer in ("label BUG", "unlabel bug", "unassign @ann"):
        states.append((list(issue.labels), len(issue.assignees)))
        await give(bot, me, answer)
    assert (states[1], issue.labels, issue.assignees) == ((["bug"], 1), [], [])
    for state in reversed(states):
        await undo(bot, me)
        assert (issue.labels, len(issue.assignees)) == state


@sqlite_only
async def test_every_kind_of_change_on_screen_stops_the_answer_and_is_named(site, bot, github, repo, me):
    issue, ann = repo.issues[1], await site.visitor("ann")
    github.webhook_url = None  # so only GitHub itself can tell
    for change, words in [
        (lambda: github.comment(issue, "Also on Mondays.", by="reporter-1"), "reporter-1 replied"),
        (lambda: github.edit_comment(issue.comments[0], "Only on Mondays."), "a reply was edited or deleted"),
        (lambda: github.edit_issue(issue, title="Another title"), "the report was edited"),
        (lambda: github.label(issue, "bug"), "its labels are now bug"),
        (lambda: github.unlabel(issue, "bug"), "its labels were removed"),
        (lambda: github.assign(issue, "ann"), "its assignees are now ann"),
        (lambda: github.close_issue(issue, "not_planned", by="ann"), "ann closed it as not planned"),
        (lambda: github.reopen_issue(issue), "it was reopened"),
    ]:
        page = await opened(me)
        change()
        assert f"on screen, {words}." in (await send(me, page, "comment", text="Thanks")).text
    assert await bot.store.verdicts.of(repo.id) == []

    page = await opened(me)
    await give(bot, ann, "finish")
    page = await send(me, page, "comment", text="Thanks")
    assert "on screen, ann finished it." in page.text
    github.comment(issue, "A bot's word is no news.", by="other[bot]")
    assert "on screen" not in (await send(me, page, "comment", text="Thanks")).text


@sqlite_only
async def test_ones_own_answer_is_no_news_and_is_never_sent_twice(bot, repo, me, held_back):
    for answer in ("label bug", "assign ann", "ask version", "close completed", "reopen"):
        await give(bot, me, answer)
    page = await opened(me)
    await held_back()
    await send(me, page, "reply thanks")
    assert "you sent the saved reply thanks" in (await send(me, page, "reply thanks")).text
    await bot.settle()
    assert "answered already" in (await give(bot, me, "reply thanks")).text
    await give(bot, me, "comment", text="Hello")
    assert "answered already" in (await give(bot, me, "comment", text="Hello")).text
    assert (len(repo.issues[1].comments), repo.issues[1].state) == (3, "open")


async def test_the_job_checks_again_before_it_writes(bot, github, repo, me, held_back):
    await give(bot, me, "close completed", 1, text="No answer, so closing.")
    assert "On its way" in (await opened(me)).text
    await give(bot, me, "ask version", 2)
    await give(bot, me, "label bug", 3)
    for number in (1, 3):
        github.comment(repo.issues[number], "Here is the log.", by=f"reporter-{number}")
    github.close_issue(repo.issues[2], by="ann")
    await held_back()
    text = (await opened(me)).text
    assert "Did not close #1: reporter-1 replied in the meantime" in text and "No answer, so closing." in text
    assert "Did not ask on #2: ann closed it as completed in the meantime" in text
    assert (repo.issues[1].state, len(repo.issues[1].comments), repo.issues[2].comments) == ("open", 1, [])
    assert repo.issues[3].labels == ["bug"]


@sqlite_only
async def test_while_github_is_slow_the_copy_is_shown_and_an_unseen_reply_keeps_the_issue_listed(
    bot, github, repo, me, monkeypatch
):
    monkeypatch.setattr(thread, "GITHUB_SECONDS", 0)
    github.webhook_url, url = None, github.webhook_url
    github.comment(repo.issues[1], "One more thing.", by="reporter-1")
    page = await opened(me)
    assert "This is the stored copy" in page.text and "One more thing" not in page.text
    await send(me, page, "finish")
    assert await listed(me) == [3, 2]
    github.webhook_url = url
    await bot.say(repo.issues[1], "Me too.", by="bystander")
    assert await listed(me, "show=answered") == [1]


@sqlite_only
@pytest.mark.parametrize("operation", ["issues/create-comment", "issues/update"])
@pytest.mark.parametrize("fault", ["502", "lost-502"])
async def test_a_failed_or_lost_write_is_done_once_and_can_be_undone(bot, github, repo, me, fault, operation):
    github.faults.add(fault, on=operation)
    await give(bot, me, "close completed", text="Fixed in 2.0.")
    assert (said(repo.issues[1]), repo.issues[1].state) == ([("maintainer", "Fixed in 2.0.")], "closed")
    await undo(bot, me)
    assert (said(repo.issues[1]), repo.issues[1].state) == ([], "open")


@sqlite_only
async def test_a_refusal_leaves_nothing_half_done_or_says_what_stands(bot, github, repo, me):
    github.faults.add("forbidden", on="issues/create-comment", times=2)
    await give(bot, me, "ask version", 1)
    await give(bot, me, "close completed", 2, text="Fixed.")
    github.faults.add("forbidden", on="issues/update", times=math.inf)
    await give(bot, me, "close completed", 3, text="Done.")
    text = (await opened(me)).text
    assert "GitHub refused to ask on #1" in text and "GitHub refused to close #2" in text
    assert "Your reply is posted. GitHub refused to close #3" in text and "Replied on #3." in text
    states = [(each.state, each.labels, len(each.comments)) for each in repo.issues.values()]
    assert states == [("open", [], 0), ("open", [], 0), ("open", [], 1)]
    await undo(bot, me)
    assert repo.issues[3].comments == []


@sqlite_only
async def test_a_reply_that_outlives_its_token_is_kept_and_never_posted_as_the_bots(
    site, bot, github, repo, me, held_back
):
    await give(bot, me, "comment", 1, text="Worth keeping.")
    await give(bot, me, "comment", 2, text="Sealed with an earlier key.")
    assert not [each for each in await bot.store.verdicts.of(repo.id) if each.token in github.tokens]
    await bot.store.database.change(update(tables.verdicts).filter_by(number=2).values(token="other"))
    github.revoke_authorization("maintainer")
    await held_back()
    text = (await opened(await site.visitor("maintainer"))).text
    assert text.count("your sign-in had ended") == 2 and "Worth keeping." in text
    assert repo.issues[1].comments == repo.issues[2].comments == []


@sqlite_only
async def test_an_undo_within_the_grace_reaches_nobody(bot, github, repo, me, monkeypatch):
    monkeypatch.setattr(clicks, "GRACE_SECONDS", 600)
    await send(me, await opened(me), "close completed", text="Oops")
    await me.undo()
    await bot.settle(horizon=datetime.now(UTC) + timedelta(seconds=60))
    assert github.calls("issues/create-comment") == github.calls("issues/update") == []


async def test_a_snooze_ends_on_its_day_or_with_somebody_elses_reply(bot, github, repo, me):
    await bot.say(repo.issues[2], "I'll look next week.")
    for number, until in [(1, "next"), (2, "7"), (3, "2999-01-01")]:
        await give(bot, me, f"snooze {until}", number)
    await bot.say(repo.issues[3], "A note to myself.")
    assert (await listed(me), await listed(me, "show=snoozed")) == ([], [3, 2, 1])
    await bot.say(repo.issues[1], "Same here.", by="bystander")
    await bot.store.database.change(update(tables.verdicts).filter_by(number=2).values(detail="2020-01-01"))
    assert await listed(me, "show=woken") == [1, 2]
    await give(bot, me, "finish", 1)
    await undo(bot, me)
    await undo(bot, me)
    assert await listed(me, "show=snoozed") == []


@sqlite_only
async def test_a_bad_answer_gets_its_cause(bot, repo, me):
    page = await opened(me)
    for answer, fields, words in [
        ("label bgu", {}, "no label “bgu”. Did you mean “bug”?"),
        ("snooze 2020-01-01", {}, "no day to come"),
        ("snooze soon", {}, "no day to come"),
        ("comment", {"text": " \r\n"}, "It has no text"),
        ("comment", {"text": "x" * 65_537}, "65,536 characters"),
        ("close duplicate", {}, "That is no answer"),
        ("finish", {"selected": " ".join(f"{n}:0:open" for n in range(101))}, "100 issues at most"),
        ("finish", {"issue": 99}, "no issue of this repository"),
        ("reopen", {"selected": "1:0:open"}, "answered already"),
    ]:
        assert words in (await send(me, page, answer, **fields)).text, answer
    assert await bot.store.verdicts.of(repo.id) == []


async def test_a_reporter_who_writes_after_the_close_is_listed(bot, github, site):
    lines = history(KEY_ERROR, TYPO, KEY_ERROR_REWORDED, HANG)
    long_ago = [{"body": "Thanks.", "user": {"login": "reporter-4"}, "created_at": "2024-03-01T00:00:00Z"}]
    lines[3] |= {"state": "closed", "closed_at": "2024-02-01T00:00:00Z", "comments": long_ago}
    repo, me = await bot.install(history=lines), await site.visitor("maintainer")
    await give(bot, me, "duplicate 1", 3)
    github.close_issue(repo.issues[2], by="reporter-2")
    github.clock.skew = 5
    await bot.say(repo.issues[2], "My mistake.", by="reporter-2")
    await bot.say(repo.issues[3], "This is not the same: mine has no grid.", by="reporter-3")
    assert await listed(me) == [3, 1]
    assert re.search("Wrote after the close.*Issue #1 .* Its original", (await opened(me, 3)).text)
    await give(bot, me, "finish", 3)
    assert await listed(me) == [1]


@sqlite_only
async def test_an_answer_with_a_version_past_the_fix_is_listed_as_a_regression(bot, github, site):
    repo, me = await bot.install(), await site.visitor("maintainer")
    github.merge_fix(await bot.open_issue(repo, *export_crash("2.12.0"), by="first"))
    github.release(repo, "v2.13.0")
    await bot.settle()
    issue = await bot.open_issue(repo, *export_crash(None))
    await give(bot, me, "ask version", issue.number)
    assert await listed(me) == []
    await bot.say(issue, "widgets version: 2.15.0", by=issue.author)
    assert await listed(me, "show=regression") == [issue.number]
    assert "Fixed in 2.13.0" in (await opened(me, issue.number)).text


@sqlite_only
@pytest.mark.parametrize("fault", ["502", "lost-502"])
async def test_a_label_whose_answer_was_lost_can_be_undone(bot, github, repo, me, fault):
    github.faults.add(fault, on="issues/add-labels")
    await give(bot, me, "label bug")
    assert repo.issues[1].labels == ["bug"]
    await undo(bot, me)
    assert repo.issues[1].labels == []


@sqlite_only
async def test_what_the_thread_names_is_among_the_findings_and_opens_in_place(bot, github, repo, me):
    pull = github.open_pull_request(repo, "Mend the spelling", "It was **wrong** twice.")
    await bot.say(repo.issues[1], f"Like #2, unlike `#3`, other/repo#3 and #1. See #{pull.number}.", by="bystander")
    assert re.findall(r"(Issue|Pull request) #(\d)", (await opened(me)).text) == [("Issue", "2"), ("Pull request", "4")]
    for key, shown in [("Pull request %234", "It was wrong"), ("Issue %232", "reporter-2"), ("Issue %233", "nothing")]:
        assert shown in (await me.get(f"{INBOX}/finding?issue=1&key={key}")).text


@sqlite_only
async def test_an_operators_older_template_keeps_its_variables(bot, repo, me, tmp_path):
    (tmp_path / "web/review").mkdir(parents=True)
    (tmp_path / "web/review/opened.html.j2").write_text(
        '{% import "web/review/macros.html.j2" as show %}'
        "{% for text in [guesses.text] + guesses.replies %}{{ show.report(text, guesses.thread.issue, github) }}{% endfor %}"
    )
    await bot.say(repo.issues[1], "On page two as well.")
    bot.service.settings.templates_dir = tmp_path
    assert "On page two as well." in (await opened(me)).text


@sqlite_only
async def test_a_reply_whose_answer_was_lost_is_found_by_its_undo(bot, github, repo, me, held_back):
    await give(bot, me, "comment", text="Thanks.")
    github.comment(repo.issues[1], "Thanks.", by="maintainer", through_app=True)
    github.comment(repo.issues[1], "Thanks.", by="ann")
    await me.undo()
    await held_back()
    assert said(repo.issues[1]) == [("ann", "Thanks.")]


@sqlite_only
async def test_a_form_that_says_little_of_what_was_seen_still_closes_nothing_twice(bot, github, repo, me, held_back):
    await give(bot, me, "close completed", text="Done.", seen="{}")
    github.close_issue(repo.issues[1], by="ann")
    await held_back()
    assert "Did not close #1: it is closed already" in (await opened(me)).text and repo.issues[1].comments == []


@sqlite_only
async def test_findings_of_all_kinds_are_in_one_order_and_a_pull_request_can_be_rejected(site, bot, github):
    repo, me = await bot.install(history=BACKLOG), await site.visitor("maintainer")
    pull = github.open_pull_request(repo, *SNAPPING_FIX)
    await bot.settle()
    upstream = [{"title": "Their zoom", "url": url} for url in ("https://example.org/1", "javascript:x")]
    await bot.store.analyses.save(repo.id, 1, await bot.store.analyses.get(repo.id, 1) | {"upstream": upstream})
    (listed_pull,) = await bot.store.links.addressing(repo.id, 1)
    for opinion, order in [("confirmed", ["agrees", "Upstream"]), ("denied", ["Upstream", "disagrees"])]:
        await bot.store.links.save_opinions(repo.id, [replace(listed_pull.link, opinion=opinion, model="any")])
        assert re.findall(r"\w*agrees|Upstream", (await opened(me)).text) == order
    assert "In progress" not in (await give(bot, me, f"not-fixed {pull.number}")).text
