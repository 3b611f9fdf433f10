"""Duplicates in a triage: what staff ruled, a known problem's tracking issue, and what the history matches."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from ...domain.config import CAUTIONS, Caution
from ...domain.issue import Issue
from ...domain.project import Project
from ...domain.reason import Reason
from ...domain.record import CommentRecord, Quote
from ...learning.kinds import failure_odds
from ...learning.terms import terms_of
from ...problems.problem import Problem, ProblemMatch
from ...search.issues.history import History
from ...search.issues.matching import MAX_RANKED, Duplicate, Matches, Tier
from ...search.issues.patterns import Pattern
from ...search.terms import tokens
from ...text.quoting import link_target, plain, plain_name, reasons_text, staff_words
from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from ..problems.feature import PROBLEMS

MAX_SHOWN = 3
_PATTERN = "Pattern"


@dataclass(frozen=True, slots=True)
class EarlierIssues:
    duplicates: tuple[Duplicate, ...] = ()  # those that are worth showing
    ranked: tuple[int, ...] = ()  # the nearest, however unlikely
    pattern: Pattern | None = None
    is_request: bool = False  # the report asks for something or about something, and tells of no failure
    shortlist: tuple[Duplicate, ...] = ()  # for a language model, if there is one
    has_chance: bool = False  # whether the shortlist is worth reading

    def of_tier(self, tier: Tier) -> list[Duplicate]:
        """A fault that has come back is no duplicate."""
        return [each for each in self.duplicates if each.tier == tier and not each.is_regression]

    def actionable(self) -> list[Duplicate]:
        """The likely duplicates for which the bot may label and ping. Any other match is only named."""
        return [each for each in self.of_tier("likely") if each.is_actionable]


class Duplicates(Feature[EarlierIssues]):
    name = "duplicates"
    nothing = EarlierIssues()
    template = "comment/duplicates.md.j2"
    for_staff = True

    def find(self, case: Case, found: Findings) -> EarlierIssues:
        earlier = _earlier_issues(case, found[PROBLEMS])
        if case.history is None:
            return earlier
        return replace(
            earlier,
            duplicates=with_answer(earlier.duplicates, case.history),
            pattern=case.history.pattern(case.thread.issue, case.reading.digest),
            is_request=bool(earlier.duplicates or earlier.shortlist) and _is_request(case),
        )

    def claims(self, finding: EarlierIssues) -> list[str]:
        named = [f"#{each.issue.number}{tier}" for each in finding.duplicates for tier in ("", f" {each.tier}")]
        sure = [f"#{each.issue.number} sure" for each in finding.duplicates if each.is_sure]
        return named + sure + [_PATTERN] * bool(finding.pattern)

    def told(self, record: CommentRecord) -> tuple[int, ...]:
        """The issues that a posted comment says may be the same, or may cover the report."""
        return tuple(
            number
            for number in record.named
            if any(record.states(self.name, f"#{number} {tier}") for tier in ("likely", "covered_by"))
        )

    def only(self, finding: EarlierIssues, is_claimed: Callable[[str], bool]) -> EarlierIssues:
        claimed = (each for each in finding.duplicates if is_claimed(f"#{each.issue.number}"))
        named = tuple(_as_claimed(each, is_claimed) for each in claimed)
        return replace(finding, duplicates=named, pattern=finding.pattern if is_claimed(_PATTERN) else None)

    def quotes(self, case: Case, stated: Findings) -> Iterator[Quote]:
        for duplicate in stated[self].duplicates:
            yield from quotes_of(duplicate, case.project)
        if pattern := stated[self].pattern:
            yield from map(Quote, pattern.shared)

    def triggers(self, case: Case, stated: Findings) -> Iterator[Trigger]:
        if stated[self].of_tier("likely"):
            yield Trigger("a likely duplicate", may_ping=bool(stated[self].actionable()))
        if related := stated[self].of_tier("related"):
            is_local = any(each.basis != "model" for each in related)
            yield Trigger("a possibly related issue", needs="related", may_ping=is_local)

    def values(self, case: Case, stated: Findings) -> Values:
        earlier = stated[self]
        return {
            **{
                tier: [_duplicate_values(each, case.project) for each in earlier.of_tier(tier)]
                for tier in get_args(Tier)
            },
            "is_request": earlier.is_request,
            "pattern": earlier.pattern and _pattern_values(earlier.pattern),
        }

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {
            "duplicates": [
                {
                    "number": duplicate.issue.number,
                    "title": duplicate.issue.title,
                    "confidence": round(duplicate.confidence, 3),
                    "tier": duplicate.tier,
                    "basis": duplicate.basis,
                    "same_crash": duplicate.same_crash,
                    "fixed_in": duplicate.outlook and duplicate.outlook.fixed_in,
                    "outlook": duplicate.outlook and duplicate.outlook.kind,
                }
                for duplicate in found[self].duplicates
            ]
        }

    def prediction(self, found: Findings) -> Values:
        earlier = found[self]
        return {
            "ranked": list(earlier.ranked),
            "likely": [duplicate.issue.number for duplicate in earlier.of_tier("likely")],
            "covered_by": [duplicate.issue.number for duplicate in earlier.of_tier("covered_by")],
            "related": [duplicate.issue.number for duplicate in earlier.of_tier("related")],
        }


def quotes_of(duplicate: Duplicate, project: Project) -> Iterator[Quote]:
    issue = project.locate(duplicate.issue)
    yield Quote(issue.title, issue.reference, "title")
    if duplicate.answer:
        yield Quote(duplicate.answer.text, issue.reference)
    for text in (text for reason in duplicate.reasons for text in reason.quotes):
        # A reason quotes the report, or a word that it shares with a title.
        yield Quote(text, issue.reference, "title") if text in tokens(issue.title) else Quote(text)


def _earlier_issues(case: Case, problems: Sequence[ProblemMatch]) -> EarlierIssues:
    issue, ruling = case.thread.issue, case.ruling
    if ruling.original:
        return EarlierIssues((Duplicate(_canonical(ruling.original, case), 1.0, "confirmed", ()),))
    if ruling.never_duplicate:
        return EarlierIssues()
    exclude = {number for repository, number in case.reading.cited if repository == case.project.full_name.lower()}
    exclude |= {issue.number, *ruling.not_duplicate_of}
    duplicates, matches = _tracking_issues(problems, case, exclude), Matches([], ())
    if case.history is not None:
        exclude |= {duplicate.issue.number for duplicate in duplicates}
        caution = case.project.config.caution
        matches = case.history.match(issue, case.reading.digest, caution, exclude, case.vectors, case.has_model)
        duplicates += (only_related(it) if was_withdrawn(it.issue, case) else it for it in matches.duplicates)
    ranked = tuple(matches.ranked[:MAX_RANKED])
    return EarlierIssues(worth_showing(duplicates), ranked, shortlist=matches.shortlist, has_chance=matches.has_chance)


def worth_showing(duplicates: Iterable[Duplicate]) -> tuple[Duplicate, ...]:
    """The first few, by tier."""
    return tuple(sorted(duplicates, key=lambda duplicate: get_args(Tier).index(duplicate.tier))[:MAX_SHOWN])


def _tracking_issues(problems: Sequence[ProblemMatch], case: Case, exclude: Collection[int]) -> list[Duplicate]:
    found = {}
    for known in problems:
        if (number := known.problem.issue) and number not in exclude:
            tracking, reasons = _canonical(number, case), (Reason("it tracks this problem"),)
            cautions = _repeats_its_issue_at(known.problem)
            tier: Tier = "likely" if case.project.config.caution in cautions else "related"
            found[tracking.number] = Duplicate(tracking, known.confidence, tier, reasons, cautions)
    return [duplicate for number, duplicate in found.items() if number not in exclude]


def _repeats_its_issue_at(problem: Problem) -> tuple[Caution, ...]:
    """Unless its file says, a sign is not enough at high caution, and two hangs need not share a cause."""
    if problem.duplicate is None:
        return ("medium", "low") if problem.kind == "cause" else ()
    return CAUTIONS if problem.duplicate else ()


def only_related(duplicate: Duplicate) -> Duplicate:
    return duplicate if duplicate.tier == "confirmed" else replace(duplicate, tier="related", likely_at=(), answer=None)


def _as_claimed(duplicate: Duplicate, is_claimed: Callable[[str], bool]) -> Duplicate:
    """It may have become surer since the comment was posted, and a rewrite must not say so."""
    name = f"#{duplicate.issue.number}"
    if is_claimed(f"{name} related"):
        return only_related(duplicate)
    if duplicate.tier == "likely" and is_claimed(f"{name} covered_by"):
        return replace(duplicate, tier="covered_by", likely_at=(), basis="local")
    if duplicate.is_sure and not is_claimed(f"{name} sure"):
        return replace(duplicate, same_crash=False, basis="local")
    return duplicate


def was_withdrawn(earlier: Issue, case: Case) -> bool:
    """Whether its reporter gave it up, or closed it to file this one. Nobody can follow it then."""
    digest = case.history.digest(earlier.number) if case.history and not earlier.is_sibling else None
    if earlier.state == "open" or not earlier.author or not digest or digest.discussion.answer:
        return False
    is_refiled, is_dropped = earlier.author == case.thread.issue.author, earlier.state_reason == "not_planned"
    if earlier.closed_by is None:  # a history may not say
        return is_refiled and is_dropped and not digest.discussion.replies
    return earlier.closed_by == earlier.author and (is_refiled or (is_dropped and not digest.discussion.replies))


def _canonical(number: int, case: Case) -> Issue:
    history = case.history
    return (None if history is None else history.get(history.canonical(number))) or Issue("", number=number)


def with_answer(duplicates: tuple[Duplicate, ...], history: History) -> tuple[Duplicate, ...]:
    """One quote is enough: that of the surest match whose thread has ended with an answer."""
    for place, duplicate in enumerate(duplicates):
        digest = history.digest(duplicate.issue.number)
        if digest and digest.discussion.answer and duplicate.tier != "related" and duplicate.issue.state == "closed":
            return (*duplicates[:place], replace(duplicate, answer=digest.discussion.answer), *duplicates[place + 1 :])
    return duplicates


def _is_request(case: Case) -> bool:
    issue, report = case.thread.issue, case.reading.report
    if report.traces or report.errors:
        return False
    return issue.title.rstrip().endswith("?") or failure_odds(terms_of(issue)) < 0


def _duplicate_values(duplicate: Duplicate, project: Project) -> Values:
    issue, answer = duplicate.issue, duplicate.answer
    url = project.locate(issue).url
    return {
        "number": issue.number,
        "title": plain(issue.title, 100),
        "state": issue.state if issue.title else None,  # a tracking issue may be known by its number alone
        "state_reason": issue.state_reason,
        "closed_on": issue.closed_at and f"{issue.closed_at:%Y-%m-%d}",
        "reasons": reasons_text(duplicate.reasons),
        "is_sure": duplicate.is_sure,
        "answer": answer and staff_words(answer.text),
        "answer_url": answer and url and link_target(url + f"#issuecomment-{answer.comment}" * bool(answer.comment)),
    }


def _pattern_values(pattern: Pattern) -> Values:
    return {
        "reports": pattern.reports,
        "of": pattern.of,
        "shared": [plain_name(fact) for fact in pattern.shared],
        "first_seen": pattern.first_seen and plain_name(pattern.first_seen),
    }


FEATURE = DUPLICATES = Duplicates()
