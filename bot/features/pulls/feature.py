"""Pull requests in a triage: the one that the comment names, the guesses for the inbox, and a regression's suspects."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace

from ...domain.lookup import ReleaseOf
from ...domain.pull import PullRequest
from ...domain.reason import Reason
from ...domain.record import Quote
from ...domain.release import Outlook, outlook_for
from ...read.releases import release_lookup
from ...search.issues.matching import Basis
from ...search.issues.reasons import with_shared_words
from ...search.pulls.history import PullMatch
from ...text.quoting import link_target, plain, reasons_text
from ..case import Case
from ..duplicates.feature import DUPLICATES
from ..feature import Feature, Findings, Trigger, Values
from ..opinions.feature import LANGUAGE_MODEL
from ..pull_search.feature import PULL_SEARCH, is_known
from ..releases.feature import RELEASES, UNRELEASED_FOR
from .suspects import Suspects, find_suspects

MAX_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Lead:
    """A pull request that may address the report."""

    pull: PullRequest
    confidence: float
    reasons: tuple[Reason, ...]
    through: int | None = None  # the earlier issue that it says it fixes
    basis: Basis = "local"
    outlook: Outlook | None = None  # of a merged one, once its release has been looked up


@dataclass(frozen=True, slots=True)
class PullNews:
    shown: tuple[Lead, ...] = ()  # in the inbox, best first
    told: Lead | None = None  # in the comment
    suspects: Suspects | None = None


class Pulls(Feature[PullNews]):
    name = "pulls"
    nothing = PullNews()
    template = "pulls.md.j2"
    for_staff = True

    def lookups(self, case: Case, found: Findings) -> list[ReleaseOf]:
        """A release is looked up only for the one that the comment would name."""
        if any(each not in case.answers for each in RELEASES.lookups(case, found)):  # a fix may yet be found
            return []
        best = next(_tellable(case, found), None)
        return [release_lookup(best.pull, case.project)] if best and best.pull.merged_at else []

    def find(self, case: Case, found: Findings) -> PullNews:
        if not case.pulls:
            return self.nothing
        best = next(_tellable(case, found), None)
        if best and best.pull.merged_at and (fix := case.answer(release_lookup(best.pull, case.project))):
            best = replace(best, outlook=outlook_for(fix, case.reading.version))
        leads = [*filter(None, [best]), *_chosen_by_model(case, found), *_followed(case, found), *_guessed(found)]
        shown = {lead.pull.number: lead for lead in reversed(leads)}
        in_order = tuple(shown[number] for number in dict.fromkeys(lead.pull.number for lead in leads))
        fixed = found[RELEASES].fixed if found[RELEASES].is_regression else None
        suspects = find_suspects(case, fixed.outlook if fixed else None)
        return PullNews(in_order[:MAX_SHOWN], best if best and _is_news(best, case) else None, suspects)

    def claims(self, finding: PullNews) -> list[str]:
        return [_claim(finding.told)] if finding.told else []

    def only(self, finding: PullNews, is_claimed: Callable[[str], bool]) -> PullNews:
        return finding if finding.told and is_claimed(_claim(finding.told)) else replace(finding, told=None)

    def quotes(self, case: Case, stated: Findings) -> Iterator[Quote]:
        if told := stated[self].told:
            yield Quote(told.pull.title, case.project.locate(told.pull).reference, "title")
            yield from (Quote(text) for reason in told.reasons for text in reason.quotes)
            yield Quote((case.reading.version or "") if told.outlook else "")

    def triggers(self, case: Case, stated: Findings) -> Iterator[Trigger]:
        if (told := stated[self].told) and not told.through:
            yield Trigger("a pull request that may address it", may_ping=False)

    def values(self, case: Case, stated: Findings) -> Values:
        told = stated[self].told
        if told is None:
            return {"pull": None}
        url, outlook = case.project.locate(told.pull).url, told.outlook
        pull = {
            "number": told.pull.number,
            "url": url and link_target(url),
            "title": plain(told.pull.title, 100),
            "state": "draft" if told.pull.is_draft else told.pull.status,
            "through": told.through,
            "reasons": reasons_text(told.reasons),
            "is_unreleased": bool(outlook and not outlook.fixed_in),
            "release": outlook and outlook.fixed_in and plain(outlook.fixed_in),
            "version": outlook and outlook.kind == "upgrade" and plain(outlook.version or ""),
        }
        return {"pull": pull} | ({"model_read": True} if told.basis == "model" else {})

    def analysis(self, found: Findings, stated: Findings) -> Values:
        suspects = found[self].suspects
        return {
            "pulls": list(map(_fields, found[self].shown)),
            "suspects": suspects
            and {
                "works": suspects.works,
                "fails": suspects.fails,
                "url": suspects.url,
                "pulls": [_fields(_lead(each)) for each in suspects.matches],
            },
        }

    def prediction(self, found: Findings) -> Values:
        news = found[self]
        chosen = [lead.pull.number for lead in news.shown if lead.basis == "model"]
        return {
            "pulls": list(dict.fromkeys([*chosen, *(each.pull.number for each in found[PULL_SEARCH].ranked)])),
            "pulls_shown": [lead.pull.number for lead in news.shown],
            "suspects": [each.pull.number for each in news.suspects.matches] if news.suspects else [],
        }


def _tellable(case: Case, found: Findings) -> Iterator[Lead]:
    """Only through a likely duplicate or on a language model's verdict. News of a fix leaves nothing to add."""
    if not found[RELEASES].fixed:
        earlier = found[DUPLICATES]
        same = {each.issue.number for each in earlier.of_tier("confirmed") + earlier.of_tier("likely")}
        leads = [*(it for it in _followed(case, found) if it.through in same), *_chosen_by_model(case, found)]
        author = case.thread.issue.author  # who knows of their own
        yield from (lead for lead in leads if not author or lead.pull.author != author)


def _followed(case: Case, found: Findings) -> Iterator[Lead]:
    """Those that say that they fix an earlier issue that is shown: an open one's open ones, and a closed one's last."""
    for earlier in found[DUPLICATES].duplicates:
        issue = earlier.issue
        closing = case.pulls.closing(issue.number) if case.pulls else []
        wanted = "open" if issue.state == "open" else "merged"
        fitting = [pull for pull in closing if pull.status == wanted and not is_known(pull, case)]
        fitting.sort(key=lambda pull: (pull.is_draft, -pull.number))
        if fitting and (earlier.tier != "related" or wanted == "open") and not earlier.is_regression:
            yield Lead(fitting[0], earlier.confidence, (), through=issue.number)


def _chosen_by_model(case: Case, found: Findings) -> Iterator[Lead]:
    read = found[LANGUAGE_MODEL]
    for match in found[PULL_SEARCH].possible:
        opinion = read.opinions.of(match.pull) if read else None
        is_sure = opinion and opinion.is_sure(case.project.config.caution)
        if opinion and is_sure and opinion.relation == "same" and case.pulls:
            titles = case.thread.issue.title, match.pull.title
            reasons = with_shared_words(match.reasons, opinion.passages, titles, case.pulls.frequencies)
            yield Lead(match.pull, opinion.confidence, reasons, basis="model")


def _guessed(found: Findings) -> Iterator[Lead]:
    read = found[LANGUAGE_MODEL]
    for match in found[PULL_SEARCH].possible:
        opinion = read.opinions.of(match.pull) if read else None
        if match.is_shown and not (opinion and opinion.relation == "no"):
            yield _lead(match)


def _lead(match: PullMatch) -> Lead:
    return Lead(match.pull, match.confidence, match.reasons)


def _is_news(lead: Lead, case: Case) -> bool:
    """A merged one is news if the reporter's version lacks it or, where that is unknown, if it is recent."""
    merged_at, opened_at = lead.pull.merged_at, case.thread.issue.created_at
    if lead.outlook and lead.outlook.kind:
        return lead.outlook.kind == "upgrade"
    return not merged_at or bool(opened_at and opened_at - merged_at < UNRELEASED_FOR)


def _claim(lead: Lead) -> str:
    return f"pull request {lead.pull.number}"


def _fields(lead: Lead) -> Values:
    return {
        "number": lead.pull.number,
        "title": lead.pull.title,
        "state": lead.pull.status,
        "release": lead.pull.release or (lead.outlook and lead.outlook.fixed_in),
        "confidence": round(lead.confidence, 3),
        "through": lead.through,
        "basis": lead.basis,
        "reasons": [asdict(reason) for reason in lead.reasons],
    }


FEATURE = Pulls()
