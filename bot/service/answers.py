"""What staff have made of each suggestion. The queue and the scoreboard are two views of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Literal

from ..match.duplicates.groups import Groups
from ..match.findings import Verdicts
from ..store import Store
from ..store.decisions import Decision
from ..store.suggestions import Suggestion
from ..store.verdicts import Verdict, after
from .indexes import original_of

Answer = Literal["confirmed", "rejected", "waiting", "lapsed"]  # lapsed: the issue was settled in another way


@dataclass(frozen=True, slots=True)
class Pair:
    number: int
    original: int  # the suggested issue, or the one that it has since been closed for
    suggestion: Suggestion

    @property
    def numbers(self) -> frozenset[int]:
        return frozenset((self.number, self.original))


class Answers:
    """A click counts from the moment it is made, and an undo likewise, though GitHub hears of them later."""

    def __init__(
        self,
        suggestions: Sequence[Suggestion],
        marks: Mapping[int, int],
        originals: set[int],
        logs: Mapping[int, Sequence[Verdict]],
        unsettled: Sequence[Decision],
    ) -> None:
        self.suggestions = suggestions
        self._verdicts = _standing(logs, unsettled)
        self.reopening = {decision.number for decision in unsettled if decision.undone and decision.closing}
        self.duplicates: set[int] = set()
        self._groups = Groups(originals)
        for number in marks.keys() | self._verdicts.keys():
            mark = None if number in self.reopening else marks.get(number)
            if original := original_of(mark, self._verdicts[number]):
                self.duplicates.add(number)
                self._groups.mark(number, original)
        self._apart = {
            frozenset(map(self.canonical, (number, other)))
            for number, decided in self._verdicts.items()
            for other in decided.not_duplicate_of
        }

    def canonical(self, number: int) -> int:
        return self._groups.canonical(number)

    def is_muted(self, number: int) -> bool:
        return self._verdicts[number].muted

    def answer(self, suggestion: Suggestion) -> Answer:
        number = suggestion.number
        groups = frozenset(map(self.canonical, (number, suggestion.other)))
        if len(groups) == 1:
            return "confirmed"
        if groups in self._apart or self._verdicts[number].never_duplicate:
            return "rejected"
        is_open = suggestion.is_open or number in self.reopening
        return "waiting" if is_open and number not in self.duplicates else "lapsed"

    @cached_property
    def waiting(self) -> list[Pair]:
        """The most confident first, and each two issues once."""
        pairs: dict[frozenset[int], Pair] = {}
        for suggestion in self.suggestions:
            if self.answer(suggestion) == "waiting":
                pair = Pair(suggestion.number, self.canonical(suggestion.other), suggestion)
                pairs.setdefault(pair.numbers, pair)
        return list(pairs.values())

    def missed(self, matched: set[int]) -> list[int]:
        """Duplicates that staff found in issues that the bot had looked at, and that it had not suggested."""
        right = [suggestion for suggestion in self.suggestions if self.answer(suggestion) == "confirmed"]
        found = {number for suggestion in right for number in (suggestion.number, suggestion.other)}
        return sorted((self.duplicates & matched) - found, reverse=True)


async def load_answers(store: Store, repository: int) -> Answers:
    # Read first: a decision that settles during these queries then shows in one of them.
    unsettled = await store.decisions.unsettled(repository)
    return Answers(
        await store.suggestions.all(repository),
        await store.suggestions.marks(repository),
        await store.suggestions.originals(repository),
        await store.verdicts.logs(repository),
        unsettled,
    )


async def held_comments(store: Store, repository: int, answers: Answers) -> list[int]:
    """The issues whose comment waits for approval, and would be posted once it has that."""
    held = await store.triages.held(repository)
    return [number for number in held if not (answers.is_muted(number) or number in answers.duplicates)]


def _standing(logs: Mapping[int, Sequence[Verdict]], unsettled: Sequence[Decision]) -> defaultdict[int, Verdicts]:
    clicks = [decision for decision in unsettled if decision.kind != "skip"]
    undone = {decision.verdict.source for decision in clicks if decision.undone}
    standing: defaultdict[int, Verdicts] = defaultdict(Verdicts)
    for number, log in logs.items():
        standing[number] = reduce(after, (verdict for verdict in log if verdict.source not in undone), Verdicts())
    for decision in clicks:
        if not decision.undone:
            standing[decision.number] = after(standing[decision.number], decision.verdict)
    return standing
