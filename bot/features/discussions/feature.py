"""Answered discussions in a triage: the guesses for the inbox, and the one that the comment names, if any."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace

from ...domain.record import Quote
from ...text.quoting import link_target, plain, staff_words
from ..case import Case
from ..discussion_search.feature import DISCUSSION_SEARCH, DiscussionMatch
from ..duplicates.feature import DUPLICATES
from ..feature import Feature, Findings, Trigger, Values
from ..opinions.feature import LANGUAGE_MODEL

MAX_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Lead:
    match: DiscussionMatch
    is_sure: bool = False  # a language model is
    answer: str | None = None  # the sentences that it picked, if staff wrote them


@dataclass(frozen=True, slots=True)
class DiscussionNews:
    shown: tuple[Lead, ...] = ()  # in the inbox, best first
    told: Lead | None = None  # in the comment


class Discussions(Feature[DiscussionNews]):
    name = "discussions"
    nothing = DiscussionNews()
    template = "discussions.md.j2"

    def find(self, case: Case, found: Findings) -> DiscussionNews:
        leads = sorted(_leads(case, found), key=lambda lead: (not lead.is_sure, -lead.match.confidence))
        earlier = [each for each in found[DUPLICATES].duplicates if each.tier != "related"]
        author = case.thread.issue.author  # who knows of their own
        sure = (lead for lead in leads if lead.is_sure and not (author and author == lead.match.discussion.author))
        told = next((it for it in sure if not any(it.match.discussion.was(each.issue) for each in earlier)), None)
        if told and any(each.answer for each in earlier):  # one quote is enough
            told = replace(told, answer=None)
        return DiscussionNews(tuple(leads[:MAX_SHOWN]), told)

    def claims(self, finding: DiscussionNews) -> list[str]:
        return [finding.told.match.discussion.name] if finding.told else []

    def only(self, finding: DiscussionNews, is_claimed: Callable[[str], bool]) -> DiscussionNews:
        return finding if all(map(is_claimed, self.claims(finding))) else replace(finding, told=None)

    def quotes(self, case: Case, stated: Findings) -> Iterator[Quote]:
        if told := stated[self].told:
            discussion = told.match.discussion
            yield Quote(discussion.title, discussion.reference, "title")
            yield Quote(told.answer or "", discussion.reference)

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        return [Trigger("a discussion that may answer it", may_ping=False)] if stated[self].told else []

    def values(self, case: Case, stated: Findings) -> Values:
        if not (told := stated[self].told):
            return {"discussion": None}
        discussion = told.match.discussion
        values = {
            "number": discussion.number,
            "url": discussion.url and link_target(discussion.url),
            "title": plain(discussion.title, 100),
            "answered_on": discussion.answered_at and f"{discussion.answered_at:%Y-%m-%d}",
            "answer": told.answer and staff_words(told.answer),
        }
        return {"discussion": values, "model_read": True}

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"discussions": list(map(_fields, found[self].shown))}


def _leads(case: Case, found: Findings) -> Iterator[Lead]:
    read = found[LANGUAGE_MODEL]
    for match in found[DISCUSSION_SEARCH]:
        opinion = read.opinions.of(match.discussion) if read else None
        if opinion and opinion.is_match:
            answer = opinion.answer[1] if opinion.answer and match.discussion.answer_is_staffs else None
            yield Lead(
                replace(match, confidence=opinion.confidence), opinion.is_sure(case.project.config.caution), answer
            )
        elif match.is_shown and not (opinion and opinion.relation == "no"):
            yield Lead(match)


def _fields(lead: Lead) -> Values:
    match = lead.match
    return {
        "number": match.discussion.number,
        "title": match.discussion.title,
        "url": match.discussion.url,
        "confidence": round(match.confidence, 3),
        "through": match.through,
        "basis": "model" if lead.is_sure else "local",
        "reasons": [asdict(reason) for reason in match.reasons],
    }


FEATURE = Discussions()
