"""What the bot writes to ask the reporter for more, by itself or for staff, and to give a saved reply."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from ..domain.effect import Note
from ..domain.issue import Comment, Issue
from ..domain.project import Project
from ..domain.record import CommentRecord, Quote, claim_key
from ..domain.reply import filled, uses
from ..domain.wait import Ask, snapshot
from ..features.case import Case
from ..features.registry import FEATURES
from ..read.releases import own_releases
from ..read.tags import has_steps
from ..text.quoting import bare, staff_words
from ..text.templates import render
from .marker import ask_marker, is_marked
from .quotes import Sources, record_quotes

SAVED = "saved"


def new_ask(case: Case, command: Comment | None = None) -> Ask:
    """For a maintainer's question. It counts from the command, which the bot may come to hours later."""
    project, at = case.project, command.updated_at if command else None
    replies = case.thread.comments
    if command and command.created_at == at:
        replies = replies[: replies.index(command) + 1]
    return Ask(
        labels=question_labels(project), timed=_is_timed(project), at=at, seen=snapshot(case.thread.issue, replies)
    )


def question_note(case: Case, key: str, what: str, ask: Ask, is_command: bool) -> Note:
    """`what` is names as in `require`, or the maintainer's own words. Empty, it asks for what is missing."""
    names = [name.strip(" `.") for name in re.split(r",| and ", what) if name.strip(" `.")]
    withdrawn = ask.state == "withdrawn"
    phrases = [] if withdrawn else [phrase for feature in FEATURES for phrase in feature.ask_for(case, names)]
    words = staff_words(what) if names and not phrases else None
    values = {"questions": phrases, "words": words, "withdrawn": withdrawn}
    text = render("replies/needs_info.md.j2", case.project.templates, values)
    quotes = [Quote(what, part="commands")] if words and is_command else []
    record = CommentRecord(quotes=record_quotes(text, quotes, Sources(case.project, case.thread, {})))
    return Note(key, f"{text}\n\n{ask_marker(ask)}", record=record)


def saved_reply(case: Case, name: str, quoting: bool = True) -> Note | None:
    """Without `quoting`, what the reporter wrote counts as unknown."""
    project, report = case.project, case.reading.report
    if not (reply := project.config.replies.get(name)):
        return None
    said = {"version": case.reading.version, "os": report.environment.os} if quoting else {}
    text = reply_text(project, name, case.thread.issue, **said)
    shown = [Quote(bare(value)) for variable, value in said.items() if value and uses(reply, variable)]
    quotes = record_quotes(text, shown, Sources(project, case.thread, {}, report))
    record = CommentRecord((claim_key(SAVED, name),), quotes, len(case.thread.attachments)) if quotes else None
    return Note(saved_key(name), text, is_final=True, record=record)


def reply_text(project: Project, name: str, issue: Issue, version: str | None = None, os: str | None = None) -> str:
    """A saved reply with its variables filled in. It mentions only the reporter, who hears of any reply anyway."""
    newest = next((each for each in reversed(own_releases(project)) if each.is_final), None)
    values = {
        "reporter": f"@{issue.author}" if re.fullmatch(r"[A-Za-z0-9][\w-]*", issue.author or "", re.ASCII) else None,
        "version": bare(version or ""),
        "os": bare(os or ""),
        "latest_release": newest and newest.version,
        "repository": project.full_name,
    }
    return filled(project.config.replies[name], values)


def saved_key(name: str) -> str:
    return f"{SAVED} {name}"


def standing_ask(case: Case, is_asking: bool, is_lacking: bool, adding: tuple[str, ...]) -> Ask | None:
    """The record of what the triage comment asks. Asking anew starts a new wait, unless people are talking by then."""
    earlier, thread = case.done.ask, case.thread
    if case.limited_to or not (is_asking or (earlier and earlier.state == "open")):
        return earlier
    if earlier and not is_asking:
        is_supplied = not (is_lacking or case.ruling.known == "none")
        return replace(earlier, state="answered" if is_supplied else "withdrawn")
    if earlier and (earlier.state == "open" or any(not is_marked(each.body) for each in thread.comments)):
        return replace(earlier, state="open", timed=earlier.timed and earlier.state == "open")
    shown = {label.lower() for label in (*thread.issue.labels, *adding)}
    return Ask(
        labels=tuple(label for label in question_labels(case.project) if label.lower() in shown),
        timed=_is_timed(case.project),
        at=datetime.now(UTC).replace(microsecond=0) if case.done.commented else None,
        seen=snapshot(thread.issue, thread.comments),
    )


def question_labels(project: Project) -> tuple[str, ...]:
    return project.existing(project.config.labels.question)


def _is_timed(project: Project) -> bool:
    return project.config.wait_days is not None


def is_answered(case: Case) -> bool:
    """Whether a comment that has no more reason to stand lost it because the reporter gave what it asked for."""
    report, thread = case.reading.report, case.thread
    has_replied = any(comment.author == thread.issue.author for comment in thread.author_and_staff_replies())
    has_more = bool(report.traces or report.errors or has_steps(report) or has_replied)
    has_more |= case.done.ask is not None and case.done.ask.state == "answered"
    return case.done.requested and has_more and case.ruling.known != "none"
