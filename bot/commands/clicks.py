"""Answers from the review pages: each is recorded at once, and a job then carries it out or takes it back."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, get_args
from urllib.parse import quote

from ..domain.document import Reference, SiblingKey
from ..domain.effect import (
    Assign,
    CloseCompleted,
    CloseElsewhere,
    DeleteComment,
    Note,
    Person,
    Reopen,
    ReopenCompleted,
    Reply,
    Unassign,
    Unlabel,
)
from ..domain.job import IssueJob, LinksJob, Queue, ReviewJob
from ..domain.link import UNRELEASED
from ..domain.project import Installed
from ..domain.record import CommentRecord
from ..domain.seen import Seen, read_seen
from ..domain.verdict import REVIEW, Kind, Personal, State, Tagging, Verdict
from ..domain.wait import Ask, snapshot
from ..engine.marker import ask_marker
from ..executor import closing
from ..executor.fetched import Cases, Fetched
from ..executor.target import INVALID, SIGNED_OUT, Circular, Impossible
from ..github.access import Access
from ..github.errors import Forbidden, GitHubError, NotFound, Refused
from ..review.fixed import load_fixed
from ..review.queue import load_queue
from ..store import Store
from ..store.effects import Logged
from ..text.quoting import code, verbatim
from ..text.templates import render
from . import actions, personal, siblings, tags

GRACE_SECONDS = 5.0  # a slip that is undone within this time reaches nobody
_PRIVATE = ("skip", "finish", "snooze", "not-fixed")  # GitHub never hears of these
_TAKEN_BACK = ("undoing", "undone")
UNDO_WINDOW = timedelta(hours=12)


class Outdated(Exception):
    """Somebody else has answered meanwhile, or the answer makes no sense."""

    def __init__(self, notice: Literal["answered", "unknown", "circular", "unticked", "apart"]) -> None:
        self.notice = notice


class NoteRefused(Exception):
    """GitHub has closed or reopened the issue, and then refused the note that says why."""


@dataclass(frozen=True)
class Answers:
    """One person's, in one repository. An answer about several issues has one source, and is undone as one."""

    store: Store
    queue: Queue
    installed: Installed
    author: str
    token: str | None = field(default=None, repr=False)  # theirs, encrypted
    seen: Mapping[int, Seen] = field(default_factory=dict)  # each issue as they had it on screen

    async def give(
        self,
        kind: Kind,
        numbers: Collection[int],
        other: int | None = None,
        problem: str | None = None,
        detail: str | None = None,
        text: str | None = None,
    ) -> int:
        """Return the answer's id."""
        review_id, now = time.time_ns() // 1000, datetime.now(UTC)
        state: State = "standing" if kind in _PRIVATE else "pending"
        answer = Verdict(0, f"{REVIEW}{review_id:020}", kind, self.author, now, other, problem, state, detail=detail)
        answer = replace(answer, text=text, token=self._token_for(kind))
        verdicts = [replace(answer, number=n, seen=str(self.seen[n]) if n in self.seen else None) for n in numbers]
        await self.store.verdicts.save(self.installed.repository.id, *verdicts)
        if state == "pending":
            await self.queue.put(*(ReviewJob.about(self.installed, number=n) for n in numbers), delay=GRACE_SECONDS)
        await self._relink(verdicts)
        return review_id

    def _token_for(self, kind: Kind) -> str | None:
        return self.token if kind in get_args(Personal) else None

    async def close(self, numbers: Collection[int], original: int) -> int:
        """As duplicates. Of two answers that contradict each other, the second is refused, in whichever process."""
        repository = self.installed.repository.id
        async with self.store.database.lock(f"answers {repository}"):
            queue = await load_queue(self.store, repository)
            issues = await self.store.issues.get(repository, [*numbers, original])
            if {*numbers, original} - issues.keys():
                raise Outdated("unknown")
            kept = queue.canonical(original)
            for number in numbers:
                if number in (original, kept):
                    raise Outdated("circular")
                if number in queue.duplicates or not (issues[number].state == "open" or number in queue.reopening):
                    raise Outdated("answered")
                if queue.are_apart(number, kept):
                    raise Outdated("apart")
            return await self.give("duplicate", numbers, kept)

    async def reject(self, numbers: Collection[int], other: int) -> int:
        """As duplicates of `other`. It takes turns with `close`."""
        repository = self.installed.repository.id
        async with self.store.database.lock(f"answers {repository}"):
            queue = await load_queue(self.store, repository)
            if any(queue.canonical(it) == queue.canonical(other) or queue.are_apart(it, other) for it in numbers):
                raise Outdated("answered")
            return await self.give("not-duplicate", numbers, other)

    async def on_fix(self, kind: Kind, number: int, pull: int, release: str | None = None) -> None:
        """For a row of "Maybe fixed". Of two maintainers who answer it at once, the second is refused."""
        repository = self.installed.repository.id
        async with self.store.database.lock(f"answers {repository}"):
            rows = await load_fixed(self.store, repository, await load_queue(self.store, repository))
            row = next((each for each in rows if (each.link.number, each.link.pull) == (number, pull)), None)
            if row is None or (kind == "retest" and row.turn != "new"):
                raise Outdated("answered")
            await self.give(kind, [number], pull, detail=release)

    async def undo(self, verdicts: Sequence[Verdict]) -> None:
        repository = self.installed.repository.id
        for verdict in verdicts:
            if verdict.kind in _PRIVATE or verdict.state == "refused":
                await self.store.verdicts.remove(repository, verdict)
            else:
                await self.store.verdicts.undo(repository, verdict, self._token_for(verdict.kind))
                await self.queue.put(ReviewJob.about(self.installed, number=verdict.number))
        await self._relink(verdicts)

    async def _relink(self, verdicts: Sequence[Verdict]) -> None:
        """A comment on a pull request may name a pair that was rejected."""
        if any(each.kind == "not-fixed" for each in verdicts):
            await self.queue.put(LinksJob.about(self.installed), delay=GRACE_SECONDS)


@dataclass(frozen=True)
class Recent:
    """One person's latest answers. An answer stands only once the executor has carried it out."""

    verdicts: Sequence[Verdict]  # oldest first
    skips: Sequence[Verdict]  # of any age

    @property
    def last(self) -> list[Verdict]:
        """The answer that an undo takes back. It may be about several issues."""
        ids = [each.review_id for each in self.verdicts if each.state not in _TAKEN_BACK]
        return self.answer(ids[-1]) if ids else []

    def answer(self, review_id: int | None) -> list[Verdict]:
        return [each for each in self.verdicts if each.review_id == review_id and each.state not in _TAKEN_BACK]

    @property
    def refusals(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.error]

    @property
    def undoing(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.state == "undoing"]

    @property
    def is_settled(self) -> bool:
        return not any(each.state in ("pending", "undoing") for each in self.verdicts)


async def load_recent(store: Store, repository: int, author: str) -> Recent:
    since = datetime.now(UTC) - UNDO_WINDOW
    verdicts = await store.verdicts.reviewed_by(repository, author, since)
    return Recent(
        [each for each in verdicts if each.decided_at > since], [each for each in verdicts if each.kind == "skip"]
    )


@dataclass(frozen=True)
class Clicks:
    """Carries out each kind of answer, and takes it back. Each step may be repeated."""

    store: Store
    queue: Queue
    cases: Cases
    access: Access

    async def carry_out(self, fetched: Fetched, verdict: Verdict) -> None:  # noqa: C901 (one case for each answer)
        cause, detail, log = verdict.source, verdict.detail or "", await self._log(fetched.repository, verdict)
        _check_unchanged(fetched, verdict, log)
        match verdict.kind:
            case "comment" | "close" | "reopen":
                await personal.carry_out(fetched, verdict, self._person(verdict), log)
            case "unlabel":
                await fetched.executor.apply(Unlabel((detail,)), cause)
            case "unassign":
                await fetched.executor.apply(Unassign(detail), cause)
            case "duplicate" if verdict.other:
                await _close(fetched, verdict, Reference(fetched.project.full_name.lower(), verdict.other))
            case "elsewhere":
                original, record = await siblings.close_for(self.store, fetched, SiblingKey.parse(detail), cause)
                await _note(fetched, verdict, _render("closed_elsewhere", fetched, verdict, original=original), record)
            case "label":
                await actions.label(fetched, detail, cause)
            case "assign":
                await fetched.executor.apply(Assign(detail), cause)
            case "ask":
                try:
                    await actions.ask(fetched, await self.cases.load(fetched), detail, f"ask {_key(verdict)}", cause)
                except Refused:  # no label may stand for a question that was never asked
                    await tags.take_back(self.store, fetched, verdict)
                    raise
            case "reply":
                await actions.reply(fetched, await self.cases.load(fetched), detail, cause, _key(verdict))
            case "fixed":
                await fetched.executor.apply(CloseCompleted(), cause)
                await _note_fix(fetched, verdict)
            case "retest":
                await _ask_to_retest(fetched, verdict)
            case "known":  # that job waits for this one's lock, and then finds the verdict standing
                await self.queue.put(IssueJob.about(fetched.installed, number=verdict.number, named=True))

    async def take_back(self, fetched: Fetched, verdict: Verdict) -> None:
        executor, cause = fetched.executor, verdict.source
        if verdict.kind in get_args(Personal):
            await personal.take_back(
                fetched, verdict, self._person(verdict), await self._log(fetched.repository, verdict)
            )
        if verdict.kind == "duplicate" and await closing.closed_for(executor.target, cause):
            await executor.apply(Reopen(), cause)
            if verdict.other and (await self.store.triages.get(fetched.repository, verdict.other)).comment:
                await self.queue.put(IssueJob.about(fetched.installed, number=verdict.other, force=True))
            await _leave_note(fetched, verdict)
        if verdict.kind == "elsewhere" and await closing.completed_for(executor.target, cause, CloseElsewhere.kind):
            await executor.apply(Reopen(), cause)
            await _note(fetched, verdict, _render("closed_elsewhere", fetched, verdict))
        if verdict.kind == "fixed" and await closing.completed_for(executor.target, cause):
            await executor.apply(ReopenCompleted(), cause)
            await _note_fix(fetched, verdict)
        await tags.take_back(self.store, fetched, verdict)
        if verdict.kind == "known":  # the bot adds a label once, and must not think that a person took these off
            triage = await self.store.triages.get(*fetched.key)
            gone = set(fetched.issue.labels) - set(executor.issue.labels)
            labels = tuple(each for each in triage.labels if each not in gone)
            await self.store.triages.save(*fetched.key, replace(triage, labels=labels))
        for key in (_key(verdict), f"ask {_key(verdict)}") if verdict.kind in ("ask", "reply", "retest") else ():
            if comment := executor.note(key):
                await executor.apply(DeleteComment(comment.id), cause)
        first = executor.comment if verdict.kind == "known" else None
        if first and first.created_at and first.created_at >= verdict.decided_at.replace(microsecond=0):
            await executor.apply(DeleteComment(first.id), cause)

    async def has_replied(self, repository: int, verdict: Verdict) -> bool:
        return any(each.kind == Reply.kind for each in await self._log(repository, verdict))

    async def _log(self, repository: int, verdict: Verdict) -> list[Logged]:
        """What GitHub has done for this verdict, or may have."""
        log = [each for each in await self.store.effects.of(repository, verdict.number) if each.cause == verdict.source]
        refused = {each.kind for each in log if each.outcome == "refused"}
        return [each for each in log if each.outcome == "done" or each.kind not in refused]

    def _person(self, verdict: Verdict) -> Person:
        if not (token := self.access.unseal(verdict.token)):
            raise Impossible(SIGNED_OUT)
        return Person(verdict.author or "", token)


def _check_unchanged(fetched: Fetched, verdict: Verdict, log: Sequence[Logged]) -> None:
    """Seconds have passed since the page checked the answer, or hours if GitHub was down. One that is begun goes on."""
    seen, executor, login = read_seen(verdict.seen), fetched.executor, verdict.author or ""
    if seen is None or any(each.outcome != "sent" for each in log):
        return
    notes = map(executor.note, (_key(verdict), f"ask {_key(verdict)}"))
    if any(notes) or executor.posted(personal.reply_of(verdict, Person(login, ""))):
        return
    changes = seen.state_change(fetched.issue)
    if changes and log:  # by this very verdict, perhaps, and the answer was lost
        return
    if verdict.kind not in (*get_args(Tagging), "not-duplicate", "not-elsewhere"):
        changes += seen.text_changes(fetched.thread, login)
    if changes:
        raise Impossible(f"{', and '.join(changes)} in the meantime")


async def _close(fetched: Fetched, verdict: Verdict, other: Reference) -> None:
    executor = fetched.executor
    try:
        await actions.close(fetched, other, verdict.author or "", verdict.source)
    except Circular:
        # A person has since closed the original for this one.
        if await closing.holds_close(executor.target, verdict.source):
            await executor.apply(Reopen(), verdict.source)
            with suppress(NoteRefused):
                await _leave_note(fetched, replace(verdict, state="undoing"), kept_instead=True)
        raise
    if not (fetched.issue.state == "open" or await closing.holds_close(executor.target, verdict.source)):
        reason = (fetched.issue.state_reason or "completed").replace("_", " ")
        raise Impossible(f"somebody had closed it as {'a duplicate' if reason == 'duplicate' else reason}")
    await _leave_note(fetched, verdict)


async def _leave_note(fetched: Fetched, verdict: Verdict, kept_instead: bool = False) -> None:
    if not verdict.review_id:  # a command speaks for itself
        return
    original = await closing.closed_for(fetched.executor.target, verdict.source)
    await _note(fetched, verdict, _render("closed", fetched, verdict, original=original, kept_instead=kept_instead))


async def _note_fix(fetched: Fetched, verdict: Verdict) -> None:
    await _note(fetched, verdict, _render("fixed", fetched, verdict, **_fix_in(verdict)))


async def _note(fetched: Fetched, verdict: Verdict, text: str, record: CommentRecord | None = None) -> None:
    try:
        await fetched.executor.apply(Note(_key(verdict), text, record=record))
    except GitHubError as error:  # a locked issue, for one, can be closed but takes no comment
        if not is_final(error):
            raise
        done = "Reopened" if verdict.state == "undoing" else "Closed"
        raise NoteRefused(f"{done} #{verdict.number}, but GitHub refused the note that says so: {error}") from error


def is_final(error: GitHubError) -> bool:
    return isinstance(error, Forbidden | NotFound) or error.status == INVALID


async def _ask_to_retest(fetched: Fetched, verdict: Verdict) -> None:
    """The question is not timed, and adds no label that another bot might act on: silence must not close the issue."""
    if fetched.executor.note(_key(verdict)):
        return
    if fetched.issue.state == "closed":
        raise Impossible("somebody had closed it")
    marker = ask_marker(Ask(seen=snapshot(fetched.issue, fetched.thread.comments)))
    text = _render("retest", fetched, verdict, **_fix_in(verdict))
    await fetched.executor.apply(Note(_key(verdict), f"{text}\n\n{marker}"), verdict.source)


def _fix_in(verdict: Verdict) -> dict[str, object]:
    is_unreleased = verdict.detail == UNRELEASED
    release = None if is_unreleased else verbatim(verdict.detail or "")
    return {"pull": verdict.other, "release": release or None, "unreleased": is_unreleased}


def _render(name: str, fetched: Fetched, verdict: Verdict, **values: object) -> str:
    """The maintainer is linked and not mentioned: fifty verdicts would subscribe them to fifty threads."""
    project, author = fetched.project, verdict.author or ""
    maintainer = f"[{code(author)}]({project.server_url}/{quote(author, safe='')})"
    values |= {"maintainer": maintainer, "undone": verdict.state == "undoing"}
    return render(f"web/review/{name}.md.j2", project.templates, values)


def _key(verdict: Verdict) -> str:
    return f"decision {verdict.review_id} {verdict.decided_at:%Y%m%dT%H%M%S}"
