"""What kind of report this is: its runtime and system, and whether it has a stack or steps."""

import re
from collections import Counter
from functools import cache, lru_cache

from ..domain.resources import read_data
from ..text.patterns import encode, occurs
from .report import Report

_STEPS = re.compile(
    r"""^\ *1[.)]\s.*\n(?:.*\n){0,12}?\ *[12][.)]\s                      # a numbered list
      | ^\ *(?:\S{0,60}[$%❯]|PS\ .{0,80}>|>>>)\ +[a-z./]                 # a prompt
      | ^\ *(?:import\ \w|from\ \S+\ import\ |\#include\b|fn\ main|func\ main|RUN\ \w)
      | `[a-z./][\w./-]{1,60}\ [a-z-][^`\n]{2,200}`                    # a command in a sentence
      | \A.*(?:\b[Tt]ests?\b|_tests?\b|make\ check)                       # a test, named in the title
      | (?i:\brepro(?:duce|ducer|duction)?\b[^\n]{0,40}\n\W{0,20}(?!no\ response|n/?a\b)(?:```|http|\w+\ \w))""",
    re.VERBOSE | re.MULTILINE,
)
_PYTHON_WORK = re.compile(r"(?i)\b(?:script|train(?:ing)?|epoch|notebook|import(?:ing)?|model)\b")


def has_steps(report: Report) -> bool:
    """Whether it shows a way to bring the fault about: numbered steps, a command or a program."""
    return bool(_STEPS.search(f"{report.title}\n{report.text}"))


def tags_of(report: Report, tree: frozenset[str] = frozenset()) -> set[str]:
    """At most one runtime and one system, and which traces the report has. `tree` has the repository's files."""
    environment, patterns = report.environment, _patterns()
    text = encode(f"{report.title}\n{report.text}")
    languages = [trace.language for trace in report.traces]
    runtimes: list[str] = [language for language in languages if language in patterns["runtimes"]]
    runtimes += [name for name, pattern in patterns["runtimes"].items() if occurs(pattern, text)]
    runtimes += _main_runtime(tree)
    # Forms ask everyone for their Python version, whatever the program is written in.
    runtimes += ["python"] * bool(environment.python and _PYTHON_WORK.search(f"{report.title} {report.text[:300]}"))
    sources = [encode(environment.os or ""), text]
    systems = [name for source in sources for name, pattern in patterns["systems"].items() if occurs(pattern, source)]
    traces = ["trace"] * bool(languages) + ["native-trace"] * ("native" in languages)
    compiled = ["compiled"] * (runtimes[:1] in (["cpp"], ["rust"]))
    return {*runtimes[:1], *compiled, *systems[:1], *traces}


@lru_cache(maxsize=16)
def _main_runtime(tree: frozenset[str]) -> list[str]:
    by_ending = {ending: name for name, endings in _patterns()["sources"].items() for ending in endings.split()}
    counts = Counter(filter(None, (by_ending.get(path.rpartition(".")[2]) for path in tree)))
    return [name for name, count in counts.items() if 2 * count > counts.total()]


@cache
def _patterns() -> dict[str, dict[str, str]]:
    patterns: dict[str, dict[str, str]] = read_data("recognition/traits.yml")
    return patterns
