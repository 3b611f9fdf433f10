"""Chooses the advice, questions and threads of a problem that suit one report."""

import re
from collections.abc import Sequence
from typing import TypeVar

from ..read.report import Report
from ..read.tags import has_steps, tags_of
from ..text.patterns import occurs
from .problem import Conditional, KnownThread, Problem
from .signs import Page
from .stacks import gives_a_stack

MAX_TIPS = 3
MAX_QUESTIONS = 3
MAX_THREADS = 3

QUESTIONS = {
    "os": "your operating system",
    "python": "your Python version",
    "cuda": "your CUDA version",
    "cudnn": "your cuDNN version",
    "driver": "your NVIDIA driver version",
    "gpu": "your GPU model",
    "cpu": "your CPU model",
    "versions": "the versions of the packages involved",
}
_CPU_MODEL = (
    r"\b(xeon|ryzen|epyc|threadripper|celeron|pentium|athlon|phenom|opteron|atom|core ?(2|duo|i\d)|i[3579][- ]\d{3,5}"
    r"|cortex|raspberry|jetson|apple m\d|m[1-4] (mac|pro|max|chip)|model name\s*:|fx-\d{4})"
)
_SETTING = re.compile(r"`([A-Z]+(?:_[A-Z]+)+)[=`]")

C = TypeVar("C", bound=Conditional)


def advice_for(problem: Problem, report: Report, tree: frozenset[str] = frozenset()) -> tuple[str, ...]:
    """Markdown sentences, starting with the way to get a stack. `tree` has the repository's files."""
    tips = (tip.text for tip in _suitable(problem.advice, report, tree) if not _is_known(tip.text, report))
    return tuple(filter(None, [stack_command(problem, report, tree), *tips]))[:MAX_TIPS]


def stack_command(problem: Problem, report: Report, tree: frozenset[str]) -> str | None:
    """The one that suits the runtime. With steps that reproduce the fault, a maintainer can take the stack."""
    if not problem.stack or has_steps(report) or gives_a_stack(report.text):
        return None
    return next((tip.text for tip in _suitable(problem.stack, report, tree)), None)


def questions_for(problem: Problem, report: Report) -> tuple[str, ...]:
    """What is missing and matters, as phrases such as "your CUDA version"."""
    asked = [question.text for question in _suitable(problem.ask, report)]
    return tuple(QUESTIONS.get(text, text) for text in asked if not _is_answered(text, report))[:MAX_QUESTIONS]


def threads_for(problem: Problem, report: Report) -> tuple[KnownThread, ...]:
    if problem.kind == "symptom":  # two hangs rarely share a cause
        return ()
    threads = sorted(_suitable(problem.threads, report), key=lambda thread: thread.url in report.text)
    return tuple(threads[:MAX_THREADS])


def _is_known(tip: str, report: Report) -> bool:
    """Whether the tip is about a setting that the title names or the reporter has set."""
    return any(
        name in report.title or re.search(rf"(?m)(?:\b(?:export|set|setting|ENV) `?|^[$ ]*){name}\b", report.text)
        for name in _SETTING.findall(tip)
    )


def _is_answered(question: str, report: Report) -> bool:
    if question == "cpu":
        return occurs(_CPU_MODEL, Page(report).text)
    if question == "versions":
        return bool(report.environment.packages)
    return question in QUESTIONS and getattr(report.environment, question) is not None


def _suitable(items: Sequence[C], report: Report, tree: frozenset[str] = frozenset()) -> list[C]:
    text = Page(report).text
    tags = tags_of(report, tree) if any(item.tags or item.not_for for item in items) else set()
    return [
        item
        for item in items
        if tags.issuperset(item.tags)
        and tags.isdisjoint(item.not_for)
        and (item.when is None or occurs(item.when, text))
        and (item.unless is None or not occurs(item.unless, text))
    ]
