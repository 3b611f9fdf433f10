"""From findings to the comment and labels that the issue should have."""

from dataclasses import dataclass, field

from ..match.findings import Findings, Verdicts
from ..project import Project
from ..triage import NO_VERDICTS, Reading
from .comment import write_comment
from .marker import Done, write_marker
from .pings import new_pings, standing_pings, with_reasons
from .speaking import reasons_to_speak, was_asked, what_to_state, why_silent

_NOTHING_DONE = Done()


@dataclass(frozen=True, slots=True)
class Plan:
    comment: str | None  # None: write nothing
    labels: tuple[str, ...] = ()  # to add now
    mentions: tuple[str, ...] = ()  # first pinged by this text
    why: str = ""
    stated: Findings = field(default_factory=Findings)  # the findings that the comment shows


def make_plan(
    reading: Reading,
    findings: Findings,
    project: Project,
    done: Done = _NOTHING_DONE,
    verdicts: Verdicts = NO_VERDICTS,
    asked: bool = False,
) -> Plan:
    thread = reading.thread
    # An answer to a command stays an answer through later edits.
    asked = asked or (done.commented and was_asked(thread, project.config.command))
    if not asked and (ignored := project.ignores(thread.issue)):
        return Plan(None, why=f"The issue is ignored: {ignored}.")

    for_staff = thread.is_staff(thread.issue.author) and not asked and verdicts.known in (None, "none")
    stated = what_to_state(findings, for_staff)
    reasons = reasons_to_speak(reading.report, stated, () if for_staff else project.config.speak_for)
    if not (reasons or asked or done.commented):
        return Plan(None, why=why_silent(reading.report, findings, for_staff))
    settled = any(duplicate.tier == "confirmed" for duplicate in stated.duplicates)
    withdrawn = not (reasons or asked or settled)
    if withdrawn:
        stated = Findings()

    mentions = new_pings(stated.owners, thread, done) if reasons else ()
    due = _labels_due(stated, project, done)
    present = {label.lower() for label in thread.issue.labels}
    # A label that was already there is recorded too, so that it stays off once a person removes it.
    after = Done(True, done.pinged + mentions, done.labels + due)
    pings = with_reasons([*standing_pings(thread, done), *mentions], findings.owners)
    text = write_comment(reading, stated, project, pings, asked, withdrawn)
    return Plan(
        comment=f"{text}\n\n{write_marker(after)}",
        labels=tuple(label for label in due if label.lower() not in present),
        mentions=mentions,
        why=_why(reasons, withdrawn, settled),
        stated=stated,
    )


def _labels_due(stated: Findings, project: Project, done: Done) -> tuple[str, ...]:
    rules = project.config.labels
    wanted = [label for match in stated.problems for label in rules.problems.get(match.problem.id, ())]
    if any(duplicate.tier == "likely" for duplicate in stated.duplicates):
        wanted += rules.duplicate
    if stated.questions:
        wanted += rules.question
    # GitHub would create a label that does not exist.
    spelling = {label.lower(): label for label in (wanted if project.labels is None else project.labels)}
    applied = {label.lower() for label in done.labels}
    names = dict.fromkeys(label.lower() for label in wanted)
    return tuple(spelling[name] for name in names if name in spelling and name not in applied)


def _why(reasons: list[str], withdrawn: bool, settled: bool) -> str:
    if reasons:
        return f"Found {', '.join(reasons)}."
    if withdrawn:
        return "What the comment said no longer holds."
    return "Staff marked it as a duplicate." if settled else "Someone asked, and nothing was found."
