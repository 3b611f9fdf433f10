"""What a version looks like, and how two compare."""

import re
from functools import lru_cache
from typing import Annotated

from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator

_SUFFIX = (
    r"(?:[-._]?(?:alpha|beta|rc|dev|post|pre|preview|nightly|canary|next|snapshot|insider)"
    r"(?:[-.]?\d{1,14})?(?![a-z])|(?:[abpu]|(?<=\.0)_|-m)\d{1,4}(?![a-z\d])){0,2}"
    r"(?:\+(?:cu(?=\d)|rocm|cpu)[\d.]{0,5}(?<!\.))?"
)
DOTTED = rf"(?ai:\d{{1,4}}(?:\.\d{{1,10}}){{1,4}}(?!\d)(?:\.x\b)?{_SUFFIX})"
ANY = rf"(?a:{DOTTED}|\d{{1,4}}(?:\.[xX]\b|u\d{{1,3}}\b|(?![\w]|\.\d)))"  # also "17", "2.x" and "8u292"

_NUMBERS = re.compile(r"[vV]?(\d{1,14}(?:\.\d{1,14}){0,7})", re.ASCII)
_UNRELEASED = re.compile(r"[-._]?(?:nightly|canary|next|snapshot|insider|dev|m\d)", re.IGNORECASE)
_LOWEST = Version("0.dev0")


@lru_cache(maxsize=4096)
def parse(version: str) -> Version | None:
    """A suffix that Python's scheme lacks marks a build before the release ("-SNAPSHOT"), or is ignored ("_292")."""
    if not (numbers := _NUMBERS.match(version)):
        return None
    try:
        return Version(Version(version[:60]).public)
    except InvalidVersion:
        return Version(numbers[1] + (".dev0" if _UNRELEASED.match(version, numbers.end()) else ""))


def order(version: str) -> Version:
    """A key for sorting. What is no version comes first."""
    return parse(version) or _LOWEST


def release(version: str) -> tuple[int, ...]:
    """The leading numbers: (2, 1, 0) for "2.1.0rc1"."""
    parsed = parse(version)
    return parsed.release if parsed else ()


def is_older(version: str, other: str) -> bool:
    """Whether it surely is. "2.1" may stand for any 2.1.x, so it is neither older nor newer than "2.1.3"."""
    first, second = release(version), release(other)
    is_vaguer = len(first) < len(second) and first == second[: len(first)] and not order(version).is_prerelease
    return bool(first and second) and not is_vaguer and order(version) < order(other)


def series(version: str) -> str:
    """The line of releases that a version belongs to: "2.1" for "2.1.0rc1"."""
    return ".".join(version.split(".")[:1] + [str(number) for number in release(version)[1:2]])


def _version(text: str) -> str:
    if not re.fullmatch(rf"v?(?:{DOTTED}|\d{{1,4}})", text, re.IGNORECASE):
        raise ValueError("should be a version, such as 2.13.0")
    return text.lower().removeprefix("v").removesuffix(".x")


VersionText = Annotated[str, AfterValidator(_version)]
