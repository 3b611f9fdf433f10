import pytest

from tests.harness import sqlite_only
from tests.reports import (
    CONFIG,
    DEVICE_ASSERT,
    DEVICE_ASSERT_REWORDED,
    HANG,
    KEY_ERROR,
    PING_ON_CALL,
    RANDOM_DEVICE,
    SEGFAULT,
    TYPO,
)

BY_PROBLEM = """
ping:
  problems:
    random-device: build-owner
    cuda-device-assert: gpu-owner
    native-segfault: core-owner
    hang: runtime-owner
"""


async def problems_of(bot, repo, issue):
    return [problem["id"] for problem in (await bot.store.analyses.get(repo.id, issue.number))["problems"]]


async def test_the_four_founding_kinds_get_their_problem_ping_and_links(bot, github):
    repo = await bot.install(files={CONFIG: BY_PROBLEM})
    for report, problem, owner, has_cause in [
        (RANDOM_DEVICE, "random-device", "build-owner", True),
        (DEVICE_ASSERT, "cuda-device-assert", "gpu-owner", True),
        (SEGFAULT, "native-segfault", "core-owner", False),
        (HANG, "hang", "runtime-owner", False),
    ]:
        issue = await bot.open_issue(repo, *report)
        (comment,) = issue.bot_comments
        assert await problems_of(bot, repo, issue) == [problem]
        assert github.pings(issue) == [owner]
        assert ("https://redirect.github.com/" in comment.body) == has_cause
        assert "likely duplicate" not in comment.body.lower()


async def test_a_reworded_report_names_the_first_as_its_duplicate(bot):
    repo = await bot.install()
    first = await bot.open_issue(repo, *DEVICE_ASSERT)
    await bot.open_issue(repo, *HANG)
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    body = second.bot_comments[0].body
    assert "Likely duplicate" in body
    assert f"#{first.number}" in body
    assert second.state == "open"


async def test_a_report_that_overtook_the_first_names_it_once_that_arrives(bot, github):
    repo = await bot.install()
    github.clock.skew += 2  # an issue from the very second of the installation counts as old
    github.faults.add_delivery("drop")
    first = github.open_issue(repo, *DEVICE_ASSERT)
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    assert "#1" not in second.bot_comments[0].body
    await bot.say(first, "Any news?", by="reporter")
    assert "#1" in second.bot_comments[0].body


@sqlite_only
async def test_a_crowd_does_not_hide_a_maintainers_trace(bot, github):
    repo = await bot.install(
        history=[{"title": "Broken", "comments": [{"body": "+1", "user": {"login": f"fan-{n}"}} for n in range(35)]}]
    )
    await bot.say(repo.issues[1], f"{DEVICE_ASSERT[1]}\n\n/triage")
    assert "device-side assert" in repo.issues[1].bot_comments[0].body


async def test_a_redelivery_or_a_command_adds_no_comment_and_no_ping(bot, github):
    repo = await bot.install(files=PING_ON_CALL)
    github.faults.add_delivery("repeat")
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    await bot.say(issue, "/triage")
    assert [len(comment.history) for comment in issue.bot_comments] == [1]
    assert github.pings(issue) == ["on-call"]


@pytest.mark.parametrize("report", [TYPO, ("Question", None), ("", "")], ids=["typo", "no body", "empty"])
async def test_nothing_to_say_is_silence(bot, report):
    repo = await bot.install(files=PING_ON_CALL)
    issue = await bot.open_issue(repo, *report)
    assert issue.bot_comments == []
    assert (await bot.store.triages.get(repo.id, issue.number)).outcome == "silent"


async def test_a_deleted_account_is_ordinary(bot):
    issue = await bot.open_issue(await bot.install(), *DEVICE_ASSERT, by=None)
    assert len(issue.bot_comments) == 1


async def test_the_authors_reply_updates_the_comment_and_a_bystanders_does_not(bot):
    repo = await bot.install()
    issue = await bot.open_issue(repo, *HANG)
    await bot.say(issue, DEVICE_ASSERT[1], by="bystander")
    assert await problems_of(bot, repo, issue) == ["hang"]
    await bot.say(issue, RANDOM_DEVICE[1], by="reporter")
    assert await problems_of(bot, repo, issue) == ["random-device"]
    (comment,) = issue.bot_comments
    assert len(comment.history) == 2
    assert "random_device" in comment.body


async def test_an_edit_brings_the_first_comment_and_another_withdraws_it(bot, github):
    issue = await bot.open_issue(await bot.install(), "It fails", "Details follow.")
    github.edit_issue(issue, body=DEVICE_ASSERT[1])
    await bot.settle()
    assert "device-side assert" in issue.bot_comments[0].body
    github.edit_issue(issue, body="Wrong repository, sorry.")
    await bot.settle()
    (comment,) = issue.bot_comments
    assert "Withdrawn" in comment.body


async def test_a_deleted_comment_stays_deleted_until_asked_and_pings_nobody_again(bot, github):
    issue = await bot.open_issue(await bot.install(files=PING_ON_CALL), *DEVICE_ASSERT)
    github.delete_comment(issue.bot_comments[0])
    github.edit_issue(issue, body=DEVICE_ASSERT[1] + "\nCUDA 9.0")
    await bot.settle()
    assert issue.bot_comments == []
    await bot.say(issue, "/triage")
    assert len(issue.bot_comments) == 1
    assert github.pings(issue) == ["on-call"]


async def test_a_pasted_marker_is_not_the_bots_comment(bot, github):
    repo = await bot.install()
    first = await bot.open_issue(repo, *HANG)
    issue = github.open_issue(repo, *DEVICE_ASSERT)
    forged = await bot.say(issue, first.bot_comments[0].body, by="bystander")
    assert len(forged.history) == 1
    assert len(issue.bot_comments) == 1


async def test_old_and_closed_issues_get_no_first_comment(bot, github):
    repo = await bot.install(
        history=[{"title": "Crash", "body": DEVICE_ASSERT[1], "created_at": "2020-01-01T00:00:00Z"}]
    )
    old = repo.issues[1]
    github.edit_issue(old, body=DEVICE_ASSERT[1] + "\nStill happens.")
    closed = github.open_issue(repo, *RANDOM_DEVICE)
    github.close_issue(closed)
    await bot.settle()
    assert old.bot_comments == closed.bot_comments == []


async def test_a_label_is_added_only_if_it_exists_and_never_restored(bot, github):
    config = "labels:\n  problems:\n    cuda-device-assert: [gpu, missing]\n"
    repo = await bot.install(files={CONFIG: config}, labels=["gpu"])
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    assert issue.labels == ["gpu"]
    github.unlabel(issue, "gpu")
    await bot.say(issue, "/triage")
    assert issue.labels == []


async def test_a_crash_in_own_code_pings_its_code_owner_and_links_the_file(bot, github):
    files = {"app/main.py": "", "app/storage.py": "", ".github/CODEOWNERS": "\ufeff/app/storage.py @storage-owner\r\n"}
    issue = await bot.open_issue(await bot.install(files=files), *KEY_ERROR)
    assert github.pings(issue) == ["storage-owner"]
    assert "/acme/widgets/blob/main/app/storage.py" in issue.bot_comments[0].body


async def test_an_attached_log_is_read_in_a_public_repository_only(bot, github):
    body = f"It stops. [train.log]({github.attach('train.log', DEVICE_ASSERT[1].encode())})"
    public = await bot.open_issue(await bot.install(), "Stops early", body)
    private = await bot.open_issue(await bot.install("other/secret", private=True), "Stops early", body)
    assert "device-side assert" in public.bot_comments[0].body
    assert private.bot_comments == []


async def test_review_mode_holds_the_comment(bot):
    repo = await bot.install(files={CONFIG: "mode: review"})
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    assert issue.bot_comments == []
    assert (await bot.store.triages.get(repo.id, issue.number)).outcome == "held"


async def test_a_warm_triage_takes_at_most_six_calls(bot, github):
    config = "upstream: {search: false}\nlabels: {problems: {cuda-device-assert: gpu}}"
    repo = await bot.install(files={CONFIG: config}, labels=["gpu"])
    await bot.open_issue(repo, *HANG)
    before = len(github.requests)
    issue = await bot.open_issue(repo, *DEVICE_ASSERT, by="newcomer")
    assert issue.labels == ["gpu"]
    assert len(github.requests) - before <= 6
