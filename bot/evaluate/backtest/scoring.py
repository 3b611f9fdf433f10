"""The bot and a plain TF-IDF search, measured against the repository's own marks."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import binomtest
from sklearn.feature_extraction.text import TfidfVectorizer

from ...domain.config import CAUTIONS, Caution
from ...domain.issue import Issue
from ...search.issues.matching import MAX_RANKED
from ..truth import MarkedGroups
from .outcomes import Outcome

CELLS = 5_000_000  # similarities held at once

Neighbours = dict[int, float]  # similarity by number, best first

HEADLINE_RANK = 3
RANKS = (1, HEADLINE_RANK, MAX_RANKED)
SIGNIFICANT = 0.05

Truth = Mapping[int, Collection[int]]  # for each issue that counts, the earlier issues of its marked group


# The baseline is TF-IDF cosine, with term weights from the whole history.
def nearest_earlier(issues: Sequence[Issue]) -> Iterator[Neighbours]:
    """For each of the issues, which come oldest first."""
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32)
    try:
        vectors = vectorizer.fit_transform(f"{issue.title}\n{issue.body}" for issue in issues)
    except ValueError:  # not one word in them
        yield from ({} for _ in issues)
        return
    rows = max(CELLS // len(issues), 1)
    for first in range(0, len(issues), rows):
        block = (vectors[: first + rows] @ vectors[first : first + rows].T).T.toarray()
        for row, similarities in enumerate(block, first):
            earlier = similarities[:row]
            best = np.argpartition(earlier, -MAX_RANKED)[-MAX_RANKED:] if row > MAX_RANKED else np.arange(row)
            best = best[np.lexsort((best, -earlier[best]))]
            yield {issues[other].number: float(earlier[other]) for other in best.tolist() if earlier[other] > 0}


class Flag(NamedTuple):
    """An issue that is called a duplicate, of its surest match."""

    confidence: float
    number: int
    is_right: bool  # by the marks


class Pointers(NamedTuple):
    """Issues whose first replies cite an earlier one, and for how many each method had it in its top three."""

    issues: int
    bot: int
    baseline: int


@dataclass(frozen=True, slots=True)
class Flagging:
    """What comes of calling some issues duplicates."""

    issues: int = 0
    right: int = 0  # those whose surest match a mark confirms

    @property
    def precision(self) -> float:
        return self.right / self.issues if self.issues else 0


@dataclass(frozen=True, slots=True)
class Method:
    found: dict[int, set[int]]  # by rank, the duplicates whose original stands that high
    curve: list[Flagging]  # one more issue at each point

    def flagging(self, issues: int) -> Flagging:
        """Its surest flags: this many, or all that it has."""
        return [Flagging(), *self.curve][min(issues, len(self.curve))]


@dataclass(frozen=True, slots=True)
class Scores:
    originals: Truth  # of every issue
    counted: int  # issues that don't name their own original
    left_out: frozenset[int]  # those that do
    duplicates: int  # among those
    bot: Method
    baseline: Method
    cautions: dict[Caution, Flagging]
    linked: dict[Caution, int]  # flagged issues on which people marked or cited the surest match
    pointers: Pointers

    @property
    def standing(self) -> Literal["ahead", "behind", "level"]:
        """A sign test on the duplicates that only one of the two found."""
        ours, theirs = self.bot.found[HEADLINE_RANK], self.baseline.found[HEADLINE_RANK]
        if ours == theirs or binomtest(len(ours - theirs), len(ours ^ theirs)).pvalue > SIGNIFICANT:
            return "level"
        return "ahead" if len(ours) > len(theirs) else "behind"


def score(outcomes: Sequence[Outcome], baseline: Sequence[Neighbours], leaks: Collection[int]) -> Scores:
    """Both sequences are oldest first. An issue that names its own original proves nothing, and is left out."""
    groups = MarkedGroups(each.issue for each in outcomes)
    originals = {each.issue.number: groups.earlier_duplicates(each.issue.number) for each in outcomes}
    ours, theirs = {}, {}
    for outcome, neighbours in zip(outcomes, baseline, strict=True):
        number = outcome.issue.number
        if number not in leaks and not groups.gives_itself_away(outcome.issue, outcome.repository):
            ours[number], theirs[number] = outcome, neighbours

    def flags(pairs: Iterable[tuple[int, int, float]]) -> list[Flag]:
        return [Flag(confidence, number, other in originals[number]) for number, other, confidence in pairs]

    def at(caution: Caution) -> Flagging:
        likely = flags((number, other, 1) for number, each in ours.items() for other in each.likely(caution)[:1])
        return Flagging(len(likely), sum(flag.is_right for flag in likely))

    suggested = flags((n, it.issue.number, it.confidence) for n, each in ours.items() for it in each.suggestions[:1])
    nearest = flags((number, *next(iter(each.items()))) for number, each in theirs.items() if each)
    pointed = {number: each.pointers for number, each in ours.items() if each.pointers}
    return Scores(
        originals=originals,
        counted=len(ours),
        left_out=frozenset(originals.keys() - ours.keys()),
        duplicates=sum(bool(originals[number]) for number in ours),
        bot=Method(found({number: each.ranked for number, each in ours.items()}, originals), curve_of(suggested)),
        baseline=Method(found({number: list(each) for number, each in theirs.items()}, originals), curve_of(nearest)),
        cautions={caution: at(caution) for caution in CAUTIONS},
        linked={it: sum(not each.linked.isdisjoint(each.likely(it)[:1]) for each in ours.values()) for it in CAUTIONS},
        pointers=Pointers(
            len(pointed),
            len(found({number: ours[number].ranked for number in pointed}, pointed)[HEADLINE_RANK]),
            len(found({number: list(theirs[number]) for number in pointed}, pointed)[HEADLINE_RANK]),
        ),
    )


def found(ranked: Mapping[int, Sequence[int]], originals: Truth) -> dict[int, set[int]]:
    return {
        rank: {number for number, others in ranked.items() if any(it in originals[number] for it in others[:rank])}
        for rank in RANKS
    }


def curve_of(flags: Iterable[Flag]) -> list[Flagging]:
    """Surest first."""
    right = accumulate(int(flag.is_right) for flag in sorted(flags, reverse=True))
    return [Flagging(issues, so_far) for issues, so_far in enumerate(right, 1)]
