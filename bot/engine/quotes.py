"""What a posted comment quotes, and whether the threads that it came from still say it."""

import re
from collections.abc import Iterator, Sequence

from ..domain.issue import Thread
from ..domain.project import Project
from ..problems.catalog import catalog_of
from ..text.masking import MASK, holds_credential
from .marker import is_marked

_NAMED = re.compile(r"(?<![\w&/`])#(\d{1,9})\b")
_TITLE = re.compile(r"#(\d{1,9}) (.*?) \((?:open|closed|fixed)\b")
_FENCED = re.compile(r"^(`{3,})text\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
_SPAN = re.compile(r"(`+)(.+?)\1")
_OWN_LINE = re.compile(r"- (?!\[)|cc @|<sub>|<!--")  # advice, pings, the signature and the marker
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")
_COUNT = re.compile(r" \(\d+ times\)$", re.MULTILINE)
_WORD = re.compile(r"[^\W_]+")


def named_issues(*comments: str | None) -> tuple[int, ...]:
    prose = (_SPAN.sub("", _FENCED.sub("", comment or "")) for comment in comments)
    return tuple(sorted({int(number) for text in prose for number in _NAMED.findall(text)}))


def is_outdated(comment: str) -> bool:
    """Whether it says what the bot must never say: a credential, or that an issue was fixed since it was closed."""
    return holds_credential(comment) or bool(re.search(r"\(fixed( on [\d-]+)?: upgrade", comment))


def without_advice(comment: str, project: Project) -> str:
    """The code spans in a known problem's own wording quote no thread."""
    for problem in catalog_of(project.problem_files).problems.values():
        for wording in (problem.explanation, *(tip.text for tip in (*problem.advice, *problem.stack, *problem.ask))):
            if "`" in wording:
                comment = comment.replace(wording, "")
    return comment


def departed_words(comment: str, own: Sequence[Thread], named: Sequence[Thread], also: Sequence[str] = ()) -> set[str]:
    """The quoted words that are neither in the threads nor in the texts `also`. It names the issues `named`."""
    titles = {thread.issue.number: thread.issue.title.lower() for thread in named}
    departed = {
        word
        for number, title in _TITLE.findall(comment)
        for word in _words(title)
        if word not in titles.get(int(number), "")
    }
    sources = "\n".join([*(text for thread in (*own, *named) for text in _texts(thread)), *also]).lower()
    return departed | {word for quote in _quotes(comment) for word in _words(quote) if word not in sources}


def _quotes(comment: str) -> Iterator[str]:
    """Fenced frames, code spans, block quotes and the environment."""
    comment = comment.replace("\r\n", "\n")
    yield from (_COUNT.sub("", fenced) for _, fenced in _FENCED.findall(comment))
    lines = [line for line in _FENCED.sub("", comment).splitlines() if line and not _OWN_LINE.match(line)]
    for previous, line in zip(["", *lines], lines, strict=False):
        if line.startswith((">", "Environment: ")) or previous.endswith("<summary>Environment</summary>"):
            yield _LINK_TARGET.sub("", line.removeprefix("Environment: "))
        else:
            yield from (span for _, span in _SPAN.findall(line))


def _texts(thread: Thread) -> Iterator[str]:
    yield from (thread.issue.title, thread.issue.body, *thread.attachments)
    yield from (each.body for each in thread.comments if not (each.author_is_bot and is_marked(each.body)))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.replace(MASK, "").lower())
