"""Explains why a problem does or doesn't match a report, for whoever writes its file."""

from collections.abc import Collection
from dataclasses import dataclass

from ..read import read_report
from ..read.report import Report
from ..text.patterns import encode, occurs
from .catalog import THRESHOLD, Candidate, Catalog
from .mentions import MAX_QUOTE
from .problem import Problem, Sign
from .signs import Page, Scanner


@dataclass(frozen=True, slots=True)
class Outcome:
    matched: bool
    why: str


@dataclass(frozen=True, slots=True)
class ExampleResult:
    name: str  # such as "examples[2]"
    passed: bool
    outcome: Outcome


_NO_SIGN = Outcome(False, "miss: it has none of the signs, frames or phrases")


class Tester:
    def __init__(self, catalog: Catalog, ids: Collection[str]) -> None:
        self._catalog = catalog
        self._with_crashes = {key for key in ids if catalog.problems[key].crashes}
        self._unconditional = Scanner([_without_conditions(catalog.problems[key]) for key in ids])

    def try_examples(self, key: str) -> list[ExampleResult]:
        problem = self._catalog.problems[key]
        trials = []
        for group, examples in [("examples", problem.examples), ("look_alikes", problem.look_alikes)]:
            for number, example in enumerate(examples, 1):
                outcome = self.try_report(read_report(example.title, example.text)).get(key, _NO_SIGN)
                trials.append(ExampleResult(f"{group}[{number}]", outcome.matched == (group == "examples"), outcome))
        return trials

    def dead_signs(self, key: str) -> list[ExampleResult]:
        """The signs and frames that miss even the plainest report of them. Few patterns show what that would be."""
        problem, dead = self._catalog.problems[key], []
        for group, signs in [("signs", problem.signs), ("frames", problem.frames)]:
            for number, sign in enumerate(signs, 1):
                if (text := _plain_text(sign)) and not (outcome := self._try_alone(problem, sign, text)).matched:
                    dead.append(ExampleResult(f"{group}[{number}]", False, outcome))
        return dead

    def _try_alone(self, problem: Problem, sign: Sign, text: str) -> Outcome:
        if sign.when is None:
            report = Report(text, "") if sign.title_only else Report("", f"error: {text}")
            return self.try_report(report).get(problem.id, _NO_SIGN)
        # What `when` asks for is unknown, so all that can be seen is whether the sign rules itself out.
        is_excepted = any(occurs(pattern, encode(text)) for pattern in filter(None, [sign.unless, *problem.unless]))
        return _excepted(text) if is_excepted else Outcome(True, "")

    def try_report(self, report: Report) -> dict[str, Outcome]:
        """The outcome for each problem that the report has a sign of."""
        page = Page(report)
        hits = self._unconditional.scan(page)
        weighed = self._catalog.weigh(report) if hits or self._with_crashes else []
        outcomes = {key: _excepted(page.read(first.start, first.end)) for key, (first, *_) in hits.items()}
        wanted = hits.keys() | self._with_crashes
        return outcomes | {found.problem.id: _outcome(found) for found in weighed if found.problem.id in wanted}


def _plain_text(sign: Sign) -> str | None:
    return sign.pattern if sign.pattern and occurs(sign.pattern, encode(sign.pattern)) else sign.text


def _without_conditions(problem: Problem) -> Problem:
    signs = tuple(
        sign.model_copy(update={"when": None, "unless": None, "title_only": False})
        for sign in problem.signs + problem.frames + problem.phrases
    )
    return problem.model_copy(update={"signs": signs, "frames": (), "phrases": (), "unless": (), "contradicted_by": ()})


def _excepted(words: str) -> Outcome:
    conditions = "contradicted_by, when, unless or title_only"
    return Outcome(False, f'miss: it has "{words[:MAX_QUOTE]}", but a {conditions} rules that out')


def _outcome(candidate: Candidate) -> Outcome:
    mention = candidate.mention
    found = f'the {"sign" if mention.exact else "phrase"} in "{mention.quote}"'
    if candidate.stated:
        return Outcome(True, f"match ({candidate.confidence:.2f}) on {found}")
    if candidate.confidence >= THRESHOLD:
        return Outcome(False, f"miss: it has {found}, but {candidate.beaten_by} comes first")
    doubts = ", ".join(doubt.replace("_", " ") for doubt in mention.doubts)
    reason = f"reads as: {doubts}" if doubts else "its wording is closer to the look-alikes than to the examples"
    return Outcome(False, f"miss ({candidate.confidence:.2f}): it has {found}, but {reason}")
