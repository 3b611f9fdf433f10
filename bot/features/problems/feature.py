"""Known problems in a triage. They are recognised while the thread is read, since the digest records them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatch

from ...domain.issue import Issue
from ...domain.record import Quote
from ...learning.kinds import named_kind
from ...problems.advice import advice_for, stack_command
from ...problems.catalog import catalog_of
from ...problems.known_words import known_words
from ...problems.problem import Problem, ProblemMatch, Stance
from ...problems.signs import has_plain_error
from ...read.report import Report
from ...read.signature import main_trace, significant_frames
from ...text.patterns import encode, squash
from ...text.quoting import code, error_code
from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from .blame import blames_a_release

SURE = 0.85  # of a symptom, before the reporter is asked to run a debugger
MIN_PRECEDENTS = 4
MOSTLY = 0.75
MORE_THAN_USUAL = 0.25

# Such a title comes from someone who has found the cause or wants a change, and shows the error as its result.
_DIAGNOSIS = re.compile(
    r"\b(?:should(?:n't)?|ignor(?:es|ed|ing)|incorrect(?:ly)?|wrong(?:ly)?|as expected|workaround|flaky|spurious"
    r"|(?:due to|because of|caused by)(?!.*(?:error|memory|oom|fault))"
    r"|(?:does not|doesn't) (?:respect|honou?r|set|create|upgrade|update)"
    r"|dependenc(?:y|ies) (?:on|upon|for)|after #\d+)\b"
    r"|^\W*(?:add|allow|support|documentation|docs)\b",
    re.IGNORECASE,
)
_UNTOLD: tuple[Stance, ...] = ("route", "silent")


class Problems(Feature[tuple[ProblemMatch, ...]]):
    name = "problems"
    nothing = ()
    template = "comment/verdict.md.j2"
    shares_section = True

    def find(self, case: Case, found: Findings) -> tuple[ProblemMatch, ...]:
        return tuple(
            match if _is_wanted(match, case) else replace(match, stance=stance_on(match, case))
            for match in case.reading.problems
        )

    def claims(self, finding: tuple[ProblemMatch, ...]) -> list[str]:
        return [match.problem.title + stance for match in finding for stance in ("", f" ({match.stance})")]

    def only(self, finding: tuple[ProblemMatch, ...], is_claimed: Callable[[str], bool]) -> tuple[ProblemMatch, ...]:
        """One that was only routed, or only labelled, is not explained now."""
        return tuple(
            replace(match, stance=next((it for it in _UNTOLD if is_claimed(f"{title} ({it})")), match.stance))
            for match in finding
            if is_claimed(title := match.problem.title)
        )

    def quotes(self, case: Case, stated: Findings) -> list[Quote]:
        shown = (_values(match, case) for match in stated[self] if match.stance != "silent")
        return [Quote(str(each[name])) for each in shown for name in ("evidence", "frame") if each[name]]

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        matches = told(stated[self])
        if any(match.problem.kind == "cause" or _is_wanted(match, case) for match in matches):
            return [Trigger("a known problem")]
        if matches and hidden_frame(case.reading.report):
            return [Trigger("a stack that was hard to read")]
        return [Trigger("a symptom with no stack", is_request=True)] if matches else []

    def values(self, case: Case, stated: Findings) -> Values:
        return {
            "problems": [_values(match, case) for match in told(stated[self])],
            "routed": [_values(match, case) for match in stated[self] if match.stance == "route"],
        }

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {
            "problems": [
                {"id": match.problem.id, "confidence": round(match.confidence, 3), "evidence": match.evidence}
                for match in found[self]
            ]
        }


def told(matches: Sequence[ProblemMatch]) -> list[ProblemMatch]:
    """Those that the comment explains to the reporter."""
    return [match for match in matches if match.stance == "tell"]


def _is_wanted(match: ProblemMatch, case: Case) -> bool:
    """Someone asked for the comment or named the problem, or the repository wrote advice of its own for it."""
    key = match.problem.id
    has_own_advice = key in case.project.config.advice
    return case.asked or match.evidence is None or has_own_advice or catalog_of(case.project.problem_files).advises(key)


def _values(match: ProblemMatch, case: Case) -> Values:
    problem, report = match.problem, case.reading.report
    own_advice = case.project.config.advice.get(problem.id)
    frame = hidden_frame(report) if problem.kind == "symptom" else None
    evidence = error_code(match.evidence or "", 160, known_words(report, [match]))
    return {
        "id": problem.id,
        "title": problem.title,
        "kind": problem.kind,
        "named": match.evidence is None,
        "evidence": evidence if evidence and _adds_to_the_titles(match, report.title) else None,
        "explanation": problem.explanation,
        "issue": problem.issue if problem.issue != case.thread.issue.number else None,
        "frame": frame and code(frame, 100),
        "advice": list(advice_for(problem, report, case.project.tree)) if own_advice is None else [own_advice],
    }


def _adds_to_the_titles(match: ProblemMatch, title: str) -> bool:
    """A symptom's evidence is only the reporter's word for it."""
    message = squash(encode((match.evidence or "").split(": ", 1)[-1]))
    return match.problem.kind == "cause" and not any(
        message in squash(encode(each)) for each in (title, match.problem.title)
    )


FEATURE = PROBLEMS = Problems()


def stance_on(match: ProblemMatch, case: Case) -> Stance:
    problem, report, name = match.problem, case.reading.report, case.project.full_name.lower()
    if any(fnmatch(name, pattern.lower()) for pattern in problem.silent_in):
        return "silent"
    if problem.kind == "symptom" and hidden_frame(report):
        return "tell"
    is_request = named_kind([case.thread.issue.type, *case.thread.issue.labels]) == "request"
    if problem.who_acts == "project" or is_request or _DIAGNOSIS.search(report.title) or blames_a_release(report):
        return "route"
    if problem.kind == "symptom":
        is_the_subject = match.confidence >= SURE and not has_plain_error(report)  # which says more than a stack
        return "tell" if is_the_subject and stack_command(problem, report, case.project.tree) else "route"
    if not advice_for(problem, report, case.project.tree):  # the reporter has been through all of it
        return "route"
    return "silent" if _means_a_bug_here(problem, case) else "tell"


def hidden_frame(report: Report) -> str | None:
    """The function that a native stack points at, where a reader would have had to dig for it."""
    trace = main_trace(report.traces)
    frames = significant_frames(trace) if trace and trace.language == "native" else ()
    if not (trace and frames and (function := frames[0].function)) or function.rpartition("::")[2] in report.title:
        return None
    if function.startswith("__"):  # a name that is reserved for the system's own code
        return None
    its_line = next((line for line in report.text.splitlines() if function in line), None)
    others = {frame.function for frame in trace.frames if frame.function and frame.function not in function}
    is_mangled = its_line is None
    is_flattened = its_line is not None and sum(other in its_line for other in others) > 1
    return function if is_mangled or is_flattened else None


def _means_a_bug_here(problem: Problem, case: Case) -> bool:
    """Whether staff took most earlier reports of it for the project's own work, and other failures much less often."""
    history = case.history
    if history is None:
        return False
    failures = [facts for facts in history.reports() if facts.problem or facts.signature]
    closed = [
        (facts.problem == problem.id, issue)
        for facts in failures
        if (issue := history.get(facts.number)) and issue.state == "closed" and issue.number != case.thread.issue.number
    ]
    same = [issue for has_it, issue in closed if has_it]
    if len(same) < MIN_PRECEDENTS:
        return False
    usual = _share_taken_on([issue for has_it, issue in closed if not has_it])
    return _share_taken_on(same) >= max(MOSTLY, usual + MORE_THAN_USUAL)


def _share_taken_on(issues: Sequence[Issue]) -> float:
    """A form may label every report a bug, which is why this is compared with the share among other failures."""
    taken = [
        issue
        for issue in issues
        if issue.state_reason in (None, "completed") and not issue.duplicate_of
        if issue.milestone or any("bug" in label.lower() for label in issue.labels)
    ]
    return len(taken) / len(issues) if issues else 1.0
