"""One report's result as the JSON that `analyze --json` prints."""

from dataclasses import asdict
from typing import Any

from ..features.case import Case
from ..read.report import Report
from .pipeline import Triage


def to_json(case: Case, result: Triage) -> dict[str, Any]:
    return {
        "number": case.thread.issue.number or None,
        **_report_json(case.reading.report),
        "version": case.reading.version,
        **result.analysis,
        "labels": list(result.labels),
        "type": result.type,
        "close": result.close and result.close.reason,
        "replies": [reply.text for reply in result.replies],
        "mentions": list(result.mentions),
        "comment": result.comment,
        "why": result.why,
    }


def stored_analysis(case: Case, result: Triage) -> dict[str, Any]:
    """What the store keeps for the pages. Duplicates have a table of their own, and so has all about siblings."""
    apart = ("duplicates", "siblings", "belongs_in")
    findings: dict[str, Any] = {name: value for name, value in result.analysis.items() if name not in apart}
    findings |= {name: _untitled(findings.get(name, [])) for name in ("pulls", "discussions")}
    if read := findings.get("language_model"):
        findings["language_model"] = read | {"verdicts": [it for it in read["verdicts"] if "repository" not in it]}
    if suspects := findings.get("suspects"):
        findings["suspects"] = suspects | {"pulls": _untitled(suspects["pulls"])}
    return (
        _report_json(case.reading.report)
        | {"version": case.reading.version, "unread": case.thread.unread, "crash": case.reading.digest.signature}
        | findings
    )


def _untitled(found: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A title is stored only with its document, so that it is gone once that is edited."""
    return [{name: value for name, value in each.items() if name != "title"} for each in found]


def _report_json(report: Report) -> dict[str, Any]:
    return {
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
    }
