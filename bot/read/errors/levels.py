"""Reads a log's line by its general shape: a level among times, threads and loggers in any order, then the message."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...text.deferred import deferred
from ..rules import Rule


class Levels(NamedTuple):
    lines: Rule  # those that may have one of them
    group: str  # theirs in `_LEVEL`


class LogLine(NamedTuple):
    start: int
    end: int
    message: str


_SEVERE = "error err eror erro severe critical crit fatal fata ftl emerg"
_MILD = "warning warn wrn info inf information notice deprecated debug dbg trace verbose fixme"


def _levels(names: str, letters: str, group: str) -> Levels:
    stems = {name[:3] if len(name) == 3 else name[:4] for name in names.split()}
    signs = [spelling for stem in stems for spelling in (stem, stem.title(), stem.upper())]
    signs += [form.format(letter) for letter in letters for form in ("{}/", "[{}", " {} ", "{}: ", "{}0", "{}1", "{}2")]
    return Levels(Rule(signs, r"^.+"), group)


SEVERE = _levels(_SEVERE, "EF", "severe")
MILD = _levels(_MILD, "WID", "mild")

# A level of one letter counts only in the layouts of glog, logcat and their like.
_LETTER = r"(?=\d{4,8}\ \d\d:|/[\w.$-]{1,40}\ *[(:]|(?<=\[.)[\] ]|(?<=[\d:]\ .)\ \S+\ ?[:\]]|(?<=^W):)"
_LEVEL = deferred(
    rf"""
    (?: (?<![^\s\[(<|:/="*-]) | (?<=\.)(?=[A-Z]{{4,8}}:\ ) )
    (?: (?P<severe> (?i:{_SEVERE.replace(" ", "|")}) (?![\w/]|[.-]\w) | [EF]{_LETTER} )
      | (?P<mild> (?:(?i:{_MILD.replace(" ", "|")}) | [A-Z]\w{{1,60}}Warning) (?![\w/]|[.-]\w) | [WID]{_LETTER} ) )
    """,
    re.VERBOSE,
)
_LONGEST_HEADER = 260
_TIME = deferred(r"\d:\d\d|\d{4}[-/]\d\d|^\W*[\da-f]{4}:$|\[ *\d+\.\d+\]")
_TIME_FOLLOWS = deferred(r" +(?:[\d/-]{8,10}[ T])?\d\d:\d\d:\d\d")
_BRACKETED = r"\[[^\[\]]{0,100}(?:\[[^\[\]]{0,60}\][^\[\]]{0,60})?\]|\([^()]{0,80}\)|<[^<>]{1,60}>"
# What is left of a header without these is the words of a sentence, or a host's or a logger's plain name.
_NO_WORDS = deferred(
    rf"""
      {_BRACKETED} | \[[^\]]*$ | \w+="[^"]*" | (?<!\S)(?=\S*?(?:[\d_=/\\:]|\w\.(?:\w|$)|\w-\w))\S+ | \w+\ +\|
    | \b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[A-Z]{{2,4}}|[ap]m|npm)\b
    """,
    re.VERBOSE,
)
_SET_APART = deferred(r" *[\])>|:!\t\"]|  | \[| - ")
_KEYED = deferred(r'\b(?:level|lvl|severity)"?[=:] ?"?$', re.IGNORECASE)
_VALUE = deferred(r'\b(?:msg|message|err|error)"?[=:] ?"((?:[^"\\]|\\.)+)', re.IGNORECASE)
_REST_OF_HEADER = deferred(
    rf"""
    (?: (?:{_BRACKETED}) (?![\w.]) | [\s:|*!>\])-]++ | \d[\d:.,/#@TZ+-]*+ (?=[\s\]:])
      | [\w./\\:-]{{1,200}}:\d+\]                                 # a place in a file
      | [\w$]++ (?:(?:\.|::?)[\w$]++)++ (?<!Error)(?<!Exception) (?=:?\s+[-:|\[A-Z]|:\ ) # a logger
      | \w++ (?=\ +[-|]\ |:\d|\|)
    ){{0,24}}
    """,
    re.VERBOSE,
)
_GRAVER = deferred(r":\ task |.{0,20}?(?:\bFATAL|\bERROR\b|Error in )")  # a wrapper's level, before its child's


def log_lines(text: str, levels: Levels) -> Iterator[LogLine]:
    for match in levels.lines.matches(text):
        line = match[0]
        level = _LEVEL.search(line, 0, _LONGEST_HEADER)
        if level and level["mild"] and _GRAVER.match(line, level.end()):
            level = _LEVEL.search(line, level.end(), _LONGEST_HEADER) if levels is SEVERE else None
        if level and level[levels.group] and _is_in_header(level):
            yield LogLine(match.start(), match.end(), _message(level))


def _is_in_header(level: re.Match[str]) -> bool:
    name, before = level[0], level.string[: level.start()]
    if _KEYED.search(before):
        return "=" in before or _VALUE.search(level.string) is not None
    has_time, is_bracketed = bool(_TIME.search(before)), before.count("[") > before.count("]")
    if len(re.findall(r"[^\W\d]+", _NO_WORDS.sub(" ", before))) > (2 if has_time else 0):
        return False
    if name.isupper() or _TIME_FOLLOWS.match(level.string, level.end()):
        return True
    if before.endswith("npm ") or (has_time and re.search(r"\d[Z\]]?\s+$", before)):
        return True
    is_a_warning = name.endswith(("arning", "Notice", "Deprecated"))
    if not (has_time or is_bracketed or is_a_warning) or level.string.startswith("](", level.end()):
        return False
    return _SET_APART.match(level.string, level.end()) is not None


def _message(level: re.Match[str]) -> str:
    before, rest = level.string[: level.start()], level.string[level.end() :]
    if _KEYED.search(before):
        return ": ".join(_VALUE.findall(level.string))
    if before.count("[") > before.count("]"):
        rest = rest.partition("]")[2]
    elif len(level[0]) == 1 and not re.search(r":\d+\]", rest):  # logcat's tag
        rest = rest.partition(": ")[2]
    header = _REST_OF_HEADER.match(rest)
    return rest[header.end() if header else 0 :]
