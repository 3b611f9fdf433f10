"""The language model in the Action, where an issue's run keeps nothing but its comment."""

import pytest

from tests.action.conftest import WORKFLOW, runner  # noqa: F401
from tests.fake_model import says
from tests.reports import LOST_EVENTS, LOST_EVENTS_ANSWER, LOST_EVENTS_REWORDED, TYPO
from tests.reviewing import history
from tracetriage.llm.exam import questions


@pytest.fixture
async def settings(runner, github, model):  # noqa: F811
    github.seed(runner.repo, history(TYPO, LOST_EVENTS))
    github.comment(runner.repo.issues[2], LOST_EVENTS_ANSWER, by="maintainer")
    environment = model.environment(llm_wait_seconds=60)
    await runner.index(**environment)
    await runner.handle(**environment)
    await runner.index(**environment)
    return environment


async def test_the_comment_keeps_the_answer_and_the_cache_the_exam(runner, github, model, settings):  # noqa: F811
    model.answer = says({LOST_EVENTS[0]: "same"}, answer="Turn on `pin_timezone` to keep them.")
    issue = github.open_issue(runner.repo, *LOST_EVENTS_REWORDED)
    opened = github.last_event
    await runner.handle(**settings)
    (comment,) = issue.bot_comments
    before = comment.body
    assert ("#2 " in before, "pin_timezone" in before, github.pings(issue)) == (True, True, [])

    await runner.handle(opened, **settings)
    github.comment(issue, "/triage", by="maintainer")
    await runner.handle(**settings)
    assert (comment.body, len(model.requests)) == (before, len(questions()) + 1)

    github.delete_comment(runner.repo.issues[2].comments[0])
    await runner.handle(**settings)
    assert ("#2 " in comment.body, "pin_timezone" in comment.body, len(model.calls)) == (True, False, 1)


async def test_a_silent_issue_is_read_again_only_for_a_new_text_or_a_command(runner, github, model, settings):  # noqa: F811
    issue = github.open_issue(runner.repo, *LOST_EVENTS_REWORDED)
    steps = [
        (lambda: github.label(issue, "gpu"), 1),  # its run cancelled the one for the opening
        (lambda: github.comment(issue, "Any news?"), 1),
        (lambda: github.edit_issue(issue, body=f"{issue.body}\n\n"), 1),
        (lambda: github.edit_issue(issue, body=f"{issue.body} It is the desktop app."), 2),
        (lambda: github.comment(issue, "/triage", by="maintainer"), 3),
    ]
    for step, calls in steps:
        step()
        await runner.handle(**settings)
        assert len(model.calls) == calls


async def test_the_days_runs_count_against_the_cap(runner, github, model, settings):  # noqa: F811
    for title in ("Calendar sync is slow", "Calendar sync is late"):
        github.open_issue(runner.repo, title, "The timezone is right.")
        await runner.handle(**settings, LLM_DAILY_CALLS="2")
    assert [each["report"]["title"] for each in model.calls] == ["Calendar sync is slow"]


async def test_no_call_where_the_runs_cannot_be_counted(runner, github, model, settings):  # noqa: F811
    github.push(runner.repo, {WORKFLOW: None})
    issue = github.open_issue(runner.repo, *LOST_EVENTS, by="another")
    await runner.handle(**settings)
    assert (model.calls, len(issue.bot_comments)) == ([], 1)


async def test_a_failing_server_fails_no_run(runner, github, model):  # noqa: F811
    model.exam = lambda asked: 500
    github.seed(runner.repo, history(TYPO, LOST_EVENTS))
    await runner.index(**model.environment())
    issue = github.open_issue(runner.repo, *LOST_EVENTS, by="another")
    await runner.handle(**model.environment(llm_wait_seconds=60))
    assert len(issue.bot_comments) == 1
