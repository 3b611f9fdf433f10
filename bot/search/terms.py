"""Turns a document's text into the hashed terms that it is compared by."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice, pairwise, repeat
from typing import NamedTuple
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray

MAX_LINES = 400  # of a longer text, the start and the end are read
MAX_LINE = 1000

_FENCE = re.compile(r"\s*(?:```|~~~)(?!.*```)")
_JIRA_FENCE = re.compile(r"\{(?:code|noformat)(?::[^}\n]{0,80})?\}")
_FORM = re.compile(
    r"(?:#{1,6} |h[1-6]\. ?).{0,60}$"  # a heading
    r"|(\*\*?|__)[^*]{1,80}\1:?$|[A-Z][\w ]{0,30}:$"  # a label on its own
    r"|[-*] \[[ xX]\] |_No response_$|</?(?:details|summary)>"
)
_LINK = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\s]*\)|https?://\S+|(?<![\w`])@[\w-]+")
_NOT_PROSE = re.compile(r"[^\w\s,.'’`\"?!-]|[\d_]")
_ERROR = re.compile(
    r"(?:Error|Exception|\berror|\bERROR|\b[Ff]atal|\bFATAL|\bpanic|\b[Ww]arning|\bfailed)"
    r"(?:\[\w+\]| [A-Z]+\d+)?(?::|\]) +(?=\S)"
    r"|\b(?:panicked|failed) at '|\b[Aa]ssertion (?:failed|[`'\"])|\bundefined (?:reference|symbol)"
)
# Every error has one of these, which are far quicker to look for.
_ERROR_WORDS = ("rror", "xception", "ERROR", "atal", "FATAL", "panic", "arning", "failed", "ssertion", "undefined")
_CHANGING_NUMBER = re.compile(r"\b0x[0-9a-f]+|\b[0-9a-f]{7,}\b|(?<![a-z\d])\d+")
_VARIABLE = re.compile(rf"(?<![^\s'\"`(\[=])[^\s'\"`(\[=]*[/\\][^\s'\"`)\]]*|{_CHANGING_NUMBER.pattern}")  # a path too
_QUOTED = re.compile(r"`[^`]{0,200}`|(?<!\w)'[^' ]{0,80}'|\"[^\" ]{0,80}\"")
_WORD = re.compile(r"\w+")

# `line` is the hash of the only line that holds the term, or 0. It lets a repository's template be dropped later.
WORD = np.dtype([("term", "<u4"), ("line", "<u4"), ("title", "u1"), ("prose", "u1"), ("code", "u1")], align=True)
CLUE = np.dtype([("term", "<u4"), ("line", "<u4")])
REPLY = np.dtype([("term", "<u4"), ("count", "u1")])
KIND_SHIFT = 28  # a term's top four bits are its kind
MAX_WORDS = 400
_DEFAULT_LIMIT = 60
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an the and or but if then so as of to in on at by for from with is are was were be been being am it its "
        "this that these those there here i we you me my our your they them their do does did have has had will "
        "would could can may might also just very which what who s t ve ll re d m don doesn didn isn",
    )
)
_UNSPACED_SCRIPTS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts that are compared by pairs of characters
_TOKEN = re.compile(rf"[{_UNSPACED_SCRIPTS}]{{1,40}}|[^\W{_UNSPACED_SCRIPTS}]{{1,80}}")
UNSPACED = re.compile(f"[{_UNSPACED_SCRIPTS}]")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NUMBER = re.compile(r"\d|(?=.*\d)[0-9a-f]{7,}$")
_NAME = re.compile(r"\w*(?:[a-z][A-Z]|[^\W_]_+[^\W_])|[A-Z]+\d{3}")
_VERSION = re.compile(r"(?<![\d.])\d{1,4}\.\d{1,3}(?:\.\d{1,4})?(?!\d|\.\d)|\b20\d\d-\d\d-\d\d\b")
_CODE_TOKEN = re.compile(r"\w+|[^\w\s]")
_CODE_SPAN = re.compile(r"`([^`]{1,100})`")
_threads = threading.local()  # a stemmer must not be shared between threads


class Line(NamedTuple):
    text: str
    is_prose: bool
    error: str | None  # the line from where its error starts


def read_lines(text: str) -> Iterator[Line]:
    lines = [line[:MAX_LINE] for line in _JIRA_FENCE.sub("\n```\n", text).splitlines() if line.strip()]
    fenced = False
    for position, line in enumerate(lines):
        if _FENCE.match(line):
            fenced = not fenced
        elif min(position, len(lines) - position) <= MAX_LINES // 2 and (fenced or not _FORM.match(line.strip())):
            plain = (_LINK.sub(" ", line) if "://" in line or "@" in line or "![" in line else line).strip()
            is_prose = not fenced and len(_NOT_PROSE.findall(plain)) < 2 + len(plain) / 8
            yield Line(plain, is_prose, error_in(plain))


def error_in(line: str) -> str | None:
    found = _ERROR.search(line) if any(map(line.__contains__, _ERROR_WORDS)) else None
    if found is None:
        return None
    start = max(line.rfind(separator, 0, found.start()) for separator in " \"'`") + 1
    return line[start:]


def masked(text: str) -> list[str]:
    """The words of a log line that stay the same from one run to the next: no numbers, addresses or paths."""
    lower = text.lower()
    return _WORD.findall((_VARIABLE if "/" in lower or "\\" in lower else _CHANGING_NUMBER).sub(" ", lower))


def shape(error: str) -> list[str]:
    """An error's words without the names that it quotes, which differ from one user's program to the next."""
    return masked(error if "assert" in error.lower() else _QUOTED.sub(" ", error))


class Kind(IntEnum):
    PAIR = 0  # neighbouring words of the title and prose
    TITLE_LETTERS = 1  # runs of four letters, which survive typos and compounds
    NAME = 2  # whole identifiers and codes in the title and prose
    CODE_NAME = 3  # whole identifiers anywhere
    CODE_LINE = 4
    PROSE_LINE = 5
    ERROR_WORDS = 6
    ERROR = 7
    FRAME = 8
    VERSION = 9
    CODE_PAIR = 10  # neighbouring words and signs of code, in which "for" and "&" count
    WORD = 15


_LIMITS = {Kind.PAIR: 120, Kind.CODE_NAME: 80, Kind.ERROR_WORDS: 80, Kind.CODE_LINE: 100, Kind.CODE_PAIR: 100}


def term(kind: Kind, text: str) -> int:
    return kind << KIND_SHIFT | crc32(text.encode(errors="replace"), kind) >> 32 - KIND_SHIFT


def _terms(kind: Kind, texts: Iterable[str]) -> list[int]:
    """`term` for many texts, without a call for each."""
    seed, top = int(kind), kind << KIND_SHIFT
    return [top | crc32(text.encode("utf-8", "replace"), seed) >> 32 - KIND_SHIFT for text in texts]


def stacked(arrays: Sequence[bytes], dtype: np.dtype[np.void]) -> tuple[NDArray[np.void], NDArray[np.intp]]:
    """Several issues' terms end to end, and the position of the issue that each came from."""
    lengths = [len(each) // dtype.itemsize for each in arrays]
    return np.frombuffer(b"".join(arrays), dtype), np.repeat(np.arange(len(arrays)), lengths)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


@lru_cache(maxsize=100_000)
def stems(token: str) -> tuple[int, ...]:
    """The WORD terms of a token: `readFiles` gives those of "read", "file" and "readfile"."""
    if _NUMBER.match(token):
        return ()
    if UNSPACED.match(token):
        return tuple(term(Kind.WORD, first + second) for first, second in pairwise(token))
    if not hasattr(_threads, "stemmer"):
        _threads.stemmer = Stemmer.Stemmer("english", 0)  # `stems` is the cache
    parts = _PART.findall(token) if token.isascii() else []
    words = dict.fromkeys(word.lower() for word in [*parts, token.replace("_", "")])
    kept = [word for word in words if len(word) > 1 and word not in _STOP_WORDS]
    return tuple(_terms(Kind.WORD, _threads.stemmer.stemWords(kept)))


@lru_cache(maxsize=20_000)
def error_term(error: str) -> int:
    return term(Kind.ERROR, " ".join(shape(error)))


class _Pieces(NamedTuple):
    masked: list[str]
    words: list[int]
    names: list[str]
    versions: list[str]


def _pieces(text: str) -> _Pieces:
    """No pattern reaches across a space, and most of what stands between spaces has been seen before."""
    whole = all_masks, all_words, all_names, all_versions = _Pieces([], [], [], [])
    for masks, words, names, versions in map(_piece, text.split()):
        all_masks += masks
        all_words += words
        all_names += names
        all_versions += versions
    return whole


@lru_cache(maxsize=30_000)
def _piece(text: str) -> tuple[tuple[str, ...], tuple[int, ...], tuple[str, ...], tuple[str, ...]]:
    """Plain tuples, which the garbage collector stops looking at."""
    found = tokens(text)
    names = [token.lower() for token in found if _NAME.match(token)]
    versions = _VERSION.findall(text) if "." in text or "-" in text else ()
    return tuple(masked(text)), tuple(chain.from_iterable(map(stems, found))), tuple(names), tuple(versions)


def fault_of(errors: Sequence[str]) -> int | None:
    """The same for reports whose main errors differ only in numbers and paths."""
    return _fault(errors[0]) if errors else None


@lru_cache(maxsize=20_000)
def _fault(error: str) -> int:
    return term(Kind.ERROR, " ".join(masked(error)))


class Terms:
    """Collects one issue's terms."""

    def __init__(self, title: str, lines: Iterable[Line]) -> None:
        self._words: dict[str, list[int]] = {"title": [], "prose": [], "code": []}
        self._lines: dict[Kind, dict[int, int]] = {kind: {} for kind in Kind}
        self._add_text("title", title, _pieces(title), 0)
        letters = f" {' '.join(tokens(title.lower()))} "
        self.add(Kind.TITLE_LETTERS, (letters[start : start + 4] for start in range(len(letters) - 3)))
        for line in lines:
            self._add_line(line)

    def add(self, kind: Kind, texts: Iterable[str], line: int = 0) -> None:
        self._note(kind, _terms(kind, texts), line)

    def add_error(self, error: str) -> None:
        self._note(Kind.ERROR, [error_term(error)], 0)
        words = masked(error)
        self.add(Kind.ERROR_WORDS, [*words, *map(" ".join, pairwise(words))])

    def words(self) -> bytes:
        kept = sorted(islice(dict.fromkeys(chain(*self._words.values())), MAX_WORDS))
        words = np.zeros(len(kept), WORD)  # zeroed, so that the padding is the same every time
        words["term"] = kept
        words["line"] = list(map(self._lines[Kind.WORD].get, kept))
        for field, found in self._words.items():
            words[field] = [count if count < 255 else 255 for count in map(Counter(found).get, kept, repeat(0))]
        return words.tobytes()

    def clues(self) -> bytes:
        lines: dict[int, int] = {}
        for kind, found in self._lines.items():
            if kind != Kind.WORD:
                lines.update(islice(found.items(), _LIMITS.get(kind, _DEFAULT_LIMIT)))
        kept = sorted(lines)
        clues = np.empty(len(kept), CLUE)
        clues["term"], clues["line"] = kept, list(map(lines.get, kept))
        return clues.tobytes()

    def _add_line(self, line: Line) -> None:
        pieces = _pieces(line.text)
        if pieces.masked:
            kind = Kind.PROSE_LINE if line.is_prose else Kind.CODE_LINE
            key = term(kind, " ".join(pieces.masked))
            self._note(kind, [key], 0)
            self._add_text("prose" if line.is_prose else "code", line.text, pieces, 0 if line.error else key)
        if pieces.versions:
            self.add(Kind.VERSION, pieces.versions)

    def _add_text(self, field: str, text: str, pieces: _Pieces, line: int) -> None:
        words, names = pieces.words, pieces.names
        self._words[field] += words
        self._note(Kind.WORD, words, line)
        if names:
            self.add(Kind.CODE_NAME, names, line)
        if len(self._lines[Kind.CODE_PAIR]) < _LIMITS[Kind.CODE_PAIR]:
            for code in [text] if field == "code" else _CODE_SPAN.findall(text):
                self.add(Kind.CODE_PAIR, map(" ".join, pairwise(["", *_CODE_TOKEN.findall(code)])), line)
        if field != "code":
            self.add(Kind.NAME, names, line)
            self._note(Kind.PAIR, pairs(words), line)

    def _note(self, kind: Kind, terms: Iterable[int], line: int) -> None:
        lines = self._lines[kind]
        for each in terms:
            if lines.setdefault(each, line) != line:
                lines[each] = 0


def pairs(words: Sequence[int]) -> list[int]:
    """In either order: "parser crashes" meets "crash in the parser"."""
    top = Kind.PAIR << KIND_SHIFT
    return [top | (first * second >> 12) % (1 << KIND_SHIFT) for first, second in pairwise(words)]
