"""Upstream links in a triage: a known problem's own threads, and what searches of other trackers find."""

from collections.abc import Callable

from ...domain.config import Names, RepositoryName, Section
from ...domain.lookup import Search
from ...domain.record import Quote
from ...problems.advice import threads_for
from ...text.citations import reference_of
from ...text.quoting import link_target, plain, reasons_text, site_of
from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from ..problems.feature import PROBLEMS, told
from .ranking import MAX_LINKS, UpstreamLink, rank_results
from .searches import searches_for


class Upstream(Section):
    repositories: Names[RepositoryName] = ()
    """Trackers to search for the same fault, as owner/repository."""
    packages: dict[str, RepositoryName] = {}
    """A package's tracker, by the package's name."""
    search: bool | None = None
    """Whether to search other trackers. Unset: only from a public repository."""


class UpstreamConfig(Section):
    upstream: Upstream = Upstream.model_construct()
    """Other projects' trackers."""


class UpstreamLinks(Feature[tuple[UpstreamLink, ...]]):
    name = "upstream"
    nothing = ()
    config = UpstreamConfig
    template = "comment/upstream.md.j2"

    def lookups(self, case: Case, found: Findings) -> tuple[Search, ...]:
        project = case.project
        upstream = project.config.of(UpstreamConfig).upstream
        public = project.repository is not None and not project.repository.private
        is_ignored = project.ignores(case.thread.issue) and not case.asked
        if not (public if upstream.search is None else upstream.search) or is_ignored:
            return ()
        own = project.full_name or None
        return searches_for(case.reading.report, found[PROBLEMS], own, upstream.repositories, upstream.packages)

    def find(self, case: Case, found: Findings) -> tuple[UpstreamLink, ...]:
        issue, report = case.thread.issue, case.reading.report
        threads = [thread for known in told(found[PROBLEMS]) for thread in threads_for(known.problem, report)]
        links = [UpstreamLink(thread.url, thread.title) for thread in threads]
        answers = (result for search in self.lookups(case, found) for result in case.answer(search) or ())
        # The repository itself may have been searched, under a former name.
        if results := [result for result in answers if result.repository.lower() != case.project.full_name.lower()]:
            links += rank_results(issue, report, results)
        itself = case.project.locate(issue).reference
        # A search result that repeats a problem's own thread takes its place, as it knows the thread's state.
        distinct = {reference_of(link.url) or link.url: link for link in links}
        fresh = [link for key, link in distinct.items() if key not in case.reading.cited and key != itself]
        return tuple(fresh[:MAX_LINKS])

    def claims(self, finding: tuple[UpstreamLink, ...]) -> list[str]:
        return [link_target(link.url) for link in finding]

    def only(self, finding: tuple[UpstreamLink, ...], is_claimed: Callable[[str], bool]) -> tuple[UpstreamLink, ...]:
        return tuple(link for link in finding if is_claimed(link_target(link.url)))

    def quotes(self, case: Case, stated: Findings) -> list[Quote]:
        return [Quote(text) for link in stated[self] for reason in link.reasons for text in reason.quotes]

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        return [Trigger("an upstream match")] if stated[self] else []

    def values(self, case: Case, stated: Findings) -> Values:
        return {"upstream": list(map(_values, stated[self]))}

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"upstream": [{"url": link.url, "title": link.title} for link in found[self]]}


def _values(link: UpstreamLink) -> Values:
    return {
        "url": link_target(link.url),
        "title": plain(link.title, 160) or "Untitled",
        "site": site_of(link.url),
        "state": link.state,
        "reasons": reasons_text(link.reasons),
    }


FEATURE = UPSTREAM = UpstreamLinks()
