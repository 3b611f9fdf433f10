"""Runs every trace format. A format is a module here with `HINTS`, and `parse(text)` that yields `Found`.

`parse` runs only on a text that contains one of the strings in `HINTS`.
"""

import logging
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from ..demangling import one_budget
from ..report import Frame, Trace
from ..signature import signature
from ..stacks import Found

log = logging.getLogger(__name__)

FORMATS = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
MOST_TRACES = 50


def read_traces(outputs: Iterable[str]) -> tuple[Trace, ...]:
    """The different traces, in the order of the text. Past the limit, secondary ones are left out first."""
    different: dict[object, Trace] = {}
    with one_budget():
        for text in outputs:
            for trace, _ in _without_overlaps(_parse(text), len(text)):
                different.setdefault((trace.error, trace.frames), trace)
    traces = [trace for trace in different.values() if any(frame != Frame() for frame in trace.frames)]
    kept = set(sorted(traces, key=lambda trace: trace.secondary)[:MOST_TRACES])
    return tuple(replace(trace, signature=signature(trace)) for trace in traces if trace in kept)


def _parse(text: str) -> list[Found]:
    found: list[Found] = []
    for module in FORMATS:
        if any(hint in text for hint in module.HINTS):
            try:
                found += module.parse(text)
            except Exception:
                log.exception("The parser %s failed", module.__name__)
    return found


def _without_overlaps(found: list[Found], length: int) -> list[Found]:
    """Where two formats read the same lines, keep the one that made more of them."""
    taken = bytearray(length)
    kept = []
    for one in sorted(found, key=_detail, reverse=True):
        if 2 * sum(1 in taken[hit.start : hit.end] for hit in one.hits) <= len(one.hits):
            kept.append(one)
            for hit in one.hits:
                taken[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
    return sorted(kept, key=lambda one: one.hits[0].start)


def _detail(found: Found) -> int:
    parts = sum(bool(frame.function) + bool(frame.file) + bool(frame.line) for frame in found.trace.frames)
    return parts + bool(found.trace.error)
