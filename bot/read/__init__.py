"""Reading an issue: text in, a Report of its traces, errors and environment out."""

import logging
from dataclasses import replace

from .damage import bare_output, repair
from .environment import read_environment
from .errors import frameless_errors
from .report import Report
from .severity import weigh
from .traces import read_traces

__all__ = ["holds_fault", "read_faults", "read_report"]

log = logging.getLogger(__name__)


def read_report(title: str, *texts: str) -> Report:
    """Read the body, then replies and attachments. A parser that fails costs only its own part."""
    report = read_faults(title, *texts)
    try:
        return replace(report, environment=read_environment(title, report.text, report.traces))
    except Exception:
        log.exception("Could not read the environment")
        return report


def read_faults(title: str, *texts: str) -> Report:
    """All but the environment, which takes more than half of the time."""
    repaired = [repair(text) for text in texts]
    outputs = [bare_output(text) for text in repaired]
    text, traces = "\n\n".join(repaired), read_traces(outputs)
    return weigh(title, text, traces, frameless_errors(title, text, outputs, traces))


def holds_fault(text: str) -> bool:
    """Whether the text would add a trace or an error to a report."""
    repaired = repair(text)
    outputs = [bare_output(repaired)]
    return bool(read_traces(outputs) or frameless_errors("", repaired, outputs, ()))
