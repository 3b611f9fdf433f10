"""The Action's cache can be read from any fork, so it never holds another repository."""

import pytest

from tests.reports import CONFIG, KEY_ERROR, KEY_ERROR_REWORDED

pytestmark = pytest.mark.slow


async def test_it_says_that_it_searches_no_siblings_and_names_none(runner, github, caplog):
    github.open_issue(github.create_repository("acme/engine", private=True), *KEY_ERROR)
    github.push(runner.repo, {CONFIG: "siblings: acme/engine"})
    await runner.index()
    issue = github.open_issue(runner.repo, *KEY_ERROR_REWORDED)
    summary = await runner.handle()
    assert "`siblings` has no effect in the Action" in summary
    assert "engine" not in summary + caplog.text
    assert not issue.bot_comments
    assert not [each for each in github.requests if "engine" in each.path]
