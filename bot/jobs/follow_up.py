"""Follows a question to the reporter through: takes the label off, reminds, closes, and reopens."""

import asyncio
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ..domain.effect import ReopenNotPlanned, Unlabel
from ..domain.job import IssueJob, Queue
from ..engine.marker import read_marker
from ..engine.pipeline import is_complete
from ..engine.waiting import RECHECK, Question, Waiting
from ..executor.fetched import Cases, Fetched
from ..github.threads import fetch_events
from ..store import Store
from ..text.colours import without_colours


@dataclass(frozen=True)
class FollowUp:
    store: Store
    queue: Queue
    cases: Cases

    async def update(self, fetched: Fetched, due: bool = False) -> None:
        """Only a caller that says `due` reminds and closes. In the Action that is one run, so no two race."""
        waiting = await self._read(fetched)
        if not (fetched.issue.locked or fetched.installed.repository.archived):
            await self._reopen(fetched, waiting)
            if await _take_labels_off(fetched, waiting) and waiting.is_complete:  # the comment still asks
                await self._triage_again(fetched)
            if due:
                await self._chase(fetched, waiting)
        await self._record(fetched, _as_written(fetched, waiting), due)

    async def queue_due(self) -> None:
        for repository, number in await self.store.waits.due():
            if installed := await self.store.repositories.get(repository):
                await self.store.waits.put_off(repository, number, RECHECK)  # in case the job fails
                await self.queue.put(IssueJob.about(installed, number=number, due=True))

    async def _read(self, fetched: Fetched) -> Waiting:
        """No triage may have seen the reporter's edit: its run may have failed, or the mode have been silent."""
        waiting = _as_written(fetched, Waiting(fetched.thread, fetched.project, ()))
        if any(each.is_open and each.labels and not waiting.labels_on(each) for each in waiting.questions()):
            events = await fetch_events(fetched.api, fetched.issue.number)
            waiting = replace(waiting, thread=replace(waiting.thread, label_events=events.labels))
        if waiting.edited_for():
            waiting = replace(waiting, is_complete=await asyncio.to_thread(is_complete, await self.cases.load(fetched)))
        return waiting

    async def _reopen(self, fetched: Fetched, waiting: Waiting) -> None:
        """Only while the close that stands is the one that went with the bot's note."""
        note = _answered_close(waiting)
        if note is None or fetched.project.config.mode == "silent":
            return
        closes, noted_at = (await fetch_events(fetched.api, fetched.issue.number)).closes, note.comment.created_at
        closers = [login for login, closed_at in closes if noted_at and closed_at >= noted_at]
        if closers == [note.comment.author] and await fetched.executor.apply(ReopenNotPlanned()):
            await self._triage_again(fetched)

    async def _triage_again(self, fetched: Fetched) -> None:
        await self.queue.put(IssueJob.about(fetched.installed, number=fetched.issue.number, force=True))

    async def _chase(self, fetched: Fetched, waiting: Waiting) -> None:
        question = waiting.current()
        due_at = question and waiting.due_at(question)
        if not (question and due_at and due_at <= datetime.now(UTC)) or waiting.is_spared(question):
            return
        if not (await self.store.verdicts.ruling(*fetched.key)).muted:
            for effect in waiting.next_step(question):
                await fetched.executor.apply(effect)

    async def _record(self, fetched: Fetched, waiting: Waiting, was_due: bool) -> None:
        is_silent, now = fetched.project.config.mode == "silent", datetime.now(UTC)
        is_open = waiting.thread.issue.state == "open"
        question = waiting.current() if is_open else _answered_close(waiting) if is_silent else None
        wait = question.wait if question else None
        if question and wait:
            due_at = waiting.due_at(question)
            is_put_off = is_silent and wait.answered_at and (waiting.labels_on(question) or not is_open)
            wait = replace(
                wait, due_at=now + RECHECK if is_put_off or (was_due and due_at and due_at <= now) else due_at
            )
        if wait != await self.store.waits.get(*fetched.key):
            await self.store.waits.save(*fetched.key, wait)


def _as_written(fetched: Fetched, waiting: Waiting) -> Waiting:
    """With what this job has changed, and the title as the engine saw it."""
    issue = replace(fetched.executor.issue, title=without_colours(fetched.issue.title))
    return replace(waiting, thread=replace(waiting.thread, issue=issue), own=fetched.executor.own)


def _answered_close(waiting: Waiting) -> Question | None:
    note = waiting.closing_note() if waiting.thread.issue.state_reason == "not_planned" else None
    return note if note and note.wait and note.wait.answered_at else None


async def _take_labels_off(fetched: Fetched, waiting: Waiting) -> bool:
    """Those that the bot itself added for a question that no longer waits. When silent, only for a maintainer's."""
    current = waiting.current()
    if current is None or current.is_open:
        return False
    is_silent = fetched.project.config.mode == "silent"
    questions = [each for each in waiting.questions() if not (is_silent and read_marker(each.comment.body))]
    asked = [(label, question) for question in questions for label in waiting.labels_on(question)]
    events = (await fetch_events(fetched.api, fetched.issue.number)).labels[::-1] if asked else ()
    ours = []
    for label, question in asked:
        # An event from before the label was renamed may show either name.
        last = (
            event for names in ({label.lower()}, question.labels) for event in events if event.label.lower() in names
        )
        if (event := next(last, None)) and question.added(event):
            ours.append(label)
    return await fetched.executor.apply(Unlabel(tuple(dict.fromkeys(ours))))
