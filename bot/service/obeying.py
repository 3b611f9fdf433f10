"""Carry out the commands in a thread that have not been carried out yet.

They are read from the thread and not from events, so a lost, repeated or late delivery changes nothing.
"""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256

from ..commands import Command, parse_commands
from ..github.errors import NotFound
from ..issue import Comment, Issue
from ..plan.replies import render_reply
from ..store.verdicts import Verdict
from .visit import Visit

MAX_COMMANDS = 10  # in one comment
REPLIES_PER_PERSON = 5  # in one window of the caps

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Order:
    command: Command
    comment: Comment
    author: str
    position: int  # among the comment's commands

    @property
    def key(self) -> str:
        """An edit to the comment runs only the commands that it adds."""
        words = f"{self.command.name} {self.command.number} {self.command.problem}"
        return f"{self.comment.id}:{sha256(words.encode()).hexdigest()[:12]}"


class _Refusal(Exception):
    def __init__(self, kind: str, **values: object) -> None:
        self.kind = kind
        self.values = values


async def obey_commands(visit: Visit) -> list[str]:
    """Return the keys of the commands that ask for the comment, for `confirm_requests` once it is written."""
    triages = visit.service.store.triages
    obeyed = await triages.obeyed(*visit.key)
    orders = [order for order in _orders(visit) if order.key not in obeyed]
    comments = dict.fromkeys(order.comment for order in orders)
    earlier = [comment for comment in comments if await _is_from_before(visit, comment, obeyed)]
    requests = []
    for order in orders:
        if order.comment in earlier:
            await _recall(visit, order)
        elif not await _within_cap(visit, order):
            continue
        elif await _carry_out(visit, order):
            requests.append(order.key)
            continue
        await triages.save_obeyed(*visit.key, [order.key])
    return requests


async def confirm_requests(visit: Visit, requests: list[str]) -> None:
    """The reaction comes last: where there is no lasting store, it is the record that a command was answered."""
    for comment_id in dict.fromkeys(int(key.partition(":")[0]) for key in requests):
        await visit.api.react(comment_id, "+1")
    if requests:
        await visit.service.store.triages.save_obeyed(*visit.key, requests)


def _orders(visit: Visit) -> list[_Order]:
    return [
        _Order(command, comment, comment.author, position)
        for comment in visit.comments
        if comment.author and not comment.author_is_bot
        for position, command in enumerate(parse_commands(comment.body, visit.project.config.command))
        if position < MAX_COMMANDS
    ]


async def _is_from_before(visit: Visit, comment: Comment, obeyed: set[str]) -> bool:
    """Whether it predates this store. Without a lasting store, the bot's reaction shows that it has answered."""
    if comment.id != visit.job.comment and comment.created_at and comment.created_at < visit.installed.installed_at:
        return True
    login = visit.service.access.login
    if not login or not comment.reaction_count or any(key.startswith(f"{comment.id}:") for key in obeyed):
        return False
    return login in await visit.api.reactors(comment.id)


async def _recall(visit: Visit, order: _Order) -> None:
    """Rebuild the verdict of an earlier command, and write nothing to GitHub."""
    command, issue = order.command, visit.issue
    if command.name == "duplicate" and (issue.state == "open" or command.number in (None, issue.number)):
        return  # refused then, or undone since
    if (
        _verdict(order)
        and not _names_no_problem(visit, command)
        and await visit.service.was_staff(visit.api, order.author)
    ):
        await _record(visit, order)


async def _within_cap(visit: Visit, order: _Order) -> bool:
    service = visit.service
    settings = service.settings
    caps = {"commands": settings.cap_per_repository, f"commands by {order.author}": settings.cap_per_person}
    wait = await service.store.spending.spend(visit.key[0], order.key, caps, settings.cap_window_seconds)
    if wait:
        log.info("a command of %s is over the cap, and waits %.0f s", order.author, wait)
        await service.queue.put(visit.job, delay=wait)
    return not wait


async def _carry_out(visit: Visit, order: _Order) -> bool:
    """Return whether the command asks for the comment."""
    command = order.command
    try:
        await _check(visit, order)
        if command.name == "duplicate":
            original = await _original(visit, command.number)
            if visit.issue.state == "open":
                await visit.api.close_as_duplicate(visit.issue.number, original)
    except _Refusal as refusal:
        await _reply(visit, order, refusal.kind, **refusal.values)
        await visit.api.react(order.comment.id, "confused")
        return False
    await _record(visit, order)
    if command.name == "help":
        await _reply(visit, order, "help")
    elif command.name == "run" and visit.config_error:
        await _reply(visit, order, "config_error", error=visit.config_error)
    log.info("obeyed %s from %s", command.name, order.author)
    if command.name == "run" or (command.name == "known" and command.problem != "none"):
        return True
    await visit.api.react(order.comment.id, "+1")
    return False


async def _check(visit: Visit, order: _Order) -> None:
    command = order.command
    if command.name == "unknown":
        raise _Refusal("unknown_command")
    if command.name == "help":
        return
    repository, number = visit.key
    own_issue = command.name == "run" and order.author == visit.issue.author
    muted = (await visit.service.store.verdicts.standing(repository, [number]))[number].muted
    if (muted or not own_issue) and not await visit.api.is_staff(order.author):
        raise _Refusal("muted") if own_issue else _Refusal("refused", command=command.name)
    if _names_no_problem(visit, command):
        raise _Refusal("unknown_problem")


def _names_no_problem(visit: Visit, command: Command) -> bool:
    return command.name == "known" and command.problem not in {"none", *visit.project.catalog.problems}


async def _original(visit: Visit, number: int | None) -> Issue:
    """It must be another issue, and not one whose own chain of duplicates leads back here."""
    refusal = _Refusal("bad_duplicate", number=number)
    if not number or number == visit.issue.number:
        raise refusal
    try:
        original = await visit.api.issue(number)
    except NotFound:
        raise refusal from None
    await visit.service.store.issues.save(visit.key[0], [original])
    async with visit.service.indexes.current(visit.key[0]) as history:
        if history.get(number) and history.canonical(number) == visit.issue.number:
            raise refusal
    return original


def _verdict(order: _Order) -> Verdict | None:
    command, name = order.command, order.command.name
    if name in ("run", "help", "unknown"):
        return None
    decided_at = order.comment.updated_at or datetime.now(UTC)
    source = f"comment {order.comment.id:020} {order.position} {order.key}"  # orders the verdicts of one second
    return Verdict(source, name, order.author, decided_at, command.number, command.problem)


async def _record(visit: Visit, order: _Order) -> None:
    if verdict := _verdict(order):
        await visit.service.store.verdicts.save(*visit.key, verdict)


async def _reply(visit: Visit, order: _Order, kind: str, **values: object) -> None:
    """Over the limit, the reaction is the only answer."""
    service, settings = visit.service, visit.service.settings
    marker = f"<!-- tracetriage-reply {order.key} -->"
    if any(marker in comment.body for comment in visit.own_comments):
        return
    caps = {
        "replies": settings.cap_per_repository,
        f"replies to {order.author}": REPLIES_PER_PERSON,
        f"{kind} reply to {order.author} on {visit.issue.number}": 1,
    }
    if not await service.store.spending.spend(visit.key[0], order.key, caps, settings.cap_window_seconds):
        text = render_reply(kind, visit.project, **values)
        await visit.api.create_comment(visit.issue.number, f"{text.rstrip()}\n\n{marker}")
