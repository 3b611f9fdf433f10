"""How common each term is in issues at large, so that a new repository knows "crash" from "tokenizer"."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..domain.issue import Issue
from ..domain.resources import MODELS
from ..read import read_report
from ..search.digest import digest
from ..search.frequencies import BACKGROUND, all_terms
from ..search.terms import CLUE, WORD, Line, Terms

ORDINARY_FILE = MODELS / "duplicates" / "ordinary.txt"  # errors that any project has
ORDINARY_SHARE = 0.15  # the least share that their terms get
MIN_PROJECTS = 2  # a term that only one project uses is that project's own


def background_shares(samples: Iterable[tuple[str, Issue]]) -> NDArray[np.void]:
    """Each term's share of issues, from several projects' issues, each with its project's name."""
    holders: defaultdict[str, Counter[int]] = defaultdict(Counter)
    issues: Counter[str] = Counter()
    for project, issue in samples:
        holders[project].update(all_terms(digest(issue, read_report(issue.title, issue.body), None)).tolist())
        issues[project] += 1
    projects = Counter(term for counts in holders.values() for term in counts)
    terms = sorted(term for term, count in projects.items() if count >= MIN_PROJECTS)
    shares = np.array([[counts[term] / issues[project] for term in terms] for project, counts in holders.items()])
    # The mean of square roots keeps one project's favourite word from looking common everywhere.
    common = dict(zip(terms, np.sqrt(shares).mean(axis=0) ** 2, strict=True))
    common |= {term: max(common.get(term, 0), ORDINARY_SHARE) for term in _ordinary_terms()}
    return np.array(sorted(common.items()), BACKGROUND)


def _ordinary_terms() -> set[int]:
    found: set[int] = set()
    for line in ORDINARY_FILE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            terms = Terms(line, [Line(line, is_prose=False, error=line)])
            terms.add_error(line)
            found.update(np.frombuffer(terms.words(), WORD)["term"].tolist())
            found.update(np.frombuffer(terms.clues(), CLUE)["term"].tolist())
    return found
