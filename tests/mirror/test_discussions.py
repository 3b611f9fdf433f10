"""The copy of answered discussions follows GitHub, where the App may read them."""

from datetime import timedelta

import pytest

from tests.harness import sqlite_only
from tests.reports import DEVICE_ASSERT
from tracetriage.domain.job import SyncJob
from tracetriage.github import discussions as api
from tracetriage.mirror import discussions
from tracetriage.store.documents import Listing


def answered(github, repo, count):
    """Each an hour newer than the one before."""
    made = []
    for n in range(count):
        github.clock.skew = (n - count) * 3600
        made.append(github.answer(github.open_discussion(repo, f"Question {n}", "How?"), f"Answer {n}"))
    github.clock.skew = 0
    return made


async def stored(bot, repo):
    """Each one's title and answer, by number. The index must agree."""
    found = await bot.store.discussions.get(repo.id, await bot.store.discussions.numbers(repo.id))
    async with bot.service.indexes.whole(repo.id) as sources:
        indexed = {number: entry.document.title for number, entry in sources.discussions.index.entries.items()}
    assert indexed == {number: each.title for number, each in found.items() if not each.is_outdated}
    return {number: (each.title, each.answer) for number, each in found.items()}


def on_github(repo):
    return {number: (each.title, each.answer.body) for number, each in repo.discussions.items() if each.answer}


async def sync(bot, repo):
    """Return how many requests for discussions it took."""
    bot.github.requests.clear()
    await bot.service.queue.put(SyncJob.about(await bot.store.repositories.get(repo.id)))
    await bot.settle()
    return sum("...Answered" in each.body["query"] for each in bot.github.calls("graphql"))


@pytest.fixture
async def unheard(bot, github, monkeypatch):
    """Seven are copied, in pages of two. From then on no webhook arrives."""
    monkeypatch.setattr(api, "PAGE", 2)
    repo = github.create_repository()
    answered(github, repo, 7)
    github.install(repo)
    await bot.settle()
    assert await stored(bot, repo) == on_github(repo) and len(repo.discussions) == 7
    github.webhook_url = None
    return repo


async def test_webhooks_keep_a_discussion_current(bot, github):
    repo = await bot.install()
    asked = github.open_discussion(repo, "How do I export?", "To a file.")
    steps = [
        lambda: None,
        lambda: github.answer(asked, "Use the menu."),
        lambda: github.edit_discussion(asked, title="How do I export a week?"),
        lambda: github.edit_answer(asked, "Use the toolbar."),
        lambda: github.unanswer(asked),
        lambda: github.answer(asked, "Press E."),
        lambda: github.delete_answer(asked),
        lambda: github.answer(asked, "Press X."),
        lambda: github.close_discussion(asked, "outdated"),
        lambda: github.close_discussion(asked, "resolved"),
        lambda: github.delete_discussion(asked),
    ]
    for step in steps:
        step()
        await bot.settle()
        assert await stored(bot, repo) == on_github(repo)
    assert all(each.succeeded for each in github.deliveries.attempts)


async def test_a_sync_goes_only_as_far_as_it_must(bot, github, unheard):
    repo = unheard
    assert await sync(bot, repo) == 1

    github.edit_discussion(repo.discussions[1], title="The first question")
    assert await sync(bot, repo) == 2 and await stored(bot, repo) == on_github(repo)

    github.delete_discussion(repo.discussions[5])
    github.unanswer(repo.discussions[2])
    github.answer(github.open_discussion(repo, "Another"), "So.")
    await sync(bot, repo)
    assert await stored(bot, repo) == on_github(repo)
    assert await sync(bot, repo) == 1


@sqlite_only
async def test_an_edited_answer_is_found_by_the_next_whole_walk(bot, github, unheard, monkeypatch):
    github.edit_answer(unheard.discussions[1], "A better answer")
    monkeypatch.setattr(discussions, "WALKED_AGAIN_AFTER", timedelta())
    assert await sync(bot, unheard) == 4 and await stored(bot, unheard) == on_github(unheard)


@sqlite_only
@pytest.mark.parametrize("fault", ["502", "forbidden", "too heavy", "stale cursor"])
async def test_a_failure_erases_nothing(bot, github, unheard, fault):
    before = await bot.store.discussions.revision(unheard.id)
    if fault == "too heavy":
        github.graphql_most_issues = 1
    elif fault == "stale cursor":
        await bot.store.discussions.save_listing(unheard.id, Listing(cursor="gone"))
    else:
        github.faults.add(fault, on="graphql", times=2)
    await sync(bot, unheard)
    assert await bot.store.discussions.revision(unheard.id) == before


@sqlite_only
async def test_an_older_app_does_without_them_until_it_may_read_them(bot, github):
    granted = github.app.permissions.pop("discussions")
    repo = await bot.install()
    answered(github, repo, 1)
    assert (await bot.open_issue(repo, *DEVICE_ASSERT)).bot_comments
    assert await sync(bot, repo) == 0 and not await stored(bot, repo)

    github.app.permissions["discussions"] = granted
    github.accept_permissions(github.installation_for(repo))
    await bot.settle()
    assert await stored(bot, repo) == on_github(repo)


@sqlite_only
@pytest.mark.parametrize("how", ["switched off", "permission taken"])
async def test_they_are_erased_once_they_cannot_be_read(bot, github, tmp_path, how):
    repo = await bot.install()
    github.answer(github.open_discussion(repo, "Where is the Lantern?"), "Behind the Barn.")
    await bot.settle()
    assert await stored(bot, repo)
    if how == "switched off":
        github.switch_discussions(repo, False)
        await bot.settle()
    else:
        del github.installation_for(repo).permissions["discussions"]
        await sync(bot, repo)
    kept = b"".join(path.read_bytes() for path in (tmp_path / "data").glob("tracetriage.db*"))
    assert not await stored(bot, repo) and b"Lantern" not in kept and b"Barn" not in kept
