"""The issues, pages and people that a thread already names."""

import re
from collections.abc import Iterable

from ..domain.document import Reference
from ..domain.issue import Thread
from .markdown import own_words

_LINK = re.compile(r"://[\w.:-]+/([\w.-]+/[\w.-]+)/(?:issues|pull|discussions)/(\d{1,9})\b")
_REFERENCE = re.compile(r"(?<![\w./&-])(?:([\w.-]+/[\w.-]+)#|#|GH-)(\d{1,9})\b", re.IGNORECASE)
_NUMBER = re.compile(r"[#-](?<![^Hh]-)\d")  # in every reference, and far quicker to look for
# Debuggers number their frames as GitHub numbers issues, and are often pasted with no fence.
_FRAME_NUMBER = re.compile(r"\bframe #\d+|#\d+(?=\s+(?:0x[0-9a-f]|pc |[^\s(#]{1,200} \(\w*[=)]))")
_CLOSING = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(\S{2,200})", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[^\s<>()\[\]\"'`*|]{4,300}")
_NO_PAGE = re.compile(r"/(?:issues|pulls?|discussions|commits?|actions|releases|compare|assets|files)/\w*\d")
_SOURCE_LINES = re.compile(r"(?<!\.md)(?<!\.rst)#L\d")
_MENTION = re.compile(r"(?<![\w/`])@([A-Za-z0-9][\w-]*(?:/[\w-]+(?:\.[\w-]+)*)?)")


def cited_issues(texts: Iterable[str], own_repository: str) -> set[Reference]:
    cited = set()
    for text in texts:
        if _LINK.search(text) or (_NUMBER.search(text) and _REFERENCE.search(text)):
            words = _FRAME_NUMBER.sub("", "\n".join(own_words(text)))
            found = _LINK.findall(words) + _REFERENCE.findall(words)
            cited |= {Reference((repository or own_repository).lower(), int(number)) for repository, number in found}
    return cited


def own_citations(texts: Iterable[str], repository: str) -> set[int]:
    """The numbers of the repository's own issues: `other/library#1` is not #1."""
    return {number for name, number in cited_issues(texts, repository) if name == repository.lower()}


def closing_references(text: str, repository: str) -> set[int]:
    """The repository's own issues that follow one of GitHub's closing keywords, as in "Fixes #12"."""
    return own_citations(_CLOSING.findall("\n".join(own_words(text))), repository) if _CLOSING.search(text) else set()


def linked_pages(text: str, anywhere: bool = False) -> list[str]:
    """The addresses that may be pages of docs: in the writer's own words, or `anywhere`, quotes and code too."""
    found = _ADDRESS.findall(text if anywhere else "\n".join(own_words(text))) if "://" in text else ()
    pages = (each.rstrip(".,:;!?\ufffc") for each in found if not (_NO_PAGE.search(each) or _SOURCE_LINES.search(each)))
    return list(dict.fromkeys(pages))


def reference_of(url: str) -> Reference | None:
    link = _LINK.search(url)
    return Reference(link[1].lower(), int(link[2])) if link else None


def already_involved(thread: Thread) -> set[str]:
    """Lower-case handles of those who wrote in the thread, are assigned to it or are mentioned in it."""
    issue = thread.issue
    handles = [issue.author, *issue.assignees, *(comment.author for comment in thread.comments)]
    texts = [issue.body, *(comment.body for comment in thread.comments)]
    return {handle.lower() for handle in handles if handle} | mentioned(texts)


def mentioned(texts: Iterable[str]) -> set[str]:
    words = ("\n".join(own_words(text)) for text in texts if "@" in text)
    return {handle.lower() for text in words for handle in _MENTION.findall(text)}
