"""The one loop that answers the features' lookups. Callers differ only in how they fetch an answer."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..domain.issue import Thread
from ..domain.lookup import FixOf, Lookup, ReleaseOf
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.release import Change, Fix, Release
from ..features.case import Case
from ..read.releases import fix_of, product_releases
from ..read.replies import stated_fix, workaround_in
from .pipeline import Triage, triage

MAX_ROUNDS = 4  # an answer, or the lack of one, may raise a further question

Fetch = Callable[[Lookup[Any]], Awaitable[object]]  # None where it has no answer
Run = Callable[[Case], Awaitable[Triage]]


@dataclass(frozen=True, repr=False)  # asyncio.run prints its result, if only to itself
class Answered:
    case: Case  # with the answers
    result: Triage


async def _run_here(case: Case) -> Triage:
    return triage(case)


async def triage_with_lookups(case: Case, fetch: Fetch, run: Run = _run_here) -> Answered:
    result = await run(case)
    for _ in range(MAX_ROUNDS):
        if not result.lookups:
            break
        answers = dict(zip(result.lookups, await asyncio.gather(*map(fetch, result.lookups)), strict=True))
        case = replace(case, answers={**case.answers, **answers})
        result = await run(case)
    return Answered(case, result)


def triage_offline(case: Case, threads: Mapping[int, Thread]) -> Triage:
    return asyncio.run(triage_with_lookups(case, partial(fetch_offline, case, threads))).result


async def fetch_offline(case: Case, threads: Mapping[int, Thread], lookup: Lookup[Any]) -> object:
    """For a caller that can't ask GitHub. Its signs of a fix are staff's replies, and the pull requests of a file."""
    if isinstance(lookup, ReleaseOf):
        pull = case.pulls.get(lookup.pull.number) if case.pulls else None
        return pull and release_offline(pull, case.project, lookup)
    if not isinstance(lookup, FixOf) or lookup.is_upstream or not (thread := threads.get(lookup.issue.number)):
        return None
    closing = case.pulls.closing(lookup.issue.number) if case.pulls else []
    released = filter(None, (release_offline(pull, case.project, lookup) for pull in reversed(closing)))
    is_completed = thread.issue.state_reason in (None, "completed")
    fix = (next(released, None) if is_completed else None) or fix_of(stated_fix(thread, lookup.names), None, None, ())
    return fix and replace(fix, workaround=workaround_in(thread))


def release_offline(pull: PullRequest, project: Project, lookup: FixOf | ReleaseOf) -> Fix | None:
    """A later release need not have it, so dates show only that none has it yet."""
    if not pull.merged_at:
        return None
    change = Change(pull.merge_commit or "", pull.number, pull.merged_at)
    if pull.release:
        first = product_releases([Release(pull.release)], lookup.names, lookup.tag_prefix)
        return fix_of(None, change, first or None, ())
    dates = [each.published_at for each in product_releases(project.releases, lookup.names, lookup.tag_prefix)]
    return Fix(change=change) if dates and all(date and date < pull.merged_at for date in dates) else None
