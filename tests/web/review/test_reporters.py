"""What a reporter replies when the bot names an earlier issue."""

from dataclasses import replace

import pytest

from tests.harness import sqlite_only
from tests.reports import CONFIG, HANG, TYPO
from tests.reviewing import BASE, history
from tests.web.review.test_inbox import INBOX, answer, listed
from tracetriage.features.duplicates.feature import DUPLICATES

RULER = ("The ruler is drawn in the wrong place after zooming", "After I zoom in twice the ruler is two pixels off.")
QUESTION = {CONFIG: "require: [version, steps]\nlabels: {question: needs-info}\nwait_days: 7"}


async def suggested(bot, **install):
    """#3 may be the same as #1."""
    repo = await bot.install(history=history(RULER, TYPO), **install)
    bot.github.define_label(repo, "needs-info")
    issue = await bot.open_issue(repo, *RULER, by="newcomer")
    assert "may be the same" in issue.bot_comments[0].body
    return repo, issue


@pytest.mark.parametrize(
    ("reply", "badge"),
    [
        ("Yes, it is the same as #1.", "Says it is the same"),
        ("It's not the same as #1: mine is <b>vertical</b>.", "Says it differs"),
        ("It is the same as #2.", None),
    ],
)
async def test_the_answer_is_shown_to_staff_and_changes_nothing(site, bot, reply, badge):
    repo, issue = await suggested(bot)
    posted = issue.bot_comments[0].body
    await bot.open_issue(repo, *HANG, by="another")
    await bot.say(issue, reply, by="newcomer")

    maintainer = await site.visitor("maintainer")
    assert await listed(maintainer, "show=answered") == [3]
    for page in (await maintainer.get(f"{INBOX}?issue=3"), await maintainer.get(f"{BASE}?issue=3&other=1")):
        assert f"{reply} about #1" in page.text
        assert {each for each in ("Says it is the same", "Says it differs") if each in page.text} == {badge} - {None}
    assert (issue.bot_comments[0].body, issue.state, await bot.store.verdicts.of(repo.id)) == (posted, "open", [])
    async with bot.service.indexes.current(repo.id) as index:
        assert 1 not in index.digest(3).discussion.cited

    await answer(maintainer, 3, "finish")
    assert 3 not in await listed(maintainer)


@sqlite_only
async def test_it_is_no_answer_to_the_comments_question(site, bot):
    repo, issue = await suggested(bot, files=QUESTION)
    posted, maintainer = issue.bot_comments[0].body, await site.visitor("maintainer")
    assert "**Please add**" in posted and 3 not in await listed(maintainer)

    await bot.say(issue, "Same as #1, thanks.", by="newcomer")
    assert (issue.bot_comments[0].body, issue.labels) == (posted, ["needs-info"])
    assert (await bot.store.waits.get(repo.id, 3)).due_at is None  # nor is the issue closed for silence
    assert await listed(maintainer, "show=answered") == [3]

    await bot.say(issue, "Same as #1. I run widgets 2.4.1.", by="newcomer")
    assert issue.labels == []


@sqlite_only
@pytest.mark.parametrize(
    ("files", "before", "is_shown", "is_read"),
    [
        ({}, None, True, True),
        (QUESTION, None, True, False),
        ({}, "bystander", True, False),
        ({}, "maintainer", False, False),
    ],
)
async def test_a_bare_yes_may_be_for_another_question(site, bot, files, before, is_shown, is_read):
    _, issue = await suggested(bot, files=files)
    if before:
        await bot.say(issue, "Is this on a tablet?", by=before)
    await bot.say(issue, "Yes!", by="newcomer")
    text = (await (await site.visitor("maintainer")).get(f"{INBOX}?issue=3")).text
    assert ("Yes! about #1" in text, "Says it is the same" in text) == (is_shown, is_read)


@sqlite_only
async def test_the_pages_show_a_covering_issue_apart(site, bot, monkeypatch):
    find = DUPLICATES.find

    def covering(case, found):
        earlier = find(case, found)
        return replace(earlier, duplicates=tuple(replace(each, tier="covered_by") for each in earlier.duplicates))

    monkeypatch.setattr(DUPLICATES, "find", covering)
    repo = await bot.install(history=history(RULER, TYPO))
    issue = await bot.open_issue(repo, *RULER, by="newcomer")
    await bot.say(issue, "Right, that is covered by #1.", by="newcomer")
    assert "This may be covered by #1" in issue.bot_comments[0].body

    maintainer = await site.visitor("maintainer")
    assert "May be covered" in (await maintainer.get(INBOX)).text
    assert "May cover it" in (await maintainer.submit(f"{BASE}/try", title=RULER[0], body=RULER[1])).text
    text = (await maintainer.get()).text
    assert "Is #3 covered by #1?" in text and "Says it is the same" in text
    await maintainer.answer("duplicate")
    assert "May be covered 1 confirmed, 0 rejected" in (await maintainer.get(f"{BASE}/scoreboard")).text
