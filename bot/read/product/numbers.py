"""The numbers in a report that may be versions, whose they may be, and the claims that are made of them."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from ...domain.version import DOTTED, release
from ...text.deferred import deferred
from ..environment.names import known
from .names import WORDS

Numbers = tuple[int, ...]
_LINKS = frozenset({"version", "versions", "ver", "ver.", "v", "release", "tag", "is", "was"})
_JOINED = deferred(r"(?:[=@/\\\"']|\w[-_.])v?$|= $")  # as package managers and paths write a version

MOST_NUMBERS = 300
REACH = 100  # characters before a number that are read

NUMBER = deferred(rf"(?=\d)(?<!\d)(?<!\d\.){DOTTED}")
_DIGITS = deferred(r"[0-9][0-9.]*")  # far quicker to find
_A_QUANTITY = deferred(r"\.\d|:\d|%| ?(?:[kmgt]i?b|[mg]hz|m?s|sec(?:ond)?s?|x)\b|[kmg]\b")
_NO_RELEASE = deferred(
    r"[\d.]*?(?:\.99\b|[-.]?(?:dev|nightly|snapshot|canary|git|pre\b)|a(?:0|\d{8})\b"
    r"|(?:rc\d+)?-[1-9]\d*+-g[\da-f]{6}|\+\d++ |\+git|-dirty)"
)
_LEFT_BEHIND = deferred(
    r"\b(?:(?:up|down)grad|updat|mov|migrat|switch|chang)\w+ (?:\S+ ){0,3}from (?:\w+[ -]){0,3}v?$"
    r"|\b(?:pre|post|before|prior to|up to|than|upcoming|previous(?:ly)?|old(?:er)?|earlier)[ -](?:\w+ ){0,2}\(?v?$"
    r"|(?:[<>~^!]=|(?<!-)[<>]) ?v?$"
)
_A_BUILD_NUMBER = deferred(r"\+.*|(?<=\.\d\.\d)\.\d{4,}$")
_GAP = deferred(r"[ \t]++")
_MOVES_ON = deferred(r" (?:to|->|→) [a-z -]{0,30}\d+\.\d")


class Source(IntEnum):
    DOUBTFUL = 1  # "Server version: 1.2" is as often another's, so it counts only if the product had that release
    UNNAMED = 2  # prose such as "I'm using version 1.2"
    SHORT_NAME = 3  # "Nimbus version: 1.2" in terraform-provider-nimbus
    PACKAGE = 4  # one of those that a distribution splits the product into
    PATH = 5
    LIST = 6
    PROSE = 7
    FAILING = 8  # prose that says where it fails, or the title
    PLAIN_FIELD = 9  # "Version: 1.2", which some take to ask for their system's
    ADD_ON_FIELD = 10  # "Plugin version: 1.2"
    OUTPUT = 11  # a line that holds the name, the version and no sentence
    FIELD = 12


class Claim(NamedTuple):
    source: Source
    version: str | None  # None: a build that is no release


def has_an_owner(before: str) -> bool:
    """Whether these words, which lead up to a number, end in what may be a name."""
    words = [word for word in re.split(r"[ :(\[*>]+|(?<!\S)-", before) if word]
    while words and words[-1] in _LINKS:
        words.pop()
    earlier, last = ["", "", *words][-2:]
    if _JOINED.search(before) or known(earlier) or known(last):
        return True
    if not last or last.endswith((".", "!", "?")):
        return False
    if last in WORDS["parts"]:  # "my server 1.2", but "Paper server 1.2"
        last = earlier or "the"
    is_a_verb = len(last) > 4 and last.endswith(("ing", "ed"))
    return (earlier, last) == ("such", "as") or not (is_a_verb or last in WORDS["plain"] or last in WORDS["parts"])


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    numbers = (NUMBER.match(text, digits.start()) for digits in _DIGITS.finditer(text) if "." in digits[0])
    found = (number for number in numbers if number and not _A_QUANTITY.match(text, number.end()))
    return (number for number in found if not _is_an_address(release(number[0])))


def _is_an_address(parts: Numbers) -> bool:
    return max(parts) == 0 or (len(parts) == 4 and parts[0] >= 10 and 100 <= max(parts) <= 255)


def words_before(number: re.Match[str]) -> str:
    return _GAP.sub(" ", number.string[max(0, number.start() - REACH) : number.start()].rpartition("\n")[2])


def is_left_behind(number: re.Match[str]) -> bool:
    """A version that the reporter had before, or a bound."""
    return bool(_LEFT_BEHIND.search(words_before(number)) or _MOVES_ON.match(number.string, number.end()))


def release_at(text: str, start: int) -> str | None:
    number = NUMBER.match(text, start)
    return _A_BUILD_NUMBER.sub("", number[0]) if number and not _NO_RELEASE.match(text, start) else None
