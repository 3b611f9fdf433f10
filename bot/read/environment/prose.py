"""Reads names with versions in running text: "pandas 2.1.4", "tensorflow=1.0.0", "version 3.8 of Python"."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from ...domain.version import ANY, DOTTED, release
from ...text.deferred import deferred
from .clues import Clue, prose_trust
from .names import EVERYDAY, KNOWN_NAME, could_be_package, has_majors, known, package_clues, plausible
from .systems import system_in
from .text import Text


class Mention(NamedTuple):
    name: str
    version: str
    start: int
    end: int


_START = r"(?<![a-z\d_.@-])(?!(?<=cuda/)cudnn(?: ver|:))"
_BETWEEN = (
    r"(?P<between>(?:'s)?(?:[ _-]?(?:version|ver\.?|release|的?版本|の?バージョン|버전)(?: ?\([a-z ?]{1,40}\))?)?"
    r"(?: (?:is|are|was|at|both|es|est|ist|to|gpu|cpu|nightly|stable|sdk|lts)\b|[是为は]){0,2}(?: version)?"
    r"[ \t]{0,2}(?:==?|[:@(-]|(?<=tf)\.)?[ \t]{0,2}[\"']?(?:[vr]\.?)?)"
)
_NOT_A_MEASURE = (
    r"(?![%>\d]|[:,/]\d{3}| ?(?:[kmgt]i?b|ms|s|secs?|seconds?|minutes?|hours?|days?|times|x|fps|bits?)\b"
    r"|(?<!\.\d)(?<!\.\d\d) ?(?:gpus?|cores)\b)"
)
_KNOWN = deferred(rf"{_START}(?P<name>{KNOWN_NAME}){_BETWEEN}(?<!\d)(?P<version>{ANY}){_NOT_A_MEASURE}", re.A)
_HAS_A_DIGIT = deferred(r"^[^\d\n]*+\d.*", re.M)
_REVERSED = deferred(rf"version (?P<version>{DOTTED}) of (?:the )?(?P<name>[a-z][\w.-]{{0,40}}\w)", re.A)
_ANY_DOTTED = deferred(rf"[ =@]v?(?!\d+\.\d+\.\d+\.\d)({DOTTED}){_NOT_A_MEASURE}")
_NAME_BEFORE = deferred(
    r"(?:^|(?P<cue>\b(?:using|use|with|on|running|run|in|of|to|and|install(?:ed)?|have|under|for)|[,;:(+*./-])) ?"
    r"(?<![\w.-])(?P<name>@?[a-z](?:[\w./-]{0,40}[a-z\d])?)(?: version| ?=?)$",
    re.A,
)
_CALLED_VERSION = deferred(r"(?P<cue>\b(?:the|my|our) (?:[a-z]+ )?)(?P<name>[a-z][\w-]{2,40}) version$", re.A)
_NAMING = deferred(r"(?:\b(?:using|with|on|and|running)|\d,) $")
_ENDS_ITEM = deferred(r"[,;)]|\.?$|\.\s| (?:and|on|with|/) ", re.M)
_MOST_UNLISTED = 200


def mentions(text: Text) -> list[Mention]:
    """Each package that is named with a version, in the order of the text."""
    words = text.words
    found: dict[int, Mention] = {}
    for match in (each for line in _HAS_A_DIGIT.finditer(words) for each in _KNOWN.finditer(words, *line.span())):
        name = known(match["name"]) or match["name"]
        version = match["version"]
        if plausible(name, version) and _is_meant(match, name):
            found[match.start("version")] = Mention(name, version, *match.span())
    for match in _REVERSED.finditer(words):
        if reversed_name := known(match["name"]):
            found[match.start("version")] = Mention(reversed_name, match["version"], *match.span())
    ends = {mention.end for mention in found.values()}
    for match in islice(_ANY_DOTTED.finditer(words), _MOST_UNLISTED):
        if match.start(1) not in found and (mention := _unlisted(text, match, ends)):
            found[match.start(1)] = mention
            ends.add(mention.end)
    return [found[position] for position in sorted(found)]


def prose_clues(words: str, found: list[Mention]) -> Iterator[Clue]:
    for name, version, start, end in found:
        if trust := prose_trust(words, start, end):
            yield from package_clues(name, version, trust)


def _is_meant(match: re.Match[str], name: str) -> bool:
    between, version = match["between"], match["version"]
    if "." not in version:
        # "cuda:0" is a device, "python3 x.py" a command, and "tf2" a family.
        glued = not between and name in ("cuda", "cudnn", "java", "node", "dotnet", "vue", "qt")
        return (
            glued
            or (match["name"], between) == ("otp", "-")
            or (between.strip(" v") in ("", "version", "version:", "sdk") and between != "")
        )
    if match["name"] in EVERYDAY:
        is_named = _NAMING.search(match.string, max(0, match.start() - 10), match.start()) or has_majors(name)
        return version.count(".") > 1 or "v" in between or bool(is_named and "to" not in between)
    return True


def _unlisted(text: Text, version: re.Match[str], ends: Collection[int]) -> Mention | None:
    """A name that is in no list, where the sentence leaves little doubt. `ends` are those of other mentions."""
    before = text.words[max(0, version.start() - 70) : version.start()].rpartition("\n")[2]
    found = _NAME_BEFORE.search(before) or _CALLED_VERSION.search(before)
    if not found or not could_be_package(name := found["name"]) or known(name) or system_in(name):
        return None
    offset = version.start() - len(before)
    if len(release(version[1])) < 3:  # "rate 0.1" reads the same, so it takes more
        cue = offset + found.start()
        continues_a_list = found["cue"] in (",", "/", "+", "and") and (cue in ends or cue - 1 in ends)
        is_imported = any(f"{lead}{name}" in text.full for lead in ("-packages/", "node_modules/", "import "))
        if not (is_imported or (continues_a_list and _ENDS_ITEM.match(text.words, version.end()))):
            return None
    return Mention(name, version[1], offset + found.start("name"), version.end())
