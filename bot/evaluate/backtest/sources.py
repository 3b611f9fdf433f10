"""What each source beside earlier issues would have added: pull requests, docs, discussions and siblings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...domain.document import Reference
from ...domain.issue import Issue
from ...engine import Triage
from ...features.findings import DUPLICATES
from ...features.registry import FEATURES
from ...text.citations import cited_issues, linked_pages
from ..simulator import Step
from .past import Past

EXAMPLES = 10

# By the name that its feature and its field in `analyze --json` share: its title, and how to give a backtest some.
SOURCES = {
    "pulls": ("Pull requests", "Name the repository, or give a file with --pulls."),
    "docs": ("Docs", "Check docs.paths, or give a folder with --docs."),
    "discussions": (
        "Discussions",
        "Answered ones are fetched when you name the repository, if the token may read them.",
    ),
    "siblings": ("Sibling repositories", "Give their saved histories with --sibling."),
}


class Lead(NamedTuple):
    """A source's best finding for one issue."""

    name: str
    title: str
    url: str | None
    is_told: bool  # the comment names one of the source's findings
    is_alone: bool  # no earlier issue is shown beside it
    is_borne_out: bool
    is_private: bool  # it is in a private sibling


@dataclass(frozen=True, slots=True)
class Added:
    title: str
    how: str
    has_any: bool  # to search
    leads: list[tuple[Issue, Lead]]  # newest first

    def count(self, trait: str) -> int:
        return sum(getattr(lead, trait) for _, lead in self.leads)


def leads_of(step: Step, result: Triage, closing: Mapping[int, Sequence[int]]) -> dict[str, Lead]:
    """`closing` has the issues that each pull request ever said it fixes."""
    leads = {}
    for feature in FEATURES:
        found: Any = result.analysis.get(feature.name, ()) if feature.name in SOURCES else ()
        if shown := [each for each in found if each.get("shown", True)]:
            name, url, is_borne_out = _page(shown[0], step) if "path" in shown[0] else _numbered(shown[0], step)
            is_borne_out |= feature.name == "pulls" and step.final.issue.number in closing[shown[0]["number"]]
            is_told = bool(result.comment and list(feature.claims(result.stated[feature])))
            is_alone = not result.found[DUPLICATES].duplicates
            is_private = shown[0].get("private", False)
            leads[feature.name] = Lead(name, shown[0]["title"], url, is_told, is_alone, is_borne_out, is_private)
    return leads


def _numbered(found: Any, step: Step) -> tuple[str, str | None, bool]:
    project, repository, number = step.case.project, found.get("repository", ""), found["number"]
    cited = cited_issues(_replies(step), project.full_name)
    url = found.get("url", project.url and f"{project.url}/pull/{number}")
    return f"{repository}#{number}", url, Reference((repository or project.full_name).lower(), number) in cited


def _page(found: Any, step: Step) -> tuple[str, str | None, bool]:
    """A link to any section of the page bears it out."""
    assert step.case.docs
    table, links = step.case.docs.table, [link for reply in _replies(step) for link in linked_pages(reply)]
    rows = table.links.follow(links, step.case.project).values()
    return found["path"], found["url"], any(table.sections[row].path == found["path"] for row in rows)


def _replies(step: Step) -> list[str]:
    return [each.body for each in step.final.comments if not each.author_is_bot]


def added_by_sources(past: Past, leads: Sequence[tuple[Issue, Mapping[str, Lead]]]) -> list[Added]:
    held = past.pulls, past.docs, past.discussions, past.siblings
    return [
        Added(title, how, bool(documents), [(issue, its[name]) for issue, its in reversed(leads) if name in its])
        for (name, (title, how)), documents in zip(SOURCES.items(), held, strict=True)
    ]


def sources_summary(sources: Sequence[Added]) -> list[str]:
    return [
        f"{each.title} would have added a guess to the inbox on {len(each.leads):,} of the issues, "
        f"and to the comment on {each.count('is_told'):,}."
        for each in sources
        if each.has_any
    ]
