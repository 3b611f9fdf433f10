"""Questions to the reporter, from asking to closing and reopening, through the service."""

import asyncio

import pytest

from tests.harness import sqlite_only
from tests.reports import CONFIG
from tests.waiting import ASKING, BUG, DAY, FORM, as_the_last_release_asked, pass_days, texts


async def install(bot, config="", **options):
    return await bot.install(files={CONFIG: ASKING + config}, labels=["needs info", "enhancement"], **options)


async def test_an_answer_takes_off_the_label_that_the_bot_added_and_no_other(bot, github):
    repo = await install(bot)
    replied, edited = await bot.open_issue(repo, *BUG), await bot.open_issue(repo, "Export fails", BUG[1], by="other")
    assert texts(replied) == ["**Please add** the exact version that you run."]
    await bot.say(replied, "Same here, with widgets 2.0.0", by="bystander")
    github.edit_issue(edited, body=edited.body + " (sorry for the typo)")
    await bot.settle()
    assert replied.labels == edited.labels == ["needs info"]
    assert [wait.answered_at for wait in (await bot.store.waits.of(repo.id)).values()] == [None, None]

    await bot.say(replied, "It is widgets 2.9.3.", by="reporter")
    github.edit_issue(edited, body=FORM.format("2.9.3"))
    await bot.settle()
    assert replied.labels == edited.labels == []
    assert texts(replied) == texts(edited) == ["**Answered.** Thank you for adding what was asked."]
    assert all(wait.answered_at for wait in (await bot.store.waits.of(repo.id)).values())

    github.label(replied, "needs info")
    await bot.say(replied, "Anything else?", by="reporter")
    assert replied.labels == ["needs info"]
    github.close_issue(replied)
    await bot.settle()
    assert list(await bot.store.waits.of(repo.id)) == [edited.number]


@sqlite_only
async def test_a_request_is_asked_nothing_and_a_relabelled_report_no_longer(bot, github):
    repo = await install(bot)
    wish = await bot.open_issue(repo, "Add a dark theme", "It would be nice to have.")
    assert (wish.bot_comments, wish.labels) == ([], [])
    issue = await bot.open_issue(repo, *BUG)
    github.label(issue, "enhancement")
    await bot.settle()
    assert issue.labels == ["enhancement"]
    assert texts(issue)[0].startswith("**Withdrawn.**")
    assert await bot.store.waits.of(repo.id) == {}


@sqlite_only
async def test_staff_ask_by_hand_on_any_issue_as_often_as_they_need(bot, github):
    old = {"title": "Printing hangs", "body": "On Debian 12.", "created_at": "2020-01-01T00:00:00Z"}
    repo = await install(bot, history=[old])
    issue = repo.issues[1]
    await bot.say(issue, "/triage needs-info")
    assert texts(issue) == ["**Please add** the exact version that you run. A maintainer needs that to go on."]
    assert issue.labels == ["needs info"]
    await bot.say(issue, "The newest.", by="reporter")
    assert issue.labels == []

    await bot.say(issue, "/triage needs-info Does `--safe` help, @someone?")
    assert texts(issue)[1] == "**A maintainer needs more from you:** “Does `--safe` help, `@someone?`”"
    assert issue.labels == ["needs info"]
    github.edit_issue(issue, body="On Debian 12. Safe mode hangs too.")
    await bot.settle()
    assert issue.labels == []

    await bot.say(issue, "/triage needs-info steps", by="bystander")
    assert "needs the triage role" in texts(issue)[2]
    assert issue.labels == []


async def test_it_reminds_once_then_closes_and_an_answer_reopens(bot, github):
    repo = await install(bot, "wait_days: 7")
    issue = await bot.open_issue(repo, *BUG)
    assert ((wait := await bot.store.waits.get(repo.id, issue.number)).due_at - wait.asked_at).days == 7
    await pass_days(bot, repo, 6)
    assert len(issue.bot_comments) == 1
    await pass_days(bot, repo, 30)  # however late the reminder, the reporter gets the full time after it
    await pass_days(bot, repo, 6)
    assert len(issue.bot_comments) == 2
    assert "in 7 more days" in texts(issue)[1]
    assert issue.state == "open"
    await pass_days(bot, repo, 1)
    assert (issue.state, issue.state_reason, len(issue.bot_comments)) == ("closed", "not_planned", 3)

    await bot.say(issue, "+1", by="bystander")
    assert issue.state == "closed"
    await bot.say(issue, "Sorry, I was away: widgets 2.9.3", by="reporter")
    await pass_days(bot, repo, 30)
    assert (issue.state, issue.labels, len(issue.bot_comments)) == ("open", [], 3)
    assert texts(issue)[0].startswith("**Answered.**")


@sqlite_only
async def test_who_is_spared(bot, github):
    repo = await install(bot)
    names = ["earlier", "assigned", "planned", "unlabelled", "muted", "reopened", "closed again", "edited"]
    issues = {}
    for name in names:
        issues[name] = await bot.open_issue(repo, f"Saving fails ({name})", f"{name} " * 9 + BUG[1], by=name[:4])
        if name == "earlier":
            github.push(repo, {CONFIG: ASKING + "wait_days: 7"})
            await bot.settle()
    assert all(issue.labels == ["needs info"] for issue in issues.values())
    github.assign(issues["assigned"], "maintainer")
    issues["planned"].milestone = "3.0"
    github.unlabel(issues["unlabelled"], "needs info")
    await bot.say(issues["muted"], "/triage mute")
    for _ in range(2):
        await pass_days(bot, repo, 8)
    assert [name for name in names if issues[name].state == "closed"] == names[5:]
    assert [name for name in names if len(issues[name].bot_comments) > 1] == names[5:]

    github.reopen_issue(issues["reopened"])
    github.reopen_issue(issues["closed again"])
    github.close_issue(issues["closed again"], "not_planned")
    await bot.say(issues["closed again"], "It is 2.9.3", by="clos")
    github.edit_issue(issues["edited"], body=FORM.format("2.9.3"))
    await pass_days(bot, repo, 8)
    assert [name for name in names if issues[name].state == "closed"] == ["closed again"]


@sqlite_only
async def test_only_the_comment_mode_reminds(bot, github):
    repo = await install(bot, "wait_days: 7")
    issue = await bot.open_issue(repo, *BUG)
    for mode, comments in [("silent", 1), ("review", 1), ("comment", 2)]:
        github.push(repo, {CONFIG: f"{ASKING}wait_days: 7\nmode: {mode}"})
        await bot.settle()
        await pass_days(bot, repo, 8)
        assert len(issue.bot_comments) == comments


@sqlite_only
async def test_the_service_finds_due_waits_by_itself(start_bot, github):
    bot = await start_bot(catch_up_seconds=0.2)
    repo = await install(bot, "wait_days: 1")
    issue = await bot.open_issue(repo, *BUG)
    issue.bot_comments[0].created_at -= 2 * DAY
    github.label(issue, "storage")
    async with asyncio.timeout(30):
        while len(issue.bot_comments) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    assert "in 1 more day," in texts(issue)[1]


async def pass_both_waits(bot, repo):
    for _ in range(2):
        await pass_days(bot, repo, 8)


@sqlite_only
@pytest.mark.parametrize("is_old", [False, True])
async def test_only_the_reporter_answers_but_anyone_keeps_it_open(bot, github, is_old):
    repo = await install(bot, "wait_days: 7\nignore: {labels: [internal]}")
    answers = {
        "edits a reply": lambda issue: github.edit_comment(issue.comments[0], "Thanks. It is on btrfs."),
        "retitles": lambda issue: github.edit_issue(issue, title="Slow on btrfs"),
        "replies and leaves": lambda issue: (
            github.comment(issue, "btrfs", by=issue.author),
            github.delete_account(issue.author.login),
        ),
    }
    doubts = {
        "staff confirm": lambda issue: github.comment(issue, "I see it as well.", by="maintainer"),
        "a colleague answers": lambda issue: github.comment(issue, "Chez nous, btrfs.", by="colleague"),
        "staff edit the body": lambda issue: github.edit_issue(issue, body="It is slow!", by="maintainer"),
        "staff edit a reply": lambda issue: github.edit_comment(issue.comments[0], "Thanks!", by="maintainer"),
        "a reply is deleted": lambda issue: github.delete_comment(github.comment(issue, "btrfs", by="colleague")),
        "a pull request names it": github.refer_to,
        "pinned": lambda issue: github.label(issue, "Keep-Open"),
        "ignored": lambda issue: github.label(issue, "internal"),
    }
    nothings = {
        "sorted": lambda issue: github.label(issue, "storage"),
        "transferred": lambda issue: github.transfer_issue(issue, repo),
        "greeted": lambda issue: github.comment(issue, "Welcome!", by="greeter[bot]"),
    }
    actions = answers | doubts | nothings
    for index, name in enumerate(actions):
        issue = github.open_issue(repo, name, "It is slow.", by=f"user{index}")
        github.comment(issue, "Thanks.", by=issue.author)
        await bot.say(issue, "/triage needs-info Which file system?")
        if is_old:
            as_the_last_release_asked(issue)
    names = {issue.author: issue.title for issue in repo.issues.values()} | {None: "replies and leaves"}
    await pass_days(bot, repo, 1)
    for issue in list(repo.issues.values()):
        actions[issue.title](issue)
    await pass_both_waits(bot, repo)
    issues = {names[issue.author]: issue for issue in repo.issues.values()}
    assert {name for name, issue in issues.items() if "needs info" not in issue.labels} == set(answers)
    assert {name for name, issue in issues.items() if "still waits" in str(texts(issue))} == set(nothings)
    assert {name for name, issue in issues.items() if issue.state == "closed"} == set(nothings)


@sqlite_only
async def test_a_second_question_gets_a_wait_of_its_own(bot, github):
    repo = await bot.install(files={CONFIG: "require: [version, os]\nwait_days: 7"})
    issue = await bot.open_issue(repo, *BUG)
    await pass_days(bot, repo, 8)
    github.edit_issue(issue, body=FORM.format("2.9.3"))
    await pass_days(bot, repo, 30)
    github.edit_issue(issue, body=FORM.format("2.9.3").replace("Debian 12", "_No response_"))
    for days, expected in [(6, ("open", 2)), (2, ("open", 3)), (6, ("open", 3)), (2, ("closed", 4))]:
        await pass_days(bot, repo, days)
        assert (issue.state, len(issue.bot_comments)) == expected


@sqlite_only
async def test_when_silent_only_a_commands_label_comes_off_and_the_other_follows_later(bot, github):
    repo = await install(bot, "wait_days: 7")
    edited, commanded = await bot.open_issue(repo, *BUG), await bot.open_issue(repo, "Printing", "Slow.", by="other")
    github.push(repo, {CONFIG: f"{ASKING}wait_days: 7\nmode: silent"})
    await bot.settle()
    await bot.say(commanded, "/triage needs-info Which printer?")
    assert commanded.labels == ["needs info"]
    github.edit_issue(edited, body=FORM.format("2.9.3"))
    await bot.say(commanded, "A laser one.", by="other")
    assert (edited.labels, commanded.labels) == (["needs info"], [])
    github.push(repo, {CONFIG: f"{ASKING}wait_days: 7"})
    await bot.settle()
    await pass_both_waits(bot, repo)
    assert (edited.state, edited.labels) == ("open", [])
    assert texts(edited) == ["**Answered.** Thank you for adding what was asked."]


@sqlite_only
async def test_waits_go_on_under_a_renamed_label(bot, github):
    repo = await install(bot, "wait_days: 7")
    answered, idle = await bot.open_issue(repo, *BUG), await bot.open_issue(repo, "Export fails", BUG[1], by="other")
    github.rename_label(repo, "needs info", "waiting")
    await pass_days(bot, repo, 8)
    github.push(repo, {CONFIG: ASKING.replace("needs info", "waiting") + "wait_days: 7"})
    await bot.settle()
    await bot.say(answered, "2.9.3", by="reporter")
    await pass_both_waits(bot, repo)
    assert (answered.state, answered.labels, idle.state) == ("open", [], "closed")


@sqlite_only
async def test_the_bots_own_edit_does_not_restart_the_clock(bot, github):
    repo = await install(bot, "wait_days: 7")
    issue = await bot.open_issue(repo, *BUG)
    await pass_days(bot, repo, 6)
    github.push(repo, {CONFIG: f"{ASKING}wait_days: 7\nfooter: Be kind."})
    await bot.settle()
    github.label(issue, "storage")
    await pass_days(bot, repo, 2)
    assert "Be kind." in issue.bot_comments[0].body
    assert "still waits" in texts(issue)[1]


@sqlite_only
async def test_an_answer_before_the_bot_came_to_the_command_counts(bot, github):
    repo = await install(bot, "wait_days: 7")
    issue = await bot.open_issue(repo, "Printing", "Slow.")
    github.comment(issue, "/triage needs-info Which printer?", by="maintainer")
    await bot.say(issue, "A laser one.", by="reporter")
    await pass_both_waits(bot, repo)
    assert (issue.state, issue.labels, len(issue.bot_comments)) == ("open", [], 1)


@sqlite_only
async def test_without_the_edit_history_nothing_is_closed(bot, github):
    repo = await install(bot, "wait_days: 7")
    issue = await bot.open_issue(repo, *BUG)
    github.graphql_lacks = "userContentEdits"
    await pass_both_waits(bot, repo)
    assert len(issue.bot_comments) == 1
    github.graphql_lacks = None
    await pass_both_waits(bot, repo)
    assert issue.state == "closed"


@sqlite_only
async def test_steps_that_the_reporter_edits_in_are_taken_at_their_word(bot, github):
    repo = await bot.install(files={CONFIG: ASKING.replace("version, os", "steps")}, labels=["needs info"])
    issue = await bot.open_issue(repo, *BUG)
    github.edit_issue(issue, body=f"{issue.body}.", by="maintainer")
    await bot.settle()
    assert issue.labels == ["needs info"]
    github.edit_issue(issue, body=f"{issue.body}\n\nTabelle leeren, speichern.")
    await bot.settle()
    assert (issue.labels, texts(issue)) == ([], ["**Answered.** Thank you for adding what was asked."])
