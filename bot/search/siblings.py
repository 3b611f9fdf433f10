"""Another repository's issues and pull requests, and what searching them for one report gives.

A search has two steps. A quick glance at every sibling says how near it comes, and only the nearest few are then
searched as closely as the report's own repository. So each further sibling costs little.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import log

import numpy as np

from ..domain.document import Document
from ..domain.issue import Issue, Repository, Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from .frequencies import Frequencies, slots
from .index import Entry
from .issues.confidence import SMALL
from .issues.history import History
from .issues.matching import Duplicate
from .issues.reasons import MAX_TERMS, title_words
from .pulls.history import PullHistory, PullMatch
from .terms import WORD

CLOSE_SEARCHES = 3  # each of one sibling's issues, or of its pull requests
BY_CHANCE = 3  # standard deviations; a word that is split less unevenly between two repositories says nothing
PROSE_WEIGHT = 2  # of the description as a whole, beside each word of the title
BELONGS_FROM = 2  # in log-odds

Nearness = tuple[float, float]  # by words, and by sentence vectors


@dataclass(frozen=True, slots=True)
class Sibling:
    project: Project  # only its name, address and visibility count
    history: History
    pulls: PullHistory
    texts: Mapping[int, Thread | PullRequest] = field(default_factory=dict)  # whole, where they are in memory


@dataclass(frozen=True, slots=True)
class Belonging:
    """Why a report seems to belong in a sibling."""

    odds: float
    words: tuple[str, ...]  # of its title, which are far commoner there


@dataclass(frozen=True, slots=True)
class Searched:
    """What one sibling has on one report. A glance fills in the first five fields."""

    repository: Repository
    size: int
    near_issues: Nearness
    near_pulls: Nearness
    belonging: Belonging | None
    ranked: tuple[int, ...] = ()
    confidence: float = 0  # of its surest issue
    duplicates: tuple[Duplicate, ...] = ()  # those that are worth showing
    shortlist: tuple[Duplicate, ...] = ()  # for a language model; empty unless one of them has a chance
    pulls: tuple[PullMatch, ...] = ()  # open or merged ones that have a chance, best first
    texts: Mapping[int, Thread | PullRequest] = field(default_factory=dict)  # whole, for a language model

    @property
    def candidates(self) -> list[Document]:
        """Those that a language model may come to read."""
        return [*(each.issue for each in self.shortlist), *(each.pull for each in self.pulls)]


def glance(report: Entry[Issue], home: History, sibling: Sibling) -> Searched:
    """Every sibling is measured with the term weights of `home`, so that they can be compared."""
    assert sibling.project.repository
    return Searched(
        sibling.project.repository,
        len(sibling.history),
        sibling.history.index.nearness(report, home.frequencies),
        sibling.pulls.index.nearness(report, home.frequencies),
        belonging(report, home.frequencies, sibling.history.frequencies),
    )


def is_among_nearest(one: Searched, glances: Sequence[Searched]) -> tuple[bool, bool]:
    """Whether its issues, and its pull requests, are worth a close search. No private one displaces a public one."""
    rivals = [each for each in glances if one.repository.private or not each.repository.private]
    measures = np.array([[each.near_issues, each.near_pulls] for each in rivals])
    shares = (measures / (measures.max(axis=(0, 1)) + 1e-9)).sum(axis=2)  # a row for each sibling
    shares[np.arange(len(rivals)) != shares[:, 1].argmax(), 1] = 0  # pull requests take longest, so only one's count
    nearest = np.zeros(shares.size, bool)
    nearest[np.argsort(-shares, axis=None, kind="stable")[:CLOSE_SEARCHES]] = True
    issues, pulls = (nearest.reshape(shares.shape) & (shares > 0))[
        [it.repository for it in rivals].index(one.repository)
    ]
    return bool(issues), bool(pulls)


def crowding(one: Searched, glances: Sequence[Searched]) -> float:
    """In log-odds. The siblings are judged as if they were one repository, in which more look alike by chance."""
    return log(max(sum(each.size for each in glances), SMALL) / max(one.size, SMALL))


def belonging(report: Entry[Issue], home: Frequencies, sibling: Frequencies) -> Belonging | None:
    """A word speaks for the sibling only if more of its issues have it, both in number and as a share."""
    if min(home.issues, sibling.issues) < SMALL:
        return None
    words = np.frombuffer(report.digest.words, WORD)
    words = words[~(home.is_template(words["line"]) | sibling.is_template(words["line"]))]
    here, there = home.holders(slots(words["term"])), sibling.holders(slots(words["term"]))
    share, both = sibling.issues / (home.issues + sibling.issues), here + there
    by_share = np.log((there + 2 * share) / (here + 2 * (1 - share)) * (1 - share) / share)
    odds = np.where(by_share > 0, np.minimum(by_share, np.log((there + 1) / (here + 1))).clip(0), by_share)
    odds *= np.abs(there - both * share) > BY_CHANCE * np.sqrt(both * share * (1 - share) + 1)

    in_title = words["title"] > 0
    in_prose = (words["prose"] > 0) & ~in_title
    total = float(odds[in_title].sum() + PROSE_WEIGHT * odds[in_prose].sum() / np.sqrt(in_prose.sum() + 1))
    if total < BELONGS_FROM:
        return None
    by_stem = dict(zip(words["term"].tolist(), odds.tolist(), strict=True))
    telling = sorted((-by_stem.get(stem, 0), word) for stem, word in title_words(report.document.title).items())
    shown = tuple(word for against, word in telling[:MAX_TERMS] if against < 0)
    return Belonging(total, shown) if shown else None
