"""Builds the GitHub searches that could find a report's fault upstream."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...read.report import Report
from ..findings import ProblemMatch


@dataclass(frozen=True, slots=True)
class Search:
    repository: str
    query: str  # complete and safe to send


def searches_for(
    report: Report,
    problems: Sequence[ProblemMatch],
    own_repository: str | None,
    repositories: Sequence[str],
    packages: Mapping[str, str],
) -> tuple[Search, ...]:
    errors = [trace.error for trace in report.traces if trace.error] + list(report.errors)
    words = " ".join(re.findall(r"(?<!\S)[a-z]{4,20}(?!\S)", str(errors[0]))[:6]) if errors else ""
    targets = [name for name in repositories if words and name != own_repository]
    return tuple(Search(name, f"repo:{name} is:issue {words}") for name in targets[:3])
