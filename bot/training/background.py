"""How common each term is in issues at large, so that a new repository knows "crash" from "tokenizer"."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..history_file import json_lines, parse_issue
from ..match.duplicates.digest import digest
from ..match.duplicates.frequencies import BACKGROUND, all_terms
from ..match.duplicates.lines import Line
from ..match.duplicates.terms import CLUE, WORD, Terms
from ..read import read_report
from ..resources import MODELS

ORDINARY_SHARE = 0.15
MIN_PROJECTS = 2  # a term that only one project uses is that project's own


def background_shares(path: Path) -> NDArray[np.void]:
    """Each term's share of issues, from a file of several projects' issues in which each line names its "repo"."""
    holders: defaultdict[str, Counter[int]] = defaultdict(Counter)
    issues: Counter[str] = Counter()
    for where, line in json_lines(path):
        issue = parse_issue(where, line).to_issue()
        project = str(json.loads(line).get("repo"))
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
    for line in (MODELS / "duplicates" / "ordinary.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            terms = Terms(line, [Line(line, is_prose=False, error=line)])
            terms.add_error(line)
            found.update(np.frombuffer(terms.words(), WORD)["term"].tolist())
            found.update(np.frombuffer(terms.clues(), CLUE)["term"].tolist())
    return found
