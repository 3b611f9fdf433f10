"""What staff have made of each suggestion: the queue of those that wait, and the score of the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from ..domain.verdict import OnFix, Ruling, Verdict
from ..search.issues.index import Groups
from ..store import Store
from ..store.findings import Suggestion
from ..store.verdicts import rulings_by_issue

Fate = Literal["confirmed", "rejected", "waiting", "lapsed"]  # lapsed: the issue was settled in another way
# The answers that take an issue out of the inbox.
_HANDLING = ("finish", "ask", "reply", "known", "retest", "fixed", "comment", "close", "snooze", "elsewhere")


@dataclass(frozen=True, slots=True)
class Pair:
    number: int
    original: int  # the suggested issue, or the one that it has since been closed for
    suggestion: Suggestion

    @property
    def numbers(self) -> frozenset[int]:
        return frozenset((self.number, self.original))


class ReviewQueue:
    """A click counts from the moment it is made, and an undo likewise, though GitHub hears of them later."""

    def __init__(self, suggestions: Sequence[Suggestion], verdicts: Sequence[Verdict], living: set[int]) -> None:
        """`living` are those of the issues that verdicts point at which still exist."""
        self.suggestions = suggestions
        self._rulings = rulings_by_issue(each for each in verdicts if each.state in ("standing", "pending"))
        self.reopening = {each.number for each in verdicts if (each.state, each.kind) == ("undoing", "duplicate")}
        self.pending = [each for each in verdicts if each.state == "pending"]
        self.on_fixes = [each for each in verdicts if each.kind in get_args(OnFix)]
        self.handled = {
            each.number: each
            for each in verdicts
            if each.kind in _HANDLING and each.review_id and each.state in ("standing", "pending")
        }
        self.duplicates: set[int] = set()
        self._groups = Groups(living)
        for number, ruling in self._rulings.items():
            if ruling.original:
                self.duplicates.add(number)
                self._groups.mark(number, ruling.original)
        self._apart = Counter(
            frozenset(map(self.canonical, (number, other)))
            for number, ruling in self._rulings.items()
            for other in ruling.not_duplicate_of
        )

    def canonical(self, number: int) -> int:
        return self._groups.canonical(number)

    def ruling(self, number: int) -> Ruling:
        return self._rulings[number]

    def is_muted(self, number: int) -> bool:
        return self._rulings[number].muted

    def is_unruled(self, number: int) -> bool:
        ruling = self._rulings[number]
        return not (ruling.known or ruling.muted or ruling.original)

    def is_never_duplicate(self, number: int) -> bool:
        return self._rulings[number].never_duplicate

    def rejections(self, groups: frozenset[int]) -> int:
        """How many answers keep these two groups apart."""
        return self._apart[groups]

    def are_apart(self, number: int, other: int | None) -> bool:
        """Whether staff have said that the issue is no duplicate of the other."""
        return other is not None and (
            frozenset(map(self.canonical, (number, other))) in self._apart or self.is_never_duplicate(number)
        )

    def fate(self, suggestion: Suggestion) -> Fate:
        number = suggestion.number
        if self.canonical(number) == self.canonical(suggestion.other):
            return "confirmed"
        if self.are_apart(number, suggestion.other):
            return "rejected"
        is_open = suggestion.is_open or number in self.reopening
        return "waiting" if is_open and number not in self.duplicates else "lapsed"

    @cached_property
    def waiting(self) -> list[Pair]:
        """The most confident first, and each two issues once."""
        pairs: dict[frozenset[int], Pair] = {}
        for suggestion in self.suggestions:
            if self.fate(suggestion) == "waiting":
                pair = Pair(suggestion.number, self.canonical(suggestion.other), suggestion)
                pairs.setdefault(pair.numbers, pair)
        return list(pairs.values())

    def missed(self, matched: set[int]) -> list[int]:
        """Duplicates that staff found in issues that the bot had looked at, and that it had not suggested."""
        right = [suggestion for suggestion in self.suggestions if self.fate(suggestion) == "confirmed"]
        found = {number for suggestion in right for number in (suggestion.number, suggestion.other)}
        return sorted((self.duplicates & matched) - found, reverse=True)


async def load_queue(store: Store, repository: int) -> ReviewQueue:
    verdicts = await store.verdicts.of(repository)
    living = await store.issues.living(repository, {verdict.other for verdict in verdicts if verdict.other})
    return ReviewQueue(await store.suggestions.all(repository), verdicts, living)


async def held_comments(store: Store, repository: int, queue: ReviewQueue) -> list[int]:
    """The issues whose comment waits for approval, and would be posted once it has that."""
    held = await store.triages.held(repository)
    return [number for number in held if not (queue.is_muted(number) or number in queue.duplicates)]


def score(queue: ReviewQueue) -> dict[str, Counter[Fate]]:
    """By tier, with what a language model told apart. An answer goes to the surest suggestion that it settles."""
    tiers: dict[str, Counter[Fate]] = {name: Counter() for name in ("likely", "covered_by", "related", "model")}
    for suggestion, fate in _counted(queue):
        tiers["model" if suggestion.basis != "local" and suggestion.tier != "related" else suggestion.tier][fate] += 1
    return tiers


def _counted(queue: ReviewQueue) -> Iterator[tuple[Suggestion, Fate]]:
    """One answer counts once, however many suggestions it settles."""
    joined = Groups({number for each in queue.suggestions for number in (each.number, each.other)})
    seen: set[frozenset[int]] = set()
    for suggestion in queue.suggestions:
        fate, ends = queue.fate(suggestion), (suggestion.number, suggestion.other)
        if fate == "confirmed":  # it takes three answers to join four issues, though six pairs may be right
            one, other = map(joined.canonical, ends)
            if one != other:
                joined.mark(one, other)
                yield suggestion, fate
            continue
        is_blanket = fate == "rejected" and queue.is_never_duplicate(suggestion.number)
        groups = frozenset(ends[:1] if is_blanket else map(queue.canonical, ends))
        if groups not in seen:
            seen.add(groups)
            yield from [(suggestion, fate)] * (queue.rejections(groups) or 1)
