"""Sets an issue's labels, assignees and type. Each function returns whether it took a write."""

from dataclasses import replace

from ..domain.effect import (
    SetType,
)
from ..github import writes
from ..github.errors import Refused
from ..github.threads import fetch_events
from .target import INVALID, Impossible, Target


async def label(target: Target, names: tuple[str, ...]) -> bool:
    present = {label.lower() for label in target.issue.labels}
    if missing := tuple(name for name in names if name.lower() not in present):
        await writes.add_labels(target.api, target.issue.number, missing)
        target.issue = replace(target.issue, labels=target.issue.labels + missing)
    return bool(missing)


async def unlabel(target: Target, names: tuple[str, ...]) -> bool:
    present = [label for label in target.issue.labels if label.lower() in map(str.lower, names)]
    for label in present:
        await writes.remove_label(target.api, target.issue.number, label)
    target.issue = replace(target.issue, labels=tuple(each for each in target.issue.labels if each not in present))
    return bool(present)


async def set_assignee(target: Target, login: str, wanted: bool) -> bool:
    if wanted == (login.lower() in map(str.lower, target.issue.assignees)):
        return False
    assignees = await (writes.assign if wanted else writes.unassign)(target.api, target.issue.number, login)
    target.issue = replace(target.issue, assignees=assignees)
    if wanted and login.lower() not in map(str.lower, assignees):
        raise Impossible(f"GitHub does not let {login} be assigned here")
    return True


async def set_type(target: Target, effect: SetType) -> bool:
    number = target.issue.number
    if target.issue.type or await target.was_tried(effect, "done", "refused"):
        return False
    if (await fetch_events(target.api, number)).had_type:  # a person has taken it off
        return False
    try:
        target.issue = replace(target.issue, type=await writes.set_type(target.api, number, effect.name))
    except Refused as error:
        if error.status != INVALID:
            raise
    if not target.issue.type:
        raise Impossible(f"GitHub did not set the type {effect.name}: the organisation may have none of that name")
    return True
