"""The one place that writes to GitHub. It checks each effect against the issue as it is, and logs the outcome."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ..domain import issue as domain
from ..domain.effect import (
    Assign,
    Close,
    CloseAs,
    CloseByRule,
    CloseCompleted,
    CloseElsewhere,
    CloseNotPlanned,
    Comment,
    DeleteComment,
    DeleteReply,
    Effect,
    Label,
    Note,
    PersonalEffect,
    React,
    Reopen,
    ReopenAs,
    ReopenCompleted,
    ReopenNotPlanned,
    Reply,
    SetType,
    Unassign,
    Unlabel,
    detail_of,
)
from ..domain.issue import Issue
from ..engine.marker import note_marker, read_marker, read_note_key, with_record
from ..github import writes
from ..github.errors import NotFound, Refused, Unauthorized, Unavailable
from ..github.marks import Mark, mark_of
from ..github.repository import RepositoryApi
from ..github.threads import fetch_events
from ..store import Store
from ..store.effects import Logged, Outcome
from ..store.verdicts import VerdictLog

INVALID = 422
SIGNED_OUT = "your sign-in had ended. Sign in again"


class Impossible(Exception):
    """The effect makes no sense as things stand. The message says why."""


class Circular(Impossible):
    """The original is a duplicate of this very issue."""


class Executor:
    """For one job on one issue. The job holds the issue's lock, and has just fetched it and its comments."""

    def __init__(
        self,
        api: RepositoryApi,
        store: Store,
        repository: int,
        issue: Issue,
        own: list[domain.Comment],
        comments: Sequence[domain.Comment] = (),
    ) -> None:
        """`own` are the comments that this bot wrote. Anyone can paste a marker, so one counts only in those."""
        self._api = api
        self._store = store
        self._repository = repository
        self.issue = issue  # with what this job has changed
        self._own = own
        self._comments = list(comments)
        self.comment_id: int | None = None  # finds the triage comment even if its marker was cut out

    @property
    def own(self) -> tuple[domain.Comment, ...]:
        return tuple(self._own)

    @property
    def comment(self) -> domain.Comment | None:
        """The triage comment. The marker finds it even if the answer to its creation was lost."""
        by_id = (comment for comment in self._own if comment.id == self.comment_id)
        return next(by_id, None) or next((comment for comment in self._own if read_marker(comment.body)), None)

    def note(self, key: str) -> domain.Comment | None:
        return next((comment for comment in self._own if read_note_key(comment.body) == key), None)

    def posted(self, reply: Reply) -> domain.Comment | None:
        """A maintainer's words carry no marker, so only they themselves tell that GitHub has them."""
        said = reply.by.login, reply.text.strip()
        return next((it for it in self._comments if it.id > reply.after and (it.author, it.body.strip()) == said), None)

    async def apply(self, effect: Effect, cause: str = "") -> bool:
        """Return whether it took a write. Applying it again takes none. `cause` is the source of a verdict."""
        try:
            wrote = await self._apply(effect, cause)
        except (Refused, Impossible) as error:
            await self._log(effect, cause, "refused", str(error))
            raise
        except Unavailable:
            if cause and isinstance(
                effect, Label | Unlabel | Assign | Unassign
            ):  # an undo must know that it may be ours
                await self._log(effect, cause, "sent")
            raise
        if isinstance(effect, Close) and wrote:
            effect = Close(await self.closed_for(cause) or effect.original)  # the end of its chain
        if isinstance(effect, Reply):
            effect = replace(effect, comment=(self.posted(effect) or self._comments[-1]).id)
        if wrote or cause:
            await self._log(effect, cause, "done" if wrote else "unneeded")
        return wrote

    async def closed_for(self, cause: str) -> int | None:
        """The original that GitHub was last asked to close the issue for, on this verdict, unless it refused."""
        closed = unanswered = None
        for each in await self._store.effects.of(self._repository, self.issue.number):
            if (each.kind, each.cause) == (Close.kind, cause) and each.outcome != "unneeded":
                original = int(each.detail.removeprefix("#"))
                closed = original if each.outcome == "done" else closed
                unanswered = original if each.outcome == "sent" else None
        return unanswered or closed

    async def holds_close(self, cause: str) -> bool:
        """Whether the issue is closed because the bot closed it on this verdict."""
        original = await self.closed_for(cause)
        return original is not None and await is_bots_close(self._api, self.issue, original)

    async def completed_for(self, cause: str, kind: str = CloseCompleted.kind) -> bool:
        """Whether GitHub was asked for that kind of close on this verdict, and did not refuse."""
        log = await self._store.effects.of(self._repository, self.issue.number)
        outcomes = [each.outcome for each in log if (each.kind, each.cause) == (kind, cause)]
        return "done" in outcomes or outcomes[-1:] in (["sent"], ["unneeded"])  # the latter after a lost answer

    async def _holds_completion(self, cause: str) -> bool:
        return self._is_closed_by_a_bot("completed") and await self.completed_for(cause)

    async def holds_close_elsewhere(self, cause: str) -> bool:
        return self._is_closed_by_a_bot("duplicate") and await self.completed_for(cause, CloseElsewhere.kind)

    def _is_closed_by_a_bot(self, reason: str) -> bool:
        is_bots = (self.issue.closed_by or "[bot]").endswith("[bot]")  # an older server does not say
        return self.issue.state_reason == reason and is_bots

    async def is_misdirected(self, original: int, cause: str) -> bool:
        """Whether the bot's close points elsewhere than where `original` leads by now."""
        if not await self.holds_close(cause):
            return False
        try:
            return (await self._original(original)).number != await self.closed_for(cause)
        except Impossible as error:
            return isinstance(error, Circular)

    async def _apply(self, effect: Effect, cause: str) -> bool:  # noqa: C901 (one case for each effect)
        match effect:
            case Comment(text, _, record):
                return await self._write(self.comment, with_record(text, record))
            case Note():
                return await self._note(effect, cause)
            case Label(names):
                return await self._label(names)
            case Unlabel(names):
                return await self._unlabel(names)
            case Assign(login) | Unassign(login):
                return await self._set_assignee(login, isinstance(effect, Assign))
            case DeleteComment(comment):
                return await self._delete_comment(comment)
            case SetType():
                return await self._set_type(effect)
            case CloseNotPlanned():
                return await self._close_not_planned()
            case ReopenNotPlanned():
                return await self._reopen_not_planned()
            case CloseCompleted():
                return await self._close_completed(cause)
            case ReopenCompleted():
                return await self._reopen_completed(cause)
            case CloseByRule():
                return await self._close_by_rule(effect)
            case CloseElsewhere():
                return await self._close_elsewhere(effect, cause)
            case Close():
                return await self._close(effect, cause)
            case Reopen():
                return await self._reopen(cause)
            case Reply() | DeleteReply() | CloseAs() | ReopenAs():
                try:
                    return await self._as_person(effect, cause)
                except Unauthorized:
                    raise Impossible(SIGNED_OUT) from None
            case React(comment, content):  # GitHub keeps one of each for an account
                await writes.react(self._api, comment, content)
                return True

    async def _as_person(self, effect: PersonalEffect, cause: str) -> bool:
        api, number = RepositoryApi(self._api.client.acting_as(effect.by.token), self._api.full_name), self.issue.number
        match effect:
            case Reply() if not self.posted(effect):
                self._comments.append(await writes.create_comment(api, number, effect.text))
            case DeleteReply(_, comment) if any(each.id == comment for each in self._comments):
                await writes.delete_comment(api, comment)
            case CloseAs(_, reason) if self.issue.state == "open":
                await self._log(effect, cause, "sent")
                if reason.startswith("#"):
                    await writes.close_as_duplicate(api, number, await self._original(int(reason[1:])))
                else:
                    await (writes.close_as_completed if reason == "completed" else writes.close_as_not_planned)(
                        api, number
                    )
                self.issue = replace(self.issue, state="closed")
            case ReopenAs() if self.issue.state == "closed":
                await self._log(effect, cause, "sent")
                await self._open(api)
            case _:
                return False
        return True

    async def _note(self, note: Note, cause: str) -> bool:
        earlier = self.note(note.key)
        if note.is_final and (earlier or (not cause and await self._was_tried(note, "done"))):
            return False
        return await self._write(earlier, with_record(f"{note.text}\n\n{note_marker(note.key)}", note.record))

    async def _write(self, earlier: domain.Comment | None, text: str) -> bool:
        if earlier is None:
            self._own.append(await writes.create_comment(self._api, self.issue.number, text))
        elif earlier.body.strip() != text.strip():
            await writes.update_comment(self._api, earlier.id, text)
            self._own[self._own.index(earlier)] = replace(earlier, body=text, updated_at=datetime.now(UTC))
        else:
            return False
        return True

    async def _label(self, names: tuple[str, ...]) -> bool:
        present = {label.lower() for label in self.issue.labels}
        if missing := tuple(name for name in names if name.lower() not in present):
            await writes.add_labels(self._api, self.issue.number, missing)
            self.issue = replace(self.issue, labels=self.issue.labels + missing)
        return bool(missing)

    async def _unlabel(self, names: tuple[str, ...]) -> bool:
        present = [label for label in self.issue.labels if label.lower() in map(str.lower, names)]
        for label in present:
            await writes.remove_label(self._api, self.issue.number, label)
        self.issue = replace(self.issue, labels=tuple(each for each in self.issue.labels if each not in present))
        return bool(present)

    async def _set_assignee(self, login: str, wanted: bool) -> bool:
        if wanted == (login.lower() in map(str.lower, self.issue.assignees)):
            return False
        assignees = await (writes.assign if wanted else writes.unassign)(self._api, self.issue.number, login)
        self.issue = replace(self.issue, assignees=assignees)
        if wanted and login.lower() not in map(str.lower, assignees):
            raise Impossible(f"GitHub does not let {login} be assigned here")
        return True

    async def _delete_comment(self, comment_id: int) -> bool:
        comment = next((each for each in self._own if each.id == comment_id), None)
        if comment:
            await writes.delete_comment(self._api, comment.id)
            self._own.remove(comment)
        return comment is not None

    async def _set_type(self, effect: SetType) -> bool:
        number = self.issue.number
        if self.issue.type or await self._was_tried(effect, "done", "refused"):
            return False
        if (await fetch_events(self._api, number)).had_type:  # a person has taken it off
            return False
        try:
            self.issue = replace(self.issue, type=await writes.set_type(self._api, number, effect.name))
        except Refused as error:
            if error.status != INVALID:
                raise
        if not self.issue.type:
            raise Impossible(f"GitHub did not set the type {effect.name}: the organisation may have none of that name")
        return True

    async def _close_not_planned(self) -> bool:
        if self.issue.state == "closed":
            return False
        await writes.close_as_not_planned(self._api, self.issue.number)
        self.issue = replace(self.issue, state="closed", state_reason="not_planned")
        return True

    async def _reopen_not_planned(self) -> bool:
        if self.issue.state == "open" or self.issue.state_reason != "not_planned":
            return False
        await self._open()
        return True

    async def _close_completed(self, cause: str) -> bool:
        if self.issue.state == "closed":
            if not await self._holds_completion(cause):
                raise Impossible("somebody had closed it")
            return False
        await self._log(CloseCompleted(), cause, "sent")
        await writes.close_as_completed(self._api, self.issue.number)
        self.issue = replace(self.issue, state="closed", state_reason="completed", closed_by=None)
        return True

    async def _reopen_completed(self, cause: str) -> bool:
        if self.issue.state == "open":
            return False
        if not await self._holds_completion(cause):
            raise Impossible("somebody else has closed it since")
        await self._open()
        return True

    async def _close_by_rule(self, effect: CloseByRule) -> bool:
        """A triage may take a minute, in which staff may have come."""
        api, before = self._api, self.issue
        issue, events = await api.issue(before.number), await fetch_events(api, before.number)
        if issue.state == "closed" or events.closes:
            raise Impossible("it has been closed before")
        own = {each.id for each in self._own}
        replies = [each for each in await api.comments_of(issue) if not (each.author_is_bot or each.id in own)]
        people = {each.author for each in replies if each.author}
        staff = frozenset([login.lower() for login in sorted(people) if await api.is_staff(login)])
        new_labels = tuple(event for event in events.labels if event.label not in before.labels)
        if domain.Thread(issue, tuple(replies), staff, label_events=new_labels).is_handled():
            raise Impossible("staff have handled it")
        close = writes.close_as_completed if effect.reason == "completed" else writes.close_as_not_planned
        await self._log(effect, "", "sent")
        await close(api, issue.number)
        self.issue = replace(before, state="closed", state_reason=effect.reason)
        return True

    async def _close_elsewhere(self, effect: CloseElsewhere, cause: str) -> bool:
        """A refusal is shown on the pages, so it does not name the original."""
        named = effect.original
        try:
            original = await RepositoryApi(self._api.client, named.repository).issue(named.number) if named else None
        except NotFound:
            raise Impossible("the original is no issue that the bot can read") from None
        if original and original.id == self.issue.id:  # under a name that the repository once had
            raise Impossible("the original is this issue")
        if self.issue.state == "closed":
            return False
        await self._log(effect, cause, "sent")
        await writes.close_as_duplicate(self._api, self.issue.number, original)
        self.issue = replace(self.issue, state="closed", state_reason="duplicate", closed_by=None)
        return True

    async def _was_tried(self, effect: Effect, *outcomes: Outcome) -> bool:
        log = await self._store.effects.of(self._repository, self.issue.number)
        logged_as = effect.kind, detail_of(effect)
        return any((each.kind, each.detail) == logged_as and each.outcome in outcomes for each in log)

    async def _close(self, effect: Close, cause: str) -> bool:
        """One at a time in a repository, or two issues could each be closed for the other."""
        async with self._store.database.lock(f"closes {self._repository}"):
            original = await self._original(effect.original)
            if self.issue.state == "closed":
                if original.number == await self.closed_for(cause) or not await self.holds_close(cause):
                    return False
                await self._open()  # GitHub takes a new original only with a change of state
            # If the answer is lost, only this tells our close from someone else's.
            await self._log(Close(original.number), cause, "sent")
            await writes.close_as_duplicate(self._api, self.issue.number, original)
        self.issue = replace(self.issue, state="closed", state_reason="duplicate")
        return True

    async def _original(self, number: int) -> Issue:
        """The issue that `number` is, or has been closed for. Its chain must not lead back here."""
        here, verdicts = self.issue.number, self._store.verdicts
        try:
            original = await end_of_chain(self._api, verdicts, self._repository, number, stop=here)
        except NotFound:
            raise Impossible(f"#{number} is no issue of this repository") from None
        if here in (original.number, (await verdicts.ruling(self._repository, original.number)).marked):
            raise Circular(f"#{number} is a duplicate of it")
        return original

    async def _reopen(self, cause: str) -> bool:
        """The bot takes back only what it did itself."""
        if self.issue.state == "open":
            return False
        if not (await self.holds_close(cause) or await self.holds_close_elsewhere(cause)):
            raise Impossible("somebody else has closed it since")
        await self._open()
        return True

    async def _open(self, api: RepositoryApi | None = None) -> None:
        await writes.reopen(api or self._api, self.issue.number)
        self.issue = replace(self.issue, state="open", state_reason="reopened")

    async def _log(self, effect: Effect, cause: str, outcome: Outcome, error: str | None = None) -> None:
        entry = Logged(self.issue.number, effect.kind, detail_of(effect), cause, outcome, datetime.now(UTC), error)
        await self._store.effects.add(self._repository, entry)


async def end_of_chain(api: RepositoryApi, verdicts: VerdictLog, repository: int, start: int, stop: int) -> Issue:
    """Follow closed duplicates from `start`, but not past `stop`. Raises NotFound if `start` is no issue."""
    issue, seen = await api.issue(start), {stop}
    while issue.state == "closed" and issue.number not in seen:
        seen.add(issue.number)
        mark, said = await _mark(api, issue.number), (await verdicts.ruling(repository, issue.number)).original
        # The bot's own mark may be about to move, so what staff said comes before it.
        following = mark.original if mark and not (said and _is_a_bots(mark)) else said
        if following is None:
            break
        try:
            issue = await api.issue(following)
        except NotFound:
            break
    return issue


async def is_bots_close(api: RepositoryApi, issue: Issue, original: int) -> bool:
    """Whether the close that the bot logged still stands, and nobody has reopened the issue and closed it anew."""
    if issue.state_reason != "duplicate":
        return False
    try:
        mark = await mark_of(api, issue.number)
    except Refused:  # an older server does not say
        return True
    return mark is not None and mark.original == original and (mark.by is None or _is_a_bots(mark))


async def _mark(api: RepositoryApi, number: int) -> Mark | None:
    try:
        return await mark_of(api, number)
    except Refused:
        return None


def _is_a_bots(mark: Mark) -> bool:
    return (mark.by or "").endswith("[bot]")
