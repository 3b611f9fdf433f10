import pytest
from sqlalchemy import select

from tests.demo_history import SINGLES
from tests.harness import sqlite_only
from tests.reports import CONFIG, KEY_ERROR, KEY_ERROR_REWORDED
from tests.reviewing import BASE, ONE_PAIR, history
from tracetriage.store.tables import metadata

# One fault, in four people's words. The fifth has a little in common with each.
GROUP = [
    ("Session expires while I am typing", "After ten minutes I am logged out, and my unsaved edits are gone."),
    ("Kiosk screen falls back to the login page", "Overnight the wall monitor asks for a password again."),
    ("Websocket closes with an idle timeout", "The token is never renewed, so the connection drops."),
    ("Cookie lifetime ignores remember me", "The checkbox has no effect, and everybody must authenticate again each morning."),
]  # fmt: skip
REWORDED = (
    "Idle kiosk gets logged out",
    "After ten minutes the session expires, the token is never renewed and the connection drops. "
    "The monitor asks for a password each morning, and the remember me checkbox has no effect.",
)


async def stored_text(store):
    return repr([await store.database.rows(select(table)) for table in metadata.tables.values()])


@sqlite_only
async def test_a_reworded_report_is_missed_at_first_and_recognised_once_its_group_is_confirmed(site, bot, github):
    repo = await bot.install(history=history(*GROUP, *SINGLES))
    maintainer = await site.visitor("maintainer")

    assert "would stay silent" in (await maintainer.submit(f"{BASE}/try", title=REWORDED[0], body=REWORDED[1])).text

    github.close_issue(repo.issues[2], duplicate_of=repo.issues[1])
    await bot.say(repo.issues[3], "/triage duplicate #1")
    await bot.say(repo.issues[4], "/triage duplicate #1")
    issue = await bot.open_issue(repo, *REWORDED)
    assert "may be the same" in issue.bot_comments[0].body
    assert "#1 " in issue.bot_comments[0].body


@sqlite_only
async def test_the_backlog_is_matched_anew_after_staff_have_marked_duplicates(site, bot, github):
    repo = await bot.install(history=history(*GROUP, *SINGLES, REWORDED))
    last = max(repo.issues)

    async def suggested():
        return {each.other: each.confidence for each in await bot.store.suggestions.all(repo.id) if each.number == last}

    before = await suggested()
    for number in (2, 3, 4):
        github.close_issue(repo.issues[number], duplicate_of=repo.issues[1])
    await bot.settle()
    await site.match_backlog(repo)
    after = await suggested()
    assert list(after) == [1]
    assert after[1] > before.get(1, 0)


@sqlite_only
async def test_the_bot_learns_nothing_from_its_own_guesses(site, bot):
    repo = await bot.install(history=ONE_PAIR)
    issue = await bot.open_issue(repo, *KEY_ERROR)
    await site.match_backlog(repo)
    assert "Likely duplicate" in issue.bot_comments[0].body
    async with bot.service.indexes.current(repo.id) as index:
        assert [index.canonical(number) for number in repo.issues] == list(repo.issues)


@sqlite_only
async def test_a_backlog_job_with_nothing_to_do_asks_nobody_and_loads_no_index(site, bot, github):
    repo = await bot.install(history=ONE_PAIR)
    bot.service.indexes.drop(repo.id)
    requests = len(github.requests)
    await site.match_backlog(repo)
    assert (len(github.requests), len(bot.service.indexes)) == (requests, 0)


@pytest.mark.parametrize("answer", ["duplicate", "skip"])
async def test_a_deleted_issue_leaves_none_of_its_text(site, bot, github, answer):
    repo = await bot.install(
        history=history(("Zanzibar project won't load", KEY_ERROR[1])), files={CONFIG: "mode: review"}
    )
    await bot.open_issue(repo, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")
    await maintainer.submit(f"{BASE}/held", on=f"{BASE}/held", answer="discard" if answer == "skip" else "approve")
    await maintainer.answer(answer)
    await bot.settle()
    await site.match_backlog(repo)
    assert "Zanzibar" in await stored_text(bot.store)

    github.delete_issue(repo.issues[1])
    await bot.settle()
    assert "Zanzibar" not in await stored_text(bot.store)
    for path in ["", "/held", "/groups", "/scoreboard", "/issues/2"]:
        assert (await maintainer.get(BASE + path)).status == 200

    github.uninstall(github.installation_for(repo))
    await bot.settle()
    assert "grid_columns" not in await stored_text(bot.store)
    assert (await maintainer.get()).status == 404
