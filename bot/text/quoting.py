"""Turns a stranger's text into Markdown that can only be read: no ping, reference, link or formatting.

A backslash does not stop GitHub from linking `@name` or `#1`, since it does that after rendering. Code spans do.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from urllib.parse import quote, urlsplit

from ..domain.reason import Reason
from .colours import without_colours
from .masking import masked
from .redaction import GAP, LONGEST, is_telling, redacted, redacted_name, redacted_title, type_alone

# Words of any script, and version numbers, with the punctuation of a sentence around them.
_HARMLESS = re.compile(
    r"""[("'“‘]*(?:[^\W_]+(?:(?:['’/，、。：-]|_(?=\d))[^\W_]+)*\+{0,2}|v?\d+(?:[.+][a-z\d]+)+|[-–—/+&])[)"'”’.,:;!?%。？！]*"""
)
# GitHub links commit ids, GH-1, and whatever KEY-1 a repository has set up.
_AUTOLINKED = re.compile(r"\b[0-9a-fA-F]{7,}\b|(?i:gh)-\d|[A-Z]{2}-\d|www\.|&\S", re.ASCII)
_MAX_REASONS = 3


def error_line(text: str, limit: int = 200, known: Collection[str] = ()) -> str:
    """What may be shown of an error, or nothing if that would be mostly gaps. For a code span or a fence only."""
    quote = redacted(_visible(text), known)
    return _shortened(quote, limit) if is_telling(quote) else ""


def error_code(text: str, limit: int = 120, known: Collection[str] = ()) -> str:
    return _span(error_line(text, limit, known))


def name_line(text: str, limit: int = 200) -> str:
    """The name of a function or file. For a code span or a fence only."""
    return _shortened(redacted_name(_visible(text)), limit)


def code(text: str, limit: int = 120) -> str:
    """A name as a code span. An error goes through `error_code` instead."""
    name = name_line(text, limit)
    return "" if name == GAP else _span(name)


def verbatim(text: str, limit: int = 120) -> str:
    """The repository's own text, such as a path or a label, as a code span. Only credentials are left out."""
    return _span(_shortened(masked(_visible(text)), limit))


def plain(text: str, limit: int = 120) -> str:
    """A stranger's title as words, with those that GitHub would act on set as code. Not for the start of a line."""
    return _as_words(_shortened(redacted_title(_visible(text.replace("`", ""))), limit))


def plain_name(text: str, limit: int = 60) -> str:
    """A package or system, perhaps with its version, as words."""
    return _as_words(name_line(text.replace("`", ""), limit))


def bare(text: str) -> str:
    """A version or a system, for a place that may be prose, code or an address. Nothing, if it could act in any."""
    is_inert = re.fullmatch(r"[^\W_]+(?:[ .+-][^\W_]+)*", text) and not _AUTOLINKED.search(text)
    return text if is_inert and name_line(text, 60) == text else ""


def staff_words(text: str) -> str:
    """A maintainer's sentences, for a block quote. Code stays, and what GitHub would act on is set as code."""
    parts = []
    for place, part in enumerate(_shortened(masked(_visible(text)), 400).split("`")):
        runs = [(False, part.split())] if place % 2 else groupby(part.split(), key=_is_harmless)
        parts += [" ".join(words) if harmless else _span(" ".join(words)) for harmless, words in runs]
    quote = re.sub(r"(?<=`) `([.,:;!?)]+)`(?= |$)", r"\1", " ".join(filter(None, parts)))
    return f"“{quote}”"  # so it can't open a list or a heading


def fenced(lines: Iterable[str]) -> str:
    """A code block of lines that have been through `error_line` or `name_line`."""
    content = "\n".join(lines)
    fence = "`" * max(3, _longest_backticks(content) + 1)
    return f"{fence}text\n{content}\n{fence}"


def reasons_text(reasons: Sequence[Reason]) -> str:
    """Why two issues match."""
    phrases = []
    for reason in reasons[:_MAX_REASONS]:
        quotes = list(map(_evidence, reason.quotes))
        shown = ", ".join([quote for quote in quotes if quote][:_MAX_REASONS])
        if shown or not quotes or reason.words.startswith("same"):  # "same error" says something by itself
            phrases.append(f"{reason.words} {shown}".strip())
    return "; ".join(phrases)


def ping_reason(reason: Reason) -> str:
    """It quotes the repository's own paths, labels and rules."""
    return f"{reason.words} {', '.join(verbatim(quote, 80) for quote in reason.quotes[:_MAX_REASONS])}".strip()


def link_target(url: str) -> str:
    """`url` as a link's destination. Through redirect.github.com, a link leaves no backlink on the other issue."""
    url = re.sub(
        r"(?i)^https?://(?:www\.)?github\.com(?=/.+/(?:issues|pull|discussions)/)", "https://redirect.github.com", url
    )
    return quote(url[:500], safe=":/?#=&%+")


def foreign_link(url: str, from_private: bool) -> str | None:
    """To another repository's issue. Only github.com has a redirect, and a backlink would name a private issue."""
    target = link_target(url)
    return target if target.startswith("https://redirect.") or not from_private else None


def foreign_reference(name: str, url: str, from_private: bool) -> str:
    """OWNER/NAME#12 as staff would write it, or from a private repository in a form that leaves no backlink."""
    if not from_private:
        return name
    return f"[{name}]({target})" if (target := foreign_link(url, from_private)) else verbatim(name)


def site_of(url: str) -> str:
    """Where a thread is, such as "owner/repository", in a form that is no reference."""
    parts = urlsplit(url)
    repository = re.match(r"/([^/]+/[^/]+)/(?:issues|pull|discussions)/", parts.path)
    return plain_name(repository[1] if repository else parts.netloc, 120)


def _evidence(quote: str) -> str:
    """Several words are an error, and a single one is a name."""
    if len(quote.split()) == 1:
        return code(quote, 80)
    return error_code(quote, 80) or _span(_shortened(type_alone(_visible(quote)), 80))


def _visible(text: str) -> str:
    text = " ".join(without_colours(text[:LONGEST]).split())
    if text.isprintable():
        return text
    return "".join(character for character in text if unicodedata.category(character) not in ("Cc", "Cf", "Cs"))


def _shortened(text: str, limit: int) -> str:
    # GitHub takes "duplicate of #1" from an account with write access as an order to mark the issue.
    text = re.sub(r"(?i)(duplicate) +(of)", r"\1-\2", text).strip()
    text = re.sub(r"<!--+", "<!-", text)
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def _as_words(text: str) -> str:
    runs = groupby(text.split(), key=_is_harmless)
    return " ".join(" ".join(words) if harmless else _span(" ".join(words)) for harmless, words in runs)


def _is_harmless(word: str) -> bool:
    word = word.replace("…", "x")
    return bool(_HARMLESS.fullmatch(word)) and not _AUTOLINKED.search(word)


def _span(text: str) -> str:
    if not text:
        return ""
    ticks = "`" * (_longest_backticks(text) + 1)
    space = " " if "`" in (text[0], text[-1]) else ""
    return f"{ticks}{space}{text}{space}{ticks}"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall(r"`+", text)), default=0)
