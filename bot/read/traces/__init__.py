"""Runs every trace format. A format is a module here with `HINTS`, and `parse(text)` that yields `Found`.

`parse` runs only on a text that has one of `HINTS`: strings, or patterns that RE2 can read too.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from ..errors import error_near
from ..report import Frame, Trace
from ..rules import Sieve
from ..signature import signature
from ..stacks import Found
from ..symbols import one_budget

log = logging.getLogger(__name__)

FORMATS = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
hinted_formats = Sieve((module, module.HINTS) for module in FORMATS)
MOST_TRACES = 50
_REACH = 1500  # characters between a stack and the field that holds its error


def read_traces(outputs: Iterable[str]) -> tuple[Trace, ...]:
    """The different traces, in the order of the text. Past the limit, secondary ones are left out first."""
    different: dict[object, Trace] = {}
    with one_budget():
        for text in outputs:
            for trace in _with_errors(_without_overlaps(_parse(text), len(text)), text):
                different.setdefault((trace.error, trace.frames), trace)
    traces = [trace for trace in different.values() if any(frame != Frame() for frame in trace.frames)]
    kept = set(sorted(traces, key=lambda trace: trace.secondary)[:MOST_TRACES])
    return tuple(replace(trace, signature=signature(trace)) for trace in traces if trace in kept)


def _parse(text: str) -> list[Found]:
    found: list[Found] = []
    for module in hinted_formats(text):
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


def _with_errors(found: list[Found], text: str) -> Iterator[Trace]:
    previous_end = 0
    for index, (trace, hits) in enumerate(found):
        start, end = min(hit.start for hit in hits), max(hit.end for hit in hits)
        if trace.error or trace.secondary or index >= MOST_TRACES:
            yield trace
        else:
            before, after = text[max(previous_end, start - _REACH) : start], text[end : end + _REACH]
            yield replace(trace, error=error_near(before, after))
        previous_end = end


def _detail(found: Found) -> int:
    parts = sum(bool(frame.function) + bool(frame.file) + bool(frame.line) for frame in found.trace.frames)
    return parts + bool(found.trace.error)
