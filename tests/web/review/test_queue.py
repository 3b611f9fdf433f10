from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import sqlite_only
from tests.reports import KEY_ERROR, KEY_ERROR_REWORDED, SEGFAULT
from tests.reviewing import BASE, ONE_PAIR, history
from tracetriage.commands import clicks
from tracetriage.domain.verdict import Verdict

THIRD = ("Saved projects fail to open", KEY_ERROR[1].replace("last week", "in the spring"))


def writes(github):
    return [each for each in github.requests if each.method != "GET" and "/issues" in each.path]


async def test_confirming_closes_the_issue_names_who_decided_and_can_be_undone(site, bot, github):
    repo = await bot.install(history=ONE_PAIR, roles={"triager": "triage"})
    analyzer = await site.visitor("triager")
    assert "Is #3 the same as #1?" in (await analyzer.get()).text
    assert writes(github) == []

    assert "The queue is clear" in (await analyzer.answer("duplicate")).text
    await bot.settle()
    issue = repo.issues[3]
    assert (issue.state, issue.state_reason, issue.duplicate_of) == ("closed", "duplicate", repo.issues[1])
    (note,) = issue.bot_comments
    assert "triager" in note.body and "#1" in note.body
    assert github.pings(issue) == []
    async with bot.service.indexes.current(repo.id) as index:
        assert index.canonical(3) == 1

    assert "Is #3 the same as #1?" in (await analyzer.undo()).text
    await bot.settle()
    assert (issue.state, issue.duplicate_of) == ("open", None)
    assert [("took that back" in comment.body) for comment in issue.bot_comments] == [True]
    assert "Is #3 the same as #1?" in (await analyzer.get()).text
    async with bot.service.indexes.current(repo.id) as index:
        assert index.canonical(3) == 3


async def test_a_rejected_pair_is_never_suggested_again_unless_that_is_undone(site, bot):
    repo = await bot.install(history=history(KEY_ERROR))
    issue = await bot.open_issue(repo, *KEY_ERROR_REWORDED)
    (comment,) = issue.bot_comments
    maintainer = await site.visitor("maintainer")

    await maintainer.answer("not-duplicate")
    await bot.settle()
    assert "#1" not in comment.body
    await bot.say(issue, "/triage")
    await site.match_backlog(repo)
    assert "#1" not in comment.body
    assert "The queue is clear" in (await maintainer.get()).text

    await maintainer.undo()
    await bot.settle()
    assert "#1" in comment.body
    assert "Is #2 the same as #1?" in (await maintainer.get()).text


@sqlite_only
async def test_the_newer_issue_can_be_the_one_kept(site, bot):
    repo = await bot.install(history=ONE_PAIR)
    await (await site.visitor("maintainer")).answer("keep-newer")
    await bot.settle()
    assert (repo.issues[1].duplicate_of, repo.issues[3].state) == (repo.issues[3], "open")


@sqlite_only
async def test_a_slip_that_is_undone_at_once_never_reaches_github(site, bot, github, monkeypatch):
    await bot.install(history=ONE_PAIR)
    monkeypatch.setattr(clicks, "GRACE_SECONDS", 3600)
    maintainer = await site.visitor("maintainer")
    assert "Closing #3, keeping #1" in (await maintainer.answer("duplicate")).text
    await maintainer.undo()
    await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=5))
    assert writes(github) == []
    assert "Is #3 the same as #1?" in (await maintainer.get()).text


async def test_a_skip_is_ones_own_and_can_be_brought_back(site, bot):
    await bot.install(history=ONE_PAIR, roles={"triager": "triage"})
    maintainer, analyzer = await site.visitor("maintainer"), await site.visitor("triager")
    assert "Bring back the 1 you skipped" in (await maintainer.answer("skip")).text
    assert "Is #3" in (await analyzer.get()).text
    assert "Is #3" in (await maintainer.submit(f"{BASE}/unskip")).text


@sqlite_only
async def test_the_second_answer_to_one_suggestion_changes_nothing(site, bot):
    repo = await bot.install(history=ONE_PAIR, roles={"triager": "triage"})
    maintainer, analyzer = await site.visitor("maintainer"), await site.visitor("triager")
    stale = (await analyzer.get()).fields
    await maintainer.answer("duplicate")
    assert "answered already" in (await analyzer.post(f"{BASE}/decide", **stale, answer="keep-newer")).text
    await bot.settle()
    assert [issue.state for issue in repo.issues.values()] == ["open", "open", "closed"]


@sqlite_only
async def test_one_maintainer_cannot_undo_anothers_decision(site, bot):
    repo = await bot.install(history=ONE_PAIR, roles={"triager": "triage"})
    decided = await (await site.visitor("maintainer")).answer("duplicate")
    await (await site.visitor("triager")).submit(f"{BASE}/undo", decision=decided.fields["decision"])
    await bot.settle()
    assert repo.issues[3].state == "closed"


@sqlite_only
async def test_a_suggestion_follows_its_issue_to_the_one_that_was_kept(site, bot):
    repo = await bot.install(history=history(KEY_ERROR, KEY_ERROR_REWORDED, THIRD))
    maintainer = await site.visitor("maintainer")
    following = await maintainer.answer("keep-newer", issue=2, other=1)
    assert "Is #3 the same as #2?" in following.text
    assert "1 to go" in following.text
    await maintainer.answer("duplicate")
    await bot.settle()
    assert [issue.duplicate_of and issue.duplicate_of.number for issue in repo.issues.values()] == [2, None, 2]


@sqlite_only
@pytest.mark.parametrize("route", ["issues/update", "issues/create-comment"])
async def test_a_lost_answer_from_github_leaves_one_note_and_a_working_undo(site, bot, github, route):
    repo = await bot.install(history=ONE_PAIR)
    maintainer = await site.visitor("maintainer")
    github.faults.add("lost-502", on=route)
    await maintainer.answer("duplicate")
    await bot.settle()
    assert (repo.issues[3].state, len(repo.issues[3].bot_comments)) == ("closed", 1)
    await maintainer.undo()
    await bot.settle()
    assert repo.issues[3].state == "open"


@sqlite_only
async def test_when_github_refuses_the_suggestion_returns_with_the_cause(site, bot, github):
    repo = await bot.install(history=ONE_PAIR)
    github.archive(repo)
    maintainer = await site.visitor("maintainer")
    await maintainer.answer("duplicate")
    await bot.settle()
    text = (await maintainer.get()).text
    assert "GitHub refused to close #3" in text and "archived" in text and "Is #3 the same as #1?" in text


@sqlite_only
async def test_undo_does_not_reopen_what_somebody_else_closed(site, bot, github):
    repo = await bot.install(history=ONE_PAIR)
    maintainer = await site.visitor("maintainer")
    github.faults.add_delivery("drop")
    github.close_issue(repo.issues[3], duplicate_of=repo.issues[1])
    await maintainer.answer("duplicate")
    await bot.settle()
    await maintainer.undo()
    await bot.settle()
    assert repo.issues[3].state == "closed"
    assert writes(github) == []


@sqlite_only
async def test_a_click_whose_job_was_lost_is_carried_out_after_the_next_sync(site, bot):
    repo = await bot.install(history=ONE_PAIR)
    await bot.store.verdicts.save(
        repo.id, Verdict(3, "review 1", "duplicate", "maintainer", datetime.now(UTC), 1, state="pending")
    )
    await site.match_backlog(repo)
    assert repo.issues[3].state == "closed"


@sqlite_only
async def test_the_most_confident_comes_first(site, bot):
    vaguer = ("Problem with the decoder", "It crashes after a checkpoint, the second I think.")
    await bot.install(history=history(SEGFAULT, vaguer, KEY_ERROR, THIRD))
    assert "Is #4 the same as #3?" in (await (await site.visitor("maintainer")).get()).text


@sqlite_only
async def test_a_trace_from_a_reply_is_compared_too(site, bot):
    repo = await bot.install(history=history(KEY_ERROR))
    issue = await bot.open_issue(repo, "Nothing opens", "It just fails.")
    await bot.say(issue, KEY_ERROR_REWORDED[1], by="reporter")
    html = (await (await site.visitor("maintainer")).get()).response.text
    assert html.count('<li class="shared">') == 6


@sqlite_only
async def test_a_form_with_wrong_values_decides_nothing(site, bot, github):
    await bot.install(history=ONE_PAIR)
    maintainer = await site.visitor("maintainer")
    for fields in [{"issue": "x"}, {"issue": "9" * 40}, {"other": "2"}]:
        assert "nothing was changed" in (await maintainer.answer("duplicate", **fields)).text
    assert (await maintainer.answer("maybe")).status == 400
    await bot.settle()
    assert writes(github) == []
    assert "Is #3" in (await maintainer.get()).text
