"""Tells the error that ended the run from the warnings that came before it."""

from dataclasses import replace

from .errors import gist
from .errors.printed import Placed, mild_lines
from .errors.shapes import Weight
from .report import Error, Report, Trace
from .signature import main_trace


def main_error(report: Report) -> Error | None:
    """The error that ended the run."""
    trace = main_trace(report.traces)
    if trace and trace.error and not (trace.secondary and report.errors):
        return trace.error
    return next(iter(report.errors), None)


def without_asides(report: Report) -> str:
    """The text without the warnings and lines of information that have a fatal error below them."""
    if not report.asides:
        return report.text
    return "\n".join(line for line in report.text.split("\n") if line not in report.asides)


def weigh(title: str, text: str, traces: tuple[Trace, ...], errors: list[Placed]) -> Report:
    """A report in which nothing that a warning says passes for the fault, if a fatal error follows."""
    raised = [trace.error for trace in traces if trace.error]
    fatal = [*raised, *(placed.error for placed in errors if placed.weight >= Weight.REPORTED)]
    spans = list(mild_lines(text)) if fatal else []
    rest = _blanked(text, spans)
    end = max((_last_place(error, rest) for error in fatal if not _is_warning(error)), default=-1)
    asides = frozenset(line for start, stop in spans if stop < end for line in text[start:stop].split("\n"))
    warned = "\n".join(asides)

    def is_aside(error: Error | None) -> bool:
        if error is None:
            return False
        return (
            end > _last_place(error, text) if _is_warning(error) else gist(error) in warned and gist(error) not in rest
        )

    return Report(
        title,
        text,
        tuple(replace(trace, secondary=True) if is_aside(trace.error) else trace for trace in traces),
        tuple(placed.error for placed in errors if not is_aside(placed.error)),
        asides=asides,
    )


def _is_warning(error: Error) -> bool:
    return (error.type or "").endswith(("Warning", "WARNING", "Notice", "Deprecated"))


def _last_place(error: Error, text: str) -> int:
    """A message's spaces and line breaks were changed, so its opening is looked for."""
    opening = " ".join(gist(error).split()[:3]).rstrip(":")
    return max(text.rfind(opening), text.rfind(error.type) if error.type and error.type.startswith("SIG") else -1)


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    parts, end = [], 0
    for start, stop in spans:
        if start >= end:
            parts += [text[end:start], " " * (stop - start)]
            end = stop
    return "".join([*parts, text[end:]])
