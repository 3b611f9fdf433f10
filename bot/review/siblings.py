"""Matches in sibling repositories as the pages list them."""

from collections.abc import Mapping, Sequence

from ..domain.issue import Repository, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..store import Store
from ..store.siblings import BELONGS, StoredMatch
from ..text.quoting import foreign_reference
from .findings import GUESS, LIKELY, Badge, Button, Finding, pull_badge, state_badges, tier_badges

CANT_FOLLOW = 0.05  # of two equal matches, the one that the reporter can open gets the key


async def sibling_findings(
    store: Store, home: Project, matches: Sequence[StoredMatch], readable: Mapping[int, Repository], may_close: bool
) -> list[Finding]:
    """`readable` are the siblings that whoever is looking may read. A private one's findings have no citation."""
    found = []
    for match in (each for each in matches if each.key.repository in readable):
        sibling = Project(readable[match.key.repository], server_url=home.server_url)
        if match.tier == BELONGS:
            found.append(_belonging(match, sibling))
        elif text := (await store.texts(match.key.repository, [match.key.number])).get(match.key.number):
            found.append(_match(match, text, sibling, home, may_close))
    return found


def _belonging(match: StoredMatch, sibling: Project) -> Finding:
    name, private = sibling.full_name, [Badge("Private", "warn")] * sibling.is_private
    citation = "" if private else f"This may belong in [{name}]({sibling.url})."
    text = "To move it there, use **Transfer issue** on GitHub, which never moves a private issue into the open."
    return Finding("May belong in", name, name, citation, GUESS + 0.9, sibling.url, text, None, private, match.reasons)


def _match(match: StoredMatch, text: Thread | PullRequest, sibling: Project, home: Project, may_close: bool) -> Finding:
    document = sibling.locate(text.issue if isinstance(text, Thread) else text)
    name, url = f"{sibling.full_name}#{document.number}", document.url or ""
    badges = [*[Badge("Private", "warn")] * sibling.is_private, *tier_badges(match.tier, match.confidence, match.basis)]
    buttons = [Button("No", "not-elsewhere", name, "n")]
    if isinstance(text, Thread):
        kind, body, thread = "Issue", "", match.key
        badges += state_badges(text.issue)
        buttons = [*[Button("Duplicate", "duplicate", name, "d")] * may_close, *buttons]
    else:
        kind, body, thread = "May address it", text.body, None
        badges.insert(0, pull_badge(text))
    citation = "" if sibling.is_private else foreign_reference(name, url, home.is_private)
    score = (GUESS if match.tier == "related" else LIKELY) + match.confidence - CANT_FOLLOW * sibling.is_private
    return Finding(kind, name, document.title, citation, score, url, body, thread, badges, match.reasons, buttons)
