"""Taking back a change of labels or assignees. It may have become a colleague's too, and then it stays."""

from collections.abc import Sequence

from ..domain.effect import Assign, Effect, Label, Unassign, Unlabel
from ..domain.verdict import REVIEW, Verdict
from ..executor.fetched import Fetched
from ..github.threads import fetch_events
from ..store import Store
from ..store.effects import Logged

_SUBJECTS = {Label.kind: "label", Unlabel.kind: "label", Assign.kind: "assignee", Unassign.kind: "assignee"}


async def take_back(store: Store, fetched: Fetched, verdict: Verdict) -> None:
    log = [it for it in await store.effects.of(*fetched.key) if it.kind in _SUBJECTS and it.outcome != "refused"]
    first = next((each for each in log if each.cause == verdict.source), None)
    if first is None:
        return
    verdicts = await store.verdicts.of(fetched.repository, [verdict.number])
    standing = {each.source for each in verdicts if each.state == "standing"}
    actors = (await fetch_events(fetched.api, verdict.number)).last_actors
    for name in first.detail.split(", ") if verdict.kind in ("ask", "known") else [first.detail]:
        causes = _causes(log, first.kind, name)
        is_shared = any(each in standing or not each.startswith(REVIEW) for each in causes)
        is_bots = (actors.get(f"{_SUBJECTS[first.kind]} {name.lower()}") or "[bot]").endswith("[bot]")
        if verdict.source in causes and is_bots and not is_shared:
            await fetched.executor.apply(_opposite(first.kind, name), verdict.source)


def _causes(log: Sequence[Logged], kind: str, name: str) -> list[str]:
    """Of the bot's last change of this label or assignee, and of all who have asked for the same since.

    A change that its own undo reversed is passed over, so one undo after another goes back step by step.
    """
    steps: list[list[Logged]] = []
    for each in log:
        if _SUBJECTS[each.kind] != _SUBJECTS[kind] or f", {name.lower()}, " not in f", {each.detail.lower()}, ":
            continue
        last = steps[-1] if steps else []
        if last and each.kind != last[0].kind and each.cause in {it.cause for it in last if it.cause}:
            steps.pop()
        elif each.outcome != "unneeded" and not (last and last[-1].outcome == "sent" and last[-1].cause == each.cause):
            steps.append([each])
        elif last and each.kind == last[0].kind:
            last.append(each)
    return [each.cause for each in steps[-1]] if steps and steps[-1][0].kind == kind else []


def _opposite(kind: str, name: str) -> Effect:
    opposites: dict[str, Effect] = {
        Label.kind: Unlabel((name,)),
        Unlabel.kind: Label((name,)),
        Assign.kind: Unassign(name),
        Unassign.kind: Assign(name),
    }
    return opposites[kind]
