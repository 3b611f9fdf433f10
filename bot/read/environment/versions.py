"""What a version looks like, and how two compare."""

import re

_SUFFIX = (
    r"(?:[-._]?(?:alpha|beta|rc|dev|post|pre|preview|nightly|canary|next|snapshot|insider)"
    r"(?:[-.]?\d{1,14})?(?![a-z])|(?:[abpu]|(?<=\.0)_|-m)\d{1,4}(?![a-z\d])){0,2}"
    r"(?:\+(?:cu(?=\d)|rocm|cpu)[\d.]{0,5}(?<!\.))?"
)
DOTTED = rf"(?i:\d{{1,4}}(?:\.\d{{1,10}}){{1,4}}(?!\d)(?:\.x\b)?{_SUFFIX})"
ANY = rf"(?:{DOTTED}|\d{{1,4}}(?:\.[xX]\b|u\d{{1,3}}\b|(?![\w]|\.\d)))"  # also "17", "2.x" and "8u292"

_RELEASE = re.compile(r"\d+(?:\.\d+)*")


def release(version: str) -> tuple[int, ...]:
    """The leading numbers, for ordering: (2, 1, 0) for "2.1.0rc1"."""
    numbers = _RELEASE.match(version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def series(version: str) -> str:
    """The line of releases that a version belongs to: "2.1" for "2.1.0rc1"."""
    return ".".join(version.split(".")[:1] + [str(number) for number in release(version)[1:2]])
