"""How predictions of earlier issues score against a tracker's own marks and replies."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tracetriage.domain.issue import Thread
from tracetriage.evaluate.truth import MarkedGroups
from tracetriage.files.histories import HistoryFile
from tracetriage.search.issues.index import position


class Prediction(NamedTuple):
    """As in a line of `replay`."""

    ranked: Sequence[int]
    likely: Sequence[int] = ()
    related: Sequence[int] = ()
    covered_by: Sequence[int] = ()


def tallies(history: HistoryFile, repository: str, predictions: Mapping[int, Prediction]) -> dict[str, list[bool]]:
    """For each figure, the cases that it is the share of. Those about pointers leave out the first quarter."""
    threads = sorted(history.threads, key=lambda thread: position(thread.issue))
    groups, found = MarkedGroups(history.issues), defaultdict(list)
    for place, thread in enumerate(threads):
        issue, said = thread.issue, predictions[thread.issue.number]
        # A file that lists its leaks is believed: it may know of citations in forms that GitHub doesn't have.
        leaks = issue.number in history.leaks if history.leaks else groups.gives_itself_away(issue, repository)
        outcomes = [
            ("issues_likely", bool(said.likely)),
            ("issues_covered", bool(said.covered_by)),
            *(() if leaks else _by_marks(set(groups.earlier_duplicates(issue.number)), said)),
            *(_by_pointers(thread, groups, repository, said) if place >= len(threads) // 4 else ()),
        ]
        for name, outcome in outcomes:
            found[name].append(outcome)
    return found


def _by_marks(originals: set[int], said: Prediction) -> Iterator[tuple[str, bool]]:
    yield from (("flag_precision", other in originals) for other in said.likely)
    if originals:
        yield from ((f"recall@{rank}", not originals.isdisjoint(said.ranked[:rank])) for rank in (1, 3, 10))
        yield "flag_recall", not originals.isdisjoint(said.likely)


def _by_pointers(thread: Thread, groups: MarkedGroups, repository: str, said: Prediction) -> Iterator[tuple[str, bool]]:
    if pointers := groups.pointers(thread, repository):
        yield "pointer@3", not pointers.isdisjoint(said.ranked[:3])
    shown = [*said.likely, *said.covered_by, *said.related]
    yield "issues_shown", bool(shown)
    if shown:
        yield "issues_shown_precision", not groups.linked(thread, repository).isdisjoint(shown)
