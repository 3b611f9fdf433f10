"""Text that is deleted or edited out leaves the Actions cache, and the bot's comments on other issues."""

import re

import pytest

from tests.reports import DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, KEY_ERROR, KEY_ERROR_REWORDED, TYPO
from tracetriage.domain.errors import UserError

pytestmark = pytest.mark.slow

HISTORY = "tracetriage-history.yml"


@pytest.mark.parametrize("history", ["enabled", "disabled"])
@pytest.mark.parametrize("change", ["delete", "edit", "delete reply"])
async def test_no_cache_entry_keeps_it(runner, github, change, history):
    others = {11: "tracetriage-model-1", 12: "pip-linux"}
    runner.repo.caches |= {10: "tracetriage-1-from-an-earlier-release", **others}
    issue = github.open_issue(runner.repo, TYPO[0], TYPO[1] + " Lantern Street" * (change != "delete reply"))
    reply = github.comment(issue, "See above." + " Lantern Street" * (change != "edit"), by="reporter")
    await runner.index()
    await runner.index()
    assert b"Lantern" in runner.cached()
    assert b"ghs_" not in runner.cached()
    assert len(runner.repo.caches.items() - others.items()) == 1
    if history == "disabled":
        runner.repo.disabled_workflows.add(HISTORY)

    if change == "delete":
        github.delete_issue(issue)
    elif change == "edit":
        github.edit_issue(issue, body=TYPO[1])
    else:
        github.delete_comment(reply)
    await runner.handle()
    assert runner.repo.started_workflows == [HISTORY] * (history == "enabled")
    if runner.repo.started_workflows:
        await runner.index()
        assert runner.cache
    assert b"Lantern" not in runner.cached()
    assert others.items() <= runner.repo.caches.items()


async def test_any_later_run_makes_up_for_a_lost_one(runner, github):
    leak = github.open_issue(runner.repo, "Crash with the Lantern vocabulary", DEVICE_ASSERT[1])
    await runner.index()
    runner.repo.disabled_workflows.add(HISTORY)
    github.delete_issue(leak)
    second = await runner.open_issue(DEVICE_ASSERT_REWORDED, by="second-reporter")
    assert "Lantern" not in second.bot_comments[0].body
    assert runner.repo.caches == {}


async def test_an_edit_that_only_adds_leaves_the_cache_alone(runner, github):
    issue = github.open_issue(runner.repo, *TYPO)
    await runner.index()
    github.edit_issue(issue, body=f"{TYPO[1]}\n\nAnd on page two.")
    await runner.handle()
    assert runner.cache
    assert runner.repo.started_workflows == []


async def test_a_run_that_could_not_delete_the_cache_saves_none(runner):
    runner.permissions = {"issues": "write", "contents": "read"}
    with pytest.raises(UserError, match="actions: write"):
        await runner.index()
    assert runner.repo.caches == {}
    assert (await runner.open_issue(DEVICE_ASSERT)).bot_comments


async def test_a_run_on_a_tag_leaves_the_cache_alone(runner):
    await runner.index()
    before = dict(runner.repo.caches)
    assert "Nothing to do" in await runner.index(GITHUB_REF="refs/tags/v1")
    assert runner.repo.caches == before


@pytest.mark.parametrize(
    ("change", "cached", "by"),
    [
        ("retitle", False, "its own run"),
        ("delete", False, "its own run"),
        ("retitle", True, "its own run"),
        ("delete", True, "its own run"),
        ("retitle", False, "the history run"),
        ("delete", True, "the history run"),
    ],
)
@pytest.mark.parametrize("recorded", [True, False])
async def test_an_old_title_leaves_other_issues_comments(runner, github, change, cached, by, recorded):
    github.clock.skew = -3600
    first = github.open_issue(runner.repo, "Crash with the Lantern vocabulary", DEVICE_ASSERT[1])
    second = await runner.open_issue(DEVICE_ASSERT_REWORDED, by="second-reporter")
    github.close_issue(second)
    (comment,) = second.bot_comments
    assert "Lantern" in comment.body
    if not recorded:  # as an earlier release posted it
        comment.history[:] = [re.sub(r"<!-- tracetriage-record .*\n", "", comment.body)]
    github.clock.skew = 0
    if cached:
        github.open_issue(runner.repo, *TYPO)  # so that the comment is older than what a run catches up on
        await runner.index()
    if change == "retitle":
        github.edit_issue(first, title=DEVICE_ASSERT[0])
    else:
        github.delete_issue(first)
    await (runner.handle() if by == "its own run" else runner.index())
    assert "Lantern" not in comment.body
    assert ("#1 " in comment.body) == (change == "retitle")
    assert "device-side assert" in comment.body
    assert second.bot_comments == [comment]
    assert github.pings(second) == ["on-call"]


@pytest.mark.parametrize("own_run", ["ran", "was lost"])
async def test_a_reply_deleted_from_a_long_quiet_issue_leaves_the_cache_and_comments(runner, github, own_run):
    github.clock.skew = -7200
    first = github.open_issue(runner.repo, *KEY_ERROR)
    answer = github.comment(first, "You can pass `--lantern` to get past it.", by="maintainer")
    github.close_issue(first, by="maintainer")
    await runner.index()
    github.clock.skew = 0
    (comment,) = (await runner.open_issue(KEY_ERROR_REWORDED, by="newcomer")).bot_comments
    await runner.index()
    assert "--lantern" in comment.body
    github.delete_comment(answer)
    if own_run == "ran":
        await runner.handle()
        assert "lantern" not in comment.body
    await runner.index()
    assert "lantern" not in comment.body
    assert runner.cache and b"lantern" not in runner.cached()
