"""A repository that asks and waits, served in each of the three ways, and a calendar to turn."""

import json
import re
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from tests.fake_github.timeline import parse_stamp, stamp
from tests.reports import CONFIG
from tracetriage.domain.job import SyncJob

DAY = 86_400
ASKING = "require: [version, os]\nlabels: {question: needs info}\n"
FORM = (
    "### What happened\n\nSaving an empty sheet fails and loses the file.\n\n### Version\n\n{}\n\n### OS\n\nDebian 12"
)
BUG = ("Saving a sheet fails", FORM.format("_No response_"))


def texts(issue):
    return [comment.body.partition("\n")[0] for comment in issue.bot_comments]


def age(repo, days):
    """All that has happened on the issues moves into the past."""

    def earlier(match):
        return stamp(parse_stamp(match[0]) - days * DAY)

    for issue in repo.issues.values():
        edits = (edit for post in (issue, *issue.comments) for edit in post.edits)
        for each in (*issue.comments, *issue.events, *edits):
            each.created_at -= days * DAY
        for comment in issue.comments:
            comment.updated_at -= days * DAY
            comment.history[-1] = re.sub(r'(?<="at":")[^"]+', earlier, comment.body)


def as_the_last_release_asked(issue):
    """Its markers named the last reply that is no answer, and in a note had a hash of the body."""
    (comment,) = (each for each in issue.bot_comments if '"seen"' in each.body)
    before = issue.comments[: issue.comments.index(comment)]
    fields = {"after": before[-1].id if before else 0}
    if "tracetriage-ask {" in comment.body:
        fields["body"] = sha256(issue.body.encode()).hexdigest()[:8]
    comment.history[-1] = re.sub(r'("at":"[^"]+",)?"seen":"[^"]+"', json.dumps(fields)[1:-1], comment.body)


async def pass_days(bot, repo, days):
    await bot.settle()  # or a job would see some dates moved and others not
    age(repo, days)
    for number, wait in (await bot.store.waits.of(repo.id)).items():
        if wait.due_at:
            await bot.store.waits.put_off(repo.id, number, timedelta(days=-1))
    await bot.service.follow_up.queue_due()
    await bot.settle()


@dataclass
class Webhooks:
    """`act` does something on GitHub. With `lost`, the bot never hears of it."""

    github: object
    bot: object
    repo: object

    async def act(self, action, *arguments, lost=False, **options):
        if lost:
            self.github.faults.add_delivery("drop", times=float("inf"))
        result = action(*arguments, **options)
        await self.bot.settle()
        self.github.faults.deliveries.clear()
        return result

    async def configure(self, text):
        self.github.push(self.repo, {CONFIG: text})
        await self.bot.store.repositories.expire_config(self.repo.id)
        await self.bot.settle()

    async def pass_days(self, days):
        await pass_days(self.bot, self.repo, days)


class Polling(Webhooks):
    async def act(self, action, *arguments, lost=False, **options):
        self.github.clock.skew += 1  # a poll sees no second change within one second
        result = action(*arguments, **options)
        if not lost:
            await self.bot.service.queue.put(SyncJob.about(await self.bot.store.repositories.get(self.repo.id)))
            await self.bot.settle()
        return result


@dataclass
class Action:
    """Its cache is lost before every scheduled run."""

    github: object
    runner: object
    repo: object

    async def act(self, action, *arguments, lost=False, **options):
        before = self.github.last_event
        result = action(*arguments, **options)
        if not lost and self.github.last_event is not before:
            await self.runner.handle()
        return result

    async def configure(self, text):
        self.github.push(self.repo, {CONFIG: text})

    async def pass_days(self, days):
        age(self.repo, days)
        self.repo.caches.clear()
        await self.runner.index()
