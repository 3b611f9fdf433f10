"""What a maintainer does in the inbox under their own name: reply, close and reopen."""

from collections.abc import Sequence

from ..domain.effect import CloseAs, DeleteReply, Person, ReopenAs, Reply
from ..domain.seen import read_seen
from ..domain.verdict import Verdict
from ..executor.fetched import Fetched
from ..executor.target import Impossible
from ..github.marks import mark_of
from ..github.threads import fetch_events
from ..store.effects import Logged


def reply_of(verdict: Verdict, by: Person) -> Reply:
    seen = read_seen(verdict.seen)
    return Reply(by, verdict.text or "", after=seen.reply if seen else 0)


async def carry_out(fetched: Fetched, verdict: Verdict, by: Person, log: Sequence[Logged]) -> None:
    """`log` is what was tried for this verdict before."""
    executor, issue, cause = fetched.executor, fetched.issue, verdict.source
    is_retry = any(each.kind in (CloseAs.kind, ReopenAs.kind) for each in log)
    if not is_retry and (verdict.kind, issue.state) in (("close", "closed"), ("reopen", "open")):
        raise Impossible(f"it is {issue.state} already")
    if verdict.text:
        await executor.apply(reply_of(verdict, by), cause)
    if verdict.kind == "close":
        await executor.apply(CloseAs(by, verdict.detail or "completed"), cause)
    elif verdict.kind == "reopen":
        mark = await mark_of(fetched.api, issue.number) if issue.state_reason == "duplicate" else None
        await executor.apply(ReopenAs(by, f"#{mark.original}" if mark else issue.state_reason or "completed"), cause)


async def take_back(fetched: Fetched, verdict: Verdict, by: Person, log: Sequence[Logged]) -> None:
    executor, cause = fetched.executor, verdict.source
    posted = [int(each.detail) for each in log if each.kind == Reply.kind and each.detail]
    if not posted and (unanswered := executor.posted(reply_of(verdict, by))):
        posted = [unanswered.id]
    if posted:
        await executor.apply(DeleteReply(by, posted[0]), cause)
    first = next((each for each in log if each.kind in (CloseAs.kind, ReopenAs.kind)), None)
    if first is None or fetched.issue.state != ("closed" if verdict.kind == "close" else "open"):
        return
    if (await fetch_events(fetched.api, fetched.issue.number)).last_actors.get("state") != by.login:
        raise Impossible(f"somebody else has {'closed' if verdict.kind == 'close' else 'reopened'} it since")
    await executor.apply(ReopenAs(by, first.detail) if verdict.kind == "close" else CloseAs(by, first.detail), cause)
