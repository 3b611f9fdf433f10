"""What the engine is given about one issue."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..domain.document import Reference
from ..domain.effect import Done
from ..domain.issue import Thread
from ..domain.lookup import A, Lookup
from ..domain.project import Project
from ..domain.record import CommentRecord
from ..domain.verdict import Ruling
from ..learning.model import Learned
from ..learning.samples import Opened, form_labels, opened_as
from ..problems.problem import ProblemMatch
from ..read.report import Report
from ..search.digest import Digest
from ..search.docs.index import DocsIndex
from ..search.issues.history import History
from ..search.pulls.history import PullHistory
from ..search.siblings import Searched
from ..search.vectors import Vectors


@dataclass(frozen=True, slots=True)
class Reading:
    """What the thread's text says. It is the costly part of a triage, and needs no history."""

    report: Report
    problems: tuple[ProblemMatch, ...]
    cited: frozenset[Reference]
    digesting: Callable[[], Digest]  # cached; a triage with no history never calls it
    version: str | None = None  # the reporter's, of the repository's own product, such as "2.9.3"

    @property
    def digest(self) -> Digest:
        return self.digesting()


@dataclass(frozen=True, slots=True)
class Case:
    thread: Thread
    project: Project
    reading: Reading
    ruling: Ruling = field(default_factory=Ruling)
    history: History | None = None
    pulls: PullHistory | None = None
    discussions: History | None = None  # the answered ones
    docs: DocsIndex | None = None
    siblings: tuple[Searched, ...] | None = None  # what each has on the report; None until they have been searched
    vectors: Vectors | None = None  # None without the sentence model
    has_model: bool = False  # whether a language model can be asked
    learned: Learned | None = None  # labels and people
    done: Done = field(default_factory=Done)
    asked: bool = False  # a command asks for the comment
    may_ping: bool = True
    is_new: bool = True  # it was opened after the installation, and this is its first triage
    limited_to: CommentRecord | None = None  # of a posted comment that is being rewritten, and may state no more
    answers: Mapping[Lookup[Any], Any] = field(default_factory=dict)

    def opened(self) -> Opened:
        """Where its label events are unknown, the labels that the bot did not add count as the form's."""
        thread = self.thread
        labels = form_labels(thread) if thread.label_events else set(thread.issue.labels) - set(self.done.labels)
        return opened_as(thread, labels, self.vectors)

    def still_there(self, numbers: Iterable[int]) -> tuple[int, ...]:
        """Without the issues that have been deleted."""
        return tuple(number for number in numbers if self.history is None or self.history.get(number))

    def answer(self, lookup: Lookup[A]) -> A | None:
        """None where it has not been fetched, or could not be."""
        return self.answers.get(lookup)
