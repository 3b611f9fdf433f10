"""Keeps the search results that have enough in common with the report's fault, best first."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import Literal

from ...domain.issue import Issue
from ...domain.lookup import SearchResult
from ...domain.reason import Reason
from ...read import read_report
from ...read.crashes import is_death_notice
from ...read.report import Error, Report, Trace
from ...read.severity import main_error
from ...read.signature import frame_key, main_trace, significant_frames
from ...search.digest import digest
from ...search.issues.history import History
from ...search.terms import masked
from ...text.redaction import redacted_title
from .dependencies import shipped_table
from .searches import message_phrases

QUOTABLE_WORDS = 5  # a message this long is recognised in a title or a sentence too
ALIKE = 0.4  # the duplicates model's similarity of two texts
VERY_ALIKE = 0.55

MAX_LINKS = 3
CROWD = 8  # an error that this many results share has many causes


@dataclass(frozen=True, slots=True)
class UpstreamLink:
    url: str
    title: str
    state: Literal["open", "closed"] | None = None  # unknown for a thread from a problem's own file
    reasons: tuple[Reason, ...] = ()
    closed_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    error: Error | None  # the report's, if the result has it too, but for numbers and paths
    frames: tuple[str, ...] | None  # the innermost ones in common; None unless both have a trace

    def is_strong(self, similarity: float, *, error_is_common: bool) -> bool:
        depth = len(self.frames or ())
        if self.error and is_death_notice(str(self.error)) and depth < 2:
            return False
        if self.error is None:
            return depth >= 3 and similarity >= ALIKE
        if error_is_common:
            return (depth >= 2 and similarity >= ALIKE) or (self.frames != () and similarity >= VERY_ALIKE)
        if _is_stock(self.error):
            return depth >= 2 or (self.frames != () and similarity >= VERY_ALIKE)
        return self.frames != () or similarity >= ALIKE

    def reasons(self) -> tuple[Reason, ...]:
        reasons = []
        if self.error and not is_death_notice(str(self.error)):
            kind = "assertion" if "assert" in str(self.error).lower() else "error"
            reasons.append(Reason(f"same {kind}", (str(self.error).partition("\n")[0],)))
        if self.frames:
            reasons.append(Reason("same innermost frame" + "s" * (len(self.frames) > 1), self.frames[:2]))
        return tuple(reasons)


def gather(error: Error, report: Report, other: Report) -> Evidence:
    words = _words(error)
    theirs = (each for each in (*(trace.error for trace in other.traces), *other.errors) if each)
    same = any(_words(each) == words for each in theirs)
    if not same and len(words) >= QUOTABLE_WORDS:
        same = f" {' '.join(words)} " in f" {' '.join(masked(f'{other.title} {other.text}'))} "
    trace = main_trace(report.traces)
    shared = (_shared_frames(trace, each) for each in other.traces) if trace else ()
    return Evidence(error if same else None, max(shared, key=len, default=None))


def _is_stock(error: Error) -> bool:
    text = str(error)[:500]
    phrases = message_phrases(error, redacted_title)  # with its rare words, as these are not sent anywhere
    return not phrases or any(pattern.search(text) for pattern in shipped_table().stock_messages)


def _words(error: Error) -> list[str]:
    message = (error.message or "").partition("\n")[0][:300]
    return masked(message) or masked((error.type or "").rpartition(".")[2])


def _shared_frames(ours: Trace, theirs: Trace) -> tuple[str, ...]:
    pairs = zip(significant_frames(ours), significant_frames(theirs), strict=False)
    same = takewhile(lambda pair: frame_key(pair[0]) == frame_key(pair[1]), pairs)
    return tuple(frame.function for frame, _ in same if frame.function)


def rank_results(issue: Issue, report: Report, results: Sequence[SearchResult]) -> tuple[UpstreamLink, ...]:
    error = main_error(report)
    if error is None:
        return ()
    history = History()
    found: dict[int, tuple[SearchResult, Evidence]] = {}
    for number, result in enumerate({result.url: result for result in results}.values(), 1):
        theirs = read_report(result.issue.title, result.issue.body)
        found[number] = result, gather(error, report, theirs)
        # With no date or state: within one tracker an old, closed issue is an unlikely original, but upstream it
        # may hold the fix. And numbers of different trackers would collide.
        timeless = Issue(result.issue.title, theirs.text, number=number)
        history.put(timeless, digest(timeless, theirs, None))

    ours = Issue(issue.title, report.text)
    our_digest = digest(ours, report, None)
    comparison = history.compare(ours, our_digest)
    if comparison is None:
        return ()
    numbers = (candidate.issue.number for candidate in comparison.candidates)
    similarity = dict(zip(numbers, comparison.features["text"].tolist(), strict=True))
    is_common = sum(evidence.error is not None for _, evidence in found.values()) >= CROWD
    links = []
    for number in history.rank(ours, our_digest):
        result, evidence = found[number]
        if evidence.is_strong(similarity[number], error_is_common=is_common):
            title, state, closed_at = result.issue.title, result.issue.state, result.issue.closed_at
            links.append(UpstreamLink(result.url, title, state, evidence.reasons(), closed_at))
    return tuple(links[:MAX_LINKS])
