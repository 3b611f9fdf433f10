"""Reads the words around a problem's signs: is it reported, or only denied, wished away or remembered?"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from .quotes import quote_message, quote_words
from .shipped import read_data
from .signs import Hit, Page

REACH = 160  # bytes on each side of a hit that can belong to its sentence
FULL_DESCRIPTION = 8  # words

_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\.)[.!?]\)?\s|[。！？]")
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d_]+(?:'t)?")
_OUTPUT_START = re.compile(r"^[\s\d\[\]*]*$|(?:Error|Exception|\.so[.\d]*|error|\]):\s*$")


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
    if named := next((other for other in written if other.start < page.title_end), None):
        whole["naming_title"] = f"{page.read(0, named.start)}§{page.read(named.end, page.title_end)}"
    if not any(_is_pasted(page, other) for other in written):
        whole["prose"] = page.read(0, page.title_end + 800)
    cues = cues + _cues_in(whole)

    doubts = tuple(dict.fromkeys(cue.name for cue in cues if cue.doubt))
    marks = ["exact" if exact else "phrase", *doubts]
    marks += ["doubted"] * bool(doubts) + ["in title"] * in_title
    marks += ["repeated"] * (len({other.start // REACH for other in clean}) > 1)
    if not exact:
        marks += [cue.name for cue in cues if not cue.doubt]
        marks += [f"{problem}: {other.sign.text or other.sign.pattern}" for other in [hit, *clean]]
    words = _terms(problem, page.read(hit.start, hit.end), parts, exact)
    return Mention(_evidence(page, clean or [hit]), hit.start, exact, in_title, doubts, tuple(marks), words)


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


def _evidence(page: Page, hits: Sequence[Hit]) -> str:
    """The program's own line if there is one, or else the first full description."""
    if exact := [hit for hit in hits if hit.strength != "phrase"]:
        hit = min(exact, key=lambda hit: (hit.rank, hit.start < page.title_end, not _is_pasted(page, hit)))
        parts = _surroundings(page, hit.start, hit.end)
        return quote_message(parts["before"], page.read(hit.start, hit.end), parts["after"])
    quotes = [
        quote_words(parts["before"], page.read(hit.start, hit.end), parts["after"])
        for hit in sorted(hits, key=lambda hit: hit.start)
        for parts in [_surroundings(page, hit.start, hit.end)]
    ]
    return max(quotes, key=lambda quote: ("…" not in quote, min(len(_WORD.findall(quote)), FULL_DESCRIPTION)))


def _is_pasted(page: Page, hit: Hit) -> bool:
    """Whether the hit is a program's output in the body, as against a person's words."""
    start, _ = page.line_around(hit.start, hit.end, REACH)
    return (
        hit.strength != "phrase"
        and hit.start > page.title_end
        and bool(_OUTPUT_START.search(page.read(start, hit.start)))
    )
