"""Keeps the search results that are the same fault as the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...issue import Issue
from ...read.report import Report
from ..findings import Reason, UpstreamLink


@dataclass(frozen=True, slots=True)
class SearchResult:
    repository: str
    url: str
    issue: Issue


def rank_results(issue: Issue, report: Report, results: Sequence[SearchResult]) -> tuple[UpstreamLink, ...]:
    errors = [str(trace.error) for trace in report.traces if trace.error]
    return tuple(
        UpstreamLink(result.url, result.issue.title, result.issue.state, (Reason("same error", (errors[0],)),))
        for result in results
        if errors and errors[0] in result.issue.body
    )[:3]
