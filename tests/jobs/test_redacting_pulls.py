"""A pull request's text leaves the store, the index and the comments that quote it."""

import pytest

from tests.harness import sqlite_only
from tests.mirror.test_pulls import sync
from tests.reports import KEY_ERROR, KEY_ERROR_REWORDED

pytestmark = sqlite_only


async def quoting(bot, github):
    """A pull request, and the comment that names it."""
    repo = await bot.install()
    first = await bot.open_issue(repo, *KEY_ERROR)
    pull = github.open_pull_request(repo, "Mend the Lantern lookup", f"Fixes #{first.number}. Ask Lantern.")
    await bot.settle()
    (comment,) = (await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="second-reporter")).bot_comments
    assert "Lantern" in comment.body
    return pull, comment


def on_disk(bot):
    return b"".join(path.read_bytes() for path in bot.store.database.file.parent.glob("tracetriage.db*")).lower()


@pytest.mark.parametrize("is_announced", [True, False])
async def test_an_old_title_leaves(bot, github, is_announced):
    pull, comment = await quoting(bot, github)
    if not is_announced:
        github.app.events.remove("pull_request")
    github.edit_issue(pull, title="Mend the lookup", body="Fixes #1")
    await (bot.settle() if is_announced else sync(bot, pull.repository))
    assert "Mend the lookup" in comment.body and "Lantern" not in comment.body
    if not is_announced:
        await bot.store.database.scrub()  # as the service does each minute
    assert b"lantern" not in on_disk(bot)


async def test_one_that_github_removed_leaves(start_bot, github):
    bot = await start_bot()
    pull, comment = await quoting(bot, github)
    await bot.stop()
    github.delete_issue(pull)
    bot = await start_bot()
    await github.until(lambda: "Lantern" not in comment.body)
    await bot.settle()
    assert "pull request" not in comment.body and "#1 " in comment.body
    assert b"lantern" not in on_disk(bot)
    async with bot.service.indexes.with_pulls(pull.repository.id) as (_, pulls):
        assert not pulls.closing(1)


async def test_a_quoted_one_is_not_taken_for_a_deleted_issue(bot, github):
    pull, comment = await quoting(bot, github)
    github.edit_issue(pull, body="Fixes #1")
    await bot.say(comment.issue, "Thanks!", by="passer-by")
    assert len(comment.history) == 1
    assert (await bot.store.triages.get(pull.repository.id, comment.issue.number)).exposure is None
