"""Operating systems, named the same however they were spelt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ...domain.resources import read_data
from ...text.deferred import deferred
from ...text.forms import field_name
from .clues import Clue, Trust, lead_in, prose_trust
from .names import any_of, squeezed


@dataclass(frozen=True, slots=True)
class System:
    name: str
    family: str
    version: str  # a pattern, which is compiled once the system is named
    codenames: dict[str, str]


_FILLER = (
    r"(?:-1[01](?=-10\.))?"  # Python's "Windows-10-10.0.22631"
    r"(?:[ \t:_/(\[,=\"'-]{0,3}(?:gnu/linux|linux|release|kernel|version|ver\.?|os|lts|pro|home|enterprise|build"
    r"|x64|x86[_-]64|arm64|amd64|(?:64|32)[ -]?bits?)\b){0,4}?[ \t:_(=\"'-]{0,3}v?"
)
_NUMBER = r"\d{1,2}(?:\.\d{1,4}){0,2}"
_ENDS = r"(?:(?<=\d{5})\.\d+|\.20\d{6}[\w.]*+)?(?!\d|\.\d|[ -]?(?:bits?|gb|times|inch)\b|(?!lts|x64|pro)[a-z])"
_DATA = read_data("environment/systems.yml")
_SYSTEMS = {
    name: System(
        name,
        entry.get("family", "Linux"),
        f"{_FILLER}({entry.get('version', _NUMBER)}){_ENDS}",
        entry.get("codenames", {}),
    )
    for name, entry in _DATA.items()
}
_EVERYDAY = {spelling: name for name, entry in _DATA.items() for spelling in entry.get("everyday", [])}
_SPELLINGS = {spelling: name for name, entry in _DATA.items() for spelling in entry["spellings"]} | _EVERYDAY
_BY_SPELLING = {squeezed(spelling): _SYSTEMS[name] for spelling, name in _SPELLINGS.items()}
# A name that derived systems share belongs to the one listed first.
_CODENAMES = {squeezed(code): (s, code) for s in reversed(_SYSTEMS.values()) for code in s.codenames}
_ANY_CODENAME = any_of(code for _, code in _CODENAMES.values())
_MAC_RELEASE = any_of(_SYSTEMS["macOS"].codenames)

_NAME = deferred(
    rf"(?<![a-z\d.])(?:{any_of(_SPELLINGS)}(?![a-z])|{_MAC_RELEASE}(?= \(?[12]\d\.\d)|(?<=\b[oi]n ){_MAC_RELEASE}\b)"
)
_CODENAME = deferred(rf"[ :(\"'-]{{0,3}}({_ANY_CODENAME})\b\)?")
_LONE_CODENAME = deferred(rf"\b({_ANY_CODENAME})\b")
_COMPILER_BUILD = deferred(r" \d+\.\d+\.\d+-\d")  # "gcc (Ubuntu 11.4.0-1ubuntu1)"
_RUNS_ON = deferred(
    r"(?:\b(?:on|under|using|use|running|in|os(?: is)?|system (?:is|ist)"
    r"|sistema [eé]s?|sous|sur|unter|auf|en|em)|环境|系统):? ?"
    r"(?:(?:a|an|my|our|both|the latest) )?(?:(?:m[1-5]|intel|arm|64[ -]bit|x64) )?$|\[x\] $|(?:^|[,(\[]|^[*-]) ?$",
    re.A,
)
_PRODUCT = deferred(
    r" ?(?:studio|toolchain|sdk|ndk|gradle|forms|terminal|defender|api|subsystem|address)\b|[._:/=-]\w|::"
)
_ENDS_ITEM = deferred(r" ?(?:$|[,()\]]|x64|x86|arm64|64|(?:pro|air|m[1-5]|unstable|rolling|testing|lts)\b)", re.M)
_MACHINE = deferred(r" (?:container|vm|machine|box|laptop|workstation)\b")
_SCREEN_WINDOWS = deferred(r"windows|Windows (?:are|do|don't|get|have|open|close|keep|not)\b")
_WINDOWS_KERNELS = {"5.1": "XP", "6.0": "Vista", "6.1": "7", "6.2": "8", "6.3": "8.1", "10.0": "10"}
_NAMED_VERSIONS = {"xp": "XP", "vista": "Vista"}
_A_RELEASE = deferred(r"\d\.\d")
_MOST_MENTIONS = 200
_FIRST_WINDOWS_11 = 22000


def system_in(answer: str) -> str | None:
    """The system that the answer to "Which OS?" names."""
    found = [_read(answer, mention) for mention in _NAME.finditer(answer)]
    if found:
        best = found[0][0]
        for other, _ in found[1:]:
            best = other if narrows(other, best) else best
        return best
    if code := _LONE_CODENAME.search(answer):
        return _describe(_CODENAMES[squeezed(code[1])][0], answer, code.start())[0]
    ubuntu = re.match(r"(?:1[2468]|2[02468])\.04(?:\.\d)?\b", answer)
    return f"Ubuntu {ubuntu[0]}" if ubuntu else None


def system_clues(words: str) -> Iterator[Clue]:
    mentions = list(islice(_NAME.finditer(words), _MOST_MENTIONS))
    is_the_only = sum(mention[0] not in _EVERYDAY or mention[0] == "mac" for mention in mentions) == 1
    for mention in mentions:
        value, end = _read(words, mention)
        if value.startswith(("Ubuntu", "Debian", "Red Hat")) and _COMPILER_BUILD.match(words, mention.end()):
            continue
        in_a_name = words[mention.start() - 1 : mention.start()] in ("-", "_", "/")
        if end == mention.end() and (in_a_name or not _is_where_it_runs(words, mention)):
            continue
        if trust := prose_trust(words, mention.start(), end):
            # In "2.8 on Linux works, but 3.1 does not", the version differs, and the system is the same.
            if trust == Trust.WORKING and is_the_only and _A_RELEASE.search(lead_in(words, mention.start())):
                trust = Trust.HINT
            yield Clue("os", value, min(trust, Trust.HINT) if in_a_name or end == mention.end() else trust)


def title_clues(title: str) -> Iterator[Clue]:
    """A title that names one system is about that system, in whatever language."""
    lower = title.lower()
    if len(lower) != len(title):
        return
    # "Windows" without its capital, or with a verb of its own, is what programs open.
    named = [m for m in _NAME.finditer(lower) if m[0] not in _EVERYDAY and not _SCREEN_WINDOWS.match(title, m.start())]
    named = [
        m
        for m in named
        if not _PRODUCT.match(lower, m.end()) and lower[m.start() - 1 : m.start()] not in ("-", "_", "/")
    ]
    if len(named) == 1 and (trust := prose_trust(lower, *named[0].span())):
        yield Clue("os", _read(lower, named[0])[0], min(trust, Trust.HINT))


def goes_by(value: str, name: str) -> bool:
    """Whether `name` is some words of the system, or its family, as "linux" is of "Ubuntu 22.04"."""
    system = _SYSTEMS.get(split_system(value)[0])
    return f" {field_name(name)} " in f" {field_name(value)} {field_name(system.family) if system else ''} "


def could_go_by(name: str) -> bool:
    """Whether any system that can be read from a report does."""
    releases = (system_in(name.lower() + rest) or "" for rest in ("", ".1", ".1.1"))  # "macos 10" takes in 10.15
    return any(goes_by(value, name) for value in (*_SYSTEMS, *releases))


def system_names() -> list[str]:
    return [name.lower() for name in _SYSTEMS]


def is_phone(value: str) -> bool:
    system = _SYSTEMS.get(split_system(value)[0])
    return bool(system and system.family in ("Android", "iOS"))


def narrows(value: str, other: str) -> bool:
    """Whether `value` says the same as `other` more exactly, as "Ubuntu 22.04" does for "Linux"."""
    name, version = split_system(value)
    other_name, other_version = split_system(other)
    if other_name == "Linux" and name != "Linux":
        return _SYSTEMS[name].family == "Linux"
    return name == other_name and version != other_version and f"{version}.".startswith(f"{other_version}.".lstrip("."))


def split_system(value: str) -> tuple[str, str]:
    """The name and version in a value such as "macOS 14 (Sonoma)". The version may be empty."""
    plain = value.partition(" (")[0]
    name, _, version = plain.rpartition(" ")
    return (name, version) if version[:1].isdigit() or version.lower() in _NAMED_VERSIONS else (plain, "")


def _is_where_it_runs(words: str, mention: re.Match[str]) -> bool:
    """For a name with no version, which is as often a topic or part of a product's name."""
    if _PRODUCT.match(words, mention.end()):
        return False
    if _MACHINE.match(words, mention.end()) and mention[0] != "arch":
        return True
    lead = _RUNS_ON.search(lead_in(words, mention.start())[-40:])
    if lead and lead[0].strip(" ,([*-"):
        return mention[0] not in _EVERYDAY or (lead[0].startswith("on") and not mention[0].startswith("win"))
    return bool(lead and mention[0] not in _EVERYDAY and _ENDS_ITEM.match(words, mention.end()))


def _read(text: str, mention: re.Match[str]) -> tuple[str, int]:
    if squeezed(mention[0]) not in _BY_SPELLING:  # a release's name, as in "Sonoma 14.2"
        return _describe(_CODENAMES[squeezed(mention[0])][0], text, mention.end())
    return _describe(_BY_SPELLING[squeezed(mention[0])], text, mention.end())


def _describe(system: System, text: str, end: int) -> tuple[str, int]:
    """The system with the version that follows at `end`, and where that stops."""
    code = _CODENAME.match(text, end)
    codename = _CODENAMES[squeezed(code[1])][1] if code else ""
    if code and codename in system.codenames:
        end = code.end()
    if version := re.compile(system.version, re.A).match(text, end):
        return _titled(system.name, version[1]), version.end()
    if codename in system.codenames:
        return f"{system.name} {system.codenames[codename]} ({codename.title()})", end
    return _titled(system.name, ""), end


def _titled(name: str, version: str) -> str:
    if name == "Darwin":
        return f"macOS (Darwin {version})" if version else "macOS (Darwin)"
    if name == "Ubuntu" and len(version) == 4:
        return f"Ubuntu {version[:2]}.{version[2:]}"
    if name == "Windows" and version.count(".") == 2:
        kernel, _, build = version.rpartition(".")
        return f"Windows {'11' if int(build) >= _FIRST_WINDOWS_11 else _WINDOWS_KERNELS[kernel]} ({version})"
    return f"{name} {_NAMED_VERSIONS.get(version, version)}".strip()
