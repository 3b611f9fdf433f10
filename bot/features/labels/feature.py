"""Labels in a triage: those that the config gives to what the comment states, and those learned from history."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace

from ...domain.config import Labels
from ...learning.kinds import kind_named, likeliest_kind, own_names
from ...learning.model import Learned
from ...learning.records import LabelRecord
from ...learning.samples import Opened, outcome_of
from ..case import Case
from ..duplicates.feature import DUPLICATES
from ..feature import Feature, Findings, Values
from ..problems.feature import PROBLEMS
from ..questions.feature import QUESTIONS
from ..releases.feature import RELEASES

SUGGESTED = 3
WITH_EVIDENCE, WITHOUT = 0.15, 0.5  # the least confidence of a suggestion


@dataclass(frozen=True, slots=True)
class Guess:
    label: str
    confidence: float
    sure: bool  # the label's record allows adding it
    like: tuple[int, ...] = ()  # similar issues that have it; none if the shipped model guessed it
    record: LabelRecord | None = None

    @property
    def why(self) -> str:
        like = f", as on {' and '.join(f'#{number}' for number in self.like[:2])}" if self.like else ""
        record = f", and was right {self.record.right} of {self.record.guessed} times" if self.record else ""
        return f"It is learned from the history{like}{record}"


@dataclass(frozen=True, slots=True)
class Guesses:
    ranked: tuple[Guess, ...] = ()  # best first

    @property
    def guesses(self) -> tuple[Guess, ...]:
        """Those that are worth a maintainer's glance."""
        return tuple(
            guess
            for place, guess in enumerate(self.ranked)
            if guess.sure or (place < SUGGESTED and guess.confidence >= (WITH_EVIDENCE if guess.like else WITHOUT))
        )


class Labelling(Feature[Guesses]):
    name = "labels"
    nothing = Guesses()
    for_staff = True

    def find(self, case: Case, found: Findings) -> Guesses:
        if not case.learned:
            return self.nothing
        guesses = guess_labels(case.opened(), case.learned, case.project.labels, case.project.config.labels)
        return Guesses(tuple(replace(guess, like=case.still_there(guess.like)) for guess in guesses))

    def labels(self, case: Case, stated: Findings) -> Iterator[tuple[str, str]]:
        rules = case.project.config.labels
        for match in stated[PROBLEMS]:
            yield from _given(rules.problems.get(match.problem.id, ()), f"the known problem {match.problem.id}")
        if stated[DUPLICATES].actionable() and not stated[RELEASES].may_be_regression:
            yield from _given(rules.duplicate, "a likely duplicate")
        if QUESTIONS.asks(stated) or RELEASES.asks(stated):
            yield from _given(rules.question, "an issue whose reporter is asked for more")
        # Once staff have been, the labelling is theirs.
        if rules.learned and case.thread.issue.state == "open" and not outcome_of(case.thread).attended:
            yield from ((it.label, it.why) for it in stated[self].ranked if it.sure and rules.adds(it.label))

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"label_guesses": [asdict(guess) for guess in found[self].guesses]}

    def prediction(self, found: Findings) -> Values:
        ranked = found[self].ranked
        return {
            "labels": [each.label for each in ranked if each.sure],
            "labels_ranked": [each.label for each in ranked],
        }


FEATURE = LABELS = Labelling()


def _given(labels: Collection[str], to: str) -> list[tuple[str, str]]:
    return [(label, f"The config gives it to {to}") for label in labels]


def guess_labels(issue: Opened, learned: Learned, existing: Collection[str] | None, rules: Labels) -> list[Guess]:
    """Best first. `existing` are the repository's labels, where they are known."""
    guesses = [*_from_history(issue, learned, rules), *_from_shipped(issue, learned, existing, rules)]
    best: dict[str, Guess] = {}
    for guess in sorted(guesses, key=lambda guess: (not guess.sure, -guess.confidence)):
        if existing is None or guess.label in existing:
            best.setdefault(guess.label, guess)
    return list(best.values())


def _from_history(issue: Opened, learned: Learned, rules: Labels) -> Iterator[Guess]:
    for label, chance, like in learned.labels.guess(issue, issue.labels) if learned.labels else ():
        yield _guess(label, chance, like, learned.records(rules).get(label))


def _from_shipped(issue: Opened, learned: Learned, existing: Collection[str] | None, rules: Labels) -> Iterator[Guess]:
    if learned.validation.is_young and not any(map(kind_named, issue.labels)):
        kind, chance = likeliest_kind(issue.terms)
        used = (label for label in learned.validation.labels if existing is None or label in existing)
        if label := own_names([*used, *sorted(existing or ())]).get(kind):
            yield _guess(label, chance, (), learned.records(rules, shipped=True).get(label))


def _guess(label: str, chance: float, like: tuple[int, ...], record: LabelRecord | None) -> Guess:
    return Guess(label, round(chance, 3), bool(record and record.earned and chance >= record.bar), like, record)
