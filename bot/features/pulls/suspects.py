"""The pull requests that may have caused a regression."""

from dataclasses import dataclass
from urllib.parse import quote

from ...domain.release import Outlook
from ...read.product import product_names
from ...read.releases import released_as
from ...read.signature import main_trace
from ...search.index import Entry
from ...search.pulls.history import PullMatch
from ..case import Case


@dataclass(frozen=True, slots=True)
class Suspects:
    works: str
    fails: str
    url: str | None  # of the comparison of the two
    matches: tuple[PullMatch, ...]


def find_suspects(case: Case, fix: Outlook | None) -> Suspects | None:
    """`fix` is that of an earlier report of the fault. If the fault is back, the version with that fix worked."""
    project, report = case.project, case.reading.report
    said = report.environment.regression
    if said and said.package not in (None, *product_names(project.full_name, project.config.product)):
        said = None
    versions = (said.works, said.fails) if said else (fix.fixed_in, fix.version) if fix else (None, None)
    works, fails = (released_as(each, project) for each in versions)
    if not (case.pulls and works and fails and works.order < fails.order):
        return None
    matches: list[PullMatch] = []
    if works.published_at and fails.published_at:
        trace = main_trace(report.traces)
        files = [frame.file for frame in trace.frames if frame.file] if trace else []
        entry = Entry(case.thread.issue, case.reading.digest, case.vectors)
        matches = case.pulls.suspects(entry, works.published_at, fails.published_at, files)
    url = project.url and f"{project.url}/compare/{quote(works.tag)}...{quote(fails.tag)}"
    return Suspects(works.version, fails.version, url, tuple(matches))
