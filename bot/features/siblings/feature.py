"""Sibling repositories in a triage: what the comment says of them, the guesses for the inbox, and where it belongs.

Only a public sibling is ever told of. The finding holds the private ones too, for those who may read them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from ...domain.document import SiblingKey
from ...domain.issue import Issue, Repository
from ...domain.pull import PullRequest
from ...domain.reason import Reason
from ...domain.record import Quote
from ...read.replies import Answer
from ...search.issues.matching import MAX_RANKED, Basis, Duplicate, Tier
from ...search.siblings import Searched
from ...search.terms import tokens
from ...text.citations import reference_of
from ...text.quoting import foreign_link, plain, reasons_text, staff_words, verbatim
from ..case import Case
from ..duplicates.feature import DUPLICATES, EarlierIssues
from ..feature import Feature, Findings, Trigger, Values
from ..opinions.feature import LANGUAGE_MODEL, reconsidered
from ..upstream.feature import UPSTREAM

MAX_SHOWN, MAX_TOLD = 5, 2


@dataclass(frozen=True, slots=True)
class SiblingMatch:
    repository: Repository
    document: Issue | PullRequest
    tier: Tier  # a pull request is "likely" on a language model's verdict, and else "related"
    confidence: float
    reasons: tuple[Reason, ...]
    basis: Basis = "local"
    is_sure: bool = False
    stands_alone: bool = True  # it is likely even beside a surer match
    answer: Answer | None = None

    @property
    def key(self) -> SiblingKey:
        return SiblingKey(self.repository.id, self.document.number)

    @property
    def name(self) -> str:
        return f"{self.repository.full_name}#{self.document.number}"


@dataclass(frozen=True, slots=True)
class InSiblings:
    shown: tuple[SiblingMatch, ...] = ()  # in the inbox, best first
    told: tuple[SiblingMatch, ...] = ()  # in the comment
    ranked: tuple[str, ...] = ()  # the names of the nearest, however unlikely
    belongs_in: tuple[Repository, tuple[str, ...]] | None = None  # with the words that say so


class Siblings(Feature[InSiblings]):
    name = "siblings"
    nothing = InSiblings()
    template = "siblings.md.j2"
    for_staff = True

    def find(self, case: Case, found: Findings) -> InSiblings:
        if not case.siblings:
            return self.nothing
        matches = [match for each in case.siblings for match in _matches(each, case, found)]
        matches.sort(key=lambda it: (it.tier == "related", isinstance(it.document, PullRequest), -it.confidence))
        upstream = {reference_of(link.url) for link in found[UPSTREAM]}  # which the comment names already
        standing = [
            it for it in matches if it.key not in case.ruling.not_in_siblings and it.document.reference not in upstream
        ]
        told = _told(standing, found[DUPLICATES])
        shown = tuple(each for place, each in enumerate(matches) if place < MAX_SHOWN or each in told)
        belonging = [(each.belonging, each.repository) for each in case.siblings if each.belonging]
        best = max(belonging, key=lambda pair: pair[0].odds, default=None)
        return InSiblings(shown, told, _ranked(shown, case.siblings), best and (best[1], best[0].words))

    def claims(self, finding: InSiblings) -> Iterator[str]:
        for each in finding.told:
            yield from [_claim(each), *[f"{_claim(each)} sure"] * each.is_sure]

    def only(self, finding: InSiblings, is_claimed: Callable[[str], bool]) -> InSiblings:
        claimed = (each for each in finding.told if is_claimed(_claim(each)))
        told = (replace(each, is_sure=each.is_sure and is_claimed(f"{_claim(each)} sure")) for each in claimed)
        return replace(finding, told=tuple(told))

    def quotes(self, case: Case, stated: Findings) -> Iterator[Quote]:
        for each in stated[self].told:
            title, source, sibling = each.document.title, each.document.reference, each.repository.id
            yield Quote(f"{source.number} {title}", source, "title", sibling)
            if each.answer:
                yield Quote(each.answer.text, source, "thread", sibling)
            for text in (text for reason in each.reasons for text in reason.quotes):
                yield Quote(text, source, "title", sibling) if text in tokens(title) else Quote(text)

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        return [Trigger("a match in a sibling repository", may_ping=False)] if stated[self].told else []

    def values(self, case: Case, stated: Findings) -> Values:
        told = stated[self].told
        by_model: Values = {"model_read": True} if any(each.basis != "local" for each in told) else {}
        return {"siblings": [_values(each, case) for each in told]} | by_model

    def explain(self, case: Case, found: Findings, fully: bool) -> list[str]:
        if not (belongs_in := found[self].belongs_in) or belongs_in[0].private:
            return []
        return [f"It may belong in {belongs_in[0].full_name}, where more issues mention {', '.join(belongs_in[1])}."]

    def analysis(self, found: Findings, stated: Findings) -> Values:
        belongs_in = found[self].belongs_in
        return {
            "siblings": list(map(_fields, found[self].shown)),
            "belongs_in": belongs_in and {"repository": belongs_in[0].full_name, "words": list(belongs_in[1])},
        }

    def prediction(self, found: Findings) -> Values:
        if (finding := found[self]) is self.nothing:  # there are no siblings
            return {}
        return {
            "siblings": list(finding.ranked),
            "siblings_shown": [each.name for each in finding.shown],
            "siblings_told": [each.name for each in finding.told],
            "belongs_in": finding.belongs_in and finding.belongs_in[0].full_name,
        }


def _matches(searched: Searched, case: Case, found: Findings) -> Iterator[SiblingMatch]:
    read, repository = found[LANGUAGE_MODEL], searched.repository
    earlier = EarlierIssues(searched.duplicates, shortlist=searched.shortlist)
    for each in (reconsidered(earlier, read.opinions, case) if read else earlier).duplicates:
        yield _issue_match(repository, each)
    for match in searched.pulls:
        opinion = read.opinions.of(match.pull) if read else None
        if opinion and opinion.relation == "same" and opinion.is_sure(case.project.config.caution):
            yield SiblingMatch(repository, match.pull, "likely", opinion.confidence, match.reasons, "model")
        elif match.is_shown and not (opinion and opinion.relation == "no"):
            yield SiblingMatch(repository, match.pull, "related", match.confidence, match.reasons)


def _issue_match(repository: Repository, it: Duplicate) -> SiblingMatch:
    stands_alone = it.basis != "local" or "high" in it.likely_at
    return SiblingMatch(
        repository, it.issue, it.tier, it.confidence, it.reasons, it.basis, it.is_sure, stands_alone, it.answer
    )


def _told(matches: Sequence[SiblingMatch], at_home: EarlierIssues) -> tuple[SiblingMatch, ...]:
    """A report has one original, so a match needs more where a surer one is told. One quoted answer is enough."""
    rivals: list[Duplicate | SiblingMatch] = [*at_home.of_tier("likely"), *at_home.of_tier("covered_by")]
    told: list[SiblingMatch] = []
    for each in matches:
        is_surest = all(each.confidence > rival.confidence for rival in rivals)
        if each.tier != "related" and not each.repository.private and (is_surest or each.stands_alone):
            told.append(replace(each, answer=None) if any(rival.answer for rival in rivals) else each)
            rivals.append(each)
    return tuple(told[:MAX_TOLD])


def _ranked(shown: Sequence[SiblingMatch], siblings: Sequence[Searched]) -> tuple[str, ...]:
    """A language model's choices come first. Then the siblings take turns, from the surest down."""
    surest = sorted(siblings, key=lambda each: -each.confidence)
    turns = zip_longest(*([f"{each.repository.full_name}#{number}" for number in each.ranked] for each in surest))
    chosen = [each.name for each in shown if each.basis != "local" and each.tier != "related"]
    issues = dict.fromkeys([*chosen, *(name for turn in turns for name in turn if name)])
    pulls = [each.name for each in shown if isinstance(each.document, PullRequest) and each.name not in issues]
    return (*list(issues)[: MAX_RANKED - len(pulls)], *pulls)


def _claim(match: SiblingMatch) -> str:
    """By the repository's id, as its name may change."""
    return f"{match.key} {match.tier}"


def _values(match: SiblingMatch, case: Case) -> Values:
    document, answer = match.document, match.answer
    url = foreign_link(document.url or "", case.project.is_private)
    return {
        "name": match.name if url else verbatim(match.name),
        "url": url,
        "kind": document.kind,
        "tier": match.tier,
        "is_sure": match.is_sure,
        "title": plain(document.title, 100),
        "state": document.status if isinstance(document, PullRequest) else document.state,
        "state_reason": document.state_reason if isinstance(document, Issue) else None,
        "closed_on": document.closed_at and f"{document.closed_at:%Y-%m-%d}",
        "reasons": reasons_text(match.reasons),
        "answer": answer and staff_words(answer.text),
        "answer_url": url + f"#issuecomment-{answer.comment}" * bool(answer.comment) if answer and url else None,
    }


def _fields(match: SiblingMatch) -> Values:
    document = match.document
    return {
        "repository": match.repository.full_name,
        "number": document.number,
        "title": document.title,
        "url": document.url,
        "kind": document.kind,
        "private": match.repository.private,
        "tier": match.tier,
        "confidence": round(match.confidence, 3),
        "basis": match.basis,
    }


FEATURE = SIBLINGS = Siblings()
