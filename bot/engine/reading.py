"""Reads a thread: which of its texts count, and what they say."""

import logging
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate

from ..domain.document import Reference
from ..domain.issue import Thread
from ..domain.project import Project
from ..domain.verdict import Ruling
from ..features.case import Case, Reading
from ..problems.catalog import catalog_of
from ..problems.problem import ProblemMatch
from ..read import holds_fault, read_faults, read_report
from ..read.product import product_names, product_version, with_product
from ..read.releases import own_releases
from ..read.report import Report
from ..search.digest import Digest, digest, discussion_of
from ..text.citations import cited_issues, own_citations
from ..text.colours import without_colours
from ..text.commands import commands_by_line
from ..text.markdown import lines_of, quoted_lines

MAX_REPLIES = 1_000_000  # characters; in a longer thread the newest replies count

log = logging.getLogger(__name__)


def open_case(thread: Thread, project: Project, ruling: Ruling | None = None) -> Case:
    thread = _with_plain_title(thread)
    issue, texts, ruling = thread.issue, evidence(thread, project.config.command), ruling or Ruling()
    report = read_report(issue.title, *texts, *thread.attachments)
    problems = _problems(report, project, ruling)
    cited = frozenset(cited_issues([issue.title, *texts], project.full_name) - _echoed(thread, project))
    names = product_names(project.full_name, project.config.product)
    released = [each.order.release for each in own_releases(project)]
    version = product_version(report, names, project.issue_templates, released)
    problem = problems[0].problem.id if problems else None
    digesting = cache(partial(_digest, thread, project.full_name, with_product(report, names, version), problem))
    return Case(thread, project, Reading(report, problems, cited, digesting, version), ruling)


def _echoed(thread: Thread, project: Project) -> set[Reference]:
    """The issues that the bot named and only the reporter's replies cite. An answer must not withdraw the comment."""
    if not thread.named_by_bot:
        return set()
    others = replace(thread, comments=tuple(each for each in thread.comments if each.author != thread.issue.author))
    cited = cited_issues([thread.issue.title, *evidence(others, project.config.command)], project.full_name)
    return {Reference(project.full_name.lower(), number) for number in thread.named_by_bot} - cited


def _digest(thread: Thread, repository: str, report: Report, problem: str | None) -> Digest:
    issue = thread.issue
    cited = own_citations([issue.title, issue.body], repository)
    return replace(digest(issue, report, problem, cited), discussion=discussion_of(thread, repository))


def digest_of_faults(thread: Thread, project: Project) -> Digest:
    """That of `open_case` without the environment, by which no duplicate is matched."""
    thread = _with_plain_title(thread)
    report = read_faults(thread.issue.title, *evidence(thread, project.config.command))
    problem = next((each.problem.id for each in _problems(report, project, Ruling())), None)
    return _digest(thread, project.full_name, report, problem)


def _with_plain_title(thread: Thread) -> Thread:
    return replace(thread, issue=replace(thread.issue, title=without_colours(thread.issue.title)))


def brings_fault(thread: Thread, word: str) -> bool:
    """Whether its newest reply counts, and holds a trace or an error. No other reply changes those of the report."""
    newest = replace(thread, comments=thread.comments[-1:])
    return any(map(holds_fault, evidence(newest, word)[1:]))


def evidence(thread: Thread, word: str = "/triage") -> list[str]:
    """The texts that count. The body keeps its quotes: it has nobody to quote, and traces are often pasted so."""
    newest = thread.author_and_staff_replies()[::-1]
    totals = accumulate(len(comment.body) for comment in newest)
    fitting = [comment for comment, total in zip(newest, totals, strict=True) if total <= MAX_REPLIES]
    replies = (_without_quotes_and_commands(comment.body, word) for comment in reversed(fitting))
    return [thread.issue.body, *filter(None, replies)]


def _without_quotes_and_commands(body: str, word: str) -> str:
    dropped = quoted_lines(body) | commands_by_line(body, word).keys()
    return "\n".join(line for index, line in enumerate(lines_of(body)) if index not in dropped).strip("\n")


def _problems(report: Report, project: Project, ruling: Ruling) -> tuple[ProblemMatch, ...]:
    catalog = catalog_of(project.problem_files)
    if ruling.known is not None:  # "none", or a problem that the repository has since removed, leaves nothing
        named = catalog.problems.get(ruling.known)
        return (ProblemMatch(named, 1.0, None),) if named else ()
    try:
        return catalog.recognise(report, project.issue_templates)
    except Exception:
        log.exception("known problems could not be recognised")
        return ()
