"""Reads where a report's program ran: OS, runtimes, GPU and packages.

Each source yields clues. The most trusted clue about a thing wins, and others may only make it more exact.
"""

import re
from collections.abc import Iterable, Sequence

from ...domain.version import release
from ..report import Environment, Trace
from .clues import Clue, Trust
from .fields import field_clues
from .hardware import architecture_clues, gpu_clues
from .lists import list_clues
from .paths import path_clues
from .prose import mentions, prose_clues
from .regressions import find_regression
from .systems import is_phone, narrows, system_clues, title_clues
from .text import prepare
from .tools import tool_clues

_MACHINE = ("os", "architecture", "gpu")
_FIELDS = (*_MACHINE, "python", "cuda", "cudnn", "driver")
_ABOUT_A_BUILD = re.compile(r"build|compil|link|gradle|install|\bcli\b", re.IGNORECASE)
_BUILDS_FOR_PHONES = ("flutter", "react-native", "react native", "expo ", "xcode", "android studio", "android sdk")


def read_environment(title: str, text: str, traces: Sequence[Trace]) -> Environment:
    # The title comes last because, of equal clues, the first wins, and a title is often a topic.
    prepared = prepare(f"{text}\n.\n{title}")
    words = prepared.words
    named = mentions(prepared)
    clues = [
        *tool_clues(prepared.full),
        *field_clues(words),
        *list_clues(prepared.full),
        *prose_clues(words, named),
        *system_clues(words),
        *architecture_clues(words),
        *gpu_clues(words),
        *path_clues(prepared.full, traces),
        *title_clues(title),
    ]
    clues = _where_it_fails(clues)
    values = _settle(clues if _ABOUT_A_BUILD.search(title) else _on_the_phone(clues, words))
    versions = {name: value for name, value in values.items() if name not in _MACHINE}
    regression = find_regression(words, named, versions)
    if regression and regression.package:
        stated = versions.get(regression.package, regression.works)
        if release(stated)[: len(release(regression.works))] == release(regression.works):
            values[regression.package] = regression.fails
    fields = {name: values.pop(name, None) for name in _FIELDS}
    return Environment(**fields, packages=values, regression=regression)


def _where_it_fails(clues: list[Clue]) -> list[Clue]:
    """What is said to work is not the environment, and another mention of it counts only if there is no other."""
    working = {clue[:2] for clue in clues if clue.trust == Trust.WORKING}
    return [
        clue._replace(trust=Trust.HINT) if clue.trust == Trust.PROSE and clue[:2] in working else clue
        for clue in clues
        if clue.trust != Trust.WORKING
    ]


def _on_the_phone(clues: list[Clue], words: str) -> list[Clue]:
    """An app's reporter describes the machine that built it too, often more fully than the phone that it fails on."""
    phones = [clue for clue in clues if clue.name == "os" and is_phone(clue.value or "")]
    if not phones or len(phones) == sum(clue.name == "os" for clue in clues):
        return clues
    if max(clue.trust for clue in phones) < Trust.FAILING and not any(tool in words for tool in _BUILDS_FOR_PHONES):
        return clues
    return [*phones, *(clue for clue in clues if clue.name not in ("os", "architecture"))]


def _settle(clues: Iterable[Clue]) -> dict[str, str]:
    values: dict[str, str | None] = {}
    for name, value, _ in sorted(clues, key=lambda clue: -clue.trust):
        best = values.setdefault(name, value)
        if best and value and _is_more_exact(name, value, best):
            values[name] = value
    return {name: value for name, value in values.items() if value}


def _is_more_exact(name: str, value: str, best: str) -> bool:
    if name == "os":
        return narrows(value, best)
    return name not in _MACHINE and value.startswith(best.removesuffix(".x") + ".") and not value.endswith(".x")
