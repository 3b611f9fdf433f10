"""Works out from the thread where the wait for a reporter's answer stands, and what is due.

Two things are kept apart. Only the reporter *answers*, which takes the label off. But whatever anybody has done since
the question might be an answer or a confirmation, and then the issue is not closed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from ..domain.effect import CloseNotPlanned, Effect, Note
from ..domain.issue import Change, Comment, LabelEvent, Thread
from ..domain.project import Project
from ..domain.wait import Ask, Wait, snapshot
from ..read.stances import stances_alone
from ..text.commands import commands_by_line
from ..text.forms import is_any_of
from ..text.markdown import lines_of
from ..text.templates import render
from .asking import question_labels
from .marker import ask_marker, is_marked, read_ask, read_marker, read_note_key

RECHECK = timedelta(days=1)  # for a wait that is overdue, and spared as things stand
GREETING = timedelta(minutes=5)  # other bots reply to every new issue, which answers nothing


@dataclass(frozen=True, slots=True)
class Question:
    comment: Comment  # the bot's, which asks it
    ask: Ask
    labels: frozenset[str]  # in lower case, under their earlier and their present names
    since: tuple[Change, ...]  # all that might be an answer or a confirmation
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
    is_complete: bool = False  # the report, as it reads now, lacks nothing that the triage comment would ask for

    def questions(self) -> list[Question]:
        """Oldest first."""
        asks = ((comment, ask_in(comment) or self._label_alone(comment)) for comment in self.own)
        return [self._question(comment, ask) for comment, ask in asks if ask]

    def current(self) -> Question | None:
        """The last one that is open, or else the last one."""
        questions = [each for each in self.questions() if not _is_note(each.comment, "unanswered")]
        still_open = [each for each in questions if each.is_open]
        return next(reversed(still_open or questions), None)

    def closing_note(self) -> Question | None:
        """It asks once more, so that any answer to it reopens the issue."""
        return next((each for each in reversed(self.questions()) if _is_note(each.comment, "unanswered")), None)

    def edited_for(self) -> Question | None:
        """The triage comment's question, if it is open though the reporter has edited the issue since."""
        edited = (each for each in self.questions() if each.is_open and self._by_reporter(each.since))
        return next((each for each in edited if (done := read_marker(each.comment.body)) and done.ask), None)

    def labels_on(self, question: Question) -> list[str]:
        return [label for label in self.thread.issue.labels if label.lower() in question.labels]

    def due_at(self, question: Question) -> datetime | None:
        """When to remind, or after that, to close. Never, once anything has happened."""
        days, wait = self.project.config.wait_days, question.wait
        if not (days and question.ask.timed and wait) or wait.answered_at or question.since:
            return None
        return (self._noted_at("reminder", wait) or wait.asked_at) + timedelta(days=days)

    def is_spared(self, question: Question) -> bool:
        """For a reason that may pass."""
        issue, config = self.thread.issue, self.project.config
        return bool(
            issue.state == "closed"
            or issue.assignees
            or issue.milestone
            or is_any_of(issue.labels, config.labels.keep_open)
            or (question.labels and not self.labels_on(question))
            or self.project.ignores(issue)
            or config.mode != "comment"
            or self.thread.changes is None
        )

    def next_step(self, question: Question) -> list[Effect]:
        assert question.wait
        earlier = sum(_is_note(each, "reminder") for each in self.own)  # one comment may ask more than once
        key = f"{question.comment.id} {earlier}"
        if not self._noted_at("reminder", question.wait):
            return [Note(f"reminder {key}", self._render("reminder", question), is_final=True)]
        if self._noted_at("unanswered", question.wait):  # and then the close failed
            return [CloseNotPlanned()]
        again = Ask(labels=question.ask.labels, seen=snapshot(self.thread.issue, self.thread.comments))
        text = f"{self._render('unanswered', question)}\n\n{ask_marker(again)}"
        return [Note(f"unanswered {key}", text, is_final=True), CloseNotPlanned()]

    def _label_alone(self, comment: Comment) -> Ask | None:
        """A rule may add the question's label with no question. A reply then takes it off too."""
        done, wanted = read_marker(comment.body), {label.lower() for label in question_labels(self.project)}
        labels = tuple(label for label in done.labels if label.lower() in wanted) if done else ()
        return Ask(comment.id, labels) if labels else None

    def _question(self, comment: Comment, ask: Ask) -> Question:
        posted_at = comment.created_at or datetime.now(UTC)
        edited_at, is_triage = comment.updated_at or posted_at, read_marker(comment.body) is not None
        ask = ask if ask.seen else self._from_earlier_release(comment, ask)
        asked_at = min(ask.at or posted_at, edited_at)
        since = tuple(each for each in ask.changes_since(self.thread, asked_at) if self._counts(each))
        labels = frozenset(map(str.lower, (*ask.labels, *question_labels(self.project)) if ask.labels else ()))

        answers = self._by_reporter(since)
        if is_triage:  # the bot can check whether the last edit supplies what it asked for itself
            aside = stances_alone(self.thread)
            answers = [each for each in answers if each.reply not in aside]
            edits = [each for each in answers if each.part != "reply"]
            is_supplied = ask.state == "answered" or self.is_complete
            answers = [each for each in answers if each.part == "reply" or (is_supplied and each is edits[-1])]
        if answers or ask.state == "answered":
            wait = Wait(asked_at, answers[0].at if answers else edited_at)
        elif ask.state == "withdrawn" or self._was_unlabelled(labels):
            wait = None
        else:  # a note is edited only to reword its question, which starts the days again
            wait = Wait(asked_at if is_triage else edited_at)
        return Question(comment, ask, labels, since, wait)

    def _from_earlier_release(self, comment: Comment, ask: Ask) -> Ask:
        """It names a reply by its id, which a transfer changes. A reply that is not the reporter's is the command."""
        named = next((each for each in self.thread.comments if each.id == ask.after), None)
        if named is None:
            return replace(ask, after=ask.after and comment.id)
        return ask if named.author == self.thread.issue.author else replace(ask, at=named.created_at)

    def _counts(self, change: Change) -> bool:
        reply = next((each for each in self.thread.comments if each.id == change.reply), None)
        if reply is None:
            return change.part in ("title", "body") or not change.by_bot
        if is_marked(reply.body) and (reply.author_is_bot or reply in self.own):
            return False
        if reply.author == self.thread.issue.author:
            return True
        opened_at = self.thread.issue.created_at
        is_greeting = change.by_bot and opened_at is not None and change.at < opened_at + GREETING
        return not (is_greeting or _only_asks(reply.body, self.project.config.command))

    def _by_reporter(self, changes: Sequence[Change]) -> list[Change]:
        """Once their account is deleted, neither the issue nor their replies have an author."""
        author = self.thread.issue.author
        return [each for each in changes if each.by == author and each.part in ("title", "body", "reply")]

    def _was_unlabelled(self, labels: frozenset[str]) -> bool:
        """A label that is gone with no such event has been renamed, and the config may yet follow."""
        events = [event for event in self.thread.label_events if event.label.lower() in labels]
        return bool(events) and not events[-1].added and labels.isdisjoint(map(str.lower, self.thread.issue.labels))

    def _noted_at(self, kind: str, wait: Wait) -> datetime | None:
        times = (each.created_at for each in self.own if _is_note(each, kind))
        return next((moment for moment in times if moment and moment > wait.asked_at), None)

    def _render(self, name: str, question: Question) -> str:
        project = self.project
        url = project.locate(self.thread.issue).url
        values = {"url": f"{url}#issuecomment-{question.comment.id}", "days": project.config.wait_days}
        return render(f"replies/{name}.md.j2", project.templates, values)


def ask_in(comment: Comment) -> Ask | None:
    done = read_marker(comment.body)
    return done.ask if done else read_ask(comment.body)


def _is_note(comment: Comment, kind: str) -> bool:
    return (read_note_key(comment.body) or "").startswith(f"{kind} ")


def _only_asks(reply: str, word: str) -> bool:
    asking = {index for index, command in commands_by_line(reply, word).items() if command.name == "needs-info"}
    return bool(asking) and all(index in asking for index, line in enumerate(lines_of(reply)) if line.strip())
