"""Each past issue through the service's own triage and plan, knowing only what was known when it was opened."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import triage
from ..issue import Issue, Thread
from ..match.duplicates.corpus import position
from ..match.duplicates.digest import Digest
from ..match.duplicates.history import Comparison, History
from ..match.findings import Caution, Duplicate, Pattern
from ..plan import make_plan
from ..plan.speaking import reasons_to_speak
from ..project import Project
from ..replay import Timeline
from .past import Past

CAUTIONS: tuple[Caution, ...] = ("high", "medium", "low")
RANKED = 10


@dataclass(frozen=True, slots=True)
class Outcome:
    issue: Issue  # as it is today
    digest: Digest
    ranked: list[int]
    suggestions: tuple[Duplicate, ...]  # likely and related, at the project's caution
    likely: dict[Caution, list[int]]
    comment: str | None
    reasons: list[str]  # for the comment
    problems: list[str]  # the titles of those that the comment names


class _History(History):
    """Each issue is matched several times in a row, and the costly parts are the same each time."""

    _comparison: tuple[Issue, Comparison | None] | None = None
    _pattern: tuple[Issue, Pattern | None] | None = None

    def compare(self, issue: Issue, digest: Digest) -> Comparison | None:
        if self._comparison is None or self._comparison[0] is not issue:
            self._comparison = issue, super().compare(issue, digest)
        return self._comparison[1]

    def pattern(self, issue: Issue, digest: Digest) -> Pattern | None:
        if self._pattern is None or self._pattern[0] is not issue:
            self._pattern = issue, super().pattern(issue, digest)
        return self._pattern[1]


def rehearse(past: Past) -> Iterator[Outcome]:
    """Oldest issue first."""
    history = _History()
    timeline, project = Timeline(history), replace(past.project, history=history)
    for issue in sorted(past.issues, key=position):
        reading = triage.read(Thread(issue), project)  # reads only the title and body
        opened = timeline.open(issue, reading.digest)
        reading = replace(reading, thread=Thread(opened))
        findings = triage.match(reading, project)
        plan = make_plan(reading, findings, project)
        suggestions = () if project.ignores(opened) else findings.duplicates
        yield Outcome(
            issue=issue,
            digest=reading.digest,
            ranked=history.rank(opened, reading.digest)[:RANKED],
            suggestions=suggestions,
            likely={caution: _likely(reading, project, caution) if suggestions else [] for caution in CAUTIONS},
            comment=plan.comment,
            reasons=reasons_to_speak(reading.report, plan.stated, project.config.speak_for) if plan.comment else [],
            problems=[match.problem.title for match in plan.stated.problems],
        )


def _likely(reading: triage.Reading, project: Project, caution: Caution) -> list[int]:
    cautious = replace(project, config=project.config.model_copy(update={"caution": caution}))
    return [found.issue.number for found in triage.match(reading, cautious).duplicates if found.tier == "likely"]
