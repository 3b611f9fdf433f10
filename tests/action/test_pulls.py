"""Pull requests in the Action, which copies them in its scheduled run."""

import math
from types import SimpleNamespace

import pytest

from tests.reports import KEY_ERROR, KEY_ERROR_REWORDED
from tracetriage.action import index_run
from tracetriage.settings import Settings
from tracetriage.store.opening import open_store

pytestmark = pytest.mark.slow

OLD_WORKFLOW = {"issues": "write", "contents": "read", "actions": "write"}


async def quoting(runner, github):
    """A pull request, and the comment that names it."""
    first = await runner.open_issue(KEY_ERROR)
    pull = github.open_pull_request(runner.repo, "Mend the Lantern lookup", f"Fixes #{first.number}", files=["a.py"])
    (comment,) = (await runner.open_issue(KEY_ERROR_REWORDED, by="second-reporter")).bot_comments
    assert "Lantern" in comment.body
    return pull, comment


async def cached(runner, pull):
    async with open_store(Settings(data_dir=runner.cache, database_url=None)) as (store, _):
        return (await store.pulls.get(runner.repo.id, [pull.number])).get(pull.number)


@pytest.mark.parametrize("permissions", [None, OLD_WORKFLOW], ids=["new workflow", "old workflow"])
async def test_the_cache_follows_a_pull_request(action, github, permissions):
    action.permissions = permissions
    pull, comment = await quoting(action, github)
    await action.index()
    assert (await cached(action, pull)).files == (() if permissions else ("a.py",))
    assert len(comment.history) == 1

    github.edit_issue(pull, title="Mend the lookup")
    github.merge(pull)
    await action.index()
    assert (await cached(action, pull)).status == "merged"
    assert "Lantern" not in comment.body and b"Lantern" not in action.cached()


async def test_one_that_github_removed_leaves_the_cache_and_the_comment(runner, github):
    pull, comment = await quoting(runner, github)
    await runner.index()
    github.delete_issue(pull)
    await runner.index()
    assert "Lantern" not in comment.body and b"Lantern" not in runner.cached()


async def test_an_issues_run_has_a_cache_with_an_old_title_replaced(runner, github):
    pull, _ = await quoting(runner, github)
    await runner.index()
    github.edit_issue(pull, title="Mend the lookup")
    await runner.open_issue(("Slow start", "It takes a minute."))
    assert runner.repo.started_workflows == ["tracetriage-history.yml"]


async def test_without_a_cache_a_quoted_one_is_fetched(runner, github, monkeypatch):
    _, comment = await quoting(runner, github)
    github.clock.skew = 5
    github.seed(runner.repo, [{"title": f"Option{n}", "created_at": "2099-01-01T00:00:00Z"} for n in range(100)])
    monkeypatch.setattr("tracetriage.action.issue_run.PAGES", 1)
    await runner.say(comment.issue, "Thanks!", by="passer-by")
    assert "Lantern" in comment.body


async def test_one_that_a_run_has_no_time_for_is_left_for_the_next(runner, github, monkeypatch):
    await runner.index()
    pull = github.open_pull_request(runner.repo, "Start faster")
    listed = len(github.calls("issues/list-for-repo"))
    clock = SimpleNamespace(monotonic=lambda: math.inf if len(github.calls("issues/list-for-repo")) > listed else 0)
    monkeypatch.setattr(index_run, "time", clock)
    await runner.index()
    async with open_store(Settings(data_dir=runner.cache, database_url=None)) as (_, queue):
        assert [(each.job.kind, each.job.number) for each in await queue.waiting()] == [("pull", pull.number)]
