"""A triage for callers that have earlier threads at hand, and can't ask GitHub."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..domain.issue import Thread
from ..domain.lookup import FixOf, Lookup
from ..domain.release import Fix
from ..features.case import Case
from ..read.releases import fix_of
from ..read.replies import stated_fix, workaround_in
from .pipeline import Triage, triage


def triage_among(case: Case, threads: Mapping[int, Thread]) -> Triage:
    """Staff's replies are then the only evidence of a fix."""
    result = triage(case)
    own = (each for each in result.lookups if isinstance(each, FixOf) and not each.upstream)
    fixes: dict[Lookup[Any], Any] = {
        each: _fix_in(threads[each.number], each) for each in own if each.number in threads
    }
    return triage(replace(case, answers={**case.answers, **fixes})) if any(fixes.values()) else result


def _fix_in(thread: Thread, lookup: FixOf) -> Fix | None:
    fix = fix_of(stated_fix(thread, lookup.names), None, None, ())
    return fix and replace(fix, workaround=workaround_in(thread))
