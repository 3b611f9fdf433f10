import math

import pytest

from tests.program import run
from tests.reports import CONFIG, DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, HANG, TYPO
from tracetriage.action.workflow import read_workflow
from tracetriage.domain.errors import UserError
from tracetriage.settings import Settings
from tracetriage.store.opening import open_store

pytestmark = pytest.mark.slow

DAY = 86_400


def writes(github):
    return [each for each in github.requests if each.method != "GET" and "/issues" in each.path]


def old_issue(runner, report, days=10):
    runner.github.clock.skew = -days * DAY
    issue = runner.github.open_issue(runner.repo, *report, by="early-reporter")
    runner.github.clock.skew = 0
    return issue


def filler(github, repo, how_many):
    for number in range(how_many):
        github.open_issue(repo, f"Wish {number}", "Please add a colour.")


async def test_the_command_goes_from_an_opened_issue_to_its_comment_and_through_triage(action, github, tmp_path):
    (tmp_path / ".env").write_text("this is the repository's own file")
    foreign = {"DATABASE_URL": "mysql://the-repository-s-own", "WRITE_INTERVAL_SECONDS": "0"}
    issue = github.open_issue(action.repo, *DEVICE_ASSERT)
    code, output = await run(tmp_path, action.environment(github.last_event) | foreign, "action")
    assert code == 0, output
    assert "#1: commented" in output
    assert ("no full history" in output) == (action.cache is None)
    assert "device-side assert" in issue.bot_comments[0].body

    command = github.comment(issue, "/triage", by="maintainer")
    code, output = await run(tmp_path, action.environment(github.last_event) | foreign, "action")
    assert code == 0, output
    assert [reaction.content for reaction in command.reactions] == ["+1"]
    assert len(issue.bot_comments) == 1
    assert github.pings(issue) == ["on-call"]


@pytest.mark.parametrize("github", ["github.com", "enterprise"], indirect=True)
async def test_a_duplicate_is_found_among_issues_that_the_cache_lacks(action, github):
    first = github.open_issue(action.repo, *DEVICE_ASSERT)
    second = await action.open_issue(DEVICE_ASSERT_REWORDED, by="second-reporter")
    assert f"#{first.number}" in second.bot_comments[0].body
    assert first.bot_comments == []  # that is for its own run


async def test_a_rerun_repeats_nothing(action, github):
    issue = await action.open_issue(DEVICE_ASSERT)
    await action.say(issue, "/triage help")
    event, before = github.last_event, len(writes(github))
    await action.handle(event)
    assert len(issue.bot_comments) == 2
    assert len(writes(github)) == before


async def test_a_run_does_the_work_of_those_it_cancelled(action, github):
    issue = github.open_issue(action.repo, *DEVICE_ASSERT)
    command = github.comment(issue, "/triage help", by="maintainer")
    github.label(issue, "gpu", by="labeller[bot]")
    await action.handle()
    assert any("device-side assert" in comment.body for comment in issue.bot_comments)
    assert command.reactions


async def test_a_late_reply_to_a_silent_issue_gets_the_first_comment(action, github):
    issue = old_issue(action, ("It stops", "Nothing more to say yet."), days=0.5)
    await action.handle()
    assert issue.bot_comments == []
    await action.say(issue, DEVICE_ASSERT[1], by="early-reporter")
    assert len(issue.bot_comments) == 1


async def test_an_issue_from_before_the_workflow_waits_for_a_command(action, github):
    issue = old_issue(action, DEVICE_ASSERT)
    await action.say(issue, "Any news?", by="early-reporter")
    assert issue.bot_comments == []
    await action.say(issue, "/triage")
    assert len(issue.bot_comments) == 1


async def test_a_deleted_comment_stays_deleted_and_a_new_one_repeats_no_ping_or_label(action, github):
    github.account("on-call")
    github.push(action.repo, {CONFIG: "ping: {default: on-call}\nlabels: {problems: {cuda-device-assert: gpu}}"})
    issue = await action.open_issue(DEVICE_ASSERT)
    assert issue.labels == ["gpu"]
    github.unlabel(issue, "gpu")
    github.delete_comment(issue.bot_comments[0])
    await action.say(issue, "It happens on the CPU too.", by="reporter")
    assert issue.bot_comments == []
    await action.say(issue, "/triage")
    assert len(issue.bot_comments) == 1
    assert github.pings(issue) == ["on-call"]
    assert issue.labels == []


async def test_without_graphql_only_an_opening_gets_a_first_comment(runner, github):
    github.graphql_enabled = False
    issue = await runner.open_issue(DEVICE_ASSERT)
    github.delete_comment(issue.bot_comments[0])
    await runner.say(issue, "Still there.", by="reporter")
    assert issue.bot_comments == []


async def test_verdicts_outlive_the_cache(action, github):
    first = github.open_issue(action.repo, *DEVICE_ASSERT)
    second = await action.open_issue(DEVICE_ASSERT_REWORDED, by="second-reporter")
    await action.say(second, f"/triage not-duplicate #{first.number}")
    action.repo.caches.clear()
    await action.say(second, "/triage")
    (comment,) = second.bot_comments
    assert "Likely duplicate" in comment.history[0]
    assert "Likely duplicate" not in comment.body


async def test_a_duplicate_command_closes_the_issue_and_reaches_the_comment(action, github):
    first = github.open_issue(action.repo, *HANG)
    second = await action.open_issue(DEVICE_ASSERT, by="second-reporter")
    await action.say(second, f"/triage duplicate #{first.number}")
    assert second.duplicate_of is first
    assert f"#{first.number}" in second.bot_comments[0].body
    github.reopen_issue(second)
    await action.handle()
    assert second.state == "open"


async def test_a_new_cache_relearns_the_verdicts_on_other_issues(runner, github):
    first = old_issue(runner, DEVICE_ASSERT)
    second = old_issue(runner, DEVICE_ASSERT, days=0.5)
    github.clock.skew = -DAY / 4
    github.mark_duplicate(second, first)
    await runner.say(second, "/triage not-duplicate")
    github.clock.skew = -60
    github.push(runner.repo, {".github/workflows/tracetriage.yml": "name: changed since"})
    github.clock.skew = 0
    await runner.index()
    third = await runner.open_issue(DEVICE_ASSERT, by="third-reporter")
    assert f"#{second.number}" in third.bot_comments[0].body  # as a duplicate, it would stand behind the first


async def test_a_scheduled_run_writes_nothing_and_leaves_a_command_to_its_own_run(runner, github):
    issue = github.open_issue(runner.repo, *DEVICE_ASSERT)
    opened = github.last_event
    command = github.comment(issue, "/triage help", by="maintainer")
    assert await runner.index() == "Issues in the cache: 1."
    assert writes(github) == []
    await runner.handle(opened)
    assert len(issue.bot_comments) == 2
    assert command.reactions


async def test_the_cache_holds_replies_and_label_events(runner, github):
    issue = old_issue(runner, TYPO)
    reply = github.comment(issue, "It is on page two.", by="maintainer")
    github.label(issue, "gpu")

    async def cached():
        await runner.index()
        async with open_store(Settings(data_dir=runner.cache, database_url=None)) as (store, _):
            thread = (await store.threads.get(runner.repo.id, [1]))[1]
        return [each.body for each in thread.comments], [(each.label, each.added) for each in thread.label_events]

    assert await cached() == (["It is on page two."], [("gpu", True)])
    github.delete_comment(reply)
    github.unlabel(issue, "gpu")
    assert await cached() == ([], [("gpu", True), ("gpu", False)])
    assert any(line.startswith("Fetching replies") for line in runner.progress)


async def test_an_import_stops_short_of_the_quota_and_the_next_run_goes_on(runner, github):
    github.clock.skew = -5 * DAY
    filler(github, runner.repo, 250)
    github.clock.skew = 0
    github.limits.quota["actions"] = 100
    window = github.limits.window(github.tokens[github.actions_token(runner.repo)], "core")
    window.used = 73
    assert "goes on" in await runner.index()
    assert window.used < 88
    window.used = 0
    assert await runner.index() == "Issues in the cache: 250."


async def test_without_a_cache_it_takes_the_latest_issues_and_those_that_its_comment_names(runner, github, monkeypatch):
    monkeypatch.setattr("tracetriage.action.issue_run.PAGES", 1)
    first = old_issue(runner, DEVICE_ASSERT)
    second = await runner.open_issue(DEVICE_ASSERT_REWORDED, by="second-reporter")
    filler(github, runner.repo, 210)
    before = len(github.requests)
    await runner.say(second, "Any news?", by="second-reporter")
    assert f"#{first.number}" in second.bot_comments[0].body
    assert len(github.calls("issues/list-for-repo")) == 2
    assert len(github.requests) - before < 25


@pytest.mark.parametrize("fault", ["502", "lost-502"])
async def test_passing_failures_are_retried(runner, github, fault):
    issue = old_issue(runner, DEVICE_ASSERT)
    github.faults.add("502", on="issues/list-for-repo")
    github.faults.add(fault, on="issues/create-comment")
    await runner.say(issue, "/triage")
    assert len(issue.bot_comments) == 1


@pytest.mark.parametrize("fault", ["503", "primary-403"])
@pytest.mark.parametrize("operation", ["repos/get", "issues/create-comment"])
async def test_a_lasting_failure_fails_the_run(runner, github, fault, operation):
    github.faults.add(fault, on=operation, times=math.inf, seconds=1800)
    with pytest.raises(UserError, match="Re-run this job"):
        await runner.open_issue(DEVICE_ASSERT)


async def test_a_missing_permission_is_named(runner):
    runner.permissions = {"issues": "read", "contents": "read"}
    with pytest.raises(UserError, match="issues: write"):
        await runner.open_issue(DEVICE_ASSERT)


async def test_a_broken_config_silences_the_bot_and_fails_the_scheduled_run(runner, github):
    github.push(runner.repo, {CONFIG: "mdoe: silent"})
    issue = github.open_issue(runner.repo, *DEVICE_ASSERT)
    assert "mdoe" in await runner.handle()
    assert issue.bot_comments == []
    with pytest.raises(UserError, match="mdoe"):
        await runner.index()


async def test_a_pull_request_or_a_deleted_issue_is_no_failure(runner, github):
    github.comment(github.open_pull_request(runner.repo, "A fix"), "/triage", by="maintainer")
    assert "Nothing to do" in await runner.handle()
    issue = github.open_issue(runner.repo, *TYPO)
    opened = github.last_event
    github.delete_issue(issue)
    assert await runner.handle(opened) == await runner.handle() == f"#{issue.number} is gone."


def test_outside_actions_it_says_what_is_missing(tmp_path):
    with pytest.raises(UserError, match="GITHUB_EVENT_PATH, GITHUB_TOKEN: not set"):
        read_workflow({"GITHUB_EVENT_NAME": "issues"})
    (tmp_path / "event.json").write_text("{}")
    environment = {"GITHUB_EVENT_NAME": "issues", "GITHUB_TOKEN": "x", "GITHUB_EVENT_PATH": tmp_path / "event.json"}
    with pytest.raises(UserError, match="action: Field required"):
        read_workflow(environment).issue_job()


@pytest.mark.parametrize(("login", "members"), [("", False), ("helper[bot]", False), ("helper[bot]", True)])
async def test_a_team_is_named_only_with_a_token_that_can_notify_it(runner, github, login, members):
    runner.permissions = {"issues": "write", "contents": "read"} | ({"members": "read"} if members else {})
    github.push(runner.repo, {CONFIG: "ping: {default: [acme/core, on-call]}"})
    issue = github.open_issue(runner.repo, *DEVICE_ASSERT)
    await runner.handle(BOT_LOGIN=login)
    assert ("@acme/core" in issue.bot_comments[0].body) == members
    assert github.pings(issue) == ["on-call"]
