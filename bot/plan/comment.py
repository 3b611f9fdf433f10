"""Fills in the comment's template. Every value that it is given is Markdown that is safe to print."""

from collections.abc import Sequence
from itertools import groupby

from ..match.findings import Duplicate, Findings, Owner, Pattern, ProblemMatch, Reason, UpstreamLink
from ..match.problems.advice import advice_for
from ..project import Project
from ..read.report import Report
from ..triage import Reading
from .details import Values, environment_values, own_frame_values, regression_values, trace_values
from .quoting import code, link_target, plain, site_of
from .rendering import render

_MAX_REASONS = 3


def write_comment(
    reading: Reading, stated: Findings, project: Project, pings: Sequence[Owner], asked: bool, withdrawn: bool
) -> str:
    report, config = reading.report, project.config
    duplicates = {
        tier: [_duplicate(duplicate) for duplicate in stated.duplicates if duplicate.tier == tier]
        for tier in ("confirmed", "likely", "related")
    }
    return render(
        "comment.md.j2",
        project.templates,
        asked=asked,
        withdrawn=withdrawn,
        problems=[_problem(match, report, project) for match in stated.problems],
        **duplicates,
        upstream=[_upstream(link) for link in stated.upstream],
        pattern=stated.pattern and _pattern(stated.pattern),
        questions=list(stated.questions),
        regression=regression_values(report.environment),
        own_frame=stated.own_frame and own_frame_values(stated.own_frame, project),
        trace=trace_values(report, stated.own_frame),
        environment=environment_values(report),
        pings=[
            {"mentions": [f"@{owner.handle}" for owner in owners], "reason": _reasons([reason])}
            for reason, owners in groupby(pings, key=lambda owner: owner.reason)
        ],
        greeting=config.greeting,
        footer=config.footer,
        word=config.command,
    )


def _problem(match: ProblemMatch, report: Report, project: Project) -> Values:
    problem, evidence = match.problem, match.evidence or ""
    own_advice = project.config.advice.get(problem.id)
    return {
        "id": problem.id,
        "title": problem.title,
        "kind": problem.kind,
        "named": match.evidence is None,
        "evidence": None if evidence.lower() == problem.title.lower() else code(evidence, 160),
        "explanation": problem.explanation,
        "advice": list(advice_for(problem, report)) if own_advice is None else [own_advice],
    }


def _duplicate(duplicate: Duplicate) -> Values:
    issue = duplicate.issue
    return {
        "number": issue.number,
        "title": plain(issue.title, 100),
        "state": issue.state if issue.title else None,  # a tracking issue may be known by its number alone
        "state_reason": issue.state_reason,
        "closed_on": issue.closed_at and f"{issue.closed_at:%Y-%m-%d}",
        "reasons": _reasons(duplicate.reasons),
    }


def _upstream(link: UpstreamLink) -> Values:
    return {
        "url": link_target(link.url),
        "title": plain(link.title, 160) or "Untitled",
        "site": site_of(link.url),
        "state": link.state,
        "reasons": _reasons(link.reasons),
    }


def _pattern(pattern: Pattern) -> Values:
    return {
        "reports": pattern.reports,
        "of": pattern.of,
        "shared": [plain(fact, 60) for fact in pattern.shared],
        "first_seen": pattern.first_seen and plain(pattern.first_seen, 60),
    }


def _reasons(reasons: Sequence[Reason]) -> str:
    return "; ".join(
        f"{reason.words} {', '.join(code(quote, 80) for quote in reason.quotes[:_MAX_REASONS])}".strip()
        for reason in reasons[:_MAX_REASONS]
    )
