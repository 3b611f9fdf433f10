"""Reads "works on 1.9, fails on 2.0", and the other ways to say that an upgrade broke something."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ...domain.version import ANY, DOTTED, is_older, order, release, series
from ...text.deferred import deferred
from ..report import Regression
from ..rules import Rule
from .clues import Outcome, lead_in, outcome
from .names import base_package, could_be_package, known, plausible
from .prose import Mention
from .systems import system_in


class Trial(NamedTuple):
    """A version that the reporter tried."""

    package: str | None
    version: str
    outcome: Outcome
    position: int


_NAME = r"[a-z.@][\w./-]{0,40}?"
_UPGRADE = Rule(
    ["grad", "updat", "bump", "mov", "migrat", "switch", "went", "going", "regress"],
    rf"(?P<verb>(?:up|down)grad|updat|bump|mov|migrat|switch|went|going|regress)\w* "
    rf"(?:(?:my|the|our|of) )?(?:(?P<name>{_NAME}) )?"
    rf"(?:version )?(?:from (?:(?P<before>{_NAME})[ =@]{{0,2}})??v?(?P<old>{ANY}) (?:to|[-=]{{0,2}}>|→)"
    rf"(?: (?P<after>{_NAME}))??[ =@]{{1,2}}v?(?P<new>{ANY})"
    rf"|\(?v?(?P<left>{DOTTED}) ?(?:->|→|=>) ?v?(?P<right>{DOTTED})"
    rf"|to (?:{_NAME} )??v?(?P<to>{DOTTED}),? \(?from (?:{_NAME} )??v?(?P<origin>{DOTTED}))",
)
_NO_REGRESSION = deferred(
    r"\b(?:fix|solv|resolv|help|same|still|also|tried|please|should|could|how|want|plan|need|no (?:luck|change|diff))"
)
_BARE = deferred(rf"[ \n(]v?({DOTTED})(?![\w%]| ?[kmg]?[bs]\b)", re.A)
_BEFORE_BARE = deferred(
    r"(?:\b(?:on|in|with|under|(?<!compare )(?<!compared )to|since|from|using|at|as of|version|release"
    r"|but(?: not)?|and|while|whereas|only)|[:,;.*\n-]|^) ?\Z"
)
_SINCE = deferred(
    r"\b(?:since|(?:after|when) (?:\w+ ){0,2}(?:upgrad|updat)\w+|starting (?:with|from|in)|as of)"
    r"\b.{0,25}$"
)
_REGRESSED_FROM = deferred(r"(?<!not a )regress\w+ (?:from|compared (?:to|with)|relative to|vs\.?) (?:version )?$")
_NOW_ON = deferred(r"\b(?:(?:upgraded|updated) to|(?:i'm|i am|currently) (?:on|using)) (?:version )?$")
# Also a form's question, with the answer below it.
_LAST_GOOD = deferred(
    r"(?:last|latest|previous(?:ly)?) (?:known )?(?:(?:version|release) (?:that|which|where it|where this) )?"
    r"(?:working|good|worked|version without th\w+ \w+)"
    r"(?: in)?(?: version| release)?(?: of [a-z ]{1,40}\?)?(?: is| was)?"
    rf"[ :?\n]{{1,3}}(?:[a-z]+[ -])?v?({DOTTED})"
)
_BROKE_BETWEEN = Rule(
    "between ",
    rf"(?:regress|broke|introduc|bisect|start|changed)[^.\n]{{0,40}} between "
    rf"(?:(?P<name>{_NAME}) )??v?(?P<old>{DOTTED})"
    rf" and (?:{_NAME} )??v?(?P<new>{DOTTED})",
)
# Reports name several versions of these in passing, so "works with the older one" alone says nothing of the newer.
_SIDE_BY_SIDE = ("python", "java")
_PAST = deferred(r"\b(?:worked|was|were|used to|did|previously|fixe[sd]|(?:re)?solve[sd])\b")
_NEAR = 400  # characters between the two halves of a statement that names no package
_MOST_VERSIONS = 200
_MOST_TRIALS = 10


def find_regression(words: str, mentions: Sequence[Mention], stated: Mapping[str, str]) -> Regression | None:
    """`stated` holds the versions that the report gives as its own, for when the text names only the good one."""
    if upgrade := next(_upgrades(words), None):
        return upgrade
    tried = [*_named_trials(words, mentions), *_bare_trials(words, mentions)]
    last_good = [Trial(None, match[1], "works", match.start()) for match in _LAST_GOOD.finditer(words)]
    good = [trial for trial in (*last_good, *tried) if trial.outcome == "works"]
    if not good:
        return None
    good = sorted(good[:_MOST_TRIALS], key=lambda trial: order(trial.version), reverse=True)
    bad = [trial for trial in tried if trial.outcome == "fails"][:_MOST_TRIALS]
    if any(_is_fixed(fails, works) for works in good[:1] for fails in bad):
        return None
    pairs = [(works, fails) for works in good for fails in bad if _comparable(works, fails, stated)]
    if pairs:
        works, fails = min(pairs, key=lambda pair: (not all(t.package for t in pair), pair[1].position))
        return Regression(works.package or fails.package or _owner(fails.version, stated), works.version, fails.version)
    for works in good:
        if any(fails.version == works.version for fails in bad):
            continue
        package = works.package or _successor(works.version, stated)
        if package in _SIDE_BY_SIDE and not _PAST.search(words, max(0, works.position - 60), works.position + 60):
            continue
        if package and package in stated and is_older(works.version, stated[package]):
            return Regression(package, works.version, stated[package])
    return None


def _is_fixed(fails: Trial, works: Trial) -> bool:
    """The newest version that works is newer than one that fails: the reporter is behind, and nothing regressed."""
    is_same_thing = works.package == fails.package and (works.package or abs(works.position - fails.position) <= _NEAR)
    return bool(is_same_thing) and is_older(fails.version, works.version)


def _upgrades(words: str) -> Iterator[Regression]:
    for match in _BROKE_BETWEEN.matches(words):
        if is_older(match["old"], match["new"]) and not system_in(match[0]):
            yield Regression(known(match["name"] or ""), match["old"], match["new"])
    for match in _UPGRADE.matches(words):
        old, new = match["old"] or match["origin"] or match["left"], match["new"] or match["to"] or match["right"]
        spellings = [word for word in (match["name"], match["before"], match["after"]) if word]
        names = [known(word) or word for word in spellings if known(word) or could_be_package(word)]
        name = base_package(names[0]) if names else None
        sentence = lead_in(words, match.start()) + re.split(r"\.\s|\n", words[match.end() : match.end() + 80])[0]
        if match["verb"] == "downgrad" and re.search(r"\b(?:fix|solv|resolv|work)", sentence) and "n't" not in sentence:
            old, new = new, old
        elif (
            _NO_REGRESSION.search(sentence)
            or outcome(words, *match.span()) == "works"
            or (_is_request(match) and not outcome(words, *match.span()))
        ):
            continue
        is_version = plausible(name, new) and not system_in(name) if name else "." in old and "." in new
        if is_version and is_older(old, new):
            yield Regression(name, old, new)


def _is_request(upgrade: re.Match[str]) -> bool:
    """As in "Bump X from 1.0 to 1.1"."""
    if upgrade.string.endswith(("after ", "after the ", "since the "), 0, upgrade.start()):
        return False
    return not upgrade[0].partition(" ")[0].endswith(("ed", "ing", "went", "ion"))


def _named_trials(words: str, mentions: Sequence[Mention]) -> Iterator[Trial]:
    for name, version, start, end in mentions[:_MOST_VERSIONS]:
        if result := _result(words, start, end):
            yield Trial(base_package(name), version, result, start)


def _bare_trials(words: str, mentions: Sequence[Mention]) -> Iterator[Trial]:
    named = {mention.end for mention in mentions}
    for match in islice(_BARE.finditer(f" {words}"), _MOST_VERSIONS):
        start, end = match.start(), match.end() - 1  # in the text without the space put before it
        before = words[max(0, start - 20) : start]
        if end in named or not _BEFORE_BARE.search(before) or system_in(before):
            continue
        if result := _result(words, start, end):
            yield Trial(None, match[1], result, start)


def _result(words: str, start: int, end: int) -> Outcome | None:
    before = lead_in(words, start)
    if _REGRESSED_FROM.search(before):
        return "works"
    if _SINCE.search(before):
        return "fails"
    return outcome(words, start, end) or ("fails" if _NOW_ON.search(before) else None)


def _comparable(works: Trial, fails: Trial, stated: Mapping[str, str]) -> bool:
    if not is_older(works.version, fails.version):
        return False
    if works.package and fails.package:
        return works.package == fails.package
    if works.package and _owner(fails.version, stated) not in (None, works.package):
        return False
    step = release(fails.version)[0] - release(works.version)[0]
    return abs(works.position - fails.position) <= _NEAR and step <= 1


def _owner(version: str, stated: Mapping[str, str]) -> str | None:
    """The one package that the report has at this version."""
    numbers = release(version)
    owners = {base_package(name) for name, value in stated.items() if release(value)[: len(numbers)] == numbers}
    return owners.pop() if len(owners) == 1 else None


def _successor(version: str, stated: Mapping[str, str]) -> str | None:
    """The one package that the report has in the same series, or else major version, for a "3.0.2" that names none."""
    if version.count(".") < 2:
        return None
    return _owner(series(version), stated) or _owner(version.partition(".")[0], stated)
