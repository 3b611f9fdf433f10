"""Follows a question to the reporter through: takes the label off, reminds, closes, and reopens."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ..domain.effect import ReopenNotPlanned, Unlabel
from ..domain.job import IssueJob, Queue
from ..engine.waiting import RECHECK, Waiting
from ..executor.fetched import Fetched
from ..github.threads import fetch_events
from ..store import Store


@dataclass(frozen=True)
class FollowUp:
    store: Store
    queue: Queue

    async def update(self, fetched: Fetched, due: bool = False) -> None:
        """Only a caller that says `due` reminds and closes. In the Action that is one run, so no two race."""
        is_writable = not (fetched.issue.locked or fetched.installed.repository.archived)
        if is_writable and fetched.project.config.mode != "silent":
            await self._reopen(fetched)
            await _take_labels_off(fetched)
            if due and not (await self.store.verdicts.ruling(*fetched.key)).muted:
                await _chase(fetched)
        await self._record(fetched, due)

    async def queue_due(self) -> None:
        for repository, number in await self.store.waits.due():
            if installed := await self.store.repositories.get(repository):
                await self.store.waits.put_off(repository, number, RECHECK)  # in case the job fails
                await self.queue.put(IssueJob.about(installed, number=number, due=True))

    async def _reopen(self, fetched: Fetched) -> None:
        """Only while the close that stands is the one that went with the bot's note."""
        note = _waiting(fetched).closing_note() if fetched.issue.state_reason == "not_planned" else None
        if not (note and note.wait and note.wait.answered_at):
            return
        closers = await _closers_since(fetched, note.comment.created_at)
        if closers == [note.comment.author] and await fetched.executor.apply(ReopenNotPlanned()):
            await self.queue.put(IssueJob.about(fetched.installed, number=fetched.issue.number, force=True))

    async def _record(self, fetched: Fetched, was_due: bool) -> None:
        waiting, stored = _waiting(fetched), await self.store.waits.get(*fetched.key)
        question = waiting.current() if waiting.thread.issue.state == "open" else None
        wait = question.wait if question else None
        if question and wait:
            due_at, now = waiting.due_at(question), datetime.now(UTC)
            wait = replace(wait, due_at=now + RECHECK if was_due and due_at and due_at <= now else due_at)
        if stored and wait and stored.answered_at and wait.answered_at and stored.asked_at == wait.asked_at:
            return  # an edit has no time of its own, so the first one seen stands
        if wait != stored:
            await self.store.waits.save(*fetched.key, wait)


def _waiting(fetched: Fetched) -> Waiting:
    executor = fetched.executor
    return Waiting(replace(fetched.thread, issue=executor.issue), fetched.project, executor.own)


async def _take_labels_off(fetched: Fetched) -> None:
    """Those that the bot itself added for a question that no longer waits."""
    waiting = _waiting(fetched)
    current, present = waiting.current(), set(map(str.lower, waiting.thread.issue.labels))
    if current is None or current.is_open:
        return
    asked = [(label, each) for each in waiting.questions() for label in each.ask.labels if label.lower() in present]
    if asked:
        last = {event.label.lower(): event for event in (await fetch_events(fetched.api, fetched.issue.number)).labels}
        ours = [label for label, question in asked if (event := last.get(label.lower())) and question.added(event)]
        await fetched.executor.apply(Unlabel(tuple(dict.fromkeys(ours))))


async def _chase(fetched: Fetched) -> None:
    waiting = _waiting(fetched)
    question = waiting.current()
    due_at = question and waiting.due_at(question)
    if not (question and due_at and due_at <= datetime.now(UTC)) or waiting.is_spared():
        return
    reminder = waiting.reminder(question)
    if reminder and await _closers_since(fetched, reminder.created_at):  # a person has reopened it
        return
    for effect in waiting.next_step(question):
        await fetched.executor.apply(effect)


async def _closers_since(fetched: Fetched, moment: datetime | None) -> list[str | None]:
    closes = (await fetch_events(fetched.api, fetched.issue.number)).closes
    return [login for login, closed_at in closes if moment and closed_at >= moment]
