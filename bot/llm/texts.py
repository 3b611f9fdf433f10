"""A document of any kind as the model may see it: without credentials, form boilerplate or most of a long log."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ..domain.discussion import Discussion
from ..domain.document import Document
from ..domain.issue import Thread
from ..domain.pull import PullRequest
from ..search.terms import error_in
from ..text.colours import without_colours
from ..text.forms import Templates, filled_in
from ..text.markdown import lines_of
from ..text.masking import masked
from ..text.sentences import LONG_CODE, sentences

MAX_READ = 65_536  # characters, as in GitHub's longest post
MAX_LINE = 300  # characters of a line of code or log
BLOCK_START, BLOCK_END, BLOCK_ERRORS = 5, 3, 3  # the lines that are kept of a long block of code or log
CUT = "[…]"

_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$|\s*\{(?:code|noformat)\b")
_MARKUP = re.compile(r"!\[[^\]\n]*\]\([^)\s]*\)|</?(?:details|summary|img|p|br)\b[^>\n]*>|^\s*[-*] \[[ xX]\].*|^#+ ")
_RULE = re.compile(r"([^\w\s])\1{3,}")


class Reply(NamedTuple):
    id: int
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True, slots=True)
class Text:
    name: str  # such as "issue 12"; it is not sent
    kind: str
    title: str
    body: str
    error: str = ""  # the main one, which may come from an attachment or a reply
    status: str = ""  # such as "open"
    replies: tuple[Reply, ...] = ()  # staff's, or a discussion's answer
    private: bool = True

    @property
    def parts(self) -> list[str]:
        return [self.title, self.body, self.error, *(reply.text for reply in self.replies)]


def text_of(document: Document, error: str = "", templates: Templates = ()) -> Text:
    title, error = (" ".join(_safe(text).split()) for text in (document.title, error))
    body = " ".join(" ".join(_lines(filled_in(_safe(document.body), templates))).split())
    return Text(document.name, document.kind, title, body, error, private=document.private)


def status_of(document: Document, report: Document) -> str:
    """A fault that was fixed years ago is seldom today's."""
    if isinstance(document, Discussion):
        return "answered"
    if document.state == "open":
        return "open"
    status = document.status if isinstance(document, PullRequest) else "closed"
    if not (document.closed_at and report.created_at):
        return status
    days = (report.created_at - document.closed_at).days
    return f"{status} {days} days before the report" if days >= 0 else f"{status} after the report"


def staff_replies(thread: Thread) -> tuple[Reply, ...]:
    own = (each for each in thread.comments if thread.is_staff(each.author) and not each.author_is_bot)
    return _replies((each.id, each.body) for each in own)


def accepted_answer(discussion: Discussion) -> tuple[Reply, ...]:
    return _replies([(discussion.answer_id, discussion.answer)])


def _replies(bodies: Iterable[tuple[int, str]]) -> tuple[Reply, ...]:
    said = (Reply(id, tuple(sentences(_safe(body)))) for id, body in bodies)
    return tuple(Reply(id, tuple(it.replace(LONG_CODE, "…") for it in parts)) for id, parts in said if parts)


def _safe(text: str) -> str:
    """Masked before anything is cut, as half of a credential would not be recognised."""
    return masked(without_colours(text[:MAX_READ]))


def _lines(body: str) -> Iterator[str]:
    for is_code, run in groupby(_with_fences(body), key=lambda pair: pair[1]):
        lines = [_RULE.sub(" ", line) for line, _ in run if line.strip() and not _FENCE.match(line)]
        yield from _shortened(lines) if is_code else (_MARKUP.sub(" ", line) for line in lines)


def _with_fences(body: str) -> Iterator[tuple[str, bool]]:
    is_code = False
    for line in lines_of(body):
        is_code ^= bool(_FENCE.match(line))
        yield line, is_code


def _shortened(lines: list[str]) -> Iterator[str]:
    errors = [place for place, line in enumerate(lines) if error_in(line[:MAX_LINE])][-BLOCK_ERRORS:]
    kept = {*range(BLOCK_START), *errors, *range(len(lines) - BLOCK_END, len(lines))}
    for is_kept, places in groupby(range(len(lines)), key=kept.__contains__):
        yield from (lines[place][:MAX_LINE] for place in places) if is_kept else [CUT]
