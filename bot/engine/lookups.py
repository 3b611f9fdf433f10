"""The one loop that answers the features' lookups. Callers differ only in how they fetch an answer."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..domain.issue import Thread
from ..domain.lookup import FixOf, Lookup
from ..features.case import Case
from ..read.releases import fix_of
from ..read.replies import stated_fix, workaround_in
from .pipeline import Triage, triage

MAX_ROUNDS = 3  # an answer, or the lack of one, may raise a further question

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
    return asyncio.run(triage_with_lookups(case, partial(fetch_offline, threads))).result


async def fetch_offline(threads: Mapping[int, Thread], lookup: Lookup[Any]) -> object:
    """For a caller that has the earlier threads and can't ask GitHub. Staff's replies are its only sign of a fix."""
    if not isinstance(lookup, FixOf) or lookup.is_upstream or not (thread := threads.get(lookup.issue.number)):
        return None
    fix = fix_of(stated_fix(thread, lookup.names), None, None, ())
    return fix and replace(fix, workaround=workaround_in(thread))
