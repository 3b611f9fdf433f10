"""What the inbox shows of the opened issue."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

from ..domain.issue import Issue, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.reason import Reason
from ..domain.seen import Seen, seen_by
from ..domain.verdict import STATE_CHANGES, Verdict
from ..engine.asking import question_labels
from ..read.report import Report
from ..store import Store
from ..store.links import Listed
from .queue import Pair, ReviewQueue
from .reports import Outline, is_trace_of, outline, report_of

REPLIES = 3  # the latest
EARLIER = 3  # suggested duplicates
_DID = {
    "label": "added the label {detail}",
    "unlabel": "removed the label {detail}",
    "assign": "assigned {detail}",
    "unassign": "unassigned {detail}",
    "duplicate": "closed it as a duplicate of #{other}",
    "not-duplicate": "said that it differs from #{other}",
    "elsewhere": "closed it for an issue in another repository",
    "not-elsewhere": "said that it differs from a match in another repository",
    "fixed": "closed it as fixed by #{other}",
    "not-fixed": "said that #{other} does not fix it",
    "ask": "asked the reporter for more",
    "retest": "asked the reporter to try #{other}",
    "reply": "sent the saved reply {detail}",
    "comment": "sent a reply",
    "close": "closed it",
    "reopen": "reopened it",
    "snooze": "snoozed it",
    "finish": "finished it",
}


@dataclass(frozen=True)
class Earlier:
    pair: Pair
    issue: Issue
    reasons: Sequence[Reason]


@dataclass(frozen=True)
class IssueDetails:
    thread: Thread
    evidence: dict[str, Any]  # empty until the issue has been matched
    report: Report
    earlier: Sequence[Earlier]
    given: Sequence[Verdict]  # answers on these pages that GitHub has yet to show
    pulls: Mapping[int, PullRequest]  # those that the evidence names
    addressing: Sequence[Listed]  # the open pull requests for it

    @property
    def labels(self) -> list[Mapping[str, Any]]:
        present = {name.lower() for name in (*self.thread.issue.labels, *self.pending("label"))}
        return [each for each in self.evidence.get("label_guesses", ()) if each["label"].lower() not in present]

    @property
    def people(self) -> list[Mapping[str, Any]]:
        present = {name.lower() for name in (*self.thread.issue.assignees, *self.pending("assign"))}
        return [
            each
            for each in self.evidence.get("people", ())
            if each["is_staff"] and each["login"].lower() not in present
        ]

    def pending(self, kind: str) -> list[str]:
        return [verdict.detail for verdict in self.given if verdict.kind == kind and verdict.detail]

    @property
    def state(self) -> str:
        return state_after(self.thread.issue, self.given)

    # An operator's copy of an older opened.html.j2 shows these two.
    @cached_property
    def text(self) -> Outline:
        return outline(self.report.text, is_trace=partial(is_trace_of, self.report))

    @cached_property
    def replies(self) -> list[Outline]:
        return [outline(comment.body) for comment in self.thread.comments[-REPLIES:]]


async def load_details(
    store: Store, repository: int, thread: Thread, queue: ReviewQueue, evidence: dict[str, Any] | None = None
) -> IssueDetails:
    """`evidence` stands in for the stored analysis."""
    number = thread.issue.number
    evidence = evidence or await store.analyses.get(repository, number)
    pairs = [pair for pair in queue.waiting if pair.number == number][:EARLIER]
    issues = await store.issues.get(repository, [pair.original for pair in pairs]) if pairs else {}
    reasons = await store.suggestions.reasons(repository, number) if pairs else {}
    earlier = [
        Earlier(pair, issues[pair.original], reasons.get(pair.suggestion.other, ()))
        for pair in pairs
        if pair.original in issues
    ]
    given = [each for each in queue.pending if each.number == number]
    found = evidence or {}
    addressing = await store.links.addressing(repository, number)
    told = {each.link.pull for each in addressing} | queue.ruling(number).not_duplicate_of
    told.update(it.other for it in queue.on_fixes if (it.number, it.kind) == (number, "not-fixed") and it.other)
    leads = [
        *(it for it in found.get("pulls", ()) if it["number"] not in told),
        *(found.get("suspects") or {}).get("pulls", ()),
    ]
    pulls = await store.pulls.get(repository, [each["number"] for each in leads]) if leads else {}
    report = await asyncio.to_thread(report_of, thread.issue, evidence)
    return IssueDetails(thread, found, report, earlier, given, pulls, addressing)


def state_after(issue: Issue, verdicts: Sequence[Verdict]) -> str:
    """Once the pending ones among its verdicts have been carried out."""
    kinds = [each.kind for each in verdicts if each.state == "pending" and each.kind in STATE_CHANGES]
    return issue.state if not kinds else "open" if kinds[-1] == "reopen" else "closed"


def on_screen(thread: Thread, verdicts: Sequence[Verdict], login: str, project: Project) -> Seen:
    """The verdicts must be read before the thread, or one could be carried out in between and look like news."""
    own = [each for each in verdicts if each.author == login and each.state in ("pending", "undoing")]
    labels = [each.detail or "" for each in own if each.kind in ("label", "unlabel")]
    if any(each.kind == "ask" for each in own):
        labels += question_labels(project)
    return seen_by(
        login,
        thread,
        answer=max((each.review_id or 0 for each in verdicts), default=0),
        moves_state=any(each.kind in STATE_CHANGES for each in own),
        labels=labels,
        assignees=[each.detail or "" for each in own if each.kind in ("assign", "unassign")],
    )


def changes_since(seen: Seen, thread: Thread, verdicts: Sequence[Verdict], login: str) -> list[str]:
    """On GitHub, and on these pages. An answer of the maintainer's own counts too, so none is given twice."""
    answered = [
        f"{'you' if each.author == login else each.author} {_DID[each.kind].format_map(asdict(each))}"
        for each in verdicts
        if seen.answer is not None and (each.review_id or 0) > seen.answer
        if each.kind in _DID and each.state in ("pending", "standing")
    ]
    issue = thread.issue
    return [*seen.state_change(issue), *seen.text_changes(thread, login), *seen.tag_changes(issue), *answered]
