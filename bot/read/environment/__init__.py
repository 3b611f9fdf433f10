"""Reads where a report's program ran: OS, runtimes, GPU and packages."""

import re
from collections.abc import Sequence

from ..report import Environment, Trace
from .versions import DOTTED


def read_environment(title: str, text: str, traces: Sequence[Trace]) -> Environment:
    def first(name: str) -> str | None:
        found = re.search(rf"(?i)\b{name}(?: version)?[ :=]{{0,3}}({DOTTED})", f"{text}\n{title}")
        return found[1] if found else None

    pins = re.findall(rf"(?m)^([\w.-]{{1,60}})==({DOTTED})", text)
    return Environment(python=first("python"), cuda=first("cuda"), packages={n.lower(): v for n, v in pins})
