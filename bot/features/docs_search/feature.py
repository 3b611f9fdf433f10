"""Finds the sections of the docs that a report could be sent to.

It runs before the language model, which reads the best of them. What is shown of them is decided in features/docs.
"""

from dataclasses import dataclass, replace

from ...search.docs.addresses import located
from ...search.docs.ranking import SectionMatch, best_sections
from ...search.index import Entry
from ...search.issues.history import History
from ...text.citations import linked_pages
from ..case import Case
from ..feature import Feature, Findings

MAX_READ = 2


@dataclass(frozen=True, slots=True)
class NearestSections:
    ranked: tuple[SectionMatch, ...] = ()
    possible: tuple[SectionMatch, ...] = ()  # those of them that are worth a language model's reading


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
        knows_them = thread.is_staff(thread.issue.author) and not case.asked
        return NearestSections(ranked, () if knows_them else tuple(it for it in ranked[:MAX_READ] if it.has_chance))


FEATURE = DOCS_SEARCH = DocsSearch()
