"""Each source's best hits, for `analyze --json`. The comment shows none of them."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from ...search.index import Entry, Hit
from ..case import Case
from ..feature import Feature, Findings, Values

MAX_HITS = 3

Hits = Mapping[str, list[Hit]]  # by the source's name


class Documents(Feature[Hits]):
    name = "documents"
    nothing = MappingProxyType({})

    def find(self, case: Case, found: Findings) -> Hits:
        return {
            source.name: [
                replace(hit, document=case.project.locate(hit.document))
                for hit in index.search(Entry(case.thread.issue, case.reading.digest, case.vectors), source.rank)
            ][:MAX_HITS]
            for source, index in case.indexes.items()
        }

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {name: list(map(_fields, hits)) for name, hits in found[self].items()}


def _fields(hit: Hit) -> Values:
    document = hit.document
    return {
        "kind": document.kind,
        "key": document.key,
        "title": document.title,
        "url": document.url,
        "score": round(hit.score, 3),
    }


FEATURE = Documents()
