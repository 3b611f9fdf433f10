"""What a language model is worth on a sample of the past: what is told with it, beside what is told without."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from ...domain.issue import Issue
from ...domain.lookup import Compare
from ...features.case import Case
from ...features.feature import Findings
from ...features.findings import DUPLICATES, LANGUAGE_MODEL
from ...llm.batch import BatchReader, request_from_file
from ...llm.exam import questions
from ...llm.reader import Request
from ...search.issues.matching import Duplicate
from ..simulator import Step
from ..truth import MarkedGroups
from .past import Past


@dataclass(frozen=True, slots=True)
class Sampled:
    issue: Issue  # as it is today
    case: Case
    found: Findings  # without the model
    asked: tuple[Compare, Request] | None  # as of the day it opened
    linked: frozenset[int]  # the earlier issues that people marked or cited


@dataclass(frozen=True, slots=True)
class Told:
    issue: Issue
    without: list[Duplicate]
    with_model: list[Duplicate]
    linked: frozenset[int]
    fault: str | None  # why the model did not read it
    was_read: bool


@dataclass(frozen=True, slots=True)
class Tally:
    told: int
    right: int  # of those: an issue that was told is one that people marked or cited


@dataclass(frozen=True, slots=True)
class Group:
    issues: list[Told]

    @property
    def without(self) -> Tally:
        return _tally((each.without, each.linked) for each in self.issues)

    @property
    def with_model(self) -> Tally:
        return _tally((each.with_model, each.linked) for each in self.issues)


@dataclass(frozen=True, slots=True)
class Result:
    marked: Group  # issues that staff marked as duplicates
    random: Group

    @property
    def issues(self) -> list[Told]:
        """Newest first."""
        once = {each.issue.number: each for each in self.marked.issues + self.random.issues}
        return [once[number] for number in sorted(once, reverse=True)]


class Trial:
    """The replay comes first, so that the number of calls is known before any is made."""

    def __init__(self, past: Past, size: int, marked: int, seed: int = 0) -> None:
        """Of `size` issues, up to `marked` are marked duplicates. A larger sample holds each smaller one."""
        issues = sorted(
            (each.issue for each in past.threads), key=lambda it: sha256(b"%d %d" % (seed, it.number)).digest()
        )
        self._groups = groups = MarkedGroups(issues)
        fair = (
            it
            for it in issues
            if it.number not in past.leaks and not groups.gives_itself_away(it, past.project.full_name)
        )
        self._marked = [each.number for each in fair if groups.earlier_duplicates(each.number)][:marked]
        self._random = [each.number for each in issues[: size - len(self._marked)]]
        self._numbers = {*self._marked, *self._random}
        self._sampled: dict[int, Sampled] = {}

    def wants(self, number: int) -> bool:
        return number in self._numbers

    def note(self, step: Step, found: Findings) -> None:
        """The step's case must have had `has_model` set."""
        lookup = next(LANGUAGE_MODEL.lookups(step.case, found), None)
        asked = (lookup, request_from_file(lookup, step.known, step.known_pulls)) if lookup else None
        linked = frozenset(self._groups.linked(step.final, step.case.project.full_name))
        self._sampled[step.final.issue.number] = Sampled(step.final.issue, step.case, found, asked, linked)

    def cost(self, batch: BatchReader, on_fixes: Collection[Request] = ()) -> str:
        """A sentence on the calls that `run` will make, and those on the issues that may be fixed."""
        reader = batch.reader
        requests = [*(each.asked[1] for each in self._sampled.values() if each.asked), *on_fixes]
        needed = sum(batch.run(reader.needs_call(each)) for each in requests)
        calls = 0 if batch.run(reader.has_failed_exam()) else min(needed, batch.run(reader.calls_left()))
        exam = f", after up to {len(questions())} for its exam" * (
            bool(needed) and not batch.run(reader.has_taken_exam())
        )
        short = f" The sample would take {needed:,}." * (calls < needed)
        read = f"a sample of {len(self._sampled):,} issues" + f" and {len(on_fixes):,} that may be fixed" * bool(
            on_fixes
        )
        return f"Calls to the language model, for {read}: {calls:,}{exam}.{short}"

    def run(self, reader: BatchReader, track: Callable[[Sequence[Sampled]], Iterable[Sampled]] = iter) -> Result:
        told = {each.issue.number: _told(each, reader) for each in track(list(self._sampled.values()))}
        return Result(
            Group([told[number] for number in self._marked]), Group([told[number] for number in self._random])
        )


def _told(sampled: Sampled, reader: BatchReader) -> Told:
    case, before, after, fault = sampled.case, sampled.found[DUPLICATES], sampled.found[DUPLICATES], None
    if sampled.asked:
        lookup, request = sampled.asked
        opinion = LANGUAGE_MODEL.find(replace(case, answers={lookup: reader.run(reader.ask(request))}), sampled.found)
        assert opinion
        after, fault = opinion.earlier, LANGUAGE_MODEL.fault(Findings({LANGUAGE_MODEL.name: opinion}))
    is_ignored = case.project.ignores(case.thread.issue)
    without, with_model = (
        [] if is_ignored else it.of_tier("likely") + it.of_tier("covered_by") for it in (before, after)
    )
    return Told(
        sampled.issue,
        without,
        with_model,
        sampled.linked,
        fault,
        bool(sampled.asked and opinion and opinion.opinions.by_name),
    )


def _tally(issues: Iterable[tuple[list[Duplicate], Collection[int]]]) -> Tally:
    outcomes = [any(each.issue.number in linked for each in told) for told, linked in issues if told]
    return Tally(len(outcomes), sum(outcomes))


def trial_summary(result: Result) -> list[str]:
    marked, random, faults = result.marked, result.random, [each.fault for each in result.issues if each.fault]
    lines = [
        f"With the language model, {marked.with_model.right} of {len(marked.issues)} marked duplicates are told of "
        f"the right issue, against {marked.without.right} without it."
    ] * bool(marked.issues)
    lines.append(
        f"With the language model, {random.with_model.told} of {len(random.issues)} random issues are told of an "
        f"earlier one, against {random.without.told} without it."
    )
    lines *= any(each.was_read for each in result.issues)
    return lines + [
        f"The language model did not read {faults.count(fault)} of the sample. {fault}"
        for fault in dict.fromkeys(faults)
    ]
