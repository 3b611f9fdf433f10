"""The `/triage` commands. They are read from the thread, so a lost, repeated or late delivery changes nothing."""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256
from urllib.parse import urlsplit

from ..domain.document import Reference, SiblingKey
from ..domain.effect import Note, React
from ..domain.issue import Comment, Thread
from ..domain.job import IssueJob, Queue
from ..domain.project import Installed, Project
from ..domain.record import CommentRecord, Quote
from ..domain.verdict import Verdict
from ..engine.comment import render_reply
from ..engine.marker import read_note_key
from ..engine.quotes import Sources, record_quotes
from ..executor.fetched import Cases, Fetched
from ..executor.target import Impossible
from ..features.case import Case
from ..github.access import Access
from ..github.threads import transferred_at
from ..mirror.siblings import siblings_of
from ..problems.catalog import catalog_of
from ..settings import Settings
from ..store import Store
from ..text.commands import Command, parse_commands
from . import actions

MAX_COMMANDS = 10  # in one comment
REPLIES_PER_PERSON = 5  # in one window of the caps

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Invocation:
    command: Command
    comment: Comment
    author: str
    position: int  # among the comment's commands
    by_staff: bool = False  # known once it is obeyed

    @property
    def key(self) -> str:
        """An edit to the comment runs only the commands that it adds."""
        words = f"{self.command.name} {self.command.number} {self.command.problem}"
        words += "".join(f" {each}" for each in (self.command.text, self.command.repository) if each)
        return f"{self.comment.id}:{sha256(words.encode()).hexdigest()[:12]}"

    @property
    def source(self) -> str:
        return f"comment {self.comment.id:020} {self.position} {self.key}"  # orders the verdicts of one second

    def verdict(self, number: int, sibling: Installed | None = None) -> Verdict | None:
        """`sibling` is the other repository that it names, if that may be one."""
        command, name, decided_at = self.command, self.command.name, self.comment.updated_at or datetime.now(UTC)
        if name == "not-duplicate" and sibling and command.number:
            key = SiblingKey(sibling.repository.id, command.number)
            return Verdict(number, self.source, "not-elsewhere", self.author, decided_at, detail=str(key))
        if name in ("run", "help", "unknown", "needs-info", "reply") or command.repository:
            return None
        return Verdict(number, self.source, name, self.author, decided_at, command.number, command.problem)


def invocations_in(thread: Thread, project: Project) -> list[Invocation]:
    return [
        Invocation(_placed(command, project), comment, comment.author, position)
        for comment in thread.comments
        if comment.author and not comment.author_is_bot
        for position, command in enumerate(parse_commands(comment.body, project.config.command)[:MAX_COMMANDS])
    ]


def _placed(command: Command, project: Project) -> Command:
    """A link to this server needs no host, and one to this repository is a plain number."""
    if command.host and command.host.removeprefix("www.") != urlsplit(project.server_url).netloc.lower():
        return command
    is_here = command.repository == project.full_name.lower()
    return replace(command, host=None, repository=None if is_here else command.repository)


class _Refusal(Exception):
    def __init__(self, kind: str, **values: object) -> None:
        self.kind = kind
        self.values = values


@dataclass(frozen=True)
class SlashCommands:
    store: Store
    queue: Queue
    access: Access
    settings: Settings
    cases: Cases

    async def new_invocations(self, fetched: Fetched, fresh_comment: int = 0) -> list[Invocation]:
        """Those that wait to be obeyed. Of older ones only the verdicts are rebuilt, and nothing is written to GitHub.

        `fresh_comment` is the id of a comment that is known to have just been written or edited.
        """
        obeyed, installed = await self.store.triages.obeyed(*fetched.key), fetched.installed
        invocations = [
            invocation for invocation in invocations_in(fetched.thread, fetched.project) if invocation.key not in obeyed
        ]
        unsure = any(invocation.comment.id != fresh_comment for invocation in invocations)
        arrived_at = await transferred_at(fetched.api, fetched.issue.number) if unsure else None
        new = []
        for invocation in invocations:
            comment, is_fresh = invocation.comment, invocation.comment.id == fresh_comment
            moved = not is_fresh and _is_no_later(comment.created_at, arrived_at)
            predates = not is_fresh and comment.created_at is not None and comment.created_at < installed.installed_at
            if moved or predates or await self._was_answered(fetched, comment, obeyed):
                if not (moved and invocation.command.number):  # it names an issue of the other repository
                    await self._recall(fetched, invocation)
                await self.store.triages.save_obeyed(*fetched.key, [invocation.key])
            elif is_fresh or not _is_no_later(
                comment.updated_at, installed.command_since
            ):  # else it was no command then
                new.append(invocation)
        return new

    async def obey(self, fetched: Fetched, job: IssueJob, invocations: list[Invocation]) -> list[Invocation]:
        """Return those that ask for the comment, for `confirm` once it is written."""
        requests = []
        for invocation in invocations:
            invocation = replace(invocation, by_staff=await fetched.api.is_staff(invocation.author))
            if not (invocation.by_staff or await self._within_cap(fetched, job, invocation)):
                continue
            if await self._carry_out(fetched, invocation):
                requests.append(invocation)
            else:
                await self.store.triages.save_obeyed(*fetched.key, [invocation.key])
        return requests

    async def confirm(self, fetched: Fetched, requests: list[Invocation]) -> None:
        """The reaction comes last: where there is no lasting store, it is the record that a command was answered."""
        for comment_id in dict.fromkeys(invocation.comment.id for invocation in requests):
            await fetched.executor.apply(React(comment_id, "+1"))
        if requests:
            await self.store.triages.save_obeyed(*fetched.key, [invocation.key for invocation in requests])

    async def _was_answered(self, fetched: Fetched, comment: Comment, obeyed: set[str]) -> bool:
        """By an earlier run of the Action, whose store is gone."""
        login = self.access.token_login
        if not login or not comment.reaction_count or any(key.startswith(f"{comment.id}:") for key in obeyed):
            return False
        return login in await fetched.api.reactors(comment.id)

    async def _recall(self, fetched: Fetched, invocation: Invocation) -> None:
        command, issue = invocation.command, fetched.issue
        if command.name == "duplicate" and (issue.state == "open" or command.number in (None, issue.number)):
            return  # refused then, or undone since
        verdict = None if _names_no_problem(fetched, command) else invocation.verdict(issue.number)
        if verdict and await self.access.was_staff(fetched.api, invocation.author):
            await self.store.verdicts.save(fetched.repository, verdict)

    async def _within_cap(self, fetched: Fetched, job: IssueJob, invocation: Invocation) -> bool:
        settings = self.settings
        caps = {"commands": settings.cap_per_repository, f"commands by {invocation.author}": settings.cap_per_person}
        wait = await self.store.caps.spend(fetched.repository, invocation.key, caps, settings.cap_window_seconds)
        if wait:
            log.info("a command of %s is over the cap, and waits %.0f s", invocation.author, wait)
            await self.queue.put(job, delay=wait)
        return not wait

    async def _carry_out(self, fetched: Fetched, invocation: Invocation) -> bool:
        """Return whether the command asks for the comment."""
        command = invocation.command
        try:
            await self._check(fetched, invocation)
            if command.name == "duplicate":
                await _close(fetched, invocation)
            elif command.name == "needs-info":
                await self._ask(fetched, invocation)
            elif command.name == "reply":
                await _give_reply(fetched, await self.cases.load(fetched), invocation)
        except _Refusal as refusal:
            await self._reply(fetched, invocation, refusal.kind, **refusal.values)
            await fetched.executor.apply(React(invocation.comment.id, "confused"))
            return False
        names = [command.repository] if command.repository and not command.host else []
        if verdict := invocation.verdict(
            fetched.issue.number, *(await siblings_of(self.store, fetched.installed, names))[:1]
        ):
            await self.store.verdicts.save(fetched.repository, verdict)
        if command.name == "help":
            await self._reply(fetched, invocation, "help")
        elif command.name == "run" and fetched.installed.config_error:
            await self._reply(fetched, invocation, "config_error", error=fetched.installed.config_error)
        log.info("obeyed %s from %s", command.name, invocation.author)
        if command.name == "run" or (command.name == "known" and command.problem != "none"):
            return True
        await fetched.executor.apply(React(invocation.comment.id, "+1"))
        return False

    async def _ask(self, fetched: Fetched, invocation: Invocation) -> None:
        comment, what = invocation.comment, invocation.command.text or ""
        key = _reworded_note(fetched, comment) or f"ask {invocation.key}"
        await actions.ask(fetched, await self.cases.load(fetched), what, key, invocation.source, comment)

    async def _check(self, fetched: Fetched, invocation: Invocation) -> None:
        command = invocation.command
        if command.name == "unknown":
            raise _Refusal("unknown_command")
        if command.name != "help" and not invocation.by_staff:
            if command.name != "run" or invocation.author != fetched.issue.author:
                raise _Refusal("refused", command=command.name)
            if (await self.store.verdicts.ruling(*fetched.key)).muted:
                raise _Refusal("muted")
        if _names_no_problem(fetched, command):
            raise _Refusal("unknown_problem", problem=command.problem)

    async def _reply(self, fetched: Fetched, invocation: Invocation, kind: str, **values: object) -> None:
        """Over the limit, the reaction is the only answer."""
        caps = {
            "replies": self.settings.cap_per_repository,
            f"replies to {invocation.author}": REPLIES_PER_PERSON,
            f"{kind} reply to {invocation.author} on {fetched.issue.number}": 1,
        }
        if not await self.store.caps.spend(fetched.repository, invocation.key, caps, self.settings.cap_window_seconds):
            text, typed = render_reply(kind, fetched.project, **values), str(values.get("elsewhere", ""))
            quotes = record_quotes(text, [Quote(typed, part="commands")], Sources(fetched.project, fetched.thread, {}))
            record = CommentRecord(quotes=quotes) if quotes else None
            await fetched.executor.apply(Note(f"reply {invocation.key}", text, record=record))


async def _close(fetched: Fetched, invocation: Invocation) -> None:
    command = invocation.command
    original = Reference(command.repository or fetched.project.full_name.lower(), command.number or 0)
    refusal = _Refusal(
        "bad_duplicate", number=command.number, **{"elsewhere": str(original)} if command.repository else {}
    )
    if command.host or not command.number:
        raise refusal
    try:
        await actions.close(fetched, original, invocation.author, invocation.source)
    except Impossible:
        raise refusal from None


async def _give_reply(fetched: Fetched, case: Case, invocation: Invocation) -> None:
    try:
        await actions.reply(fetched, case, invocation.command.text or "", invocation.source)
    except Impossible:
        raise _Refusal("unknown_reply") from None


def _reworded_note(fetched: Fetched, comment: Comment) -> str | None:
    """The key of the bot's question, where an edit has changed the comment's only `needs-info`."""
    commands = parse_commands(comment.body, fetched.project.config.command)
    keys = (read_note_key(each.body) or "" for each in fetched.executor.own)
    is_only_one = sum(command.name == "needs-info" for command in commands) == 1
    return next((key for key in keys if is_only_one and key.startswith(f"ask {comment.id}:")), None)


def _names_no_problem(fetched: Fetched, command: Command) -> bool:
    known = {"none", *catalog_of(fetched.project.problem_files).problems}
    return command.name == "known" and command.problem not in known


def _is_no_later(moment: datetime | None, boundary: datetime | None) -> bool:
    return moment is not None and boundary is not None and moment <= boundary
