"""Finds the sections of the docs that a report could be sent to.

It runs before the language model, which reads the best of them. What is shown of them is decided in features/docs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log1p

from ...domain.issue import Issue
from ...learning.kinds import question_chance
from ...learning.terms import terms_of
from ...search.docs.addresses import located
from ...search.docs.ranking import SectionMatch, best_sections
from ...search.index import Entry
from ...search.issues.history import History
from ...search.issues.titles import words_of
from ...text.citations import linked_pages
from ..case import Case
from ..feature import Feature, Findings

MAX_READ = 2
POSSIBLE_FROM = 6.0  # the ranker's score
SHOWN_FROM = 2.75  # the `usefulness` that the inbox needs
LONG_REPORT = 6000  # characters


@dataclass(frozen=True, slots=True)
class NearestSections:
    ranked: tuple[SectionMatch, ...] = ()
    possible: tuple[SectionMatch, ...] = ()  # those of them that are worth a language model's reading
    guess: SectionMatch | None = None  # the best, if it is good enough for the inbox


class DocsSearch(Feature[NearestSections]):
    name = "docs_search"
    nothing = NearestSections()

    def find(self, case: Case, found: Findings) -> NearestSections:
        if not case.docs:
            return self.nothing
        thread, project = case.thread, case.project
        # Once the comment has linked a section, people who reply to it may too, and that must not withdraw it.
        texts = [
            thread.issue.body,
            *(it.body for it in thread.comments if not (it.author_is_bot or case.done.commented)),
        ]
        links = [link for text in texts for link in linked_pages(text)]
        report = Entry(thread.issue, case.reading.digest, case.vectors)
        matches = best_sections(report, case.docs, (case.history or History()).index, project, links)
        ranked = tuple(replace(each, section=located(each.section, project)) for each in matches)
        if thread.is_staff(thread.issue.author) and not case.asked:  # they know their own docs
            return NearestSections(ranked)
        possible = tuple(each for each in ranked[:MAX_READ] if each.score >= POSSIBLE_FROM or each.answered)
        is_useful = possible and possible[0] is ranked[0] and usefulness(ranked, thread.issue) >= SHOWN_FROM
        return NearestSections(ranked, possible, ranked[0] if is_useful else None)


def usefulness(ranked: Sequence[SectionMatch], issue: Issue) -> float:
    """Of the best section. Most reports are about something that the docs describe, and are no wiser for reading it.

    The weights are those of a logistic regression on whether a reply went on to link the section.
    """
    best = ranked[0]
    lead = best.score - (ranked[2].score if ranked[2:] else 0)
    asks = question_chance(terms_of(issue))
    title = words_of(issue.title)
    covered = len(title & words_of(f"{best.section.title} {best.section.body}")) / (len(title) + 0.1)
    length = log1p(min(len(issue.body), LONG_REPORT))
    return 1.4 * asks + log1p(len(best.sent)) + 1.6 * covered + 0.16 * lead - 0.1 * length


FEATURE = DOCS_SEARCH = DocsSearch()
