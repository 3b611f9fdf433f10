"""A digest is all that searching needs of one document. It depends on no other, so a store can keep it."""

import json
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from ..domain.document import Document
from ..domain.issue import Comment, Thread
from ..read import read_report
from ..read.crashes import is_death_notice
from ..read.damage import repair
from ..read.replies import Answer, answer_of
from ..read.report import Environment, Report
from ..read.severity import main_error
from ..read.signature import frame_key, main_trace, significant_frames
from ..text.citations import linked_pages, own_citations
from .terms import REPLY, Kind, Line, Terms, error_in, fault_of, read_lines, shape, stems, tokens

MAX_REPLY = 3000  # characters that are read
MAX_WORDS = 250
MAX_CITED = 50
FIRST_REPLIES = 3
MAX_REPLIERS = 8
MAX_LINKS = 8

# Raise this when reading or digesting changes: stored issues are then read again in the background.
DIGEST_VERSION = 8
# Until an issue has been read again, its older digest is used if it is of one of these versions.
# Raise the start when `from_bytes` could no longer load an older one, or when terms are hashed differently.
USABLE_VERSIONS = range(2, DIGEST_VERSION + 1)
MIN_FRAMES = 3  # a shorter stack is often only a launcher's or a test helper's
MAX_TITLE = 300
MAX_FRAMES = 16

MAX_ERRORS = 6
MAX_ERROR = 200
SAME_ERROR = 0.75  # the share of words that makes two lines one error

FACT_TITLES = {"python": "Python", "cuda": "CUDA", "cudnn": "cuDNN", "driver": "driver"}
MACHINE_FACTS = ("os", "architecture", "gpu")


@dataclass(frozen=True, slots=True)
class Discussion:
    """What is kept of the replies. It grows a reply at a time, so a simulation stays cheap."""

    replies: int = 0  # by people other than the issue's author
    last_reply: float | None = None  # a timestamp
    cited: tuple[int, ...] = ()  # issues of the same repository
    pointers: tuple[int, ...] = ()  # those of them that other people's first replies cite
    referrals: tuple[int, ...] = ()  # the pointers that staff gave
    answer: Answer | None = None
    words: bytes = b""  # an array of terms.REPLY
    repliers: tuple[tuple[str, float], ...] = ()  # the latest few, each with the time of their last reply
    links: tuple[str, ...] = ()  # the addresses that staff gave, which may be of the docs
    first_links: int = 0  # how many of them were in the first replies


def discussion_of(thread: Thread, repository: str) -> Discussion:
    discussion = Discussion(answer=answer_of(thread))
    for reply in thread.comments:
        discussion = with_reply(discussion, reply, thread, repository)
    return discussion


def with_reply(so_far: Discussion, reply: Comment, thread: Thread, repository: str) -> Discussion:
    """All but the answer, which depends on the whole thread."""
    if reply.author_is_bot:
        return so_far
    text = reply.body[:MAX_REPLY]
    by_other = reply.author != thread.issue.author
    # A reporter who answers the bot repeats its guess, and the bot must not learn from itself.
    cited = own_citations([text], repository) - {thread.issue.number, *(() if by_other else thread.named_by_bot)}
    pointers = cited if by_other and so_far.replies < FIRST_REPLIES else ()
    given = linked_pages(text) if by_other and thread.is_staff(reply.author) else ()
    links = tuple(dict.fromkeys([*so_far.links, *given]))[:MAX_LINKS]
    return replace(
        so_far,
        replies=so_far.replies + by_other,
        last_reply=reply.created_at.timestamp() if reply.created_at else so_far.last_reply,
        cited=_joined(so_far.cited, cited),
        pointers=_joined(so_far.pointers, pointers),
        referrals=_joined(so_far.referrals, pointers if thread.is_staff(reply.author) else ()),
        words=_with_words(so_far.words, text),
        repliers=_with_replier(so_far.repliers, reply),
        links=links,
        first_links=len(links) if so_far.replies < FIRST_REPLIES else so_far.first_links,
    )


def _with_replier(repliers: tuple[tuple[str, float], ...], reply: Comment) -> tuple[tuple[str, float], ...]:
    if not (reply.author and reply.created_at):
        return repliers
    others = (each for each in repliers if each[0] != reply.author)
    return (*others, (reply.author, reply.created_at.timestamp()))[-MAX_REPLIERS:]


def _joined(numbers: tuple[int, ...], more: Collection[int]) -> tuple[int, ...]:
    return tuple(dict.fromkeys([*numbers, *sorted(more)]))[:MAX_CITED] if more else numbers


def _with_words(words: bytes, text: str) -> bytes:
    """Once it is full it stays as it is: a long thread drifts from its subject."""
    if len(words) >= MAX_WORDS * REPLY.itemsize:
        return words
    counts = Counter(dict(np.frombuffer(words, REPLY).tolist()))
    lines = (line.text for line in read_lines(text) if not line.text.startswith(">"))
    counts.update(chain.from_iterable(map(stems, tokens(" ".join(lines)))))
    kept = [(term, min(counts[term], 255)) for term in sorted(islice(counts, MAX_WORDS))]
    return np.array(kept, REPLY).tobytes()


@dataclass(frozen=True, slots=True)
class Digest:
    problem: str | None
    signature: str | None  # of the main trace
    facts: tuple[str, ...]  # about the environment
    errors: tuple[str, ...]  # the main one first
    frames: tuple[str, ...]  # the keys of the main trace's frames, innermost first
    cited: tuple[int, ...]  # issue numbers in the opening post
    words: bytes  # an array of terms.WORD
    clues: bytes  # an array of terms.CLUE
    discussion: Discussion = field(default_factory=Discussion)

    def is_same_crash(self, other: "Digest") -> bool:
        """A signature leaves out the error's message, and two missing modules are two faults. A segfault has none."""
        is_same_stack = bool(self.signature) and self.signature == other.signature
        return is_same_stack and fault_of(self.errors) == fault_of(other.errors)

    @property
    def has_deep_stack(self) -> bool:
        return len(self.frames) >= MIN_FRAMES

    def without_answer(self) -> "Digest":
        return replace(self, discussion=replace(self.discussion, answer=None))

    def to_bytes(self) -> bytes:
        """A line of JSON, and the arrays of terms end to end."""
        said = self.discussion
        post = [self.problem, self.signature, self.facts, self.errors, self.frames, self.cited, len(self.words)]
        replies = [
            said.replies,
            said.last_reply,
            said.cited,
            said.pointers,
            said.answer,
            len(said.words),
            said.referrals,
            said.repliers,
            said.links,
            said.first_links,
        ]
        return b"".join([json.dumps(post + replies).encode(), b"\n", self.words, self.clues, said.words])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Digest":
        header, _, arrays = data.partition(b"\n")
        problem, signature, facts, errors, frames, cited, split, *replies = json.loads(header)
        count, last_reply, named, pointers, answer, size, *later = replies or (0, None, (), (), None, 0)
        defaults: list[Any] = [(), (), (), 0]  # for older versions
        referrals, people, links, first_links = later + defaults[len(later) :]
        end, repliers = len(arrays) - size, tuple((sys.intern(login), moment) for login, moment in people)
        said = Discussion(
            count,
            last_reply,
            tuple(named),
            tuple(pointers),
            tuple(referrals),
            answer and Answer(*answer),
            arrays[end:],
            repliers,
            tuple(links),
            first_links,
        )
        words, clues = arrays[:split], arrays[split:end]
        return cls(problem, signature, tuple(facts), tuple(errors), tuple(frames), tuple(cited), words, clues, said)


def digest(document: Document, report: Report, problem: str | None, cited: Collection[int] = ()) -> Digest:
    """The words are those of the opening post. Errors and frames are the report's, so a reply may have brought them."""
    lines = list(read_lines(report.text if report.text == document.body else repair(document.body)))
    trace, errors = main_trace(report.traces), errors_of(report, lines, document.title[:MAX_TITLE])
    terms = Terms(document.title[:MAX_TITLE], lines)
    for error in errors:
        terms.add_error(error)
    frames = [frame_key(frame) for frame in significant_frames(trace)[:MAX_FRAMES]] if trace else []
    terms.add(Kind.FRAME, frames)
    return Digest(
        problem=problem,
        signature=trace.signature or None if trace else None,
        facts=environment_facts(report.environment),
        errors=errors,
        frames=tuple(frames),
        cited=tuple(sorted(cited)[-MAX_CITED:]),
        words=terms.words(),
        clues=terms.clues(),
    )


def digest_of(document: Document) -> Digest:
    """For one that has no replies."""
    return digest(document, read_report(document.title, document.body), None)


def errors_of(report: Report, lines: Sequence[Line], title: str) -> tuple[str, ...]:
    """The main one first. Not a signal alone, nor a warning above the fault: unrelated reports share those."""
    parsed = [main_error(report), *(trace.error for trace in report.traces), *report.errors]
    asides = "\n".join(report.asides)
    written = (line.error for line in lines if line.error and line.error[:40] not in asides)
    errors: Iterable[str] = map(str, filter(None, [*parsed, *written, error_in(title)]))
    # Tools print notices as warnings, so one counts only where the reporter speaks of a warning.
    is_discussed = any(
        "warn" in words.lower() for words in [title, *(line.text for line in lines if line.is_prose and not line.error)]
    )
    errors = (error for error in errors if is_discussed or not error.lower().startswith("warning"))
    return _distinct([error for error in errors if not is_death_notice(error)])


def _distinct(errors: list[str]) -> tuple[str, ...]:
    """The first few errors. A line of a log often repeats an error that was parsed, with more or less before it."""
    kept: dict[frozenset[str], str] = {}
    for error in errors:
        first_line = error.partition("\n")[0][:MAX_ERROR]
        words = frozenset(shape(first_line))
        if words and not any(len(words & other) >= SAME_ERROR * min(len(words), len(other)) for other in kept):
            kept[words] = first_line
        if len(kept) == MAX_ERRORS:
            break
    return tuple(kept.values())


def environment_facts(environment: Environment) -> tuple[str, ...]:
    """An environment as "name=value" strings, interned because a history holds each many times."""
    fields = {name: getattr(environment, name) for name in (*MACHINE_FACTS, *FACT_TITLES)}
    values = environment.packages | fields
    return tuple(sys.intern(f"{name}={value}") for name, value in sorted(values.items()) if value)
