"""Answered discussions on a new issue: in the inbox, and in the comment on a language model's verdict."""

import json

import pytest

from tests.action.conftest import runner  # noqa: F401
from tests.fake_model import agrees_with_everything, says
from tests.harness import sqlite_only
from tests.reports import (
    DEVICE_ASSERT,
    KEY_ERROR,
    KEY_ERROR_REWORDED,
    LOST_EVENTS,
    LOST_EVENTS_ANSWER,
    LOST_EVENTS_REWORDED,
    TYPO,
)
from tests.reviewing import BASE, history, site  # noqa: F401
from tracetriage.engine.marker import without_markers

ASKED = LOST_EVENTS[0]
REMEDY = "Turn on pin_timezone to keep them"


def answered(github, repo, question=LOST_EVENTS, answer=LOST_EVENTS_ANSWER, **options):
    github.clock.skew = -3600
    discussion = github.answer(github.open_discussion(repo, *question), answer, **options)
    github.clock.skew = 0
    return discussion


def text(issue):
    return "".join(without_markers(comment.body) for comment in issue.bot_comments)


async def shown(bot, issue):
    analysis = await bot.store.analyses.get(issue.repository.id, issue.number)
    return [(each["number"], each["basis"], each["through"]) for each in analysis["discussions"]]


@pytest.fixture
def start(start_bot, github, model):
    """A repository with one answered discussion, which the model takes for the answer."""

    async def started(private=False, **options):
        model.answer = says({ASKED: "covers"}, answer=REMEDY)
        bot = await start_bot(**model.settings, llm_wait_seconds=60)
        repo = github.create_repository(private=private)
        discussion = answered(github, repo, **options)
        github.install(repo)
        await bot.settle()
        return bot, repo, discussion

    return started


@sqlite_only
async def test_without_a_language_model_it_is_only_in_the_inbox(site, bot, github):  # noqa: F811
    repo = await bot.install(history=history(TYPO))
    discussion = answered(github, repo, KEY_ERROR, "Clear the <b>cache</b> first.", by="passer-by")
    github.open_discussion(repo, *KEY_ERROR_REWORDED)  # it has no answer
    await bot.settle()
    issue = await bot.open_issue(repo, *KEY_ERROR_REWORDED)
    assert await shown(bot, issue) == [(discussion.number, "local", None)] and "iscussion" not in text(issue)
    assert KEY_ERROR[0] not in json.dumps((await bot.store.analyses.get(repo.id, issue.number))["discussions"])

    visitor, inbox = await site.visitor("maintainer"), f"{BASE}/inbox?issue={issue.number}"
    page = await visitor.get(inbox)
    assert f"Discussion #2 {KEY_ERROR[0]} Answered" in page.text
    assert "#2" in [attributes.get("data-cite") for _, attributes in page.tags]
    opened = await visitor.get(f"{BASE}/inbox/finding?issue={issue.number}&key=Discussion+%232")
    assert opened.text.startswith("Answer Clear the cache first. Question")

    github.close_discussion(discussion, "outdated")
    await bot.settle()
    assert "Discussion #2" not in (await visitor.get(inbox)).text


@sqlite_only
async def test_open_issues_are_matched_with_the_discussions_that_an_import_brings(bot, github):
    repo = github.create_repository()
    github.seed(repo, history(TYPO, KEY_ERROR_REWORDED))
    answered(github, repo, KEY_ERROR).created_at = 1_600_000_000
    github.install(repo)
    await bot.settle()
    assert await shown(bot, repo.issues[2]) == [(3, "local", None)]


@sqlite_only
async def test_a_number_in_a_report_a_reply_or_a_command_may_be_a_discussion(bot, github):
    repo = await bot.install()
    other, same = answered(github, repo), answered(github, repo, KEY_ERROR)
    await bot.settle()
    first = await bot.open_issue(repo, KEY_ERROR[0], f"{KEY_ERROR[1]}\n\nI have read #{same.number}.")
    assert await shown(bot, first) == []

    await bot.say(first, f"The cause is explained in #{other.number}.")
    second = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="another")
    assert sorted(await shown(bot, second)) == [(other.number, "local", first.number), (same.number, "local", None)]

    await bot.say(second, f"/triage duplicate #{same.number}")
    assert "not a pull request or a discussion" in text(second) and second.state == "open"
    await bot.say(second, f"/triage not-duplicate #{same.number}")
    assert await shown(bot, second) == [(other.number, "local", first.number)]


async def test_a_verdict_names_it_and_the_comment_follows_its_edits(start, github, model):
    bot, repo, discussion = await start()
    issue = await bot.open_issue(repo, *LOST_EVENTS_REWORDED)
    (candidate,) = model.calls[0]["candidates"]
    assert (candidate["kind"], candidate["status"], candidate["text"]) == ("discussion", "answered", LOST_EVENTS[1])
    assert "pin_timezone" in candidate["accepted_answer"]
    url = f"{github.web_url}/acme/widgets/discussions/1#discussioncomment-{discussion.answer.id}"
    assert f"**An answered discussion may help:** [discussion 1]({url}), {ASKED} (answered on 2" in text(issue)
    assert "> “Turn on `pin_timezone` to keep them.”" in text(issue) and "language model" in text(issue)
    assert await shown(bot, issue) == [(1, "model", None)] and github.pings(issue) == []

    github.edit_answer(discussion, "Thanks for the report! Upgrade.")
    await bot.settle()
    assert "pin_timezone" not in text(issue) and "discussion 1" in text(issue)


@sqlite_only
@pytest.mark.parametrize(
    "change",
    [
        lambda github, it: github.unanswer(it),
        lambda github, it: github.close_discussion(it, "outdated"),
        lambda github, it: github.edit_discussion(it, title="A question"),
        lambda github, it: github.switch_discussions(it.repository, False),
    ],
    ids=["unanswered", "outdated", "retitled", "switched off"],
)
async def test_its_title_is_taken_back(start, github, change):
    bot, repo, discussion = await start()
    issue = await bot.open_issue(repo, *LOST_EVENTS_REWORDED)
    assert ASKED in text(issue)
    change(github, discussion)
    await bot.settle()
    assert text(issue).startswith("**Withdrawn.**")


@sqlite_only
async def test_the_comment_quotes_only_staff_and_is_silent_in_doubt(start, model):
    bot, repo, _ = await start(by="passer-by")
    issue = await bot.open_issue(repo, *LOST_EVENTS_REWORDED)
    assert ASKED in text(issue) and "pin_timezone" not in text(issue)
    assert "discussion" not in text(await bot.open_issue(repo, *LOST_EVENTS_REWORDED, by="asker"))  # it is their own

    for by, answer, in_inbox in [
        ("second", says({ASKED: "same"}, confidence=0.5), [(1, "local", None)]),
        ("third", says({}), []),
    ]:
        model.answer = answer
        issue = await bot.open_issue(repo, *LOST_EVENTS, by=by)
        assert "discussion" not in text(issue) and await shown(bot, issue) == in_inbox


@sqlite_only
async def test_a_private_repositorys_discussions_are_not_sent_to_the_model(start, model):
    bot, repo, _ = await start(private=True)
    await bot.open_issue(repo, *LOST_EVENTS)
    assert not model.calls


@sqlite_only
async def test_an_issue_that_was_converted_is_named_once(start, github, model):
    bot, repo, _ = await start()
    model.answer = agrees_with_everything
    first = await bot.open_issue(repo, *KEY_ERROR)
    discussion = github.answer(github.convert_issue(first), "Clear the cache.")
    await bot.settle()
    second = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="another")
    assert f"#{first.number} " in text(second) and "discussion" not in text(second)
    assert (discussion.number, "model", None) in await shown(bot, second)


async def test_in_the_action(runner, github, model):  # noqa: F811
    settings, model.answer = model.environment(llm_wait_seconds=60), says({ASKED: "covers"})
    await runner.index(**settings)
    discussion = answered(github, runner.repo)  # the cache lacks it
    issue = github.open_issue(runner.repo, *LOST_EVENTS_REWORDED)
    await runner.handle(**settings)
    await runner.index(**settings)
    assert ASKED in text(issue) and len(issue.bot_comments[0].history) == 1

    github.delete_discussion(discussion)
    await runner.index(**settings)
    assert ASKED not in text(issue) and b"Lisbon" not in runner.cached()


async def test_an_older_workflow_does_without_them(runner, github):  # noqa: F811
    runner.permissions = {"issues": "write", "contents": "read", "actions": "write"}
    answered(github, runner.repo)
    assert await runner.index() == "Issues in the cache: 0."
    assert (await runner.open_issue(DEVICE_ASSERT)).bot_comments and b"Lisbon" not in runner.cached()
