"""Checks a rule's conditions against a case, and says in words what matched."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from ...domain.codeowners import matches
from ...domain.config import Kind, text_pattern
from ...learning.kinds import kind_of
from ...read.environment.systems import goes_by
from ...read.own_code import own_frames
from ...read.signature import main_trace
from ...text.forms import field_name, filled_in, form_fields
from ..case import Case

MAX_FILES = 50


class Facts:
    """What conditions ask about. Each is worked out once, and only if a rule needs it."""

    def __init__(self, case: Case, is_regression: bool) -> None:
        self.case = case
        self.issue = case.thread.issue
        self.is_regression = is_regression

    @cached_property
    def text(self) -> str:
        return f"{self.issue.title}\n{filled_in(self.issue.body, self.case.project.issue_templates)}"

    @cached_property
    def fields(self) -> dict[str, str]:
        return form_fields(self.issue.body, self.case.project.issue_templates)

    @cached_property
    def paths(self) -> list[str]:
        """Where the repository's files are not known, any end of a printed path may be one."""
        project, trace = self.case.project, main_trace(self.case.reading.report.traces)
        if trace is None:
            return []
        if project.tree:
            return [frame.path for frame in own_frames(trace, project.tree, project.full_name.partition("/")[2])]
        files = [(frame.file or "").replace("\\", "/").split("/")[-20:] for frame in trace.frames[:MAX_FILES]]
        return ["/".join(parts[start:]) for parts in files for start in range(len(parts))]

    @cached_property
    def labels(self) -> dict[str, str | None]:
        """Who added each label, where that is known. The bot's own are left out."""
        events = {event.label.lower(): event for event in self.case.thread.label_events}
        ours = {label.lower() for label in self.case.done.labels}
        last = {label: events.get(label.lower()) for label in self.issue.labels}
        return {
            label: event.actor if event else None
            for label, event in last.items()
            if label.lower() not in ours or (event and not event.actor_is_bot)
        }

    @cached_property
    def kind(self) -> Kind:
        return kind_of(replace(self.issue, labels=tuple(self.labels)), self.case.reading.report)


def matching(subject: str, values: Iterable[str], facts: Facts) -> list[str]:
    return [value for value in values if _holds(subject, value, facts)]


def _holds(subject: str, value: str, facts: Facts) -> bool:
    match subject.partition(" "):
        case "title", _, _:
            return _occurs(value, facts.issue.title)
        case "text", _, _:
            return _occurs(value, facts.text)
        case "field", _, name:
            return field_name(name) in facts.fields and _occurs(value, facts.fields[field_name(name)])
        case "path", _, _:
            return any(matches(value, path) for path in facts.paths)
        case "os", _, _:
            return goes_by(facts.case.reading.report.environment.os or "", value)
        case "kind", _, _:
            return value == facts.kind
        case "problem", _, _:
            return any(value == match.problem.id for match in facts.case.reading.problems)
        case "label", _, _:
            return value.lower() in map(str.lower, facts.labels)
        case _:
            return (value == "true") == facts.is_regression


def _occurs(rule: str, text: str) -> bool:
    return text_pattern(rule, whole_words=True).search(text.encode(errors="replace").decode()) is not None
