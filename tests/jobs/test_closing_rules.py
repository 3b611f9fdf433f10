"""Rules that close, and the variables of saved replies, through the service."""

import pytest

from tests.reports import CONFIG
from tracetriage.domain.effect import CloseByRule
from tracetriage.executor.target import Impossible

CLOSING = """\
rules:
  - name: too old
    when: {text: Windows XP}
    unless: {text: Windows 11}
    reply: unsupported
    close: not_planned
  - when: {title: thanks}
    close: completed
replies:
  unsupported:
    template: Sorry, {{ reporter }}. We can't mend {{ version }} there, nor {{ latest_release }}.
"""
OLD = ("It does not start", "I run widgets 2.9.3 on Windows XP.")


def texts(issue):
    return [comment.body.partition("\n")[0] for comment in issue.bot_comments]


async def install(bot, config=CLOSING, **options):
    return await bot.install(files={CONFIG: config}, labels=["bug"], roles={"triager": "triage"}, **options)


async def test_it_replies_and_closes_once_and_a_reopened_issue_stays_open(bot, github):
    repo = await install(bot)
    issue, kind = await bot.open_issue(repo, *OLD), await bot.open_issue(repo, "Thanks!", "It works.")
    spared = await bot.open_issue(repo, "It is slow", "On Windows XP and on Windows 11.")
    assert [(each.state, each.state_reason) for each in (issue, kind, spared)] == [
        ("closed", "not_planned"),
        ("closed", "completed"),
        ("open", None),
    ]
    github.reopen_issue(issue)
    await bot.settle()
    await bot.say(issue, "/triage", by="reporter")
    assert issue.state == "open"
    assert texts(issue).count("Sorry, @reporter. We can't mend 2.9.3 there, nor the newest release.") == 1
    log = await bot.store.effects.of(repo.id, issue.number)
    assert [each.detail for each in log if (each.kind, each.outcome) == ("rule close", "done")] == [
        "as not planned (too old)"
    ]


async def test_neither_an_edit_nor_a_later_rule_closes_an_issue(bot, github):
    history = [{"title": "Thanks a lot", "created_at": "2020-01-01T00:00:00Z"}]
    repo = await install(bot, "mode: comment", history=history)
    before = await bot.open_issue(repo, *OLD)
    github.push(repo, {CONFIG: CLOSING})
    await bot.settle()
    edited = await bot.open_issue(repo, "It is slow", "Very.")
    github.edit_issue(edited, body="Very, on Windows XP.")
    await bot.settle()
    await bot.say(before, "Any news?", by="reporter")
    await bot.say(repo.issues[1], "/triage")
    assert [each.state for each in repo.issues.values()] == ["open"] * 3
    assert texts(before) == texts(edited) == []


@pytest.mark.parametrize("mode", ["review", "silent"])
async def test_no_other_mode_closes_even_at_a_command(bot, mode):
    issue = await bot.open_issue(await install(bot, f"{CLOSING}mode: {mode}"), *OLD)
    await bot.say(issue, "/triage")
    assert issue.state == "open"


async def test_a_close_that_failed_is_tried_again_with_no_second_reply(bot, github):
    repo = await install(bot)
    github.faults.add("500", on="issues/update", times=4)
    issue = await bot.open_issue(repo, *OLD)
    assert (issue.state, len(issue.bot_comments)) == ("closed", 1)


async def test_the_executor_looks_again_before_it_closes(bot, github):
    repo = await install(bot, "mode: comment")
    installed = await bot.store.repositories.get(repo.id)
    for meanwhile in [
        lambda issue: github.comment(issue, "I will look.", by="triager"),
        lambda issue: github.label(issue, "bug", by="triager"),
        lambda issue: (github.close_issue(issue), github.reopen_issue(issue)),
    ]:
        issue = await bot.open_issue(repo, *OLD)
        fetched = await bot.service.issues.fetcher.fetch(installed, issue.number)
        meanwhile(issue)
        await bot.settle()
        with pytest.raises(Impossible):
            await fetched.executor.apply(CloseByRule("completed", "any"))
        assert issue.state == "open"


async def test_a_reply_names_todays_release_and_loses_a_version_that_its_reporter_takes_back(bot, github):
    repo = await install(bot)
    first, second = [await bot.open_issue(repo, title, "I run widgets 2.9.3.") for title in ("It is slow", "No sound")]
    for tag in ("v2.9.3", "v2.10.0"):
        github.release(repo, tag)
    for issue in (first, second):
        await bot.say(issue, "/triage reply unsupported")
    assert texts(first)[-1] == "Sorry, @reporter. We can't mend 2.9.3 there, nor 2.10.0."
    github.edit_issue(first, body="I run widgets.")
    await bot.settle()
    assert texts(first)[-1] == "Sorry, @reporter. We can't mend your version there, nor 2.10.0."
    github.push(repo, {CONFIG: "mode: comment"})
    await bot.settle()
    github.edit_issue(second, body="I run widgets.")
    await bot.settle()
    assert not any("Sorry" in text for text in texts(second))
