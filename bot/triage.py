"""From a thread to findings. The service, the Action and `analyze` all come through here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from .commands import commands_by_line
from .issue import Comment, Issue, Thread
from .match.citations import Reference, cited_issues, reference_of
from .match.duplicates.digest import Digest, digest
from .match.findings import Duplicate, Findings, ProblemMatch, Reason, UpstreamLink, Verdicts
from .match.own_code import own_frames
from .match.owners import find_owners
from .match.problems.advice import threads_for
from .match.questions import find_questions
from .match.upstream.ranking import SearchResult, rank_results
from .match.upstream.searches import Search, searches_for
from .project import Project
from .prose import lines_of, quoted_lines
from .read import read_report
from .read.report import Report
from .read.signature import main_trace

__all__ = ["NO_VERDICTS", "Project", "Reading", "evidence", "match", "read", "searches", "witnesses"]

NO_VERDICTS = Verdicts()
MAX_REPLIES = 1_000_000  # characters; in a longer thread the newest replies count
_MAX_DUPLICATES = 3
_MAX_UPSTREAM = 3


@dataclass(frozen=True, slots=True)
class Reading:
    thread: Thread
    report: Report
    problems: tuple[ProblemMatch, ...]
    digest: Digest


def witnesses(thread: Thread) -> list[Comment]:
    """The replies of the issue's author and of staff."""
    author = (thread.issue.author or "").lower()
    return [
        comment
        for comment in thread.comments
        if comment.author and not comment.author_is_bot
        if comment.author.lower() == author or thread.is_staff(comment.author)
    ]


def evidence(thread: Thread, word: str = "/triage") -> list[str]:
    """The texts that count. The body keeps its quotes: it has nobody to quote, and traces are often pasted so."""
    newest = witnesses(thread)[::-1]
    totals = accumulate(len(comment.body) for comment in newest)
    fitting = [comment for comment, total in zip(newest, totals, strict=True) if total <= MAX_REPLIES]
    replies = (_without_quotes_and_commands(comment.body, word) for comment in reversed(fitting))
    return [thread.issue.body, *filter(None, replies)]


def read(thread: Thread, project: Project, verdicts: Verdicts = NO_VERDICTS) -> Reading:
    report = read_report(thread.issue.title, *evidence(thread, project.config.command), *thread.attachments)
    problems = _problems(report, project, verdicts)
    return Reading(thread, report, problems, digest(thread.issue, report, problems[0].problem.id if problems else None))


def searches(reading: Reading, project: Project) -> tuple[Search, ...]:
    upstream = project.config.upstream
    public = project.repository is not None and not project.repository.private
    if not (public if upstream.search is None else upstream.search) or project.ignores(reading.thread.issue):
        return ()
    own = project.full_name or None
    return searches_for(reading.report, reading.problems, own, upstream.repositories, upstream.packages)


def match(
    reading: Reading, project: Project, verdicts: Verdicts = NO_VERDICTS, results: Sequence[SearchResult] = ()
) -> Findings:
    thread, report = reading.thread, reading.report
    cited = cited_issues([thread.issue.title, *evidence(thread, project.config.command)], project.full_name)
    trace = main_trace(report.traces)
    own = own_frames(trace, project.tree, project.full_name.partition("/")[2]) if trace else []
    findings = Findings(
        problems=reading.problems,
        duplicates=_duplicates(reading, project, verdicts, cited),
        upstream=_upstream(reading, project, results, cited),
        pattern=None if project.history is None else project.history.pattern(thread.issue, reading.digest),
        own_frame=own[0] if own else None,
        questions=find_questions(thread, report, reading.problems),
    )
    paths = [frame.path for frame in own]
    owners = find_owners(thread.issue, findings, paths, project.config.ping, project.codeowners, project.repository)
    return replace(findings, owners=owners)


def _without_quotes_and_commands(body: str, word: str) -> str:
    dropped = quoted_lines(body) | commands_by_line(body, word).keys()
    return "\n".join(line for index, line in enumerate(lines_of(body)) if index not in dropped).strip("\n")


def _problems(report: Report, project: Project, verdicts: Verdicts) -> tuple[ProblemMatch, ...]:
    if verdicts.known is None:
        return project.catalog.recognise(report)
    # "none", or a problem that the repository has since removed, leaves nothing.
    named = project.catalog.problems.get(verdicts.known)
    return (ProblemMatch(named, 1.0, None),) if named else ()


def _duplicates(
    reading: Reading, project: Project, verdicts: Verdicts, cited: Collection[Reference]
) -> tuple[Duplicate, ...]:
    issue, history = reading.thread.issue, project.history
    if marked := verdicts.duplicate_of:
        return (Duplicate(_canonical(marked, project), 1.0, "confirmed", ()),)
    if verdicts.never_duplicate:
        return ()
    if (marked := issue.duplicate_of) and marked not in verdicts.not_duplicate_of:
        return (Duplicate(_canonical(marked, project), 1.0, "confirmed", ()),)
    exclude = {number for repository, number in cited if repository == project.full_name.lower()}
    exclude |= {issue.number, *verdicts.not_duplicate_of}
    found = _tracking_issues(reading.problems, project, exclude)
    exclude |= {duplicate.issue.number for duplicate in found}
    if history is not None:
        found += history.duplicates(issue, reading.digest, project.config.caution, exclude)
    return tuple(sorted(found, key=lambda duplicate: duplicate.tier != "likely")[:_MAX_DUPLICATES])


def _tracking_issues(problems: Sequence[ProblemMatch], project: Project, exclude: Collection[int]) -> list[Duplicate]:
    found = {}
    for known in problems:
        if (number := known.problem.issue) and number not in exclude:
            tracking = _canonical(number, project)
            # Two hangs need not share a cause.
            same = known.problem.kind == "cause"
            reasons = (Reason("it tracks this problem"),)
            found[tracking.number] = Duplicate(tracking, known.confidence, "likely" if same else "related", reasons)
    return [duplicate for number, duplicate in found.items() if number not in exclude]


def _canonical(number: int, project: Project) -> Issue:
    history = project.history
    return (None if history is None else history.get(history.canonical(number))) or Issue("", number=number)


def _upstream(
    reading: Reading, project: Project, results: Sequence[SearchResult], cited: Collection[Reference]
) -> tuple[UpstreamLink, ...]:
    issue = reading.thread.issue
    links = [link for known in reading.problems for link in threads_for(known.problem, reading.report)]
    if results:
        links += rank_results(issue, reading.report, results)
    itself = (project.full_name.lower(), issue.number)
    # A search result that repeats a problem's own thread takes its place, as it knows the thread's state.
    distinct = {reference_of(link.url) or link.url: link for link in links}
    fresh = [link for key, link in distinct.items() if key not in cited and key != itself]
    return tuple(fresh[:_MAX_UPSTREAM])
