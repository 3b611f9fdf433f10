"""Describes how a report mentions a problem: is it reported, or only denied, wished away or remembered?

The description is the classifier's input. It comes with the words that a comment quotes as evidence.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, takewhile
from math import sqrt

from ..domain.issue import Issue
from ..domain.resources import read_data
from ..learning.kinds import request_odds
from ..learning.terms import terms_of
from ..text.deferred import deferred
from .problem import shipped_problems
from .signs import Hit, Page

REACH = 160  # bytes on each side of a hit that can belong to its sentence
OPENING = 600  # bytes of the body that say what kind of issue it is
SHORT_BODY = 400  # bytes: too few to be about anything but what they mention
LATER = 600  # bytes after the last hit in which the report may say that it is mended
NEAR = 3  # words
SENTENCE = 12  # words on each side
PROSE = 0.6  # the share of a line's parts that are plain words, if a person wrote it
FULL_DESCRIPTION = 8  # words
MAX_QUOTE = 120  # characters
# Margins, chosen by cross-validation: most wrong findings on real trackers are of these two kinds.
DESCRIBED = 0.5  # a symptom that only a phrase speaks for
IN_PASSING = 2.2  # the same, in a long report whose title is about something else

_SENTENCE_END = deferred(r"(?<!e\.g)(?<!i\.e)(?<!\.)[.!]\)?\s|(?<=\?)\s(?!(?i:no)\b)|[。！？]")
_WORD = deferred(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d_]{1,20}(?:'[a-z]{1,2})?")
_PLAIN_WORD = deferred(r"[(\"'*]*(?:[^\W\d_]+(?:['’-][^\W\d_]+)*|\d{1,4}%?)[)\"'*.,:;?!]*|.*[^\x00-\x7f].*")
_OUTPUT_START = deferred(r"^[\s\d\[\]*]*$|(?:Error|Exception|\.so[.\d]*|error|ERROR|\]):?\s*$")

# For cutting a quote out of a line.
_LEAD = deferred(
    r"""
    (?: (?: \A | (?: (?: (?:[A-Z][A-Za-z]+[ ]){1,2} (?:error|exhausted|found)    # labels, such as "CUDA error:",
                       | (?<![\w-]) (?:[A-Z]\w*|fatal|error|panic)               # "ImportError:"
                       | [\w+][\w.+-]* \.(?:so[.\d]*|node) ) :[ ]+ ){1,2} )      # or a library's name,
        (?: [^\W\d_] (?:[^\W\d_]|[ ,'-]){0,60} [ ] )?                            # then plain words
    )?
    (?: (?:Assertion|version|signal(?:[ ]\d+)?|status|code) [ ] [`'(]? )?
    (?:std::)? [\w+-]* \Z
    """,
    re.VERBOSE,
)
_NOISE = deferred(r"[/\\]|0x|\d{4}|^\*|^[IWEF]\d")
_MESSAGE_END = deferred(r"""(?<=dumped\))|["”]|!|\s\.|\s\(required|[;,]\s""")
_DANGLING = deferred(r"(?:\s+(?:at|by|in|on|to|with|referenced))*[\s.,:;>]*\Z")
_CLAUSE_START = deferred(r"(?<=[,;:] )|(?<=[，；])|(?<= )(?=\(|(?:but|and|while|when|if|because|so|which) )")
_LEADING = deferred(r"\A(?:[\s>#*|_-]|\d+[.)]\s|\([^)]*\),?\s|(?:but|and|so|which)\s)+")
_BRACKETS = {"(": ")", "[": "]"}


@dataclass(frozen=True, slots=True)
class Mention:
    """The place that speaks best for one problem in one report, as the classifier sees it."""

    quote: str
    start: int
    exact: bool
    is_pasted: bool
    in_title: bool
    doubts: tuple[str, ...]  # most are named in cues.yml
    features: Mapping[str, float]
    margin: float = 0  # log odds by which the classifier must be surer than usual
    context: frozenset[tuple[str, str]] = frozenset()  # the pairs of neighbouring words around it and in the title


@dataclass(frozen=True, slots=True)
class _Place:
    hit: Hit
    parts: Mapping[str, str]  # as cues.yml names them
    doubts: tuple[str, ...]
    is_stray: bool  # a phrase in code or in a log, where its words seldom mean what a person means by them


def best_mention(problem: str, page: Page, hits: Sequence[Hit]) -> Mention:
    written = [hit for hit in hits if hit.start < page.text_end] or hits
    places = sorted((_place(page, hit, written) for hit in written), key=lambda place: _preference(place, page))
    best, clean = places[0], [place for place in places if not place.doubts]
    exact = best.hit.strength != "phrase"
    in_title = any(place.hit.start < page.title_end for place in clean)
    is_pasted = any(_is_pasted(page, hit) for hit in written)
    kind = "output" if is_pasted else "sign" if exact else "phrase"

    marks = [kind, *["doubted", f"{kind}, doubted"] * bool(best.doubts)]
    marks += [mark for doubt in best.doubts for mark in (doubt, f"{kind}, {doubt}")]
    marks += ["in title", f"{kind}, in title"] * in_title
    marks += ["repeated"] * (len({place.hit.start // REACH for place in clean}) > 1)
    marks += ["stray"] * best.is_stray
    is_symptom = problem in shipped_problems() and shipped_problems()[problem].kind == "symptom"
    doubts, margin = best.doubts, DESCRIBED if is_symptom and not exact else 0
    if margin and not in_title and page.text_end > page.title_end + SHORT_BODY:
        margin = IN_PASSING
        doubts += ("secondary_to_an_error",) * page.has_error
        marks += ["in passing", f"{problem}, in passing"]
        marks += ["in passing, beside an error"] * page.has_error
        marks += ["in passing, late"] * (min(place.hit.start for place in clean or places) > page.title_end + OPENING)
    features = dict.fromkeys(marks, 2.0)  # a larger value is penalised less
    if not is_pasted:
        odds = _request_odds(page, written)
        features |= {"request odds": max(odds, 0), "failure odds": max(-odds, 0)}
    heading = _WORD.findall(best.parts["title"].lower())
    features |= _title_terms(heading, "named" if in_title else "unnamed")
    for place in (clean or places)[: 1 if exact else 2]:
        features |= _wording(problem, page, place, exact, weight=0.5 if is_pasted else 1)
    quote = _evidence(page, clean or [best])
    return Mention(
        quote, best.hit.start, exact, is_pasted, in_title, doubts, features, margin, _context(page, best.hit)
    )


def _context(page: Page, hit: Hit) -> frozenset[tuple[str, str]]:
    around = f"{page.read(hit.start - REACH, hit.start)} SIGN {page.read(hit.end, hit.end + REACH)}"
    texts = (around, page.read(0, page.title_end) if hit.start > page.title_end + REACH else "")
    return frozenset(pair for text in texts for pair in pairwise(_WORD.findall(text.lower())))


def _wording(problem: str, page: Page, place: _Place, exact: bool, weight: float) -> dict[str, float]:
    before = _WORD.findall(place.parts["before"].lower())[-SENTENCE:]
    after = _WORD.findall(place.parts["after"].lower())[:SENTENCE]
    sides = {"{} <": before[-1:], "{} <<": before[-NEAR:], "> {}": after[:1], ">> {}": after[:NEAR]}
    near = [form.format(role) for form, words in sides.items() for role in _roles(words)]
    near += [f"{word} <" for word in before[-1:]] + [f"> {word}" for word in after[:1]]
    far = [*(f"{role} <<<" for role in _roles(before)), *(f">>> {role}" for role in _roles(after))]
    terms = near + far
    if not exact:
        said = page.read(place.hit.start, place.hit.end).lower()
        stem = f"{problem}= {said[:4] if said.isascii() else 'in another script'}"
        opening = _WORD.findall(page.read(0, page.title_end + OPENING).lower())
        terms += [stem, f"{problem}= {' '.join(_WORD.findall(said)[:3])}", *(f"{stem}, {term}" for term in near)]
        terms += _grammar(said, before, after)
        terms += [f"{problem}: {term}" for term in (*near, *far, *_roles(opening))]
    own = [] if exact else [f"{problem}: {word}" for word in before + after]
    return dict.fromkeys(terms, weight / 2) | _spread(before + after, weight) | _spread(own, weight)


def _grammar(said: str, before: Sequence[str], after: Sequence[str]) -> list[str]:
    """Tells an event ("the job hangs") from a kind of thing ("a hanging job", "about hangs")."""
    ending = next((ending for ending in ("ing", "ed", "en", "s") if said.endswith(ending)), "")
    left, right = (next(_roles(words), "WORD") if words else "EDGE" for words in (before[-1:], after[:1]))
    return [f"{left} -{ending}", f"-{ending} {right}", f"{left} -{ending} {right}"]


def _title_terms(words: Sequence[str], prefix: str) -> dict[str, float]:
    starts = [f"starts {each}" for each in (*words[:1], *_roles(words[:1]))]
    roles = dict.fromkeys((f"{prefix}: {term}" for term in (*starts, *_roles(words))), 0.7)
    return roles | _spread([f"title: {word}" for word in words], 1)


def _spread(terms: Sequence[str], weight: float) -> dict[str, float]:
    """A long sentence must not outweigh a short one."""
    return dict.fromkeys(terms, weight / sqrt(len(set(terms)) + 2))


def _roles(words: Sequence[str]) -> Iterator[str]:
    roles = _roles_by_word()
    return (roles.get(word, "NEGATION") for word in words if word in roles or word.endswith("n't"))


@cache
def _roles_by_word() -> dict[str, str]:
    roles = read_data("recognition/cues.yml")["words"]
    return {word: role.upper() for role, words in roles.items() for word in words.split()}


@cache
def _doubts() -> list[tuple[str, str, re.Pattern[str]]]:
    doubts = read_data("recognition/cues.yml")["doubts"]
    return [
        (name, part, re.compile(text, re.I | re.X)) for name, parts in doubts.items() for part, text in parts.items()
    ]


def _place(page: Page, hit: Hit, hits: Sequence[Hit]) -> _Place:
    # Signs that touch are one message, so a "no" before the first denies the others too.
    touching = [other for other in hits if other.start <= hit.end + 2 and hit.start <= other.end + 2]
    message = [hit, *(other for other in touching if other.strength != "phrase")]
    last = max(other.end for other in hits)
    parts = _surroundings(page, min(other.start for other in message), max(other.end for other in message))
    parts |= {"title": page.read(0, page.title_end), "later": page.read(last, last + LATER)}
    first = min((other.start for other in hits if other.start > page.title_end), default=0)
    parts["above"] = page.read(first - REACH, first)
    parts["next"] = page.read(hit.end, hit.end + REACH)
    parts["row"] = row = _row(page, hit, hits) if hit.start > page.title_end else ""
    doubts = (name for name, part, pattern in _doubts() if pattern.search(parts[part]))
    return _Place(hit, parts, tuple(dict.fromkeys(doubts)), hit.strength == "phrase" and not _is_prose(row))


def _row(page: Page, hit: Hit, hits: Sequence[Hit]) -> str:
    """The hit's line, with § in place of each of the problem's signs and phrases."""
    first, last = page.line_around(hit.start, hit.end, REACH)
    row = bytearray(page.text[first:last])
    for other in hits:
        if first <= other.start and other.end <= last:
            row[other.start - first : other.end - first] = bytes(other.end - other.start)
    return re.sub("\0+", "§", row.decode(errors="ignore"))


def _is_prose(row: str) -> bool:
    if re.search(r"\w[./_=]§|§(?:[_=(]|\.[a-z])", row):  # part of a name
        return False
    words = row.split()
    return sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) >= PROSE * len(words)


def _surroundings(page: Page, start: int, end: int) -> dict[str, str]:
    first, last = page.line_around(start, end, REACH)
    head, tail = (page.read(*span).replace("’", "'") for span in [(first, start), (end, last)])
    return {"line": head, "before": _SENTENCE_END.split(head)[-1], "after": _SENTENCE_END.split(tail)[0]}


def _preference(place: _Place, page: Page) -> tuple[bool, int, int, bool]:
    """One with no doubt; then the most telling sign, and the program's own line over the title's retelling of it."""
    hit, in_title = place.hit, place.hit.start < page.title_end
    if hit.strength == "phrase":
        return bool(place.doubts), 1 + place.is_stray, -1 if in_title else hit.rank, False
    return bool(place.doubts), 0, hit.rank, in_title


def _request_odds(page: Page, hits: Sequence[Hit]) -> float:
    """The signs are blanked, since a request that names a crash would otherwise sound like one."""
    text = bytearray(page.text[: min(page.title_end + OPENING, page.text_end)])
    for hit in hits:
        text[hit.start : hit.end] = b" " * len(text[hit.start : hit.end])
    title, _, body = text.decode(errors="ignore").partition("\n")
    return request_odds(terms_of(Issue(title, body)))


def _evidence(page: Page, places: Sequence[_Place]) -> str:
    """The program's own line if there is one, or else the first full description."""
    hits = [place.hit for place in places]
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


def quote_message(before: str, sign: str, after: str) -> str:
    """A sign with the labels that lead up to it and the rest of its message, without paths and addresses."""
    lead = _LEAD.search(before)
    start = _LEADING.sub("", lead[0] if lead else "") + sign
    if before.endswith("`") and "`" in after:
        after = after.partition("`")[0]
    if end := _MESSAGE_END.search(sign + after, len(sign)):
        after = after[: end.start() - len(sign)]
    rest = "".join(takewhile(lambda word: not _NOISE.search(word), re.findall(r"\s*\S+", after)))
    if len(start + rest) > MAX_QUOTE:
        rest = rest.partition(": ")[0]
    return _tidy(start + _DANGLING.sub("", rest), len(start))


def quote_words(before: str, phrase: str, after: str) -> str:
    """A phrase's own clause, and as many of its neighbours as fit."""
    left, right = _CLAUSE_START.split(before), _CLAUSE_START.split(after)
    lead, rest = left.pop(), right.pop(0)
    while left and len(left[-1] + lead + phrase + rest) <= MAX_QUOTE:
        lead = left.pop() + lead
    while right and len(lead + phrase + rest + right[0]) <= MAX_QUOTE:
        rest += right.pop(0)
    lead = _LEADING.sub("", lead)
    if len(lead + phrase + rest) > MAX_QUOTE and len(lead) > MAX_QUOTE // 2:
        lead = "…" + lead[-MAX_QUOTE // 2 :].split(" ", 1)[-1]
    return _tidy(lead + phrase + rest.rstrip(" .,:;，；"), len(lead + phrase))


def _tidy(quote: str, sign_end: int) -> str:
    """One short line without Markdown, and with no lone bracket."""
    for opening, closing in _BRACKETS.items():
        if (at := quote.rfind(opening)) > quote.rfind(closing):
            quote = quote[:at] if at >= sign_end else quote + closing
        elif opening not in quote:
            quote = quote.replace(closing, "")
    quote = " ".join(re.sub(r"`([^`'\s]+)'", r"\1", quote).replace("`", "").replace("**", "").split())
    if quote.count('"') == 1:
        quote = quote.replace('"', "")
    if not re.search(r"(?<!\w)'", quote):  # the writer's own closing mark, after which the sentence goes on
        quote = re.split(r"(?<=.)'(?!\w)", quote)[0]
    if len(quote) <= MAX_QUOTE:
        return quote
    return re.sub(r" \S{0,20}\Z", "", quote[: MAX_QUOTE - 1]) + "…"
