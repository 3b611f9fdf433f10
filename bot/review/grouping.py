"""Sums up the reports of each crash and of each known problem."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields

from ..domain.issue import Issue
from ..domain.release import Fix, outlook_for
from ..domain.version import order
from ..read.report import Environment
from ..search.issues.patterns import ReportFacts, find_pattern
from ..store.backlog import Group, GroupKind

MAX_CRASHES = 200
MAX_VERSIONS = 12  # the newest
_NO_PACKAGE = {field.name for field in fields(Environment)}


def sum_up(
    reports: Sequence[ReportFacts], issues: Mapping[int, Issue], earlier: Sequence[Group], product: str | None = None
) -> list[Group]:
    """In order. Finding what reports share is slow, so a group with the same members keeps its earlier one."""
    crashes, problems = defaultdict(list), defaultdict(list)
    for report in sorted(reports, key=lambda report: report.number):
        if report.signature:
            crashes[report.signature].append(report)
        if report.problem:
            problems[report.problem].append(report)
    repeated = [(key, members) for key, members in crashes.items() if len(members) > 1]
    still_open = {report.signature for report in reports if issues[report.number].state == "open"}
    repeated.sort(key=lambda crash: (crash[0] not in still_open, -len(crash[1]), -crash[1][-1].number))
    chosen: list[tuple[GroupKind, str, list[ReportFacts]]] = [("crash", *crash) for crash in repeated[:MAX_CRASHES]]
    chosen += [("problem", *problem) for problem in problems.items()]

    before = {(group.kind, *group.members): (group.shared, group.first_seen) for group in earlier}
    popularity = Counter(fact.partition("=")[0] for report in reports for fact in report.facts)
    groups = []
    for kind, key, members in chosen:
        numbers = [member.number for member in members]
        shared, first_seen = before.get((kind, *numbers)) or _in_common(kind, members, reports)
        package, versions = _versions(members, popularity, product)
        ((problem, count),) = Counter(member.problem for member in members).most_common(1)
        groups.append(
            Group(
                kind=kind,
                key=key,
                members=numbers,
                days=[created.date() for number in numbers if (created := issues[number].created_at)],
                open=sum(issues[number].state == "open" for number in numbers),
                problem=problem if 2 * count > len(members) else None,
                package=package,
                versions=versions,
                shared=shared,
                first_seen=first_seen,
            )
        )
    return sorted(groups, key=Group.rank)


def with_fix(group: Group, number: int, fix: Fix, product: str | None) -> Group:
    versions = [version for version, _ in group.versions] if group.package == product else []
    despite = tuple(version for version in versions if outlook_for(fix, version).kind == "regression")
    return group.model_copy(update={"fixed_in": fix.versions[-1], "fixed_issue": number, "despite_fix": despite})


def _in_common(
    kind: GroupKind, members: Sequence[ReportFacts], reports: Sequence[ReportFacts]
) -> tuple[tuple[str, ...], str | None]:
    latest = next((member for member in reversed(members) if member.facts), members[-1])
    only_this_kind = latest._replace(problem=None) if kind == "crash" else latest._replace(signature=None)
    pattern = find_pattern(only_this_kind, reports)
    return (pattern.shared, pattern.first_seen) if pattern else ((), None)


def _versions(
    members: Sequence[ReportFacts], popularity: Counter[str], product: str | None
) -> tuple[str | None, list[tuple[str, int]]]:
    """Those of the product, or else of the package that most of the reports name."""
    stated: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for member in members:
        for name, _, version in (fact.partition("=") for fact in member.facts):
            if name not in _NO_PACKAGE:
                stated[name][version] += 1
    package = max(stated, key=lambda name: (name == product, stated[name].total(), popularity[name]), default=None)
    if package is None or (package != product and stated[package].total() < 2):
        return None, []
    return package, sorted(stated[package].items(), key=lambda counted: order(counted[0]))[-MAX_VERSIONS:]
