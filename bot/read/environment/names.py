"""The names of runtimes and packages, from models/environment/names.yml."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from ...domain.resources import read_data
from ...domain.version import release
from .clues import Clue, Trust


def squeezed(spelling: str) -> str:
    return spelling.replace(" ", "").replace("-", "").replace("_", "")


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for the longest of the spellings. Branching on the first letter makes it several times faster."""
    branches = []
    for initial, words in groupby(sorted(spellings, key=lambda word: (word[0], -len(word))), key=lambda word: word[0]):
        tails = ("[ _-]?".join(map(re.escape, re.split("[ _-]", word[1:]))) for word in words)
        branches.append(f"{re.escape(initial)}(?:{'|'.join(tails)})")
    return f"(?:{'|'.join(branches)})"


_DATA = read_data("environment/names.yml")
_BUILD_OF: dict[str, str] = {build: name for name, builds in _DATA["builds"].items() for build in builds.split()}
_SPELLINGS: dict[str, str] = {name: name for name in (*_DATA["plain"].split(), *_BUILD_OF)} | {
    spelling: name for name, others in _DATA["spellings"].items() for spelling in (name, *others)
}
_KNOWN = {squeezed(spelling): name for spelling, name in _SPELLINGS.items()}
_MAJORS: dict[str, list[int]] = _DATA["majors"]
_NOT_PACKAGES = frozenset(_DATA["not_packages"].split())
_NOT_A_NAME = re.compile(r"^v\d|^\.|version|#|[._]$|-\.|.@|^[^@]*/|\.(?:whl|py|so|h|cc|cpp|txt|exe|dll)$")
_RESERVED = frozenset({"os", "architecture", "gpu"})

KNOWN_NAME = any_of(_SPELLINGS)
QUESTION_WORDS = frozenset(_DATA["question_words"].split())
EVERYDAY = frozenset(_DATA["everyday"].split())


@lru_cache(maxsize=4096)
def known(spelling: str) -> str | None:
    return _KNOWN.get(squeezed(spelling))


def could_be_package(word: str) -> bool:
    return len(word) > 1 and word not in _NOT_PACKAGES and not _NOT_A_NAME.search(word)


def base_package(name: str) -> str:
    return _BUILD_OF.get(name, name)


def has_majors(name: str) -> bool:
    return name in _MAJORS


def plausible(name: str, version: str) -> bool:
    """Whether the package can have this version. A lone number counts only where releases go by it."""
    name = base_package(name)
    if name not in _MAJORS:
        return "." in version and name not in _RESERVED
    lowest, highest = _MAJORS[name]
    major, *rest = release(version)
    if name == "python" and rest and rest[0] > (7 if major == 2 else 20):
        return False
    if name == "cuda" and major < 9 and rest and rest[0] not in (0, 5):  # a version of cuDNN
        return False
    if "." not in version:  # "node 3" is one of a cluster, and "torch 1" says nothing
        lowest = max(lowest, {"node": 8, "java": 6}.get(name, 2))
    return lowest <= major <= highest


def package_clues(name: str, version: str, trust: Trust) -> Iterator[Clue]:
    if plausible(name, version):
        yield Clue(name, version, trust)
        if name in _BUILD_OF:
            yield Clue(_BUILD_OF[name], version, trust)


@lru_cache(maxsize=256)
def spellings(name: str) -> tuple[str, ...]:
    """All the ways to write a known name, such as "pytorch" and "torch"."""
    return tuple(spelling for spelling, usual in _SPELLINGS.items() if usual == known(name))
