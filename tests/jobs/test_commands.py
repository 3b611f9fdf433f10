import pytest

from tests.harness import sqlite_only
from tests.reports import CONFIG, DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, HANG, PING_ON_CALL, RANDOM_DEVICE, TYPO

ROLES = {"maintainer": "admin", "triager": "triage", "reader": "read", "releaser": "release-manager"}
OLD = {"created_at": "2020-01-01T00:00:00Z", "user": {"login": "reporter"}}


def reactions(comment):
    return [reaction.content for reaction in comment.reactions]


async def verdicts(bot, repo, issue):
    return await bot.store.verdicts.ruling(repo.id, issue.number)


async def test_triage_answers_on_an_old_closed_issue_even_in_silent_mode(bot):
    history = [{**OLD, "title": TYPO[0], "body": TYPO[1], "state": "closed"}]
    repo = await bot.install(history=history, files={CONFIG: "mode: silent"})
    command = await bot.say(repo.issues[1], "/triage", by="reporter")
    (comment,) = repo.issues[1].bot_comments
    assert "nothing" in comment.body.lower()
    assert reactions(command) == ["+1"]


async def test_who_may_say_what(bot):
    repo = await bot.install(roles=ROLES)
    issue = await bot.open_issue(repo, *TYPO)
    for login, text, reaction in [
        ("reader", "/triage", "confused"),
        ("bystander", "/triage mute", "confused"),
        ("reporter", "/triage known hang", "confused"),
        ("reporter", "/triage", "+1"),
        ("triager", "/triage known none", "+1"),
        ("releaser", "/triage not-duplicate", "+1"),
    ]:
        assert reactions(await bot.say(issue, text, by=login)) == [reaction], (login, text)
    decided = await verdicts(bot, repo, issue)
    assert (decided.muted, decided.known, decided.never_duplicate) == (False, "none", True)


async def test_a_role_that_was_taken_away_counts_at_once(bot):
    repo = await bot.install(roles=dict(ROLES))
    issue = await bot.open_issue(repo, *HANG, by="triager")
    repo.roles["triager"] = "read"
    assert reactions(await bot.say(issue, "/triage mute", by="triager")) == ["confused"]


async def test_commands_in_code_or_quotes_from_bots_and_on_pull_requests_are_ignored(bot, github):
    repo = await bot.install()
    issue, pull = await bot.open_issue(repo, *TYPO), github.open_pull_request(repo, *TYPO)
    comments = [
        github.comment(issue, "```\n/triage\n```\n> /triage\n\nUse /triage here", by="maintainer"),
        github.comment(issue, "/triage help", by="other[bot]"),
        github.comment(pull, "/triage help", by="maintainer"),
    ]
    await bot.settle()
    assert not any(comment.reactions for comment in comments)
    assert issue.bot_comments == pull.bot_comments == []


async def test_the_word_is_configurable(bot):
    issue = await bot.open_issue(await bot.install(files={CONFIG: "command: /trace"}), *TYPO)
    assert reactions(await bot.say(issue, "/triage accepted")) == []
    await bot.say(issue, "/trace help")
    assert "/trace duplicate" in issue.bot_comments[0].body


async def test_help_is_a_separate_reply_and_is_not_repeated(bot):
    issue = await bot.open_issue(await bot.install(), *HANG)
    commands = [await bot.say(issue, "/triage help", by="bystander") for _ in range(3)]
    assert [len(comment.history) for comment in issue.bot_comments] == [1, 1]
    assert all(reactions(command) == ["+1"] for command in commands)


async def test_duplicate_closes_natively_and_a_reopening_stands(bot, github):
    repo = await bot.install()
    first, second = await bot.open_issue(repo, *HANG), await bot.open_issue(repo, *TYPO)
    command = await bot.say(second, f"/triage duplicate #{first.number}")
    assert (second.state, second.state_reason, second.duplicate_of) == ("closed", "duplicate", first)
    async with bot.service.indexes.current(repo.id) as history:
        assert history.canonical(second.number) == first.number

    github.reopen_issue(second)
    github.edit_comment(command, f"Sorry.\n/triage duplicate #{first.number}")
    await bot.settle()
    assert second.state == "open"
    async with bot.service.indexes.current(repo.id) as history:
        assert history.canonical(second.number) == second.number


@pytest.mark.parametrize("target", ["#1", "#2", "#3", "#99", ""], ids=["itself", "loop", "pull", "missing", "none"])
async def test_an_impossible_original_is_refused(bot, github, target):
    repo = await bot.install(
        history=[{**OLD, "title": "A"}, {**OLD, "title": "B", "state": "closed", "duplicate_of": 1}]
    )
    github.open_pull_request(repo, *TYPO)
    assert reactions(await bot.say(repo.issues[1], f"/triage duplicate {target}")) == ["confused"]
    assert repo.issues[1].state == "open"
    assert "Nothing was changed" in repo.issues[1].bot_comments[0].body


async def test_not_duplicate_withdraws_the_suggestion_for_good(bot, github):
    repo = await bot.install()
    await bot.open_issue(repo, *DEVICE_ASSERT)
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    (comment,) = second.bot_comments
    assert "Likely duplicate" in comment.body
    await bot.say(second, "/triage not-duplicate #1")
    assert "Likely duplicate" not in comment.body
    await bot.say(second, "/triage", by="second-reporter")
    assert "Likely duplicate" not in comment.body


async def test_known_outranks_the_model_across_a_restart(start_bot, github):
    bot = await start_bot()
    issue = await bot.open_issue(await bot.install(), *DEVICE_ASSERT)
    await bot.say(issue, "/triage known random-device")
    await bot.stop()
    bot = await start_bot()
    github.edit_issue(issue, body=DEVICE_ASSERT[1] + "\nCUDA 9.0")
    await bot.settle()
    (comment,) = issue.bot_comments
    assert "random_device" in comment.body.splitlines()[0]
    assert reactions(await bot.say(issue, "/triage known no-such-problem")) == ["confused"]


async def test_mute_stops_updates_until_unmuted(bot, github):
    issue = await bot.open_issue(await bot.install(), *HANG)
    await bot.say(issue, "/triage mute")
    github.edit_issue(issue, body=f"{HANG[1]}\n\n{RANDOM_DEVICE[1]}")
    assert reactions(await bot.say(issue, "/triage", by="reporter")) == ["confused"]
    comment, refusal = issue.bot_comments
    assert len(comment.history) == 1
    assert "muted" in refusal.body
    await bot.say(issue, "/triage unmute")
    assert "random_device" in comment.body


@sqlite_only
@pytest.mark.parametrize("state", ["open", "closed"])
async def test_a_command_from_before_a_transfer_is_not_about_the_new_repositorys_issues(bot, github, state):
    source, target = github.create_repository("acme/one"), github.create_repository("acme/two")
    github.install(source, target)
    await bot.open_issue(target, *TYPO)
    await bot.open_issue(source, *HANG)
    issue = await bot.open_issue(source, *DEVICE_ASSERT)
    await bot.say(issue, "/triage duplicate #1")
    if state == "open":
        github.reopen_issue(issue)
        await bot.settle()
    writes = len(github.calls("issues/update"))
    moved = github.transfer_issue(issue, target)
    await bot.settle()
    assert (moved.state, len(github.calls("issues/update"))) == (state, writes)
    assert (await verdicts(bot, target, moved)).original is None
    assert reactions(await bot.say(moved, "/triage mute")) == ["+1"]


@sqlite_only
async def test_what_was_no_command_when_it_was_written_does_not_become_one(bot, github):
    repo = await bot.install()
    await bot.open_issue(repo, *HANG)
    issue = await bot.open_issue(repo, *TYPO)
    for_another_bot = await bot.say(issue, "/bot duplicate #1")
    github.push(repo, {CONFIG: "command: /bot"})
    await bot.settle()
    assert reactions(await bot.say(issue, "/bot mute")) == ["+1"]
    assert (issue.state, reactions(for_another_bot)) == ("open", [])


async def test_an_edit_runs_only_the_command_that_it_adds(bot, github):
    repo = await bot.install(files=PING_ON_CALL)
    issue = await bot.open_issue(repo, *TYPO)
    command = await bot.say(issue, "/triage mute")
    await bot.say(issue, "/triage unmute")
    github.edit_comment(command, "/triage mute\n/triage known none")
    await bot.settle()
    decided = await verdicts(bot, repo, issue)
    assert (decided.muted, decided.known) == (False, "none")


@sqlite_only
async def test_a_mistyped_problem_gets_the_nearest_ids_and_not_all(bot):
    issue = await bot.open_issue(await bot.install(), "Out of memory", "It runs out.")
    await bot.say(issue, "/triage known cuda-om")
    (reply,) = issue.bot_comments
    assert "Did you mean `cuda-oom`" in reply.body and "port-in-use" not in reply.body
