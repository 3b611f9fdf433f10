"""How common each term is in issues at large, so that a new repository knows "crash" from "tokenizer"."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..history_file import json_lines, parse_issue
from ..match.duplicates.digest import digest
from ..match.duplicates.frequencies import BACKGROUND, all_terms
from ..read import read_report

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
    return np.array(list(zip(terms, np.sqrt(shares).mean(axis=0) ** 2, strict=True)), BACKGROUND)
