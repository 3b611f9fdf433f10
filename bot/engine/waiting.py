"""A question to the reporter: asking it, and working out from the thread where the wait for the answer stands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from hashlib import sha256

from ..domain.effect import CloseNotPlanned, Effect, Note
from ..domain.issue import Comment, Issue, LabelEvent, Thread
from ..domain.project import Project
from ..domain.record import CommentRecord, Quote
from ..domain.wait import Ask, Wait
from ..features.case import Case
from ..features.registry import FEATURES
from ..read.tags import has_steps
from ..text.quoting import staff_words
from ..text.templates import render
from .marker import ask_marker, note_marker, read_ask, read_marker
from .quotes import Sources, record_quotes

RECHECK = timedelta(days=1)  # for a wait that is overdue, and spared as things stand


@dataclass(frozen=True, slots=True)
class Question:
    comment: Comment  # the bot's, which asks it
    ask: Ask
    wait: Wait | None  # None once it was withdrawn, or a person took its label off

    @property
    def is_open(self) -> bool:
        return self.wait is not None and self.wait.answered_at is None

    def added(self, event: LabelEvent) -> bool:
        """Whether the bot added the label for this question, and not afterwards for some other reason."""
        moments = filter(None, [self.comment.updated_at, self.wait.answered_at if self.wait else None])
        return event.actor == self.comment.author and any(event.created_at <= moment for moment in moments)


@dataclass(frozen=True, slots=True)
class Waiting:
    thread: Thread
    project: Project
    own: Sequence[Comment]  # the bot's comments: anyone can paste a marker

    def questions(self) -> list[Question]:
        """Oldest first."""
        asks = ((comment, self._ask_in(comment)) for comment in self.own)
        return [Question(comment, ask, self._wait(comment, ask)) for comment, ask in asks if ask]

    def current(self) -> Question | None:
        """The last one that is open, or else the last one."""
        questions = [each for each in self.questions() if not self._is_closing(each.comment)]
        still_open = [each for each in questions if each.is_open]
        return next(reversed(still_open or questions), None)

    def closing_note(self) -> Question | None:
        """It asks once more, so that any answer to it reopens the issue."""
        return next((each for each in reversed(self.questions()) if self._is_closing(each.comment)), None)

    def reminder(self, question: Question) -> Comment | None:
        marker = note_marker(f"reminder {question.comment.id}")
        return next((comment for comment in self.own if marker in comment.body), None)

    def due_at(self, question: Question) -> datetime | None:
        """When to remind, or after that, to close."""
        days, wait = self.project.config.wait_days, question.wait
        if not (days and question.ask.timed and wait) or wait.answered_at:
            return None
        reminder = self.reminder(question)
        return ((reminder and reminder.created_at) or wait.asked_at) + timedelta(days=days)

    def is_spared(self) -> bool:
        issue = self.thread.issue
        return (
            issue.state == "closed" or bool(issue.assignees or issue.milestone) or self.project.config.mode != "comment"
        )

    def next_step(self, question: Question) -> list[Effect]:
        if not self.reminder(question):
            return [Note(f"reminder {question.comment.id}", self._render("reminder", question), is_final=True)]
        again = ask_marker(replace(question.ask, timed=False, body=body_hash(self.thread.issue)))
        text = f"{self._render('unanswered', question)}\n\n{again}"
        return [Note(f"unanswered {question.comment.id}", text, is_final=True), CloseNotPlanned()]

    def _ask_in(self, comment: Comment) -> Ask | None:
        if not (done := read_marker(comment.body)):
            return read_ask(comment.body)
        # A rule may add the question's label with no question. A reply then takes it off too.
        wanted = {label.lower() for label in question_labels(self.project)}
        labels = tuple(label for label in done.labels if label.lower() in wanted)
        return done.ask or (Ask(comment.id, labels) if labels else None)

    def _wait(self, comment: Comment, ask: Ask) -> Wait | None:
        """An edit may have put the question into an older comment, so the time counts from its last one."""
        issue, asked_at = self.thread.issue, comment.updated_at or comment.created_at
        if asked_at is None:
            return None
        if answer := self.thread.answer_after(ask.after):
            return Wait(comment.created_at or asked_at, answer.created_at)
        if ask.state == "answered" or ask.body not in ("", body_hash(issue)):
            return Wait(comment.created_at or asked_at, issue.updated_at)
        is_unlabelled = ask.labels and set(map(str.lower, ask.labels)).isdisjoint(map(str.lower, issue.labels))
        return None if ask.state == "withdrawn" or is_unlabelled else Wait(asked_at)

    def _is_closing(self, comment: Comment) -> bool:
        return note_marker("unanswered ").removesuffix(" -->") in comment.body

    def _render(self, name: str, question: Question) -> str:
        project = self.project
        url = project.locate(self.thread.issue).url
        values = {
            "url": f"{url}#issuecomment-{question.comment.id}",
            "days": project.config.wait_days,
        }
        return render(f"replies/{name}.md.j2", project.templates, values)


def new_ask(case: Case, after: int | None = None) -> Ask:
    """For a maintainer's question."""
    project, after = case.project, _last_reply(case) if after is None else after
    return Ask(after, question_labels(project), _is_timed(project), body_hash(case.thread.issue))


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


def saved_reply(project: Project, name: str) -> Note | None:
    text = project.config.replies.get(name)
    return Note(saved_key(name), text, is_final=True) if text else None


def saved_key(name: str) -> str:
    return f"saved {name}"


def standing_ask(case: Case, is_asking: bool, is_lacking: bool, adding: tuple[str, ...]) -> Ask | None:
    """The record of what the triage comment asks. Later questions in it start no second wait."""
    earlier = case.done.ask
    if case.limited_to:
        return earlier
    if earlier and is_asking:
        return replace(earlier, state="open")
    if earlier and earlier.state == "open":
        is_supplied = not (is_lacking or case.ruling.known == "none")
        return replace(earlier, state="answered" if is_supplied else "withdrawn")
    if not is_asking:
        return earlier
    shown = {label.lower() for label in (*case.thread.issue.labels, *adding)}
    labels = tuple(label for label in question_labels(case.project) if label.lower() in shown)
    return Ask(_last_reply(case), labels, _is_timed(case.project))


def question_labels(project: Project) -> tuple[str, ...]:
    return project.existing(project.config.labels.question)


def body_hash(issue: Issue) -> str:
    return sha256(issue.body.encode(errors="replace")).hexdigest()[:8]


def _is_timed(project: Project) -> bool:
    return project.config.wait_days is not None


def _last_reply(case: Case) -> int:
    thread = case.thread
    return max((comment.id for comment in thread.comments if comment.author == thread.issue.author), default=0)


def is_answered(case: Case) -> bool:
    """Whether a comment that has no more reason to stand lost it because the reporter gave what it asked for."""
    report, thread = case.reading.report, case.thread
    has_replied = any(comment.author == thread.issue.author for comment in thread.author_and_staff_replies())
    has_more = bool(report.traces or report.errors or has_steps(report) or has_replied)
    has_more |= case.done.ask is not None and case.done.ask.state == "answered"
    return case.done.requested and has_more and case.ruling.known != "none"
