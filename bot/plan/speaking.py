"""Whether there is reason to comment."""

from collections.abc import Collection
from dataclasses import replace

from ..commands import Command, parse_commands
from ..issue import Thread
from ..match.findings import Findings
from ..read.report import Environment, Report
from ..triage import witnesses


def was_asked(thread: Thread, word: str) -> bool:
    return any(Command("run") in parse_commands(comment.body, word) for comment in witnesses(thread))


def what_to_state(findings: Findings, for_staff: bool) -> Findings:
    if for_staff:
        return Findings(duplicates=findings.duplicates)
    if any(duplicate.tier == "confirmed" for duplicate in findings.duplicates):
        # The work goes on in the original issue.
        return replace(findings, owners=(), questions=())
    return findings


def reasons_to_speak(report: Report, stated: Findings, extras: Collection[str]) -> list[str]:
    tiers = {duplicate.tier for duplicate in stated.duplicates}
    reasons = {
        "a known problem": stated.problems,
        "a likely duplicate": "likely" in tiers,
        "an upstream match": stated.upstream,
        "a crash in code that has an owner": stated.own_frame and stated.owners,
        "a question to ask": stated.questions,
        "a trace": "trace" in extras and report.traces,
        "an environment": "environment" in extras and report.environment != Environment(),
        "a possibly related issue": "related" in extras and "related" in tiers,
    }
    return [reason for reason, holds in reasons.items() if holds]


def why_silent(report: Report, findings: Findings, for_staff: bool) -> str:
    if any(duplicate.tier == "confirmed" for duplicate in findings.duplicates):
        return "Staff have already marked it as a duplicate."
    if for_staff:
        return "Staff opened it, and it has no likely duplicate."
    nothing = "No known problem, likely duplicate or upstream match"
    if weak := reasons_to_speak(report, findings, ("trace", "environment", "related")):
        return f"{nothing}; {' or '.join(weak)} alone is no reason to comment (see speak_for)."
    return f"{nothing}, and no trace."
