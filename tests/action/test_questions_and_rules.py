from tests.jobs.test_closing_rules import CLOSING, OLD
from tests.jobs.test_rules import INSTALLER, QUESTION, RULES
from tests.reports import CONFIG
from tests.waiting import ASKING, BUG, FORM, age, texts


def configure(action, text):
    for label in ("needs info", "packaging"):
        action.github.define_label(action.repo, label)
    action.github.push(action.repo, {CONFIG: text})


async def test_the_scheduled_run_reminds_and_closes_and_an_answer_reopens(runner, github):
    configure(runner, ASKING + "wait_days: 7")
    issue = await runner.open_issue(BUG)
    assert issue.labels == ["needs info"]
    for expected in [("open", 2), ("closed", 3)]:
        age(runner.repo, 8)
        github.label(issue, f"sorted {expected[1]}")
        await runner.handle()  # a run for the issue leaves that to the scheduled one
        assert len(issue.bot_comments) == expected[1] - 1
        await runner.index()
        assert (issue.state, len(issue.bot_comments)) == expected
        runner.repo.caches.clear()  # all that it knows must come from GitHub
    await runner.say(issue, "It is widgets 2.9.3", by="reporter")
    assert (issue.state, issue.labels) == ("open", ["sorted 2", "sorted 3"])
    assert texts(issue)[0].startswith("**Answered.**")


async def test_the_scheduled_run_finds_an_answer_whose_own_run_failed(runner, github):
    configure(runner, ASKING + "wait_days: 7")
    issue = await runner.open_issue(BUG)
    github.edit_issue(issue, body=FORM.format("2.9.3"))
    age(runner.repo, 8)
    await runner.index()
    assert (issue.labels, len(issue.bot_comments)) == ([], 1)


async def test_with_no_store_its_own_label_fires_no_rule_and_a_reply_comes_once(runner, github):
    configure(runner, RULES)
    labelled, answered = await runner.open_issue(INSTALLER), await runner.open_issue(QUESTION)
    github.set_type(labelled, None)
    for issue in (labelled, answered):
        await runner.say(issue, "Any news?", by="reporter")
    assert (labelled.labels, labelled.type, labelled.bot_comments, github.notifications) == (
        ["packaging"],
        None,
        [],
        [],
    )
    assert texts(answered) == ["Please ask this in **Discussions**."]
    github.delete_comment(answered.bot_comments[0])
    await runner.say(answered, "Hello?", by="reporter")
    assert answered.bot_comments == []


async def test_only_the_run_for_its_opening_closes_an_issue_and_only_once(runner, github):
    configure(runner, CLOSING)
    issue = await runner.open_issue(OLD)
    opening = github.last_event
    assert (issue.state, issue.state_reason, len(issue.bot_comments)) == ("closed", "not_planned", 1)
    github.reopen_issue(issue)
    await runner.handle()
    await runner.handle(opening)  # somebody runs the first one again
    edited = await runner.open_issue(("It is slow", "Very."))
    github.edit_issue(edited, body="Very, on Windows XP.")
    await runner.handle()
    assert (issue.state, len(issue.bot_comments), edited.state, edited.bot_comments) == ("open", 1, "open", [])
