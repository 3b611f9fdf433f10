"""Releases in a triage: whether a fault that was fixed calls for an upgrade, or has come back."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta

from ...domain.issue import Issue
from ...domain.lookup import FixOf
from ...domain.project import Project
from ...domain.reason import Owner, Reason
from ...domain.record import Quote
from ...domain.release import PENDING, Fix, outlook_for
from ...domain.version import is_older, order
from ...learning.kinds import kind_of
from ...read.releases import fix_lookup
from ...text.quoting import link_target, plain, plain_name, reasons_text, staff_words
from ..case import Case
from ..duplicates.feature import DUPLICATES, only_related, quotes_of
from ..feature import Feature, Findings, Trigger, Values
from ..problems.feature import PROBLEMS
from ..upstream.feature import UPSTREAM
from .fixes import Fixed, ReleaseNews, closed_matches, fixed_upstream, upstream_questions

ASKED_FIRST = 2  # of the closed matches; the others only if these were closed with no fix
UNRELEASED_FOR = timedelta(days=90)
# Its claims.
_FIXED, _SURE, _UPSTREAM, _UNSUPPORTED = "fixed", "surely fixed", "fixed upstream", "no longer supported"


class Releases(Feature[ReleaseNews]):
    name = "releases"
    nothing = ReleaseNews()
    template = "releases.md.j2"
    for_staff = True

    def lookups(self, case: Case, found: Findings) -> Iterator[FixOf]:
        if not case.project.ignores(case.thread.issue) or case.asked:
            own = [fix_lookup(match.issue, case.project) for match in closed_matches(case, found[DUPLICATES])]
            is_unfixed = all(each in case.answers and not case.answer(each) for each in own[:ASKED_FIRST])
            yield from own if is_unfixed else own[:ASKED_FIRST]
            yield from (asked.lookup for asked in upstream_questions(case, found[UPSTREAM]))

    def find(self, case: Case, found: Findings) -> ReleaseNews:
        version, oldest = case.reading.version, case.project.config.releases.oldest_supported
        fixed = _fixed(case, found, version)
        if fixed and fixed.earlier and kind_of(case.thread.issue, case.reading.report) != "bug":
            # Whoever asks for what a release already has needs no alarm and no question, at most an upgrade.
            fixed = fixed if fixed.outlook.kind == "upgrade" else None
        answers = (case.answer(each) for each in self.lookups(case, found) if not each.is_upstream)
        is_pending = fixed is None and PENDING in answers
        if case.ruling.original:  # staff have settled it, so only an upgrade is news
            return ReleaseNews(fixed if fixed and fixed.outlook.kind == "upgrade" else None)
        if case.thread.is_staff(case.thread.issue.author) and not case.asked:
            return ReleaseNews(fixed if fixed and version else None, is_pending=is_pending)
        is_unsupported = version and oldest and is_older(version, oldest) and not (fixed and fixed.outlook.kind)
        upstream = tuple(fixed_upstream(case, found[UPSTREAM]))
        return ReleaseNews(fixed, upstream, version if is_unsupported else None, is_pending)

    def amendments(self, found: Findings) -> dict[str, object]:
        """The fixed issue leads the duplicates. Once the version settles it, the others are at most related."""
        news, earlier = found[self], found[DUPLICATES]
        if not (news.fixed and (match := news.fixed.earlier)):
            return {}
        others = [each for each in earlier.duplicates if each.issue.number != match.issue.number]
        if news.fixed.outlook.kind:
            others = list(map(only_related, others))
        fixed = replace(match, outlook=news.fixed.outlook, answer=None)  # this section tells how its thread ended
        return {DUPLICATES.name: replace(earlier, duplicates=(fixed, *others))}

    def claims(self, finding: ReleaseNews) -> list[str]:
        parts = {_FIXED: finding.fixed, _UPSTREAM: finding.upstream, _UNSUPPORTED: finding.unsupported}
        outlook = [f"{_FIXED} {finding.fixed.outlook.kind}"] if finding.fixed else []
        sure = [_SURE] if finding.fixed and finding.fixed.is_sure else []
        return [claim for claim, part in parts.items() if part] + outlook + sure

    def only(self, finding: ReleaseNews, is_claimed: Callable[[str], bool]) -> ReleaseNews:
        kind = finding.fixed.outlook.kind if finding.fixed else None
        said_otherwise = any(is_claimed(f"{_FIXED} {it}") for it in {"upgrade", "regression", None} - {kind})
        fixed = finding.fixed if is_claimed(_FIXED) and not said_otherwise else None
        return ReleaseNews(
            replace(fixed, is_sure=False) if fixed and fixed.earlier and not is_claimed(_SURE) else fixed,
            finding.upstream if is_claimed(_UPSTREAM) else (),
            finding.unsupported if is_claimed(_UNSUPPORTED) else None,
        )

    def quotes(self, case: Case, stated: Findings) -> Iterator[Quote]:
        news = stated[self]
        if news.fixed or news.unsupported:
            yield Quote(case.reading.version or "")
        yield from (Quote(f"{each.package} {each.outlook.version}") for each in news.upstream)
        if news.fixed and (earlier := news.fixed.earlier):
            yield from quotes_of(replace(earlier, answer=None), case.project)
            if workaround := news.fixed.fix.workaround:
                yield Quote(workaround.text, case.project.locate(earlier.issue).reference)

    def asks(self, stated: Findings) -> bool:
        return stated[self].needs_version

    def lacks(self, found: Findings) -> bool:
        return found[self].needs_version

    def triggers(self, case: Case, stated: Findings) -> Iterator[Trigger]:
        news = stated[self]
        if news.fixed:
            yield Trigger("a possible regression" if news.is_regression else "a fix", may_ping=news.fixed.is_actionable)
        if news.unsupported:
            yield Trigger("a version that is no longer supported", is_request=True)

    def values(self, case: Case, stated: Findings) -> Values:
        news = stated[self]
        return {
            "fixed": news.fixed and _fixed_values(news.fixed, news.needs_version, case.project),
            "fixed_upstream": [
                {
                    "url": link_target(each.url),
                    "package": plain_name(each.package),
                    "fixed_in": plain(each.outlook.fixed_in or ""),
                    "version": plain(each.outlook.version or ""),
                }
                for each in news.upstream
            ],
            "unsupported": news.unsupported and plain(news.unsupported),
            "oldest_supported": case.project.config.releases.oldest_supported,
        }

    def analysis(self, found: Findings, stated: Findings) -> Values:
        fixed = found[self].fixed if found[self].is_regression else None
        number = fixed and fixed.earlier and fixed.earlier.issue.number
        return {"regression": fixed and {"number": number, "fixed_in": fixed.outlook.fixed_in}}

    def pings(self, case: Case, found: Findings) -> list[Owner]:
        handles = case.project.config.ping.regression if found[self].acts_on_regression else ()
        return [Owner(handle, Reason("follows regressions")) for handle in handles if case.project.can_notify(handle)]

    def labels(self, case: Case, stated: Findings) -> list[tuple[str, str]]:
        labels = case.project.config.labels.regression if stated[self].acts_on_regression else ()
        return [(label, "The config gives it to a possible regression") for label in labels]


def _fixed(case: Case, found: Findings, version: str | None) -> Fixed | None:
    """A known problem's file outranks a thread. Among threads, the latest fix counts."""
    matches = closed_matches(case, found[DUPLICATES])
    for problem in (each.problem for each in found[PROBLEMS] if each.problem.fixed_in):
        fix = Fix(tuple(sorted(problem.fixed_in, key=order)))
        tracking = (each for each in found[DUPLICATES].duplicates if each.issue.number == problem.issue)
        return Fixed(outlook_for(fix, version), fix, next(tracking, None))
    for match in matches:
        answer = case.answer(fix_lookup(match.issue, case.project))
        if answer and (answer.versions or _awaits_release(answer, case.thread.issue)):
            return Fixed(outlook_for(answer, version), answer, match, match.is_sure, match.basis != "model")
    return None


def _awaits_release(fix: Fix, report: Issue) -> bool:
    """Where no tag holds an old commit, the project more likely releases in some other way."""
    merged_at = fix.change and fix.change.merged_at
    return bool(merged_at and report.created_at and report.created_at - merged_at < UNRELEASED_FOR)


def _fixed_values(fixed: Fixed, asks_version: bool, project: Project) -> Values:
    fix, outlook, earlier = fixed.fix, fixed.outlook, fixed.earlier

    def link(words: str, path: str) -> str:
        return f"[{words}]({link_target(f'{project.url}/{path}')})" if project.repository else words

    def reply(words: str, comment: int) -> str:
        return link(words, f"issues/{earlier and earlier.issue.number}" + f"#issuecomment-{comment}" * bool(comment))

    source = None
    if fix.change and (pull := fix.change.pull_request):
        source = f"by {link(f'pull request {pull}', f'pull/{pull}')}"
    elif fix.change:
        source = f"by {link('this commit', f'commit/{fix.change.commit}')}"
    elif fix.comment is not None:
        source = f"according to {reply('a maintainer', fix.comment)}"
    workaround = fix.workaround if outlook.kind != "regression" else None
    return {
        "outlook": outlook.kind,
        "fixed_in": outlook.fixed_in and plain(outlook.fixed_in),
        "version": outlook.version and plain(outlook.version),
        "source": source,
        "is_sure": fixed.is_sure,
        "asks_version": asks_version,
        "number": earlier and earlier.issue.number,
        "title": earlier and plain(earlier.issue.title, 100),
        "reasons": earlier and reasons_text(earlier.reasons),
        "workaround": workaround and staff_words(workaround.text),
        "workaround_by": workaround and reply("a maintainer wrote", workaround.comment),
    }


FEATURE = RELEASES = Releases()
