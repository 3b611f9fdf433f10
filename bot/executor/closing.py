"""Closes and reopens an issue, and tells the bot's own closes from other people's.

A function that is named for an effect returns whether it took a write.
"""

from collections.abc import Collection
from dataclasses import replace

from ..domain import issue as domain
from ..domain.effect import Close, CloseAs, CloseByRule, CloseCompleted, CloseElsewhere, ReopenAs
from ..domain.issue import Issue
from ..github import writes
from ..github.errors import NotFound, Refused
from ..github.marks import Mark, mark_of
from ..github.repository import RepositoryApi
from ..github.threads import fetch_events
from ..store.verdicts import VerdictLog
from .target import Circular, Impossible, Target


async def close_not_planned(target: Target) -> bool:
    if target.issue.state == "closed":
        return False
    await writes.close(target.api, target.issue.number, "not_planned")
    target.issue = replace(target.issue, state="closed", state_reason="not_planned")
    return True


async def reopen_not_planned(target: Target) -> bool:
    if target.issue.state == "open" or target.issue.state_reason != "not_planned":
        return False
    await _open(target)
    return True


async def close_completed(target: Target, cause: str) -> bool:
    if target.issue.state == "closed":
        if not await _holds_completion(target, cause):
            raise Impossible("somebody had closed it")
        return False
    await target.log(CloseCompleted(), cause, "sent")
    await writes.close(target.api, target.issue.number, "completed")
    target.issue = replace(target.issue, state="closed", state_reason="completed", closed_by=None)
    return True


async def reopen_completed(target: Target, cause: str) -> bool:
    if target.issue.state == "open":
        return False
    if not await _holds_completion(target, cause):
        raise Impossible("somebody else has closed it since")
    await _open(target)
    return True


async def close_by_rule(target: Target, effect: CloseByRule, own: Collection[int]) -> bool:
    """A triage may take a minute, in which staff may have come. `own` has the ids of the bot's comments."""
    api, before = target.api, target.issue
    issue, events = await api.issue(before.number), await fetch_events(api, before.number)
    if issue.state == "closed" or events.closes:
        raise Impossible("it has been closed before")
    replies = [each for each in await api.comments_of(issue) if not (each.author_is_bot or each.id in own)]
    people = {each.author for each in replies if each.author}
    staff = frozenset([login.lower() for login in sorted(people) if await api.is_staff(login)])
    new_labels = tuple(event for event in events.labels if event.label not in before.labels)
    if domain.Thread(issue, tuple(replies), staff, label_events=new_labels).is_handled():
        raise Impossible("staff have handled it")
    await target.log(effect, "", "sent")
    await writes.close(api, issue.number, effect.reason)
    target.issue = replace(before, state="closed", state_reason=effect.reason)
    return True


async def close_elsewhere(target: Target, effect: CloseElsewhere, cause: str) -> bool:
    """A refusal is shown on the pages, so it does not name the original."""
    named = effect.original
    try:
        original = await RepositoryApi(target.api.client, named.repository).issue(named.number) if named else None
    except NotFound:
        raise Impossible("the original is no issue that the bot can read") from None
    if original and original.id == target.issue.id:  # under a name that the repository once had
        raise Impossible("the original is this issue")
    if target.issue.state == "closed":
        return False
    await target.log(effect, cause, "sent")
    await writes.close(target.api, target.issue.number, "duplicate", original)
    target.issue = replace(target.issue, state="closed", state_reason="duplicate", closed_by=None)
    return True


async def close(target: Target, effect: Close, cause: str) -> bool:
    """One at a time in a repository, or two issues could each be closed for the other."""
    async with target.store.database.lock(f"closes {target.repository}"):
        original = await _original(target, effect.original)
        if target.issue.state == "closed":
            if original.number == await closed_for(target, cause) or not await holds_close(target, cause):
                return False
            await _open(target)  # GitHub takes a new original only with a change of state
        # If the answer is lost, only this tells our close from someone else's.
        await target.log(Close(original.number), cause, "sent")
        await writes.close(target.api, target.issue.number, "duplicate", original)
    target.issue = replace(target.issue, state="closed", state_reason="duplicate")
    return True


async def _original(target: Target, number: int) -> Issue:
    """The issue that `number` is, or has been closed for. Its chain must not lead back here."""
    here, verdicts = target.issue.number, target.store.verdicts
    try:
        original = await _end_of_chain(target.api, verdicts, target.repository, number, stop=here)
    except NotFound:
        raise Impossible(f"#{number} is no issue of this repository") from None
    if here in (original.number, (await verdicts.ruling(target.repository, original.number)).marked):
        raise Circular(f"#{number} is a duplicate of it")
    return original


async def reopen(target: Target, cause: str) -> bool:
    """The bot takes back only what it did itself."""
    if target.issue.state == "open":
        return False
    if not (await holds_close(target, cause) or await holds_close_elsewhere(target, cause)):
        raise Impossible("somebody else has closed it since")
    await _open(target)
    return True


async def close_as(target: Target, api: RepositoryApi, effect: CloseAs, cause: str) -> bool:
    """`api` has the person's token."""
    if target.issue.state == "closed":
        return False
    await target.log(effect, cause, "sent")
    if effect.reason.startswith("#"):
        await writes.close(api, target.issue.number, "duplicate", await _original(target, int(effect.reason[1:])))
    else:
        await writes.close(api, target.issue.number, "completed" if effect.reason == "completed" else "not_planned")
    target.issue = replace(target.issue, state="closed")
    return True


async def reopen_as(target: Target, api: RepositoryApi, effect: ReopenAs, cause: str) -> bool:
    if target.issue.state == "open":
        return False
    await target.log(effect, cause, "sent")
    await _open(target, api)
    return True


async def _open(target: Target, api: RepositoryApi | None = None) -> None:
    await writes.reopen(api or target.api, target.issue.number)
    target.issue = replace(target.issue, state="open", state_reason="reopened")


async def closed_for(target: Target, cause: str) -> int | None:
    """The original that GitHub was last asked to close the issue for, on this verdict, unless it refused."""
    closed = unanswered = None
    for each in await target.logged(Close.kind):
        if each.cause == cause and each.outcome != "unneeded":
            original = int(each.detail.removeprefix("#"))
            closed = original if each.outcome == "done" else closed
            unanswered = original if each.outcome == "sent" else None
    return unanswered or closed


async def holds_close(target: Target, cause: str) -> bool:
    """Whether the issue is closed because the bot closed it on this verdict."""
    original = await closed_for(target, cause)
    return original is not None and await _is_bots_close(target.api, target.issue, original)


async def completed_for(target: Target, cause: str, kind: str = CloseCompleted.kind) -> bool:
    """Whether GitHub was asked for that kind of close on this verdict, and did not refuse."""
    outcomes = [each.outcome for each in await target.logged(kind) if each.cause == cause]
    return "done" in outcomes or outcomes[-1:] in (["sent"], ["unneeded"])  # the latter after a lost answer


async def _holds_completion(target: Target, cause: str) -> bool:
    return _is_closed_by_a_bot(target, "completed") and await completed_for(target, cause)


async def holds_close_elsewhere(target: Target, cause: str) -> bool:
    return _is_closed_by_a_bot(target, "duplicate") and await completed_for(target, cause, CloseElsewhere.kind)


def _is_closed_by_a_bot(target: Target, reason: str) -> bool:
    is_bots = (target.issue.closed_by or "[bot]").endswith("[bot]")  # an older server does not say
    return target.issue.state_reason == reason and is_bots


async def is_misdirected(target: Target, original: int, cause: str) -> bool:
    """Whether the bot's close points elsewhere than where `original` leads by now."""
    if not await holds_close(target, cause):
        return False
    try:
        return (await _original(target, original)).number != await closed_for(target, cause)
    except Impossible as error:
        return isinstance(error, Circular)


async def _end_of_chain(api: RepositoryApi, verdicts: VerdictLog, repository: int, start: int, stop: int) -> Issue:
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


async def _is_bots_close(api: RepositoryApi, issue: Issue, original: int) -> bool:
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
