"""Whatever happens, in whatever order: an issue that may have been answered stays open, and any other is closed on time.

It is here for the Action's fixtures, and runs the service too.
"""

from dataclasses import dataclass
from random import Random

import pytest

from tests.harness import sqlite_only
from tests.waiting import ASKING, BUG, FORM, Action, Polling, Webhooks, as_the_last_release_asked, texts

ISSUES, ROUNDS = 8, 6
WAIT, ROUND = 7, 4  # days


@dataclass
class Expected:
    issue: object
    reporter: str
    is_touched: bool = False
    reminded_on: int | None = None
    closed_on: int | None = None

    def advance(self, today):
        if self.is_touched or self.closed_on:
            return
        if self.reminded_on is None and today >= WAIT:
            self.reminded_on = today
        elif self.reminded_on and today >= self.reminded_on + WAIT:
            self.closed_on = today


@pytest.fixture(params=[Webhooks, *(pytest.param(each, marks=pytest.mark.slow) for each in (Polling, Action))])
async def served(request, github, start_bot):
    github.limits.enabled = False  # a month's requests come within seconds
    if request.param is Action:
        runner = request.getfixturevalue("runner")
        github.define_label(runner.repo, "needs info")
        return Action(github, runner, runner.repo)
    bot = await start_bot(cap_per_repository=1000)
    repo = await bot.install(labels=["needs info"])
    if request.param is Polling:
        github.webhook_url = None
    return request.param(github, bot, repo)


async def ask(served, random, index):
    github, reporter = served.github, f"user{index}"
    by_staff = random.random() < 0.5
    body = FORM.format("2.9.3") if by_staff else BUG[1]
    issue = await served.act(github.open_issue, served.repo, f"Sheet {index} fails", f"{index}\n{body}", by=reporter)
    if by_staff:
        await served.act(github.comment, issue, "Thanks for looking.", by=reporter)
        await served.act(github.comment, issue, "/triage needs-info Which file system?", by="maintainer")
    assert issue.labels == ["needs info"]
    if random.random() < 0.3:
        as_the_last_release_asked(issue)
    return Expected(issue, reporter)


async def touch(served, random, expected):
    """Something that may be an answer. Half of the time, the bot does not hear of it."""
    github, issue, body = served.github, expected.issue, expected.issue.body
    by = random.choice([issue.author, issue.author, "maintainer", "colleague"])
    editor = "maintainer" if by == "colleague" else by
    steps = [
        [lambda: github.comment(issue, "Bei uns ist es btrfs.", by=by)],
        [lambda: github.comment(issue, "2.9.3", by=by), lambda: github.delete_comment(issue.comments[-1], by=editor)],
        [lambda: github.comment(issue, "2.9.3", by=issue.author), lambda: leave(github, expected.reporter)],
        [lambda: github.edit_issue(issue, title=f"{issue.title} on btrfs", by=editor)],
        [lambda: github.edit_issue(issue, body=f"{body}\n\nbtrfs", by=editor)],
        [lambda: github.edit_issue(issue, body=f"{body}!", by=editor), lambda: github.edit_issue(issue, body=body)],
    ]
    if issue.comments[0] not in issue.bot_comments:
        steps += [[lambda: github.edit_comment(issue.comments[0], f"{issue.comments[0].body} btrfs", by=editor)]] * 2
    for step in random.choice(steps):
        await served.act(step, lost=random.random() < 0.5)
    expected.is_touched = True


def leave(github, login):
    if login in github.accounts:
        github.delete_account(login)


@sqlite_only
@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
async def test_only_an_untouched_issue_is_reminded_and_closed_and_that_on_time(served, seed):
    github, label = served.github, "needs info"
    random = Random(f"{type(served).__name__} {seed}")
    await served.configure(f"{ASKING}wait_days: {WAIT}")
    everything = [await ask(served, random, index) for index in range(ISSUES)]
    await served.pass_days(1)
    for today in range(1 + ROUND, ROUNDS * ROUND, ROUND):
        mode = random.choice(["comment"] * 4 + ["silent", "review"])
        if random.random() < 0.2:
            github.rename_label(served.repo, label, label := f"waiting {today}")
        await served.configure(f"{ASKING.replace('needs info', label)}wait_days: {WAIT}\nmode: {mode}")
        for each in everything:
            chance = 1 if each.closed_on else random.random()
            if chance < 0.15:
                await touch(served, random, each)
            elif chance < 0.25:
                each.issue = await served.act(github.transfer_issue, each.issue, served.repo)
            elif chance < 0.35:
                await served.act(github.label, each.issue, f"area {today}", lost=random.random() < 0.5)
        operation = random.choice(["issues/update", "issues/create-comment", "issues/list-comments"])
        github.faults.add(random.choice(["503", "lost-502"]), on=operation)
        await served.pass_days(ROUND)
        github.faults.clear()
        for each in everything:
            if mode == "comment":
                each.advance(today)
            reminders = sum("still waits" in text for text in texts(each.issue))
            assert (reminders, each.issue.state == "closed") == (bool(each.reminded_on), bool(each.closed_on)), each
    assert any(each.is_touched for each in everything)
