"""One report's result as the JSON that `analyze --json` prints."""

from dataclasses import asdict
from typing import Any

from .match.findings import Findings
from .plan import Plan
from .triage import Reading


def to_json(reading: Reading, findings: Findings, plan: Plan) -> dict[str, Any]:
    report = reading.report
    return {
        "number": reading.thread.issue.number or None,
        "traces": [
            {
                "language": trace.language,
                "error": trace.error and asdict(trace.error),
                "frames": [
                    {"function": frame.function, "file": frame.file, "line": frame.line} for frame in trace.frames
                ],
                "signature": trace.signature,
            }
            for trace in report.traces
        ],
        "errors": [asdict(error) for error in report.errors],
        "environment": asdict(report.environment),
        "problems": [
            {"id": match.problem.id, "confidence": round(match.confidence, 3), "evidence": match.evidence}
            for match in plan.stated.problems
        ],
        "duplicates": [
            {
                "number": duplicate.issue.number,
                "title": duplicate.issue.title,
                "confidence": round(duplicate.confidence, 3),
                "tier": duplicate.tier,
            }
            for duplicate in findings.duplicates
        ],
        "upstream": [{"url": link.url, "title": link.title} for link in findings.upstream],
        "questions": list(plan.stated.questions),
        "labels": list(plan.labels),
        "mentions": list(plan.mentions),
        "comment": plan.comment,
        "why": plan.why,
    }
