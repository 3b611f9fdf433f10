"""Searches the siblings for a case. Its caller does that before the engine runs, with one sibling in hand at a time."""

from collections.abc import Sequence
from dataclasses import replace

from ...domain.issue import Issue
from ...domain.project import D
from ...domain.reason import Reason
from ...search.digest import Discussion
from ...search.index import Entry
from ...search.issues.history import History
from ...search.issues.matching import MAX_RANKED, Duplicate
from ...search.issues.reasons import LIKE_ITS_DUPLICATE
from ...search.siblings import Searched, Sibling, crowding, glance, is_among_nearest
from ..case import Case
from ..duplicates.feature import only_related, was_withdrawn, with_answer
from ..opinions.feature import PULL_CHANCE

NO_NUMBER = 2**53  # in a sibling, the report's own number is some other issue's
SHORTLISTED = 5


def wants_siblings(case: Case) -> bool:
    return not (case.ruling.original or case.ruling.never_duplicate)


def with_siblings(case: Case, siblings: Sequence[Sibling]) -> Case:
    """For a caller that has them all in memory."""
    siblings = siblings if wants_siblings(case) else ()
    glances = [glance_at(case, sibling) for sibling in siblings]
    searched = (search_sibling(case, each, seen, glances) for each, seen in zip(siblings, glances, strict=True))
    return replace(case, siblings=tuple(searched))


def glance_at(case: Case, sibling: Sibling) -> Searched:
    return glance(_report(case), case.history or History(), sibling)


def search_sibling(case: Case, sibling: Sibling, seen: Searched, glances: Sequence[Searched]) -> Searched:
    """`seen` is the glance at this one, among the `glances` at all."""
    name, issue = seen.repository.full_name.lower(), case.thread.issue
    cited = {number for repository, number in case.reading.cited if repository == name}
    digest = replace(case.reading.digest, cited=tuple(sorted(cited)), discussion=Discussion())
    report = Entry(replace(issue, number=NO_NUMBER), digest, case.vectors)
    # A reporter who answers the comment repeats what it named, and that must not withdraw it.
    known = cited - {number for repository, number in case.thread.named_in_siblings if repository == seen.repository.id}

    in_issues, in_pulls = is_among_nearest(seen, glances)
    if in_issues:
        seen = _with_issues(seen, case, sibling, report, known, crowding(seen, glances))
    if in_pulls:
        matches = sibling.pulls.for_report(report, sibling.history)
        alive = (each for each in matches if each.pull.status != "closed" and each.pull.number not in known)
        helpful = (each for each in alive if each.confidence >= PULL_CHANCE)
        seen = replace(seen, pulls=tuple(replace(each, pull=_located(each.pull, sibling)) for each in helpful))
    numbers = (each.number for each in seen.candidates if each.number in sibling.texts)
    return replace(seen, texts={number: sibling.texts[number] for number in numbers})


def _report(case: Case) -> Entry[Issue]:
    return Entry(case.thread.issue, case.reading.digest, case.vectors)


def _with_issues(
    seen: Searched, case: Case, sibling: Sibling, report: Entry[Issue], known: set[int], doubt: float
) -> Searched:
    home, there = case.history or History(), replace(case, history=sibling.history)
    with home.index.counting(_report(case)):
        matches = sibling.history.match_from(home, report, case.project.config.caution, known, case.has_model, doubt)

    def placed(duplicate: Duplicate) -> Duplicate:
        # In the report's repository, a bare number would name another issue.
        reasons = (
            Reason("like one of its duplicates") if each.words.startswith(LIKE_ITS_DUPLICATE) else each
            for each in duplicate.reasons
        )
        return replace(duplicate, issue=_located(duplicate.issue, sibling), reasons=tuple(reasons))

    duplicates = tuple(only_related(it) if was_withdrawn(it.issue, there) else it for it in matches.duplicates)
    shortlist = [each for each in matches.shortlist if matches.has_chance and not was_withdrawn(each.issue, there)]
    return replace(
        seen,
        ranked=tuple(matches.ranked[:MAX_RANKED]),
        confidence=matches.confidence,
        duplicates=tuple(map(placed, with_answer(duplicates, sibling.history))),
        shortlist=tuple(map(placed, shortlist[:SHORTLISTED])),
    )


def _located(document: D, sibling: Sibling) -> D:
    return replace(sibling.project.locate(document), is_sibling=True)
