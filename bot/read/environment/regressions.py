"""Reads "works on 1.9, fails on 2.0", and the other ways to say that an upgrade broke something."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ..report import Regression
from .context import Outcome, lead_in, outcome
from .names import base_package, could_be_package, known, plausible
from .prose import Mention
from .rules import Rule
from .systems import system_in
from .versions import ANY, DOTTED, release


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
    rf"(?:version )?(?:from (?:(?P<before>{_NAME})[ =@]{{0,2}})??v?(?P<old>{ANY}) (?:to|->|→)"
    rf"(?: (?P<after>{_NAME}))??[ =@]{{1,2}}v?(?P<new>{ANY})"
    rf"|to (?:{_NAME} )??v?(?P<to>{DOTTED}) from (?:{_NAME} )??v?(?P<origin>{DOTTED}))",
)
_NO_REGRESSION = re.compile(
    r"\b(?:fix|solv|resolv|help|same|still|also|tried|please|should|could|how|want|plan|need|no (?:luck|change|diff))"
)
_BARE = rf"(?<![^ \n(])v?({DOTTED})(?![\w%]| ?[kmg]?[bs]\b)"
_BEFORE_BARE = re.compile(
    r"(?:\b(?:on|in|with|under|to|since|from|using|at|as of|version|release|but|and)|[:,;.*\n-]|^) ?\Z"
)
_BARE_ANYWHERE = Rule(".", _BARE)
_BARE_THAT_MAY_WORK = Rule(
    [
        "work",
        "fine",
        " ok",
        "good",
        "right",
        "correct",
        "passe",
        "downgrad",
        "revert",
        " back",
        "pinning",
        "n't",
        "not ",
        "expected",
        "✅",
        "正常",
        "问题",
    ],
    _BARE,
)
_SINCE = re.compile(
    r"\b(?:since|(?:after|when) (?:\w+ ){0,2}(?:upgrad|updat)\w+|starting (?:with|from|in)|as of)"
    r"\b.{0,25}$"
)
_LAST_GOOD = Rule(
    ["last ", "previous"],
    r"(?:last|previous(?:ly)?) (?:known )?(?:working|good|worked)(?: in)?(?: version| release)?"
    rf"[ :]{{1,3}}v?({DOTTED})",
)
_NEAR = 400  # characters between the two halves of a statement that names no package
_MOST_VERSIONS = 200
_MOST_TRIALS = 10


def find_regression(words: str, mentions: Sequence[Mention], stated: Mapping[str, str]) -> Regression | None:
    """`stated` holds the versions that the report gives as its own, for when the text names only the good one."""
    if upgrade := next(_upgrades(words), None):
        return upgrade
    named = list(_named_trials(words, mentions))
    last_good = [Trial(None, match[1], "works", match.start()) for match in _LAST_GOOD.matches(words)]
    good = [
        t for t in (*named, *last_good, *_bare_trials(words, mentions, _BARE_THAT_MAY_WORK)) if t.outcome == "works"
    ]
    if not good:
        return None
    good = sorted(good[:_MOST_TRIALS], key=lambda trial: release(trial.version), reverse=True)
    bad = [t for t in (*named, *_bare_trials(words, mentions, _BARE_ANYWHERE)) if t.outcome == "fails"][:_MOST_TRIALS]
    pairs = [(works, fails) for works in good for fails in bad if _comparable(works, fails, stated)]
    if pairs:
        works, fails = min(pairs, key=lambda pair: (not all(t.package for t in pair), pair[1].position))
        return Regression(works.package or fails.package or _owner(fails.version, stated), works.version, fails.version)
    for works in good:
        package = works.package or _successor(works.version, stated)
        if package and package in stated and _is_older(works.version, stated[package]):
            return Regression(package, works.version, stated[package])
    return None


def _upgrades(words: str) -> Iterator[Regression]:
    for match in _UPGRADE.matches(words):
        old, new = match["old"] or match["origin"], match["new"] or match["to"]
        spellings = [word for word in (match["name"], match["before"], match["after"]) if word]
        names = [known(word) or word for word in spellings if known(word) or could_be_package(word)]
        name = base_package(names[0]) if names else None
        sentence = lead_in(words, match.start()) + re.split(r"\.\s|\n", words[match.end() : match.end() + 80])[0]
        if match["verb"] == "downgrad" and re.search(r"\b(?:fix|solv|resolv|work)", sentence) and "n't" not in sentence:
            old, new = new, old
        elif _NO_REGRESSION.search(sentence) or (_is_request(match) and not outcome(words, *match.span())):
            continue
        is_version = plausible(name, new) and not system_in(name) if name else "." in old and "." in new
        if is_version and _is_older(old, new):
            yield Regression(name, old, new)


def _is_request(upgrade: re.Match[str]) -> bool:
    """As in "Bump X from 1.0 to 1.1"."""
    return not upgrade[0].partition(" ")[0].endswith(("ed", "ing", "went", "ion"))


def _named_trials(words: str, mentions: Sequence[Mention]) -> Iterator[Trial]:
    for name, version, start, end in mentions[:_MOST_VERSIONS]:
        if result := _result(words, start, end):
            yield Trial(base_package(name), version, result, start)


def _bare_trials(words: str, mentions: Sequence[Mention], rule: Rule) -> Iterator[Trial]:
    named = {mention.end for mention in mentions}
    for match in islice(rule.matches(words), _MOST_VERSIONS):
        before = words[max(0, match.start() - 20) : match.start()]
        if match.end() in named or not _BEFORE_BARE.search(before) or system_in(before):
            continue
        if result := _result(words, *match.span()):
            yield Trial(None, match[1], result, match.start())


def _result(words: str, start: int, end: int) -> Outcome | None:
    return "fails" if _SINCE.search(lead_in(words, start)) else outcome(words, start, end)


def _comparable(works: Trial, fails: Trial, stated: Mapping[str, str]) -> bool:
    if not _is_older(works.version, fails.version):
        return False
    if works.package and fails.package:
        return works.package == fails.package
    if works.package and _owner(fails.version, stated) not in (None, works.package):
        return False
    step = release(fails.version)[0] - release(works.version)[0]
    return abs(works.position - fails.position) <= _NEAR and step <= 1


def _is_older(version: str, other: str) -> bool:
    first, second = release(version), release(other)
    return first[: len(second)] < second[: len(first)]


def _owner(version: str, stated: Mapping[str, str]) -> str | None:
    """The one package that the report has at this version."""
    numbers = release(version)
    owners = {base_package(name) for name, value in stated.items() if release(value)[: len(numbers)] == numbers}
    return owners.pop() if len(owners) == 1 else None


def _successor(version: str, stated: Mapping[str, str]) -> str | None:
    """The one package that the report has in the same major version, for a "3.0.2" that names none."""
    return _owner(version.partition(".")[0], stated) if version.count(".") > 1 else None
