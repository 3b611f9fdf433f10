"""Which fixes bear on a report: those of closed issues that it repeats, and those of its dependencies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...domain.lookup import FixOf
from ...domain.reason import Reason
from ...domain.release import Fix, Outlook, outlook_for
from ...read.own_code import own_frames
from ...read.releases import last_closed
from ...read.signature import main_trace
from ...search.issues.matching import Duplicate
from ...text.citations import reference_of
from ..case import Case
from ..duplicates.feature import EarlierIssues
from ..upstream.dependencies import shipped_table
from ..upstream.feature import UpstreamConfig
from ..upstream.ranking import UpstreamLink

UNJUDGED = 0.5  # the confidence of an identical crash that the duplicates model passed over


@dataclass(frozen=True, slots=True)
class Fixed:
    """The reported fault was fixed before."""

    outlook: Outlook
    fix: Fix
    earlier: Duplicate | None = None  # None where only a known problem's file says so
    is_sure: bool = True  # False: the report only may be the same as the issue that was fixed
    is_actionable: bool = True  # False: only a language model finds them the same


@dataclass(frozen=True, slots=True)
class FixedUpstream:
    url: str  # of the dependency's issue
    package: str
    outlook: Outlook


@dataclass(frozen=True, slots=True)
class ReleaseNews:
    fixed: Fixed | None = None
    upstream: tuple[FixedUpstream, ...] = ()
    unsupported: str | None = None  # the reporter's version
    is_pending: bool = False  # whether a fix is still being looked up

    @property
    def is_regression(self) -> bool:
        return self.fixed is not None and self.fixed.outlook.kind == "regression"

    @property
    def acts_on_regression(self) -> bool:
        return self.is_regression and self.fixed is not None and self.fixed.is_actionable

    @property
    def needs_version(self) -> bool:
        """Whether it asks for it. That starts a wait, which may end by closing the issue."""
        outlook = self.fixed.outlook if self.fixed and self.fixed.is_actionable else None
        return bool(outlook and outlook.fixed_in and not outlook.version)

    @property
    def may_be_regression(self) -> bool:
        """Until that is settled, the issue is not labelled as a duplicate."""
        return self.needs_version or self.is_pending


def closed_matches(case: Case, earlier: EarlierIssues) -> list[Duplicate]:
    """An issue that only covers the report may have been closed by a fix for some other part of it."""
    found = {each.issue.number: each for each in earlier.duplicates if each.tier in ("confirmed", "likely")}
    if not (case.ruling.original or case.ruling.never_duplicate):
        judged = {each.issue.number: each.confidence for each in earlier.duplicates}
        for number in _same_crash(case):
            if match := found.get(number):
                found[number] = replace(match, same_crash=True, basis="local" if match.basis == "local" else "both")
            elif case.history and (issue := case.history.get(number)):
                reasons = (Reason("the same crash"),)
                found[number] = Duplicate(issue, judged.get(number, UNJUDGED), "likely", reasons, same_crash=True)
    closed = (found[issue.number] for issue in last_closed(each.issue for each in found.values()))
    return sorted(closed, key=lambda match: match.basis == "model")


def _same_crash(case: Case) -> set[int]:
    """The model holds an issue's age against it, but a regression repeats an issue of any age."""
    history, own = case.history, case.thread.issue.number
    if history is None or not (ours := case.reading.digest).signature or not _is_telling(case):
        return set()
    same = (each.number for each in history.reports() if each.signature == ours.signature and each.number != own)
    originals = {history.canonical(n) for n in same if (theirs := history.digest(n)) and ours.is_same_crash(theirs)}
    rejected = set(map(history.canonical, case.ruling.not_duplicate_of))
    return {number for number in originals - rejected if not own or number < own}


def _is_telling(case: Case) -> bool:
    """A stack in other people's code has many causes. Where its files don't tell whose it is, its depth must do."""
    trace, project = main_trace(case.reading.report.traces), case.project
    has_sources = any("/" in path and not path.startswith(".") for path in project.tree)
    if trace and has_sources and any(frame.line for frame in trace.frames):
        return bool(own_frames(trace, project.tree, project.full_name.partition("/")[2]))
    return case.reading.digest.has_deep_stack


class Asked(NamedTuple):
    link: UpstreamLink
    package: str
    lookup: FixOf


def upstream_questions(case: Case, links: tuple[UpstreamLink, ...]) -> Iterator[Asked]:
    """Only where the report gives the dependency's version, as nothing could be said without it."""
    for link in links:
        reference = reference_of(link.url) if link.state == "closed" else None
        if reference and (package := _package_of(reference.repository, case)):
            names = frozenset({package, reference.repository.partition("/")[2]})
            yield Asked(link, package, FixOf(reference, link.closed_at, names, is_upstream=True))


def fixed_upstream(case: Case, links: tuple[UpstreamLink, ...]) -> Iterator[FixedUpstream]:
    for link, package, lookup in upstream_questions(case, links):
        if fix := case.answer(lookup):
            outlook = outlook_for(fix, case.reading.report.environment.packages[package])
            if outlook.kind == "upgrade":
                yield FixedUpstream(link.url, package, outlook)


def _package_of(repository: str, case: Case) -> str | None:
    """The one package in the report that the repository makes: several may be versioned apart."""
    stated = case.reading.report.environment.packages
    if (name := repository.partition("/")[2]) in stated:
        return name
    tables = [case.project.config.of(UpstreamConfig).upstream.packages, *shipped_table().frames.values()]
    made = {name for table in tables for name, home in table.items() if home.lower() == repository}
    packages = [package for package in stated if package in made or package.replace("-", "_") in made]
    return packages[0] if len(packages) == 1 else None
