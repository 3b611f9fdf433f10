"""Reads "works on 1.9, fails on 2.0", and the other ways to say that an upgrade broke something."""

import re
from collections.abc import Iterator, Mapping, Sequence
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
    ["grad", "updat", "bump", "mov", "migrat", "switch", "went", "going"],
    rf"(?P<verb>(?:up|down)grad|updat|bump|mov|migrat|switch|went|going)\w* (?:(?:my|the|our|of) )?(?:(?P<name>{_NAME}) )?"
    rf"(?:version )?(?:from (?:(?P<before>{_NAME})[ =@]{{0,2}})??v?(?P<old>{ANY}) (?:to|->|→)"
    rf"(?: (?P<after>{_NAME}))??[ =@]{{1,2}}v?(?P<new>{ANY})"
    rf"|to (?:{_NAME} )??v?(?P<to>{DOTTED}) from (?:{_NAME} )??v?(?P<origin>{DOTTED}))",
)
_NO_REGRESSION = re.compile(
    r"\b(?:fix|solv|resolv|help|same|still|also|tried|please|should|could|how|want|plan|need|no (?:luck|change|diff))"
)
_BARE = re.compile(rf"(?:\b(?:on|in|with|under|to|since|from|using|at|version|release)|[:,.]|but|and|^) ?v?(?<![\d.]\.)(?<!\d)({DOTTED})(?![\w%]| ?[kmg]?[bs]\b)", re.M)
_SINCE = re.compile(r"\b(?:since|(?:after|when) (?:\w+ ){0,2}(?:upgrad|updat)\w+|starting (?:with|from|in)|as of)\b.{0,25}$")
_LAST_GOOD = Rule(
    ["last ", "previous"],
    rf"(?:last|previous(?:ly)?) (?:known )?(?:working|good|worked)(?: in)?(?: version| release)?[ :]{{1,3}}v?({DOTTED})",
)
_SAYS_IT_WORKED = re.compile(r"work|fine|\bok|good|pass|succe|downgrad|revert|back|pinn|n't|not |no |正常|问题")
_NEAR = 400  # characters between the two halves of a statement that names no package
_MOST_TRIALS = 40


def find_regression(words: str, mentions: Sequence[Mention], stated: Mapping[str, str]) -> Regression | None:
    """`stated` holds the versions that the report gives as its own, for when the text names only the good one."""
    if upgrade := next(_upgrades(words), None):
        return upgrade
    trials = sorted(_trials(words, mentions), key=lambda trial: trial.position)[:_MOST_TRIALS]
    good = sorted((t for t in trials if t.outcome == "works"), key=lambda t: release(t.version), reverse=True)
    bad = [trial for trial in trials if trial.outcome == "fails"]
    pairs = [(works, fails) for works in good for fails in bad if _comparable(works, fails)]
    if pairs:
        works, fails = min(pairs, key=lambda pair: (not all(t.package for t in pair), pair[1].position))
        return Regression(works.package or fails.package or _owner(fails.version, stated), works.version, fails.version)
    for works in good:
        if works.package in stated and _is_older(works.version, stated[works.package]):
            return Regression(works.package, works.version, stated[works.package])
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
        elif _NO_REGRESSION.search(sentence):
            continue
        is_version = plausible(name, new) and not system_in(name) if name else "." in old and "." in new
        if is_version and _is_older(old, new):
            yield Regression(name, old, new)


def _trials(words: str, mentions: Sequence[Mention]) -> Iterator[Trial]:
    for name, version, start, end in mentions[: 5 * _MOST_TRIALS]:
        if result := _result(words, start, end):
            yield Trial(base_package(name), version, result, start)
    for match in _LAST_GOOD.matches(words):
        yield Trial(None, match[1], "works", match.start())
    named = {mention.end for mention in mentions}
    for match in _bare_versions(words):
        if match.end() not in named and (result := _result(words, match.start(1), match.end())):
            yield Trial(None, match[1], result, match.start())


def _bare_versions(words: str) -> list[re.Match[str]]:
    return list(_BARE.finditer(words))[: 5 * _MOST_TRIALS] if _SAYS_IT_WORKED.search(words) else []


def _result(words: str, start: int, end: int) -> Outcome | None:
    return "fails" if _SINCE.search(lead_in(words, start)) else outcome(words, start, end)


def _comparable(works: Trial, fails: Trial) -> bool:
    if not _is_older(works.version, fails.version):
        return False
    if works.package and fails.package:
        return works.package == fails.package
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
