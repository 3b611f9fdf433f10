"""The language model's opinions of the best candidates, and how they change what the duplicates feature found."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import merge

from ...domain.config import CAUTIONS
from ...domain.document import Document
from ...domain.lookup import Compare, Compared
from ...domain.opinion import Opinion, Opinions
from ...domain.section import Section
from ...read.replies import Answer
from ...search.digest import Digest
from ...search.issues.matching import Duplicate
from ...search.issues.reasons import with_shared_words
from ...search.pulls.history import PullMatch
from ..case import Case
from ..discussion_search.feature import DISCUSSION_SEARCH
from ..docs_search.feature import DOCS_SEARCH
from ..duplicates.feature import DUPLICATES, EarlierIssues, only_related, was_withdrawn, worth_showing
from ..feature import Feature, Findings, Values
from ..pull_search.feature import PULL_SEARCH

MAX_TOLD = 2
PULL_CHANCE = 0.05  # the confidence from which a pull request is worth a call by itself


@dataclass(frozen=True, slots=True)
class SecondOpinion:
    opinions: Opinions
    earlier: EarlierIssues  # as they change it
    has_chance: bool
    candidates: tuple[Document, ...]


class LanguageModel(Feature[SecondOpinion | None]):
    name = "opinions"
    nothing = None
    for_staff = True

    def lookups(self, case: Case, found: Findings) -> Iterator[Compare]:
        issue, locate = case.thread.issue, case.project.locate
        is_settled = case.ruling.original or case.ruling.never_duplicate
        if not case.has_model or is_settled or (case.project.ignores(issue) and not case.asked):
            return
        siblings = case.siblings or ()
        issues = merge(found[DUPLICATES].shortlist, *(each.shortlist for each in siblings), key=_doubt)
        pulls = merge(found[PULL_SEARCH].possible, *(each.pulls for each in siblings), key=_doubt)
        candidates = (
            *(_compared(each.issue, case) for each in issues),
            *(_compared(each.pull, case) for each in pulls),
            *(Compared(each.discussion) for each in found[DISCUSSION_SEARCH]),
            *(Compared(replace(it.section, title=it.section.full_title)) for it in found[DOCS_SEARCH].possible),
        )
        if candidates:
            report = Compared(locate(issue), _error(case.reading.digest))
            texts = {
                it.name: each.texts[it.number] for each in siblings for it in each.candidates if it.number in each.texts
            }
            yield Compare(report, candidates, _has_chance(case, found), case.project.issue_templates, texts)

    def find(self, case: Case, found: Findings) -> SecondOpinion | None:
        lookup = next(self.lookups(case, found), None)
        if lookup is None or (opinions := case.answer(lookup)) is None:
            return None
        candidates = tuple(each.document for each in lookup.candidates)
        return SecondOpinion(opinions, reconsidered(found[DUPLICATES], opinions, case), lookup.has_chance, candidates)

    def amendments(self, found: Findings) -> dict[str, object]:
        return {DUPLICATES.name: finding.earlier} if (finding := found[self]) else {}

    def values(self, case: Case, stated: Findings) -> Values:
        told = (each for each in stated[DUPLICATES].duplicates if each.tier != "related")
        return {"model_read": any(each.basis != "local" for each in told)}

    def fault(self, found: Findings) -> str | None:
        """Why the model has not read a report that was worth reading."""
        return finding.opinions.note if (finding := found[self]) and finding.has_chance else None

    def explain(self, case: Case, found: Findings, fully: bool) -> list[str]:
        return [fault] if (fault := self.fault(found)) else []

    def analysis(self, found: Findings, stated: Findings) -> Values:
        if not (finding := found[self]):
            return {"language_model": None}
        verdicts = [
            {"kind": each.kind, **_place(each), "verdict": opinion.relation, "confidence": opinion.confidence}
            for each in finding.candidates
            if (opinion := finding.opinions.of(each))
        ]
        return {"language_model": {"verdicts": verdicts, "note": finding.opinions.note}}


def _place(document: Document) -> Values:
    if isinstance(document, Section):
        return {"path": document.path, "anchor": document.anchor}
    return {"number": document.number} | ({"repository": document.repository} if document.is_sibling else {})


def _has_chance(case: Case, found: Findings) -> bool:
    return (
        found[DUPLICATES].has_chance
        or any(each.candidates for each in case.siblings or ())
        or any(each.confidence >= PULL_CHANCE for each in found[PULL_SEARCH].possible)
        or bool(found[DISCUSSION_SEARCH])
        or any(each is found[DOCS_SEARCH].guess or each.answered for each in found[DOCS_SEARCH].possible)
    )


def _doubt(match: Duplicate | PullMatch) -> float:
    return -match.confidence


def _compared(document: Document, case: Case) -> Compared:
    if document.is_sibling:
        return Compared(document)
    return Compared(
        case.project.locate(document), _error(case.history.digest(document.number) if case.history else None)
    )


def _error(digest: Digest | None) -> str:
    return digest.errors[0] if digest and digest.errors else ""


def reconsidered(earlier: EarlierIssues, opinions: Opinions, case: Case) -> EarlierIssues:
    local = {each.issue.number: each for each in earlier.duplicates}
    judged = [(each, opinion) for each in earlier.shortlist if (opinion := opinions.of(each.issue))]
    judged.sort(key=lambda pair: (not pair[1].is_match, -pair[1].confidence))
    told: list[Duplicate] = []
    others: list[Duplicate] = []
    for candidate, opinion in judged:
        before = local.pop(candidate.issue.number, None)
        is_sure = opinion.is_match and opinion.is_sure(case.project.config.caution)
        if is_sure and len(told) < MAX_TOLD and not was_withdrawn(candidate.issue, case):
            told.append(_told(candidate, before, opinion, case, may_quote=not any(each.answer for each in told)))
        elif kept := _doubted(candidate, before, opinion):
            others.append(kept)
    unjudged = list(local.values())
    if any(each.answer for each in told):  # one quote is enough
        unjudged, others = ([replace(each, answer=None) for each in part] for part in (unjudged, others))
    return replace(earlier, duplicates=worth_showing([*told, *unjudged, *others])) if judged else earlier


def _told(candidate: Duplicate, before: Duplicate | None, opinion: Opinion, case: Case, may_quote: bool) -> Duplicate:
    is_same = opinion.relation == "same"
    agrees = before is not None and before.tier == ("likely" if is_same else "covered_by")
    reasons = (before or candidate).reasons
    if case.history:
        titles = case.thread.issue.title, candidate.issue.title
        reasons = with_shared_words(reasons, opinion.passages, titles, case.history.frequencies)
    return replace(
        candidate,
        tier="likely" if is_same else "covered_by",
        basis="both" if agrees else "model",
        confidence=opinion.confidence,
        reasons=reasons,
        likely_at=tuple(each for each in CAUTIONS if is_same and opinion.is_sure(each)),
        answer=Answer(*opinion.answer) if opinion.answer and may_quote else None,
    )


def _doubted(candidate: Duplicate, before: Duplicate | None, opinion: Opinion) -> Duplicate | None:
    """An identical crash stands whatever the model says, and staff still see any match that it overrules."""
    if before is None:
        return replace(candidate, basis="model") if opinion.is_match else None
    if before.same_crash:
        return before
    return None if (before.tier, opinion.relation) == ("related", "no") else only_related(before)


FEATURE = LANGUAGE_MODEL = LanguageModel()
