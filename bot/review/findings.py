"""All that the bot found for the opened issue, in one list, best first.

A kind of finding is one function in FINDERS. The page needs nothing else to list it, open it in place and cite it.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import quote

from ..domain.issue import Issue
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.reason import Reason, stored_reasons
from ..domain.section import Section
from ..engine.asking import reply_text
from ..learning.replies import was_given
from ..problems.advice import advice_for
from ..problems.catalog import catalog_of
from ..store import Store
from ..text.citations import own_citations
from ..text.quoting import link_target, plain
from .opened import IssueDetails
from .queue import ReviewQueue

# A finding's score is one of these, plus its own confidence between 0 and 1 where it has one.
SURE, LIKELY, GUESS = 2.0, 1.0, 0.0
LATEST_REPLIES = 30  # that are searched for references
MAX_MENTIONED = 5


class Badge(NamedTuple):
    words: str
    tone: Literal["", "accent", "good", "warn", "bad"] = ""


class Button(NamedTuple):
    """Gives one of the inbox's answers. Of the buttons that name a key, the best finding's has it."""

    words: str
    answer: str
    value: str | int
    key: str = ""


@dataclass(frozen=True)
class Finding:
    kind: str  # as the page calls it, such as "Pull request"
    name: str  # what tells it from the others of its kind, such as "#12"
    title: str
    citation: str  # the Markdown that its key puts into the reply; empty if it must not be cited
    score: float
    url: str | None = None
    text: str = ""  # the Markdown that opens in place
    thread: tuple[int, int] | None = None  # or a stored issue that does, with its replies: repository id and number
    badges: Sequence[Badge] = ()
    reasons: Sequence[Reason] = ()
    buttons: Sequence[Button] = ()

    @property
    def key(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def heading(self) -> str:
        return f"{self.name} {self.title}" if "#" in self.name and self.name[-1].isdigit() else self.title


@dataclass(frozen=True)
class Opened:
    """What a finder has to go by. `details.evidence` is the stored analysis."""

    store: Store
    repository: int
    project: Project
    queue: ReviewQueue
    details: IssueDetails
    login: str  # of the maintainer who is looking
    siblings: Sequence[Finding] = ()  # those that they may read


async def load_findings(opened: Opened) -> list[Finding]:
    found = [*[finding for finder in FINDERS for finding in await finder(opened)], *opened.siblings]
    best: dict[str, Finding] = {}
    for finding in sorted(found, key=lambda each: -each.score):
        best.setdefault(finding.url or finding.key, finding)
    return list(best.values())


async def _earlier_issues(opened: Opened) -> list[Finding]:
    found = []
    for earlier in opened.details.earlier:
        suggestion, number = earlier.pair.suggestion, earlier.issue.number
        badges = tier_badges(suggestion.tier, suggestion.confidence, suggestion.basis)
        score = (GUESS if suggestion.tier == "related" else LIKELY) + suggestion.confidence
        buttons = [Button("Duplicate", "duplicate", number, "d"), Button("No", "not-duplicate", number, "n")]
        found.append(_issue(opened, earlier.issue, score, badges, earlier.reasons, buttons))
    return found


async def _settled_issues(opened: Opened) -> list[Finding]:
    """The one that it was closed for, and the one whose fix may have come undone."""
    number, regression = opened.details.thread.issue.number, opened.details.evidence.get("regression")
    badges = {opened.queue.canonical(number): Badge("Its original", "accent")}
    if regression and regression["number"]:
        badges[regression["number"]] = Badge(f"Fixed in {regression['fixed_in']}", "bad")
    badges.pop(number, None)
    issues = await opened.store.issues.get(opened.repository, badges) if badges else {}
    return [_issue(opened, issue, SURE + 1, [badges[issue.number]]) for issue in issues.values()]


async def _pulls_in_progress(opened: Opened) -> list[Finding]:
    links = [each.link for each in opened.details.addressing]
    pulls = await opened.store.pulls.get(opened.repository, [link.pull for link in links]) if links else {}
    found = []
    for link in (each for each in links if each.pull in pulls):
        if link.opinion == "denied":
            score, badge = GUESS, Badge("Language model disagrees", "warn")
        elif link.opinion:
            score, badge = LIKELY + link.confidence, Badge("Language model agrees", "good")
        elif link.is_named:
            score, badge = SURE, Badge("Names the issue", "accent")
        else:
            score, badge = GUESS + link.confidence, Badge(f"Guess · {percent(link.confidence)}")
        buttons = [] if link.is_named else [Button("No", "not-fixed", link.pull)]
        found.append(_pull(opened, "In progress", pulls[link.pull], score, [badge], link.reasons[:2], buttons))
    return found


async def _pull_leads(opened: Opened) -> list[Finding]:
    """Those that may address it, and those between the version that works and the one that fails."""
    evidence, pulls = opened.details.evidence, opened.details.pulls
    leads = [("May address it", each) for each in evidence.get("pulls", ())]
    leads += [("Suspect", each) for each in (evidence.get("suspects") or {}).get("pulls", ())]
    found = []
    for kind, lead in leads:
        if (pull := pulls.get(lead["number"])) and pull.status != "closed":
            is_read = lead["basis"] == "model"
            through = [Reason(f"says that it fixes #{lead['through']}")] if lead["through"] else []
            score = (LIKELY if is_read else GUESS) + lead["confidence"]
            badges = [Badge("Language model")] * is_read
            buttons = [Button("No", "not-duplicate", pull.number)] * (kind != "Suspect")
            found.append(
                _pull(opened, kind, pull, score, badges, [*through, *stored_reasons(lead["reasons"])], buttons)
            )
    return found


async def _discussions(opened: Opened) -> list[Finding]:
    """One opens on its answer."""
    leads = {each["number"]: each for each in opened.details.evidence.get("discussions", ())}
    found = []
    for number, discussion in (await opened.store.discussions.get(opened.repository, leads)).items():
        if not discussion.is_outdated:
            lead, name, url = leads[number], f"#{number}", opened.project.locate(discussion).url
            is_read, by = lead["basis"] == "model", " by staff" * discussion.answer_is_staffs
            score = (LIKELY if is_read else GUESS) + lead["confidence"]
            text = f"**Answer**\n\n{discussion.answer}\n\n---\n\n**Question**\n\n{discussion.body}"
            badges = [Badge(f"Answered{by}", "good"), *[Badge("Language model")] * is_read]
            through = [Reason(f"staff sent #{lead['through']} there")] if lead["through"] else []
            reasons = [*through, *stored_reasons(lead["reasons"])]
            found.append(Finding("Discussion", name, discussion.title, name, score, url, text, None, badges, reasons))
    return found


async def _mentioned(opened: Opened) -> list[Finding]:
    """The bot never suggests what the thread names itself, and a maintainer needs to read just those."""
    thread = opened.details.thread
    texts = [thread.issue.body, *(each.body for each in thread.comments[-LATEST_REPLIES:] if not each.author_is_bot)]
    cited = await asyncio.to_thread(own_citations, texts, opened.project.full_name)
    if not (numbers := sorted(cited - {thread.issue.number})[-MAX_MENTIONED:]):
        return []
    badges, store, repository = [Badge("Named in the thread")], opened.store, opened.repository
    issues, pulls = await store.issues.get(repository, numbers), await store.pulls.get(repository, numbers)
    return [
        *(
            _issue(opened, it, GUESS, badges, (), [Button("Duplicate", "duplicate", it.number)])
            for it in issues.values()
        ),
        *(_pull(opened, "Pull request", pull, GUESS, badges, ()) for pull in pulls.values()),
    ]


async def _docs(opened: Opened) -> list[Finding]:
    """Those sections that the docs still have."""
    leads = {
        Section("", path=it["path"], anchor=it["anchor"]).key: it for it in opened.details.evidence.get("docs", ())
    }
    sections = await opened.store.docs.sections(opened.repository, leads) if leads else {}
    found = []
    for key, lead in leads.items():
        if lead["shown"] and (section := sections.get(key)):
            score = GUESS + 0.5 if lead["basis"] == "local" else LIKELY + 0.5
            citation = f"[{plain(section.full_title)}]({link_target(lead['url'])})"
            badges = [Badge("Language model")] * (lead["basis"] == "model")
            sent = [Reason("staff linked it on", tuple(f"#{number}" for number in lead["sent"]))] * bool(lead["sent"])
            title, url = section.full_title, lead["url"]
            found.append(Finding("Docs", quote(key), title, citation, score, url, section.body, None, badges, sent))
    return found


async def _known_problems(opened: Opened) -> list[Finding]:
    """Citing one gives its advice."""
    problems, found = catalog_of(opened.project.problem_files).problems, []
    for match in opened.details.evidence.get("problems") or ():
        if problem := problems.get(match["id"]):
            tips = "\n".join(f"- {tip}" for tip in advice_for(problem, opened.details.report))
            text = f"{problem.explanation or problem.title}\n\n{tips}".strip()
            why = Reason("the report says", (match["evidence"],)) if match["evidence"] else Reason("staff said so")
            score = LIKELY + 0.5 if problem.kind == "cause" else GUESS + 0.5
            found.append(Finding("Known problem", problem.id, problem.title, text, score, text=text, reasons=[why]))
    return found


async def _upstream_issues(opened: Opened) -> list[Finding]:
    links = opened.details.evidence.get("upstream") or ()
    return [
        Finding("Upstream", link["url"], link["title"], link["url"], GUESS + 0.3, link["url"])
        for link in links
        if link["url"].startswith(("https://", "http://"))
    ]


async def _saved_replies(opened: Opened) -> list[Finding]:
    """Citing one puts it into the reply, to be edited. The analysis may be older than the config or the thread."""
    thread, texts, found = opened.details.thread, saved_replies(opened.project, opened.details), []
    for fit in opened.details.evidence.get("saved_replies") or ():
        name, verdicts = fit["name"], await opened.store.verdicts.of(opened.repository, [thread.issue.number])
        is_sent = any((each.kind, each.detail) == ("reply", name) and each.state != "refused" for each in verdicts)
        if name in texts and not (is_sent or was_given(thread, name, opened.project.config.replies[name])):
            like = ", ".join(f"#{number}" for number in fit["like"])
            found.append(
                Finding(
                    "Saved reply",
                    name,
                    name,
                    texts[name],
                    GUESS + fit["confidence"],
                    text=texts[name],
                    badges=[Badge(f"Guess · {percent(fit['confidence'])}")],
                    reasons=[Reason(f"staff gave it on the similar {like}")] * bool(like),
                    buttons=[Button("Send", "reply", name)],
                )
            )
    return found


def saved_replies(project: Project, details: IssueDetails) -> dict[str, str]:
    """As each would read on this issue."""
    issue, version, system = details.thread.issue, details.evidence.get("version"), details.report.environment.os
    return {name: reply_text(project, name, issue, version, system) for name in project.config.replies}


FINDERS: list[Callable[[Opened], Awaitable[list[Finding]]]] = [
    _settled_issues,
    _earlier_issues,
    _pulls_in_progress,
    _pull_leads,
    _discussions,
    _docs,
    _known_problems,
    _upstream_issues,
    _mentioned,
    _saved_replies,
]


def percent(confidence: float) -> str:
    return f"{min(round(confidence * 100), 99)}%"


def tier_badges(tier: str, confidence: float, basis: str) -> list[Badge]:
    words = {"likely": "Likely", "covered_by": "May cover it"}.get(tier)
    badge = Badge(f"{words or 'Possibly related'} · {percent(confidence)}", "accent" if words else "")
    return [badge, *[Badge("Language model")] * (basis != "local")]


def pull_badge(pull: PullRequest) -> Badge:
    status = "Draft" if pull.is_draft else pull.status.capitalize()
    return Badge(status + (f" · in {pull.release}" if pull.release else ""), "good" if pull.merged_at else "")


def state_badges(issue: Issue) -> list[Badge]:
    reason = {"duplicate": " as a duplicate", "not_planned": " as not planned"}.get(issue.state_reason or "", "")
    return [Badge(f"Closed{reason}")] if issue.state == "closed" else []


def _issue(
    opened: Opened,
    issue: Issue,
    score: float,
    badges: Sequence[Badge],
    reasons: Sequence[Reason] = (),
    buttons: Sequence[Button] = (),
) -> Finding:
    name, url, thread = f"#{issue.number}", opened.project.locate(issue).url, (opened.repository, issue.number)
    badges = [*badges, *state_badges(issue)]
    return Finding("Issue", name, issue.title, name, score, url, "", thread, badges, reasons, buttons)


def _pull(
    opened: Opened,
    kind: str,
    pull: PullRequest,
    score: float,
    badges: Sequence[Badge],
    reasons: Sequence[Reason],
    buttons: Sequence[Button] = (),
) -> Finding:
    name, url = f"#{pull.number}", opened.project.locate(pull).url
    badges = [pull_badge(pull), *badges]
    return Finding(kind, name, pull.title, name, score, url, pull.body, None, badges, reasons, buttons)
