"""Sections of the docs in a triage: the guesses for the inbox, and the one that the comment links."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ...domain.section import Section
from ...search.docs.ranking import SectionMatch
from ...text.quoting import link_target, plain, verbatim
from ..case import Case
from ..docs_search.feature import DOCS_SEARCH
from ..feature import Feature, Findings, Trigger, Values
from ..opinions.feature import LANGUAGE_MODEL

MAX_NAMED = 3  # earlier issues

# Who stands behind it: the ranker alone, staff's answers to near-identical reports, or the language model.
Basis = Literal["local", "staff", "model"]


@dataclass(frozen=True, slots=True)
class Lead:
    match: SectionMatch
    basis: Basis


@dataclass(frozen=True, slots=True)
class DocsNews:
    shown: tuple[Lead, ...] = ()  # in the inbox, best first
    told: Lead | None = None  # in the comment


class Docs(Feature[DocsNews]):
    name = "docs"
    nothing = DocsNews()
    template = "docs.md.j2"

    def find(self, case: Case, found: Findings) -> DocsNews:
        leads = sorted(_leads(case, found), key=lambda lead: lead.basis == "local")
        return DocsNews(tuple(leads), next((lead for lead in leads if lead.basis != "local"), None))

    def claims(self, finding: DocsNews) -> list[str]:
        return [finding.told.match.section.name] if finding.told else []

    def only(self, finding: DocsNews, is_claimed: Callable[[str], bool]) -> DocsNews:
        return finding if all(map(is_claimed, self.claims(finding))) else replace(finding, told=None)

    def sections(self, stated: Findings) -> list[Section]:
        return [told.match.section] if (told := stated[self].told) else []

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        return [Trigger("a section of the docs that may answer it", may_ping=False)] if stated[self].told else []

    def values(self, case: Case, stated: Findings) -> Values:
        told = stated[self].told
        if told is None:
            return {"docs": None}
        section = told.match.section
        docs = {
            "title": plain(section.full_title, 100),
            "path": verbatim(section.key),
            "url": section.url and link_target(section.url),
            "answered": list(told.match.answered[-MAX_NAMED:]),
        }
        return {"docs": docs} | ({"model_read": True} if told.basis == "model" else {})

    def explain(self, case: Case, found: Findings, fully: bool) -> list[str]:
        guesses = (lead.match.section for lead in found[self].shown if lead is not found[self].told)
        return [
            f"The docs may help: {it.url or it.key}. That is a guess, so only the inbox shows it." for it in guesses
        ]

    def analysis(self, found: Findings, stated: Findings) -> Values:
        shown = found[self].shown
        others = (
            Lead(it, "local") for it in found[DOCS_SEARCH].possible if all(it is not each.match for each in shown)
        )
        return {"docs": [_fields(lead) | {"shown": lead in shown} for lead in (*shown, *others)]}

    def prediction(self, found: Findings) -> Values:
        news, ranked = found[self], [each.section.key for each in found[DOCS_SEARCH].ranked]
        shown, told = (
            [lead.match.section.key for lead in news.shown],
            [news.told.match.section.key] if news.told else [],
        )
        return {"docs": list(dict.fromkeys(told + ranked)), "docs_shown": shown, "docs_told": told} if ranked else {}


def _leads(case: Case, found: Findings) -> Iterator[Lead]:
    """A language model that has read a section has the last word on it."""
    read, guess = found[LANGUAGE_MODEL], found[DOCS_SEARCH].guess
    for match in found[DOCS_SEARCH].possible:
        opinion = read.opinions.of(match.section) if read else None
        if opinion and opinion.is_match and opinion.is_sure(case.project.config.caution):
            yield Lead(match, "model")
        elif match.answered and not (opinion and not opinion.is_match):
            yield Lead(match, "staff")
        elif opinion.is_match if opinion else match is guess:
            yield Lead(match, "local")


def _fields(lead: Lead) -> Values:
    section = lead.match.section
    return {
        "path": section.path,
        "anchor": section.anchor,
        "title": section.title,
        "parents": list(section.parents),
        "url": section.url,
        "basis": lead.basis,
        "sent": list(lead.match.sent[:MAX_NAMED]),
    }


FEATURE = Docs()
