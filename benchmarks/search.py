"""From a marked duplicate's title alone, with the history cut just before it: is an earlier one in the top 10?

python -m benchmarks.search HISTORY...
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from math import log
from pathlib import Path

from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.evaluate.simulator import simulate
from tracetriage.evaluate.truth import MarkedGroups
from tracetriage.files.histories import read_history
from tracetriage.search.everything import Searchable, search_everything
from tracetriage.search.query import BadQuery, read_search
from tracetriage.search.terms import stems, tokens
from tracetriage.search.texts import Texts
from tracetriage.settings import load_settings

TOP = 10
K1, B = 1.2, 0.75


class BM25:
    """Over titles and bodies, with the product's own stems."""

    def __init__(self) -> None:
        self._counts: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self._lengths: dict[int, int] = {}

    def add(self, number: int, text: str) -> None:
        terms = _terms(text)
        self._lengths[number] = terms.total()
        for term, count in terms.items():
            self._counts[term][number] = count

    def best(self, text: str) -> list[int]:
        scores, size = defaultdict[int, float](float), len(self._lengths)
        mean = sum(self._lengths.values()) / size
        for counts in (self._counts[term] for term in _terms(text)):
            rarity = log(1 + (size - len(counts) + 0.5) / (len(counts) + 0.5))
            for number, count in counts.items():
                scores[number] += rarity * count / (count + K1 * (1 - B + B * self._lengths[number] / mean))
        return sorted(scores, key=lambda number: -scores[number])[:TOP]


def _terms(text: str) -> Counter[int]:
    return Counter(stem for token in tokens(text) for stem in stems(token))


def measure(path: Path) -> str:
    file, encode = read_history(path), batch_encoder(load_settings(), fetch=True)
    groups, bm25, texts, found = MarkedGroups(file.issues), BM25(), Texts(), Counter[str]()
    for step in simulate(file.threads, file.placed(Project()), encode=encode):
        issue, history = step.final.issue, step.case.history
        assert history
        for thread in step.changed:
            texts.put(thread)
        right = set(groups.earlier_duplicates(issue.number))
        if right and issue.number not in file.leaks:
            own = history.index.entries[issue.number]
            history.remove(issue.number)
            found["asked"] += 1
            try:
                query = replace(read_search(issue.title), limit=TOP)
                results = search_everything([Searchable(step.case.project, history, texts)], query, encode)
            except BadQuery:
                results = []
            found["search"] += any(each.document.number in right for each in results)
            found["BM25"] += bool(right.intersection(bm25.best(issue.title)))
            history.put(own.document, own.digest, own.vectors)
        texts.put(step.case.thread)
        bm25.add(issue.number, f"{issue.title}\n{issue.body}")
    asked = found.pop("asked", 0)
    return f"{path.name}: {asked} titles" + "".join(f", {name} {count / asked:.3f}" for name, count in found.items())


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(measure(Path(name)))
