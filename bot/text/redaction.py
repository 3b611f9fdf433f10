"""Repeats of a stranger's text only what is known to be safe, and puts a gap for the rest.

Any word of an error may be a secret, so `redacted` keeps only wording that many other reporters' errors have too.
Titles and the names in a trace would be useless that way, so they keep whatever has the shape of a word or a name.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ..domain.resources import MODELS
from .deferred import deferred
from .masking import MASK, is_random, masked, syllables

GAP = "…"
LONGEST = 1000  # characters that are read
VOCABULARY_FILE = MODELS / "quoting" / "vocabulary.txt"
MIN_RUN = 3  # words; two common ones often meet in a passphrase by chance
MAX_GAPS = 3
REACH = 4  # words after "password" that may be its value, in a title

_QUOTES = "\"'`“”„‘’‚«»‹›「」『』"
_WORD = deferred(rf"(?=\S)((?:[(\[{{<]|(?:\b[bru])?[{_QUOTES}]){{0,4}})(\S+?)([)\]}}>{_QUOTES}.,:;!?]{{0,4}})(?!\S)")
_QUOTED_WORDS = deferred(rf"(?<!\w)([bru]?[{_QUOTES}])(?=[^\s{_QUOTES}]+ )(?:[^{_QUOTES}]|(?<=\w)['’](?=\w))+")
_LABEL = deferred("error|exception|fatal|panic|warning")
_NUMBERS = deferred(r"(?<![\w.])\d++(?:,? \d++)+")
_OPERATOR = deferred(r"[<>=!]=|[-<>=:|]|&&|\|\||->")
_ERROR_TYPE = deferred(r"(?:[a-z_]+\d?(?:\.|::))*(?:[A-Z][A-Za-z]*(?:Error|Exception|Warning)|SIG[A-Z]{3,6})")
_LINKER_NAME = deferred(r"[\w.+-]+\.(?:so(?:\.\d{1,3})*|dll|dylib|pyd)|_?_Z[NTS]\w+|[A-Z]+_\d(?:\.\d\d?){1,3}")
# What follows these is suspect even if its words are common.
_ANNOUNCES = deferred(
    r"(?i)pass(?:w|phrase|code)|\b(?:pwd|(?-i:PIN)|passe|senha|clave)\b|secret|mnemonic|kennwort|contraseña|wachtwoord|hasło"
    r"|парол|密码|密碼|パスワード|비밀번호"
)
_NAMES_A_VALUE = {"=", "account", "basic", "bearer", "key", "login", "token", "user", "username"}

_VERSION = deferred(
    r"(?!(?:\d{1,3}\.){3}\d{1,3}$|\d+\.\d{3,4}\.\d{4}$)"  # an address or a phone number
    r"v?\d{1,4}(?:\.\d{1,5}){1,3}(?:[.+-]?[a-z]{1,7}\d{0,8}){0,2}"
)
_CODE_FILE = deferred(
    r"[\w.+-]+\.(?:so(?:\.\d+)*|dll|dylib|exe|node|jar|py[dxi]?|[ch](?:c|pp|xx|uh?)?|mm?|[mc]?[jt]sx?|go|rs|rb|lua"
    r"|java|kt|scala|cs|php|dart|swift|exs?|erl|jl|R|hs|p[lm]|sh|ps1|vue)(?::\d+){0,2}"
)
_GO_FUNCTION = deferred(r"[a-z]\w*\.(?:\(\*?\w+\)\.\w|[A-Z][a-z])[\w.]*")  # after its import path
_ADDRESS = deferred(
    r"""(?<![\w.+-])[a-z][\w+.-]*+://\S+
      | (?<![^\s(\[=,"'`])(?:[A-Za-z]:|~|…|\.\.?)?[/\\][^\s"'`]++(?:\ [^\s/\\]++[/\\]\S*+)*+  # even through "Ann Lee/"
      | (?<![^\s(\[=,"'`])[^\s(\[=,"'`@]++@(?!v?\d+\.\d+(?:\.\d+)?(?![.\d])|latest)\S+
      | (?<![\w.-])(?:[a-z0-9-]++\.)+(?:com|org|net|io|dev|app|cloud|local|internal|lan)(?![\w(-]|\.\w)(?:[:/]\S+)?
      | (?<![\w:])(?=[a-fA-F:]*\d)(?:[\da-fA-F]{0,4}:){2,7}[\da-fA-F]{1,4}(?![\w:])  # IPv6 or hardware""",
    re.VERBOSE,
)
_IN_GROUPS = deferred(
    r"""(?<![A-Za-z\d_.-]) (?!CVE-)
        (?: (?:[A-Z]{2}\d\d\ (?:[A-Z]{4}\ )?|\+|\()? \d(?:[ ()/–-]{0,2}\d){6,}+ (?!\.\d)  # an account, card or phone
          | [A-Z\d]{3,}+ (?:-[A-Z\d]{3,}+){2,} )  # a licence key""",
    re.VERBOSE,
)
_ASSIGNED = deferred(r"""( = |(?<![=<>!~])=(?![=>]))(?:"[^"]*"|'[^']*'|\S*[^\s"'`,;:)\]])""")
_ATOM = deferred(r"\w(?:[\w.+/\\-]*\w)?", re.ASCII)


class Word(NamedTuple):
    """What stands between two spaces."""

    before: str  # brackets and quotation marks
    text: str
    after: str  # those, and punctuation

    @property
    def key(self) -> str:
        """As the vocabulary has it. An index or a count of one or two digits is the same word as any other."""
        return "0" if len(self.text) <= 2 and self.text.isdigit() else self.text.lower().replace("’", "'")


def split_words(text: str) -> list[Word]:
    return [Word(*parts) for parts in _WORD.findall(text[:LONGEST])]


def redacted(message: str, known: Collection[str] = ()) -> str:
    """An error as a comment may show it: its type, runs of common wording, and the `known` words, in lower case."""
    words = _message_words(message)
    is_safe = [_is_known(word, known) for word in words]
    for run in _common_runs(words):
        starts_clause = run[0] == 0 or bool(words[run[0] - 1].after)
        ends_clause = run[-1] == len(words) - 1 or bool(words[run[-1]].after)
        if len(run) >= MIN_RUN or (len(run) > 1 and starts_clause and ends_clause):
            is_safe[run[0] : run[-1] + 1] = [True] * len(run)
    # By itself, a frame's or a sign's everyday word is as likely to be part of a value.
    beside = [False, *is_safe, False]
    for place, word in enumerate(words):
        if word.key.isalpha() and word.key in _vocabulary() and not _is_known(word, ()):
            is_safe[place] &= beside[place] or beside[place + 2] or len(words) == 1
    if words and _LABEL.fullmatch(words[0].key):
        is_safe[0] = True
    # Beyond a few gaps, what is left reads as noise.
    *parts, rest = _joined(words, is_safe).split(GAP, MAX_GAPS)
    return GAP.join([*parts, rest if len(parts) < MAX_GAPS else ""])


def common_words(message: str, known: Collection[str] = ()) -> str:
    """An error for a search, a log or a draft, which are not published: common words stay in any order."""
    words = _message_words(message)
    is_safe = [
        (word.key in _vocabulary() or _is_known(word, known)) and not (word.text.isdigit() or _is_quoted(word))
        for word in words
    ]
    for place, (first, second) in enumerate(pairwise(words), 1):
        if first.key in _NAMES_A_VALUE or first.text.startswith("-"):
            is_safe[place] &= _is_common_pair(first, second)
    return _joined(words, is_safe)


def type_alone(message: str) -> str:
    """Such as "KeyError: …", or nothing if the error does not start with a type."""
    kind = message.partition(": ")[0]
    return f"{kind}: {GAP}" if _is_known(Word("", kind, ":"), ()) else ""


def is_telling(quote: str) -> bool:
    """Whether enough is left of an error to be worth reading."""
    words = [word for word in split_words(quote) if re.search(r"\w", word.text)]
    return len(words) >= max(MIN_RUN * quote.count(GAP), 1) + quote.startswith(GAP)


def redacted_name(name: str) -> str:
    """A function, package or version, without addresses, assigned values, long numbers and generated tokens."""
    name = _ADDRESS.sub(lambda match: file_name(match[0]), masked(name[:LONGEST]).replace(MASK, GAP))
    name = _ASSIGNED.sub(rf"\1{GAP}", _IN_GROUPS.sub(GAP, name))
    return _closed_up(_ATOM.sub(lambda match: match[0] if _is_name(match[0]) else file_name(match[0]), name))


def redacted_title(title: str) -> str:
    """As a name, and without uncommon words that are quoted, follow "password" or end in a number."""
    words = split_words(redacted_name(title))
    shown = []
    for place, word in enumerate(words):
        is_announced = any(_ANNOUNCES.search(each.text) for each in words[max(place - REACH, 0) : place])
        is_value = word.text.isalnum() and _is_quoted(word)
        is_suspect = is_announced or is_value or re.fullmatch(r"[^\W\d_][^\W\d_A-Z]{4,}\d+", word.text)
        is_common = word.key in _vocabulary() or _VERSION.fullmatch(word.text)
        shown.append(word._replace(text=GAP) if is_suspect and not is_common else word)
    return _closed_up(" ".join(map("".join, shown)))


def file_name(address: str) -> str:
    """Of a path or address, only the name of a library, source file or function says something about the program."""
    path = address.rstrip(".,:;)]")
    *folders, name = re.split(r"[/\\]", re.split(r"[?#]", path)[0])
    is_kept = (
        folders and (_CODE_FILE.fullmatch(name) or _GO_FUNCTION.fullmatch(name)) and _is_name(name.partition(":")[0])
    )
    return (f"{GAP}/{name}" if is_kept else GAP) + address[len(path) :]


def _message_words(message: str) -> list[Word]:
    """Without numbers in groups, several words in quotation marks, and all that follows "password"."""
    message = _NUMBERS.sub(GAP, _IN_GROUPS.sub(GAP, message[:LONGEST]))
    words = split_words(_QUOTED_WORDS.sub(lambda match: match[1] + GAP, message))
    for place, word in enumerate(words[:-1]):
        if _ANNOUNCES.search(word.text) and not _ERROR_TYPE.fullmatch(word.text):
            return [*words[: place + 1], Word("", GAP, "")]
    return words


def _common_runs(words: Sequence[Word]) -> Iterator[list[int]]:
    """The words' places, cut wherever two neighbours are no common pair."""
    run = [0]
    for place, (first, second) in enumerate(pairwise(words), 1):
        if not _is_common_pair(first, second):
            yield run
            run = []
        run.append(place)
    if words:
        yield run


def _is_common_pair(first: Word, second: Word) -> bool:
    return second.key in _vocabulary().get(first.key, ())


def _is_known(word: Word, known: Collection[str]) -> bool:
    is_programs = (word.after == ":" and _ERROR_TYPE.fullmatch(word.text)) or _LINKER_NAME.fullmatch(word.text)
    return word.key in known or bool(is_programs and _is_name(word.text))


def _is_quoted(word: Word) -> bool:
    return bool(set(word.before) & set(_QUOTES) and set(word.after) & set(_QUOTES))


def _joined(words: Sequence[Word], is_safe: Sequence[bool]) -> str:
    parts: list[str] = []
    for safe, pairs in groupby(zip(words, is_safe, strict=True), key=lambda pair: pair[1]):
        run = [word for word, _ in pairs]
        if safe or (parts and len(run) == 1 and _OPERATOR.fullmatch(run[0].text)):
            parts += map("".join, run)
        elif len(run) == 1 and _is_quoted(run[0]):
            parts.append(run[0].before + GAP + run[0].after)
        else:
            parts.append(GAP + re.sub("[^.,:;]", "", run[-1].after)[-1:].strip("."))
    return " ".join(parts)


def _closed_up(text: str) -> str:
    return re.sub(rf"{GAP}(?: ?{GAP})+", GAP, text)


def _is_name(atom: str) -> bool:
    if _VERSION.fullmatch(atom) or re.fullmatch(r"_?_Z\w+|0x0+", atom):
        return True
    is_address = re.fullmatch(r"[\d.]{7,}", atom)
    parts = re.findall("[A-Za-z0-9]+", atom)
    is_base64 = re.search("[+/]", atom) and re.search("[a-z][A-Z].*[a-z][A-Z]", atom) and is_random("".join(parts))
    return not (is_address or is_base64) and all(map(_is_readable, parts))


def _is_readable(part: str) -> bool:
    is_hex = re.fullmatch(r"(?:0x)?(?=.*\d)[0-9a-fA-F]{7,}", part)
    unspeakable = (run for run in syllables(part) if len(run) >= 16 and len(re.findall("(?i)[aeiou]", run)) < 5)
    return not (is_hex or is_random(part) or any(unspeakable) or re.search(r"\d{6}|[a-z]{24}|[A-Z]{24}", part))


@cache
def _vocabulary() -> dict[str, frozenset[str]]:
    """Each common word, with the words that commonly follow it in an error."""
    lines = (line.split() for line in VOCABULARY_FILE.read_text(encoding="utf-8").splitlines())
    return {word: frozenset(followers) for word, *followers in lines if word != "#"}
