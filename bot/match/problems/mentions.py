"""Reads the words around a problem's signs: is it reported, or only denied, wished away or remembered?"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from .shipped import read_data
from .signs import Hit, Page

REACH = 160  # bytes on each side of a hit that can belong to its sentence
MAX_QUOTE = 110  # characters

_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\.)[.!?]\s|[。！？]")
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d_]+(?:'t)?")
_OUTPUT_START = re.compile(r"^[\s\d\[\]*]*$|(?:Error|Exception|\.so[.\d]*|error|\]):\s*$")
_DANGLING = re.compile(r"(?:\s*\([^)]*|,[^,]*|(?:\s+(?:at|by|in|on|to|with|referenced))+)$")
_NOISE = re.compile(r"[/\\]|0x|\d{4}")
_SPEAKER = re.compile(r".*(?:\.(?:cc|cpp|cu|h|py):\d+(?:\]|: )|\]: |thread: \[[\d,]+\]|what\(\):)\s*|^[\s>#*`|-]+")


@dataclass(frozen=True, slots=True)
class Mention:
    """The place that speaks best for one problem in one report, as the classifier sees it."""

    quote: str
    start: int
    exact: bool
    in_title: bool
    doubts: tuple[str, ...]  # names from cues.yml
    marks: tuple[str, ...]  # the strong features: kinds of sign, doubts and other cues
    words: tuple[str, ...]  # the terms for TF-IDF


@dataclass(frozen=True, slots=True)
class _Cue:
    name: str
    doubt: bool
    patterns: Mapping[str, re.Pattern[str]]  # by the part of the report that each looks at


@cache
def _cues() -> tuple[_Cue, ...]:
    return tuple(
        _Cue(name, group == "doubts", {part: re.compile(text, re.I | re.X | re.M) for part, text in parts.items()})
        for group, cues in read_data("recognition/cues.yml").items()
        for name, parts in cues.items()
    )


def _cues_in(parts: Mapping[str, str]) -> list[_Cue]:
    return [
        cue
        for cue in _cues()
        if any(part in parts and pattern.search(parts[part]) for part, pattern in cue.patterns.items())
    ]


def best_mention(problem: str, page: Page, hits: Sequence[Hit]) -> Mention:
    written = [hit for hit in hits if hit.start < page.text_end] or hits
    places = [
        (hit, parts, _cues_in(parts)) for hit in written for parts in [_surroundings(page, *_extent(hit, written))]
    ]
    clean = [hit for hit, _, cues in places if not any(cue.doubt for cue in cues)]
    hit, parts, cues = min(places, key=lambda place: (place[0] not in clean, *_preference(place[0], page)))

    title = page.read(0, page.title_end)
    last = max(other.end for other in written)
    in_title = any(other.start < page.title_end for other in clean)
    whole = {"title": title, "opening": page.read(0, page.title_end + 400), "later": page.read(last, last + 600)}
    exact = hit.strength != "phrase"
    if not in_title:
        whole["other_title"] = f"{title}\n{parts['line_start']}"
    if in_title or not (exact and _OUTPUT_START.search(parts["line_start"])):
        whole["bare_title"] = title
    cues = cues + _cues_in(whole)

    doubts = tuple(dict.fromkeys(cue.name for cue in cues if cue.doubt))
    marks = ["exact" if exact else "phrase", *doubts]
    marks += ["doubted"] * bool(doubts) + ["in title"] * in_title
    marks += ["repeated"] * (len({other.start // REACH for other in clean}) > 1)
    if not exact:
        marks += [cue.name for cue in cues if not cue.doubt]
        marks += [f"{problem}: {other.sign.text or other.sign.pattern}" for other in [hit, *clean]]
    words = _terms(problem, page.read(hit.start, hit.end), parts, exact)
    return Mention(_quote(page, hit), hit.start, exact, in_title, doubts, tuple(marks), words)


def _preference(hit: Hit, page: Page) -> tuple[bool, int, bool]:
    """The most telling sign, and the program's own line over the title's retelling of it."""
    if hit.strength == "phrase":
        return True, -1 if hit.start < page.title_end else hit.rank, False
    return False, hit.rank, hit.start < page.title_end


def _extent(hit: Hit, hits: Sequence[Hit]) -> tuple[int, int]:
    """Signs that touch are one message, so a "no" before the first denies the others too."""
    touching = [other for other in hits if other.start <= hit.end + 2 and hit.start <= other.end + 2]
    exact = [other for other in touching if other.strength != "phrase"]
    return min(other.start for other in [hit, *exact]), max(other.end for other in [hit, *exact])


def _surroundings(page: Page, start: int, end: int) -> dict[str, str]:
    first, last = page.line_around(start, end, REACH)
    head, tail = (page.read(*span).replace("’", "'") for span in [(first, start), (end, last)])
    return {
        "line_start": head,
        "before": _SENTENCE_END.split(head)[-1],
        "after": _SENTENCE_END.split(tail)[0],
        "around": f"{page.read(start - 2 * REACH, start)}§{page.read(end, end + 2 * REACH)}".replace("’", "'"),
    }


def _terms(problem: str, matched: str, parts: Mapping[str, str], exact: bool) -> tuple[str, ...]:
    before, after = _WORD.findall(parts["before"].lower())[-10:], _WORD.findall(parts["after"].lower())[:10]
    terms = [f"{word} <" for word in before[-4:]] + [f"> {word}" for word in after[:3]]
    terms += [f"{problem}: {word}" for word in before + after]
    if not exact:
        terms += [f"{problem}= {word}" for word in _WORD.findall(matched.lower())[:10]] * 2
        terms += before + after
    return tuple(terms)


def _quote(page: Page, hit: Hit) -> str:
    """The sign with as many whole words of its sentence as fit a short line."""
    parts = _surroundings(page, hit.start, hit.end)
    before = re.findall(r"\S+\s*", _SPEAKER.sub("", parts["before"], count=1))
    after = re.findall(r"\s*\S+", parts["after"])
    quote = page.read(hit.start, hit.end)
    if hit.strength != "phrase":
        before, after = _message(before, after)
    while before or after:
        left, right = before.pop() if before else "", after.pop(0) if after else ""
        if len(left + quote) > MAX_QUOTE:
            left, before = "", []
        if len(left + quote + right) > MAX_QUOTE:
            right, after = "", []
        quote = left + quote + right
    quote = " ".join(re.sub(r"`([^`'\s]+)'", r"\1", quote).replace("`", "").replace("**", "").split())
    return quote if len(quote) <= MAX_QUOTE else quote[: MAX_QUOTE - 1] + "…"


def _message(before: list[str], after: list[str]) -> tuple[list[str], list[str]]:
    """The words that belong to a program's message, without the paths, addresses and prose around it."""
    if before and before[-1].endswith(('"', "`", "“")):
        inside = re.split('["`”]', "".join(after))[0]
        before, after = [], re.findall(r"\s*\S+", inside)
    lead, rest = _until_noise(before[::-1])[::-1], _until_noise(after)
    if len(lead) < len(before):
        is_label = bool(lead) and not re.search(r"[^:] $", lead[-1])
        lead = lead[-2:] if is_label else []
    elif len("".join(lead)) > MAX_QUOTE // 2:
        lead = lead[-4:]
    if len(rest) < len(after):
        rest = re.findall(r"\s*\S+", _DANGLING.sub("", "".join(rest)))
    return lead, rest


def _until_noise(words: list[str]) -> list[str]:
    return list(takewhile(lambda word: not _NOISE.search(word), words))
