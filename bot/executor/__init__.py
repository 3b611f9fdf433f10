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
)
from ..domain.issue import Issue
from ..engine.marker import note_marker, read_marker, read_note_key, with_record
from ..github import writes
from ..github.errors import Refused, Unauthorized, Unavailable
from ..github.repository import RepositoryApi
from ..store import Store
from . import closing, fields
from .target import SIGNED_OUT, Impossible, Target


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
        self.target = Target(api, store, repository, issue)
        self._own = own
        self._comments = list(comments)
        self.comment_id: int | None = None  # finds the triage comment even if its marker was cut out

    @property
    def issue(self) -> Issue:
        """With what this job has changed."""
        return self.target.issue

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
            await self.target.log(effect, cause, "refused", str(error))
            raise
        except Unavailable:
            # An undo must know that it may be ours.
            if cause and isinstance(effect, Label | Unlabel | Assign | Unassign):
                await self.target.log(effect, cause, "sent")
            raise
        if isinstance(effect, Close) and wrote:
            effect = Close(await closing.closed_for(self.target, cause) or effect.original)  # the end of its chain
        if isinstance(effect, Reply):
            effect = replace(effect, comment=(self.posted(effect) or self._comments[-1]).id)
        if wrote or cause:
            await self.target.log(effect, cause, "done" if wrote else "unneeded")
        return wrote

    async def _apply(self, effect: Effect, cause: str) -> bool:  # noqa: C901 (one case for each effect)
        match effect:
            case Comment(text, _, record):
                return await self._write(self.comment, with_record(text, record))
            case Note():
                return await self._note(effect, cause)
            case Label(names):
                return await fields.label(self.target, names)
            case Unlabel(names):
                return await fields.unlabel(self.target, names)
            case Assign(login) | Unassign(login):
                return await fields.set_assignee(self.target, login, isinstance(effect, Assign))
            case DeleteComment(comment):
                return await self._delete_comment(comment)
            case SetType():
                return await fields.set_type(self.target, effect)
            case CloseNotPlanned():
                return await closing.close_not_planned(self.target)
            case ReopenNotPlanned():
                return await closing.reopen_not_planned(self.target)
            case CloseCompleted():
                return await closing.close_completed(self.target, cause)
            case ReopenCompleted():
                return await closing.reopen_completed(self.target, cause)
            case CloseByRule():
                return await closing.close_by_rule(self.target, effect, {each.id for each in self._own})
            case CloseElsewhere():
                return await closing.close_elsewhere(self.target, effect, cause)
            case Close():
                return await closing.close(self.target, effect, cause)
            case Reopen():
                return await closing.reopen(self.target, cause)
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
            case CloseAs():
                return await closing.close_as(self.target, api, effect, cause)
            case ReopenAs():
                return await closing.reopen_as(self.target, api, effect, cause)
            case _:
                return False
        return True

    async def _note(self, note: Note, cause: str) -> bool:
        earlier = self.note(note.key)
        if note.is_final and (earlier or (not cause and await self.target.was_tried(note, "done"))):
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

    async def _delete_comment(self, comment_id: int) -> bool:
        comment = next((each for each in self._own if each.id == comment_id), None)
        if comment:
            await writes.delete_comment(self._api, comment.id)
            self._own.remove(comment)
        return comment is not None
