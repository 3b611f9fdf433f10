"""Finds what the reports of one problem or crash share that the repository's other reports don't."""

import math
from bisect import bisect
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from ...domain.version import is_older, order, release, series
from ..digest import FACT_TITLES, MACHINE_FACTS

MIN_REPORTS = 3
MAX_CHANCE = 0.02  # of any claim at all about reports that were drawn at random
MAX_SHARE_ELSEWHERE = 0.5  # what most reports have sets none apart
MAX_SHARED = 3
NEIGHBOURS = 100  # reports from the same time, to compare each of the group with
MAX_COMPARED = 20  # members of a group whose neighbours are counted; more add no certainty
SAMPLE = 1000  # of the other reports, for the spread of versions


@dataclass(frozen=True, slots=True)
class Pattern:
    """What the reports of one problem or crash share that the repository's other reports don't."""

    reports: int  # this one included
    of: Literal["problem", "crash"]
    shared: tuple[str, ...]  # such as "tensorflow 2.12"
    first_seen: str | None  # such as "torch 2.0.1"


class ReportFacts(NamedTuple):  # a tuple is quick to make, and a history makes one of each issue
    number: int  # 0 for the newest
    problem: str | None
    signature: str | None
    facts: tuple[str, ...]
    author: str | None = None


class Attribute(NamedTuple):
    """Something that a report has, such as "torch 2.0" of the subject "torch"."""

    subject: str | None  # None for having a package at all
    words: str


def find_pattern(this: ReportFacts, others: Collection[ReportFacts]) -> Pattern | None:
    """The pattern in this report's crash, else in its problem. Reports with no environment are left out."""
    if this.facts and this.signature:
        same = [other for other in others if other.signature == this.signature]
        if pattern := _pattern("crash", this, same, others):
            return pattern
    if this.facts and this.problem:
        return _pattern("problem", this, [other for other in others if other.problem == this.problem], others)
    return None


def _pattern(
    of: Literal["problem", "crash"], this: ReportFacts, same: Sequence[ReportFacts], others: Collection[ReportFacts]
) -> Pattern | None:
    same = [report for report in same if report.facts and report.number != this.number]
    group = [this, *same]
    # One person's reports share a machine whatever the cause, so they count once.
    reporters = list({r.author or r.number: r for r in same if not r.author or r.author != this.author}.values())
    if 1 + len(reporters) < MIN_REPORTS:
        return None
    members = {report.number for report in group}
    rest = sorted((it for it in others if it.facts and it.number not in members), key=lambda report: report.number)
    shared = _shared(group, reporters[:MAX_COMPARED], rest)
    first_seen = _first_seen(group, len(reporters), rest[:: len(rest) // SAMPLE + 1])
    return Pattern(len(group), of, shared, first_seen) if shared or first_seen else None


def _shared(
    group: Sequence[ReportFacts], reporters: Sequence[ReportFacts], rest: Sequence[ReportFacts]
) -> tuple[str, ...]:
    candidates = _attributes(group[0])
    common = candidates.intersection(*map(_attributes, group[1:]))
    if not common:
        return ()
    # Everybody uses the current release, so each report is compared with those of its own time.
    peers = [(reporter, [(r, _attributes(r)) for r in _neighbours(reporter, rest)]) for reporter in reporters]
    chances = {}
    for attribute in common:
        shares = [_share(attribute, reporter, neighbours) for reporter, neighbours in peers]
        chance = math.prod(shares) * len(candidates)  # any of this report's attributes might have been the lucky one
        if chance <= MAX_CHANCE and sum(shares) / len(shares) <= MAX_SHARE_ELSEWHERE:
            chances[attribute] = chance
    telling = [
        attribute for attribute in chances if not any(o.words.startswith(f"{attribute.words} ") for o in chances)
    ]
    telling.sort(key=lambda attribute: (chances[attribute], attribute.words))
    return tuple(attribute.words for attribute in telling[:MAX_SHARED])


def _neighbours(report: ReportFacts, rest: Sequence[ReportFacts]) -> Sequence[ReportFacts]:
    middle = bisect(rest, report.number, key=lambda other: other.number)
    start = max(0, min(middle - NEIGHBOURS // 2, len(rest) - NEIGHBOURS))
    return rest[start : start + NEIGHBOURS]


def _share(
    attribute: Attribute, reporter: ReportFacts, neighbours: Sequence[tuple[ReportFacts, set[Attribute]]]
) -> float:
    """How often the attribute occurs among the neighbours that would have shown it. Silence is no evidence."""
    if attribute.subject:
        able = [
            attributes
            for _, attributes in neighbours
            if any(other.subject == attribute.subject for other in attributes)
        ]
    else:  # a long `pip list` names packages that a terse report also has, and leaves unsaid
        able = [attributes for report, attributes in neighbours if 2 * len(report.facts) >= len(reporter.facts)]
    return (sum(attribute in attributes for attributes in able) + 0.5) / (len(able) + 1) if able else 1.0


def _attributes(report: ReportFacts) -> set[Attribute]:
    return {attribute for fact in report.facts for attribute in _attributes_of(fact)}


@lru_cache(maxsize=8192)
def _attributes_of(fact: str) -> tuple[Attribute, ...]:
    name, _, value = fact.partition("=")
    if name == "os":
        system, _, version = value.rpartition(" ")
        if release(version):
            return Attribute(name, system), Attribute(name, f"{system} {series(version)}")
    if name in MACHINE_FACTS:
        return (Attribute(name, value),)
    versioned = Attribute(name, f"{FACT_TITLES.get(name, name)} {series(value)}")
    return (versioned,) if name in FACT_TITLES else (versioned, Attribute(None, name))


def _first_seen(group: Sequence[ReportFacts], reporters: int, rest: Sequence[ReportFacts]) -> str | None:
    """The group's lowest version of the package that the tracker is about, if older ones were really spared."""
    versions = [_packages(report) for report in group]
    elsewhere = [_packages(report) for report in rest]
    names = sorted(set(versions[0]).intersection(*versions[1:]))
    if not names:
        return None
    name = max(names, key=lambda name: sum(name in packages for packages in elsewhere))
    lowest = min((packages[name] for packages in versions), key=order)
    others = [packages[name] for packages in elsewhere if name in packages]
    as_new = sum(not is_older(version, lowest) for version in others)
    chance = (reporters + 1) * ((as_new + 0.5) / (len(others) + 1)) ** reporters  # any of them could be the lowest
    return f"{name} {lowest}" if others and chance <= MAX_CHANCE else None


def _packages(report: ReportFacts) -> dict[str, str]:
    pairs = (fact.partition("=") for fact in report.facts)
    return {name: version for name, _, version in pairs if name not in FACT_TITLES and name not in MACHINE_FACTS}
